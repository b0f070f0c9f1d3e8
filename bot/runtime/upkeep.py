"""The daily backup, and deleting what has been kept long enough."""

from datetime import timedelta

from bot.clock import Clock
from bot.runtime.backups import Backups
from bot.settings import Settings
from storage import privacy
from storage.database import Database

HELD_ENTRIES_KEPT = timedelta(days=7)
DELETIONS_KEPT = timedelta(days=400)  # Longer than any daily backup can be.
_SETTLING_SECONDS = 60  # A start is busy enough, and a bot that cannot last this long may have nothing good to save.


async def back_up_daily(settings: Settings, clock: Clock, db: Database) -> None:
    await clock.sleep(_SETTLING_SECONDS)
    await Backups(settings, db, clock).daily()


async def prune(clock: Clock, db: Database) -> None:
    now = clock.now()
    async with db.write() as connection:
        await privacy.prune_held_entries(connection, (now - HELD_ENTRIES_KEPT).timestamp())
        await privacy.prune_deletions(connection, (now - DELETIONS_KEPT).timestamp())
