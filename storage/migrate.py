"""Bringing a database up to this version's schema."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from core.errors import Refusal
from storage.database import Database


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    return config


async def migrate(database: Database, before_upgrade: Callable[[], Awaitable[object]] | None = None) -> None:
    """Create or upgrade the schema, all or nothing. `before_upgrade` runs only if stored data is about to change."""
    if database.file:
        database.file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    scripts = ScriptDirectory.from_config(alembic_config())
    async with database.read() as connection:
        current = await connection.run_sync(lambda sync: MigrationContext.configure(sync).get_current_revision())
    if current == scripts.get_current_head():
        return
    if current is not None:
        if current not in {script.revision for script in scripts.walk_revisions()}:
            raise Refusal("This database was made by a newer Small Sample. Upgrade, or restore a backup.")
        if before_upgrade:
            await before_upgrade()
    async with database.write() as connection:
        await connection.run_sync(lambda sync: command.upgrade(alembic_config(sync), "head"))
