"""`smallsample backup`, `restore` and `db copy`."""

import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import Refusal

if TYPE_CHECKING:
    from bot.runtime.backups import Backups
    from bot.settings import Settings
    from storage.database import Database


def register(cli: typer.Typer) -> None:
    cli.command()(backup)
    cli.command()(restore)
    group = typer.Typer(help="Move the database.", rich_markup_mode=None)
    group.command()(copy)
    cli.add_typer(group, name="db")


def backup(
    destination: Annotated[str | None, typer.Argument(help="A new file, or a folder. [default: the backups]")] = None,
) -> None:
    """Save the database in one file. The bot may be running."""
    import asyncio

    async def work(_settings: "Settings", _database: "Database", backups: "Backups") -> str:
        if destination and destination.endswith(("/", os.sep)):  # A folder, even a new one.
            await asyncio.to_thread(Path(destination).mkdir, parents=True, exist_ok=True)
        return f"Saved {await backups.on_request(Path(destination) if destination else None)}"

    _run("No backup was made", work)


def restore(file: Annotated[Path | None, typer.Argument(help="Leave it out to list the backups.")] = None) -> None:
    """Put a backup in the place of the database, saving that first. The bot may be running."""
    from bot.clock import SystemClock
    from storage.restore import restore

    async def work(settings: "Settings", database: "Database", backups: "Backups") -> str:
        folder = settings.backup_dir
        if file is None:
            if not (stored := backups.stored()):
                raise Refusal(f"There is no backup in {folder}. Name a file: `smallsample restore FILE`.")
            return "\n".join(["Nothing was restored. Name one of these, newest first:", *map(str, stored)])
        path = folder / file if not file.exists() and (folder / file).exists() else file
        done = await restore(database, path, SystemClock().now(), workspace=folder, back_up=backups.before_restore)
        previous = f" What was there before is in {done.previous}" if done.previous else ""
        return f"Restored {done.rows:,} rows, as of {done.taken_at:%Y-%m-%d %H:%M} UTC.{previous}"

    _run("Nothing was restored", work)


def copy(
    target: Annotated[str | None, typer.Argument(help="A PostgreSQL URL. [default: SMALLSAMPLE_DATABASE_URL]")] = None,
    source: Annotated[Path | None, typer.Option("--from", help="The SQLite file, if not the bot's own.")] = None,
) -> None:
    """Copy a stopped bot's SQLite database into an empty PostgreSQL one."""
    from storage.backup import opened
    from storage.migrate import name_of
    from storage.restore import move

    async def work(settings: "Settings", database: "Database", _backups: "Backups") -> str:
        if target and not target.startswith("postgres"):
            raise Refusal("The target should look like `postgresql://user:password@host/name`.")
        file = source or database.file or settings.data_dir / "smallsample.db"
        async with opened(file) as old, opened(target or settings.database_url) as new:
            rows = await move(old, new, workspace=settings.backup_dir)
            return f"Copied {rows:,} rows to {name_of(new)}. Start the bot with that as SMALLSAMPLE_DATABASE_URL."

    _run("Nothing was copied", work)


def _run(failure: str, work: "Callable[[Settings, Database, Backups], Awaitable[str]]") -> None:
    import asyncio
    import sqlite3

    from sqlalchemy.exc import DBAPIError

    from bot.clock import SystemClock
    from bot.logs import one_line
    from bot.runtime.backups import Backups
    from bot.settings import Settings
    from storage.backup import opened

    async def with_database(settings: Settings) -> str:
        async with opened(settings.database_url) as database:
            return await work(settings, database, Backups(settings, database, SystemClock()))

    try:
        typer.echo(asyncio.run(with_database(Settings())))
    except (DBAPIError, OSError, sqlite3.Error) as error:
        raise Refusal(f"{failure}: {one_line(error)}") from None
