"""Putting a backup in the place of a database's contents, and moving an installation to PostgreSQL."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import delete, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from core.errors import Refusal
from storage import privacy
from storage.backup import is_damaged, opened, put_in_place, require_data, staged, taken_at
from storage.copying import copy_rows, count_rows, raise_counters, read_counters, stored_tables
from storage.database import Database, insert_into
from storage.migrate import Age, migrate, name_of, schema_age, upgrade
from storage.peers import join_peers
from storage.reference import mark_changed
from storage.restore_gap import Gap, read_gap, write_gap
from storage.tables import whole_schema
from storage.tables.outbox import outbox
from storage.tables.privacy import deletions

# Buttons carry ids, so those that a lost database gave out after its backup must not be given out again.
_IDS_SKIPPED = 100_000
# These record what cannot be taken back, so a restore adds to them and removes nothing.
_KEPT = (outbox.name, deletions.name)


@dataclass(frozen=True)
class Restored:
    rows: int
    taken_at: datetime
    previous: Path | None  # What was there before, if anything.


async def restore(
    database: Database, path: Path, now: datetime, *, workspace: Path, back_up: Callable[[], Awaitable[Path]]
) -> Restored:
    """Replace the contents, all or nothing, after calling `back_up`. A running bot may carry on."""
    file = database.file
    if file and await asyncio.to_thread(path.resolve) == file.resolve():
        raise Refusal(f"{path} is the database itself. Name a backup.")
    async with staged(path, workspace) as backup:
        taken = await taken_at(backup) or now
        gap = Gap(taken.timestamp(), now.timestamp())
        age = await _condition(database)
        if age is Age.FOREIGN:
            raise Refusal(f"{name_of(database)} belongs to another program. Check SMALLSAMPLE_DATABASE_URL.")
        if file and age in (None, Age.NEWER):
            rows, previous = await _replace_file(database, file, backup, gap, now)
            return Restored(rows, taken, previous)
        if age is Age.NEWER:
            raise Refusal(f"A newer Small Sample made {name_of(database)}. Restore into a new, empty database instead.")
        previous = None if age is Age.BLANK else await back_up()
        if age is Age.CURRENT:
            return Restored(await _refill(database, backup, gap), taken, previous)
        async with join_peers(database):  # A bot that is running on this schema could not go on with the next.
            return Restored(await _refill(database, backup, gap), taken, previous)


async def move(source: Database, target: Database, *, workspace: Path) -> int:
    """Copy a stopped SQLite installation into an empty database, and return the number of rows."""
    if source.file is None or target.is_sqlite:
        raise Refusal("This copies SQLite to PostgreSQL: `smallsample db copy postgresql://user@host/name`.")
    await require_data(source)
    async with (
        join_peers(source),
        staged(source.file, workspace) as original,
        original.read() as reading,
        target.write() as writing,
    ):
        tables = await count_rows(writing, await stored_tables(writing))
        if any(tables.values()) or tables.keys() - whole_schema().tables.keys():
            raise Refusal(f"{name_of(target)} is not empty. Copy into a new database.")
        await upgrade(writing)
        return await copy_rows(reading, writing)


async def _condition(database: Database) -> Age | None:
    """Return the schema's age, or None for a file that is missing or damaged."""
    if database.file and (not database.file.exists() or await asyncio.to_thread(is_damaged, database.file)):
        return None
    return await schema_age(database)


async def _replace_file(
    database: Database, file: Path, backup: Database, gap: Gap, now: datetime
) -> tuple[int, Path | None]:
    """Build a new file beside one that cannot be used, and only then set the old one aside."""
    await database.close()
    async with join_peers(database):
        file = await asyncio.to_thread(file.resolve)
        draft, aside = Path(f"{file}.restoring"), Path(f"{file}.set-aside-{now:%Y%m%d-%H%M%S-%f}")
        _rename_or_delete(draft, None)
        async with opened(draft) as new:
            await migrate(new)
            rows = await _refill(new, backup, gap)
        existed = _rename_or_delete(file, aside)
        await asyncio.to_thread(put_in_place, draft, file)
    return rows, aside if existed else None


def _rename_or_delete(file: Path, new_name: Path | None) -> bool:
    """Clear away a database and its log, which would damage any other file of that name. Say if it was there."""
    existed = file.exists()
    for suffix in ("", "-wal", "-shm"):
        if (part := Path(f"{file}{suffix}")).exists():
            part.replace(f"{new_name}{suffix}") if new_name else part.unlink()
    return existed


async def _refill(database: Database, backup: Database, gap: Gap) -> int:
    async with backup.read() as source, database.write() as target:
        await upgrade(target)
        gaps = [gap, await read_gap(target, gap.end), await read_gap(source, gap.end)]
        given_out, known = await read_counters(target), await read_counters(source)
        for table in reversed(whole_schema().sorted_tables):
            if table.name not in _KEPT:
                await target.execute(delete(table))
        rows = await copy_rows(source, target, leaving_out=_KEPT) + await _add_missing_posts(source, target)
        if earlier := [row._asdict() for row in await source.execute(select(deletions))]:
            await target.execute(insert_into(target, deletions).on_conflict_do_nothing(), earlier)
        await privacy.repeat_deletions(target, since=gap.start)
        numbered = [table.name for table in whole_schema().sorted_tables if table.kwargs.get("sqlite_autoincrement")]
        if not given_out or any(given_out.get(name, 0) < known.get(name, 0) for name in numbered):
            await raise_counters(target, {name: known.get(name, 0) + _IDS_SKIPPED for name in numbered})
        await write_gap(target, Gap(min(each.start for each in gaps if each), gap.end))
        await mark_changed(target)
    return rows + len(earlier)


async def _add_missing_posts(source: AsyncConnection, target: AsyncConnection) -> int:
    """Add the backup's posts under ids that are free, since a running bot knows its sends by id."""
    shift, rows = await target.scalar(select(func.max(outbox.c.id))) or 0, 0
    adding = insert_into(target, outbox).on_conflict_do_nothing() if shift else insert(outbox)
    async with source.stream(select(outbox)) as found:
        async for batch in found.partitions(500):
            shifted = [
                row._asdict() | {"id": row.id + shift, "carrier_id": row.carrier_id and row.carrier_id + shift}
                for row in batch
            ]
            await target.execute(adding, shifted)
            rows += len(batch)
    await raise_counters(target, {})
    return rows
