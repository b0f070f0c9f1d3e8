"""The daily backup, and deleting what has been kept long enough."""

from datetime import timedelta

from bot.app import App
from bot.backups import Backups
from bot.live.jobs import DAY, HOUR, Job
from storage import privacy

HELD_ENTRIES_KEPT = timedelta(days=7)
DELETIONS_KEPT = timedelta(days=400)  # Longer than any daily backup can be.
_SETTLING_SECONDS = 60  # A start is busy enough, and a bot that cannot last this long may have nothing good to save.


async def back_up_daily(app: App) -> None:
    await app.clock.sleep(_SETTLING_SECONDS)
    await Backups(app.settings, app.db, app.clock).daily()


async def prune(app: App) -> None:
    now = app.clock.now()
    async with app.db.write() as connection:
        await privacy.prune_held_entries(connection, (now - HELD_ENTRIES_KEPT).timestamp())
        await privacy.prune_deletions(connection, (now - DELETIONS_KEPT).timestamp())


async def drop_expired_uploads(app: App) -> None:
    """These caches would otherwise hold an expired item until they are next used."""
    for cache in app.held_for_users.values():
        cache.expire()


JOBS = [
    Job("backup", back_up_daily, every=HOUR),
    Job("pruning", prune, every=DAY),
    Job("upload expiry", drop_expired_uploads, every=HOUR / 4, in_every_process=True),
]
