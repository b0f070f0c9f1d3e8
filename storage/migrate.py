"""Bringing a database up to this version's schema."""

from collections.abc import Awaitable, Callable
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text
from sqlalchemy.ext.asyncio import AsyncConnection

from core.errors import Refusal
from storage.database import Database

# Alembic takes 10 MB, so it is imported only when there is something to migrate.
if TYPE_CHECKING:
    from alembic.config import Config


class Age(Enum):
    """How a database's schema stands to this version's."""

    BLANK = auto()
    OLDER = auto()
    CURRENT = auto()
    NEWER = auto()
    FOREIGN = auto()  # Another program's.


def _folder() -> Path:
    return Path(__file__).parent / "migrations"


def alembic_config(connection: Connection | None = None) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_folder()).replace("%", "%%"))
    return config


def name_of(database: Database) -> str:
    """Name a database for the operator, without its password."""
    return str(database.file or database.url.set(drivername="postgresql", query={}))


async def stored_revision(connection: AsyncConnection) -> str | None:
    if not await connection.run_sync(lambda sync: inspect(sync).has_table("alembic_version")):
        return None
    revision: str | None = await connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def revisions() -> list[str]:
    """Return every revision, oldest first. Each migration's file is named for its own."""
    return sorted(file.stem.split("_")[0] for file in _folder().glob("versions/[0-9]*.py"))


async def schema_age(database: Database) -> Age:
    async with database.read() as connection:
        # In this order, so that another process's first migration cannot make the database look foreign.
        tables = await connection.run_sync(lambda sync: inspect(sync).get_table_names())
        revision = await stored_revision(connection)
    if not tables:
        return Age.BLANK
    if revision is None or "notes" not in tables:
        return Age.FOREIGN
    if revision == revisions()[-1]:
        return Age.CURRENT
    return Age.OLDER if revision in revisions() else Age.NEWER


async def upgrade(connection: AsyncConnection, revision: str = "head") -> None:
    """Run the migrations up to a revision, in the caller's write transaction."""
    from alembic import command

    await connection.run_sync(lambda sync: command.upgrade(alembic_config(sync), revision))


async def migrate(database: Database, before_upgrade: Callable[[], Awaitable[object]] | None = None) -> None:
    """Create or upgrade the schema, all or nothing. `before_upgrade` runs only if stored data is about to change."""
    if database.file and not database.file.exists():
        database.file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        database.file.touch(mode=0o600)
    age = await schema_age(database)
    if age is Age.CURRENT:
        return
    if age is Age.NEWER:
        raise Refusal("This database was made by a newer Small Sample. Upgrade, or restore a backup.")
    if age is Age.FOREIGN:
        raise Refusal(f"{name_of(database)} belongs to another program. Check SMALLSAMPLE_DATABASE_URL.")
    if age is Age.OLDER and before_upgrade:
        await before_upgrade()
    async with database.write() as connection:
        await upgrade(connection)
