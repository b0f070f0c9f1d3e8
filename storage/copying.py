"""Copying rows between databases of one schema version, whichever kind each is."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import MetaData, Table, func, insert, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

_BATCH = 500  # Rows. Few enough that a running bot's replies fit between batches.
_POSTGRES_SEQUENCES = """
    SELECT owner.relname AS name, attribute.attname AS numbered_column, link.objid AS sequence
    FROM pg_depend AS link
    JOIN pg_sequence ON seqrelid = link.objid AND link.classid = 'pg_class'::regclass
    JOIN pg_class AS owner ON owner.oid = link.refobjid AND link.refclassid = 'pg_class'::regclass
    JOIN pg_attribute AS attribute ON attribute.attrelid = owner.oid AND attribute.attnum = link.refobjsubid
    WHERE pg_table_is_visible(owner.oid)"""


async def stored_tables(connection: AsyncConnection) -> list[Table]:
    """Return the tables as the database has them, which before an upgrade is not as the code has them."""
    schema = MetaData()
    await connection.run_sync(schema.reflect)
    return [table for table in schema.sorted_tables if table.name != "alembic_version"]


async def count_rows(connection: AsyncConnection, tables: Sequence[Table]) -> dict[str, int]:
    return {table.name: await connection.scalar(select(func.count()).select_from(table)) or 0 for table in tables}


async def copy_rows(source: AsyncConnection, target: AsyncConnection, *, leaving_out: Collection[str] = ()) -> int:
    """Fill the target's empty tables in its open transaction, and return how many rows that took."""
    originals = [table for table in await stored_tables(source) if table.name not in leaving_out]
    copies = {table.name: table for table in await stored_tables(target)}
    for table in originals:
        async with source.stream(select(table).order_by(*table.primary_key)) as rows:
            async for batch in rows.partitions(_BATCH):
                await target.execute(insert(copies[table.name]), [row._asdict() for row in batch])
    counts = await count_rows(source, originals)
    if await count_rows(target, [copies[name] for name in counts]) != counts:
        raise RuntimeError("The copy does not have the original's rows.")
    await raise_counters(target, await read_counters(source))
    return sum(counts.values())


async def read_counters(connection: AsyncConnection) -> dict[str, int]:
    """Return the last id given out in each table that numbers its rows. That row may since have been deleted."""
    on_postgres = f"SELECT name, pg_sequence_last_value(sequence) FROM ({_POSTGRES_SEQUENCES}) AS numbered"
    query = "SELECT name, seq FROM sqlite_sequence" if connection.dialect.name == "sqlite" else on_postgres
    return {name: last for name, last in await connection.execute(text(query)) if last}


async def raise_counters(connection: AsyncConnection, at_least: Mapping[str, int]) -> None:
    """See that new ids come after these, after every stored row, and after any given out before."""
    current = await read_counters(connection)
    if connection.dialect.name == "sqlite":
        for name, last in at_least.items():
            if last > current.get(name, 0):
                values = {"name": name, "last": last}
                await connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
                await connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
        return
    quote = connection.dialect.identifier_preparer.quote
    for name, column, sequence in (await connection.execute(text(_POSTGRES_SEQUENCES))).all():
        stored = await connection.scalar(text(f"SELECT max({quote(column)}) FROM {quote(name)}"))
        if last := max(stored or 0, at_least.get(name, 0), current.get(name, 0)):
            await connection.execute(select(func.setval(text(f"{sequence}::regclass"), last)))
