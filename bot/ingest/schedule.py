"""Recording the schedule, which says which feeds are worth reading."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.ingest.watcher import Following, GameChange, Watcher
from bot.seasons.directory import Directory
from core.batches import batched
from core.games import CALLED_OFF, Game, GameState
from storage import official, reference
from storage.database import Database
from storage.official import AT_ONCE, StoredFeed, StoredGame

# After a longer outage, game logs fill in the older games with far fewer requests than their feeds would take.
CATCH_UP = timedelta(days=14)

_GAMES_PER_WRITE = 400  # So that no command waits long for its turn to write.
_BEGUN = (GameState.LIVE, GameState.SUSPENDED, GameState.FINAL)


def followed_teams(directory: Directory, following: Following) -> frozenset[int]:
    """Return the followed clubs, and those of the followed players."""
    players = (directory.players.get(player_id) for player_id in following.player_ids)
    return following.team_ids | {player.team_id for player in players if player and player.team_id}


def is_followed(game: Game, team_ids: Collection[int]) -> bool:
    return game.home_id in team_ids or game.away_id in team_ids


async def record_schedule(
    clock: Clock, db: Database, directory: Directory, listed: Sequence[Game], watcher: Watcher
) -> None:
    """Store games, mark the finished ones for reading, and tell the watcher of those called off."""
    for batch in batched(listed, _GAMES_PER_WRITE):
        await _record(clock, db, directory, batch, watcher)


async def _record(clock: Clock, db: Database, directory: Directory, listed: Sequence[Game], watcher: Watcher) -> None:
    today = clock.today()
    async with db.write() as connection:
        team_ids = followed_teams(directory, await watcher.following(connection))
        known = await official.games_by_id(connection, [game.id for game in listed])
        changes = [
            (stored, updated)
            for row in listed
            if (updated := _updated(stored := known.get(row.id), row, today, is_followed(row, team_ids))) != stored
        ]
        await official.save_games(connection, [updated for _, updated in changes])
        if any(stored is None or _place(stored.game) != _place(updated.game) for stored, updated in changes):
            await reference.mark_changed(connection)
        for stored, updated in changes:
            if stored and _is_newly_called_off(stored.game, updated.game):
                await _call_off(connection, stored, updated.game, watcher)


def _updated(stored: StoredGame | None, row: Game, today: date, followed: bool) -> StoredGame:
    if stored is None:
        # What ended before the bot first looked is in the totals.
        if row.day < today or row.state not in (GameState.FINAL, GameState.UNKNOWN):
            return StoredGame(row)
        stored = StoredGame(structs.replace(row, state=GameState.SCHEDULED, home_score=0, away_score=0))
    game = stored.game
    if row.state is GameState.POSTPONED and (row.day == game.postponed_from or row.day < game.day):
        return stored  # The row of the day it was called off, while the makeup's is out of sight.
    row = structs.replace(
        row, postponed_from=max(filter(None, (row.postponed_from, game.postponed_from)), default=None)
    )
    if game.state is GameState.FINAL:
        return stored
    if row.state in CALLED_OFF or _is_newly_called_off(game, row):
        game = row if row.state in CALLED_OFF else structs.replace(row, state=GameState.SCHEDULED)
        stored = stored._replace(game=game, due_at=None)
    if row.state is GameState.UNKNOWN:
        return stored._replace(due_at=AT_ONCE) if followed else stored
    # Only the feed may end a game that matters, so that its last plays and its end are recorded together.
    if stored.is_read and game.state in _BEGUN:
        if row.state is game.state is GameState.SUSPENDED:
            return stored._replace(game=structs.replace(game, starts_at=max(game.starts_at, row.starts_at)))
        return stored._replace(due_at=AT_ONCE) if row.state in _BEGUN and row.state is not game.state else stored
    recent = row.day >= today - CATCH_UP or game.state in _BEGUN
    if row.state is GameState.FINAL and (followed or row.counts) and recent:
        return stored._replace(game=game, due_at=AT_ONCE)
    return stored._replace(game=row, due_at=None)


def _place(game: Game) -> tuple[date, bool]:
    """Return what the count of a team's games left depends on."""
    return game.day, game.state in CALLED_OFF


def _is_newly_called_off(before: Game, after: Game) -> bool:
    cancelled = after.state is GameState.CANCELLED and before.state is not GameState.CANCELLED
    return cancelled or GameChange(before, after).postponed


async def _call_off(connection: AsyncConnection, stored: StoredGame, after: Game, watcher: Watcher) -> None:
    """Tell the watcher. A game washed out before it was official is replayed from the start."""
    reading = await official.feed_of(connection, after.id)
    lines = await official.lines_of_game(connection, after.id) if reading.plays else []
    if reading.plays:
        await official.delete_lines(connection, lines)
        await official.save_feed(connection, after.id, StoredFeed(reading.stamp))
    await watcher.game_changed(connection, GameChange(stored.game, after, reading.plays, lines_before=tuple(lines)))
