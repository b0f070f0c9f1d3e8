"""Backups. Whichever database it came from, a backup is one SQLite file."""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL

from core.errors import Refusal
from storage.copying import copy_rows
from storage.database import Database
from storage.migrate import Age, migrate, name_of, schema_age, stored_revision, upgrade
from storage.notes import read_note

TAKEN_NOTE = "backed_up_at"
PARTIAL = ".partial-"  # Begins the name of a folder in which a file is being made.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@asynccontextmanager
async def opened(url_or_file: str | Path) -> AsyncIterator[Database]:
    """Connect to a database as it is, without creating or migrating it."""
    is_url = isinstance(url_or_file, str)
    database = Database(str(url_or_file if is_url else URL.create("sqlite", database=str(url_or_file))))
    try:
        yield database
    finally:
        await database.close()


def is_damaged(path: Path) -> bool:
    """Read a whole SQLite file for damage. One that is merely locked or forbidden raises instead."""
    try:
        with _read_only(path) as connection:
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",))
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in _DAMAGE:
            return True
        raise


async def require_data(database: Database) -> None:
    """Refuse a database that the bot has never used, without creating it."""
    if (database.file and not database.file.exists()) or await schema_age(database) is Age.BLANK:
        raise Refusal(f"There is no Small Sample database at {name_of(database)}.")


async def write_backup(database: Database, destination: Path, now: datetime) -> None:
    """Save the database as of one moment, while writers carry on. The file appears checked and whole, or not at all."""
    await require_data(database)
    destination.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with TemporaryDirectory(prefix=f"{PARTIAL}{destination.name[:40]}-", dir=destination.parent) as folder:
        draft = Path(folder) / "backup.db"
        if database.file:
            await asyncio.to_thread(_snapshot, database.file, draft)
        else:
            await _copy_from_server(database, draft)
        await asyncio.to_thread(_seal, draft, now)
        await asyncio.to_thread(put_in_place, draft, destination)


def put_in_place(draft: Path, destination: Path) -> None:
    """Rename a finished file so that it is private and outlives a power cut."""
    draft.chmod(0o600)
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(destination)
    if os.name == "posix":
        folder = os.open(destination.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@asynccontextmanager
async def staged(path: Path, workspace: Path) -> AsyncIterator[Database]:
    """Open a checked copy of a backup, brought up to this version's schema. The file itself is only read."""
    if not await asyncio.to_thread(path.is_file):
        raise Refusal(f"There is no file {path}.")
    if await asyncio.to_thread(is_damaged, path):
        raise Refusal(f"{path} is damaged, or is not a Small Sample backup.")
    await asyncio.to_thread(workspace.mkdir, parents=True, exist_ok=True, mode=0o700)
    with TemporaryDirectory(prefix=PARTIAL, dir=workspace) as folder:
        copy = Path(folder) / "staged.db"
        await asyncio.to_thread(_snapshot, path, copy)
        async with opened(copy) as database:
            age = await schema_age(database)
            if age is Age.NEWER:
                raise Refusal(f"{path} was made by a newer Small Sample. Upgrade first.")
            if age in (Age.BLANK, Age.FOREIGN):
                raise Refusal(f"{path} is not a Small Sample backup.")
            await migrate(database)
            yield database


async def taken_at(backup: Database) -> datetime | None:
    """Return a moment up to which a backup knows everything. In a plain copy of the file, that is its last start."""
    async with backup.read() as connection:
        moment = await read_note(connection, TAKEN_NOTE) or await read_note(connection, "started_at")
    return datetime.fromisoformat(moment) if moment else None


def _read_only(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=10))


def _snapshot(path: Path, copy: Path) -> None:
    with _read_only(path) as connection:
        connection.execute("VACUUM INTO ?", [str(copy.resolve())])


async def _copy_from_server(database: Database, draft: Path) -> None:
    if await schema_age(database) in (Age.NEWER, Age.FOREIGN):
        raise Refusal(f"This version cannot back up {name_of(database)}, which a newer one or another program made.")
    async with opened(draft) as copy, copy.write() as target, database.read() as source:
        await upgrade(target, revision := await stored_revision(source) or "head")
        await source.rollback()
        await source.execution_options(isolation_level="REPEATABLE READ")
        await copy_rows(source, target)
        if await stored_revision(source) != revision:
            raise Refusal("The database was upgraded during the backup. Try again.")


def _seal(draft: Path, now: datetime) -> None:
    with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
        connection.execute("PRAGMA journal_mode=DELETE")  # So that reading it needs no files beside it.
        connection.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", [TAKEN_NOTE, now.isoformat()])
    if is_damaged(draft):
        raise Refusal("The backup came out damaged, and was not kept. Check the disk.")
