"""The databases that `make_version` saved, each with a row in every table."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from alembic import command
from sqlalchemy import create_engine, select

from storage.backup import opened
from storage.copying import copy_rows, stored_tables
from storage.migrate import alembic_config, upgrade
from storage.tables import whole_schema

VERSIONS = Path(__file__).parent / "versions"
SAVED_AT = datetime(2015, 10, 10, 16, tzinfo=UTC)
LEADOFF, OWN_PLAYER = 111001, "Zoë Softball"


def saved_versions():
    return sorted(VERSIONS.glob("*.sql"))


def load(dump, file):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))
    return file


def load_latest(file):
    """Load the latest saved database, and bring it up to this version's schema."""
    engine = create_engine(f"sqlite:///{load(saved_versions()[-1], file)}")
    with engine.begin() as connection:
        command.upgrade(alembic_config(connection), "head")
    engine.dispose()
    return file


async def fill(database, folder):
    """Give an unused database of either kind the latest saved rows."""
    if database.file:
        load_latest(database.file)
    else:
        file = load_latest(folder / "original.db")
        async with opened(file) as original, original.read() as source, database.write() as target:
            await upgrade(target)
            await copy_rows(source, target)


async def contents(url_or_file, *, leaving_out=(), as_stored=False):
    """Return every table's rows, in an order that no database's collation affects. `as_stored` is for other schemas."""
    async with opened(url_or_file) as database, database.read() as connection:
        tables = await stored_tables(connection) if as_stored else whole_schema().sorted_tables
        return {
            table.name: sorted((row._asdict() for row in await connection.execute(select(table))), key=repr)
            for table in tables
            if table.name not in leaving_out
        }
