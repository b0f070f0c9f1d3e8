"""The backup folder: what goes into it under which name, and how long it stays."""

import logging
import shutil
import time
from datetime import datetime, timedelta
from pathlib import Path

from bot.clock import Clock
from bot.settings import Settings
from core.errors import Refusal
from storage.backup import PARTIAL, write_backup
from storage.database import Database
from storage.migrate import Age, name_of, schema_age, stored_revision

log = logging.getLogger(__name__)

SAFETY_KEPT = timedelta(days=30)  # For the copies made before an upgrade or a restore.
_DAILY = "daily-????-??-??.db"


class Backups:
    def __init__(self, settings: Settings, database: Database, clock: Clock) -> None:
        self._folder, self._daily_kept = settings.backup_dir, settings.daily_backups
        self._database, self._clock = database, clock

    def stored(self) -> list[Path]:
        """Return the folder's backups, newest first."""
        return sorted(self._folder.glob("*.db"), key=lambda path: path.stat().st_mtime, reverse=True)

    async def refuse_if_emptied(self) -> None:
        """Backups beside a blank database mean that it was lost, and a new bot would rotate them all away."""
        file = self._database.file
        if (stored := self.stored()) and (
            (file and not file.exists()) or await schema_age(self._database) is Age.BLANK
        ):
            raise Refusal(
                f"{name_of(self._database)} is missing or empty, yet there are backups of a bot in {self._folder}. "
                f"Run `smallsample restore {stored[0].name}` or, to start afresh, move them elsewhere."
            )

    async def on_request(self, destination: Path | None) -> Path:
        """Make a backup that is never rotated away, in a folder or under a new name."""
        destination = destination or self._folder
        if destination == self._folder or destination.is_dir():
            destination /= _stamped("backup", self._clock.now())
        elif destination.exists():
            raise Refusal(f"{destination} exists already. Name a new file, or a folder.")
        return await self._write(destination)

    async def before_restore(self) -> Path:
        return await self._write(self._folder / _stamped("before-restore", self._clock.now()))

    async def before_upgrade(self) -> None:
        """An upgrade that keeps failing rewrites one file, and so cannot fill the disk."""
        async with self._database.read() as connection:
            revision = await stored_revision(connection)
        path = await self._write(self._folder / f"before-upgrade-from-{revision}.db")
        log.info("Upgrading the database. It is saved as it was in %s.", path)

    async def daily(self) -> None:
        """Make today's backup unless it is there, so that no number of restarts pushes out another day's."""
        self._clear_leftovers()
        today = self._folder / f"daily-{self._clock.now():%Y-%m-%d}.db"
        if not self._daily_kept or today.exists():
            return
        log.info("Saved a backup in %s.", await self._write(today))
        others = sorted(set(self._folder.glob(_DAILY)) - {today}, reverse=True)
        for path in others[self._daily_kept - 1 :]:
            path.unlink()

    async def _write(self, path: Path) -> Path:
        await write_backup(self._database, path, self._clock.now())
        return path

    def _clear_leftovers(self) -> None:
        for path in self._folder.glob(f"{PARTIAL}*"):
            # Only this process makes daily backups. Another's file may still be in the making.
            if path.name.startswith(f"{PARTIAL}daily-") or _age(path) > timedelta(days=1):
                shutil.rmtree(path)
        for path in (*self._folder.glob("before-restore-*.db"), *self._folder.glob("before-upgrade-from-*.db")):
            if _age(path) > SAFETY_KEPT:
                path.unlink()


def _stamped(kind: str, now: datetime) -> str:
    return f"{kind}-{now:%Y-%m-%d-%H%M%S}-{now.microsecond // 1000:03}.db"


def _age(path: Path) -> timedelta:
    return timedelta(seconds=time.time() - path.stat().st_mtime)
