"""The daily backup, and deleting what has been kept long enough."""

from datetime import timedelta

from bot.clock import Clock
from bot.runtime.backups import Backups
from bot.settings import Settings
from storage import privacy
from storage.database import Database
from storage.notes import set_warning

HELD_ENTRIES_KEPT = timedelta(days=7)
DELETIONS_KEPT = timedelta(days=400)  # Longer than any daily backup can be.
_BACKUP_WARNING = "The daily backup is failing. The bot's operator can see why with `smallsample doctor`."


async def back_up_daily(settings: Settings, clock: Clock, db: Database) -> None:
    try:
        await Backups(settings, db, clock).daily()
    except Exception:
        async with db.write() as connection:
            await set_warning(connection, "backup", _BACKUP_WARNING)
        raise
    async with db.write() as connection:
        await set_warning(connection, "backup", None)


async def prune(clock: Clock, db: Database) -> None:
    now = clock.now()
    async with db.write() as connection:
        await privacy.prune_held_entries(connection, (now - HELD_ENTRIES_KEPT).timestamp())
        await privacy.prune_deletions(connection, (now - DELETIONS_KEPT).timestamp())
