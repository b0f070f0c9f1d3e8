"""Keeping a server's data for a while after the bot is removed from it, and then deleting it."""

import logging
from collections.abc import Callable, Set
from datetime import timedelta

from bot.clock import Clock
from bot.seasons.players import PlayerFinder
from storage import servers
from storage.database import Database
from storage.privacy import forget_scope

log = logging.getLogger(__name__)

KEPT_AFTER_REMOVAL = timedelta(days=30)


async def review_servers(
    clock: Clock,
    db: Database,
    finder: PlayerFinder,
    present: Set[int],
    is_ours: Callable[[int], bool],
    *,
    may_delete: bool = True,
) -> None:
    """Square the record with the servers that the bot is in, among those that this process can see.

    Deleting is part of this, and no job of its own, so that a re-invite while the bot was off is always seen first.
    """
    now = clock.now().timestamp()
    async with db.read() as connection:
        known = {id_: at for id_, at in (await servers.known_servers(connection)).items() if is_ours(id_)}
    if arrived := [id_ for id_ in present if id_ not in known or known[id_] is not None]:
        async with db.write() as connection:
            await servers.mark_present(connection, arrived)
            for scope_id in known.keys() & arrived:
                await servers.reopen_channels(connection, scope_id)
    for scope_id in known.keys() - present:
        removed_at = known[scope_id]
        expired = may_delete and removed_at is not None and now - removed_at >= KEPT_AFTER_REMOVAL.total_seconds()
        async with db.write() as connection:
            if expired:
                await forget_scope(connection, scope_id)
            else:  # Again each time, since a post that was in flight can reopen its channel.
                await servers.mark_removed(connection, scope_id, removed_at or now)
        if expired:
            finder.forget(scope_id)
            log.info("Deleted the data of server %d.", scope_id)
        elif removed_at is None:
            log.info("Removed from server %d. Its data is kept for %d days.", scope_id, KEPT_AFTER_REMOVAL.days)
