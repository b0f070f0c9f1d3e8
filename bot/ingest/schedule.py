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
_ALL_STARS = frozenset((159, 160))
_BEGUN = (GameState.LIVE, GameState.SUSPENDED, GameState.FINAL)


def followed_teams(directory: Directory, following: Following) -> frozenset[int]:
    """Return the followed clubs and those of the followed players, any of whom may be an All-Star."""
    players = (directory.players.get(player_id) for player_id in following.player_ids)
    clubs = following.team_ids | {player.team_id for player in players if player and player.team_id}
    return clubs | _ALL_STARS if clubs else clubs


def is_followed(game: Game, team_ids: Collection[int]) -> bool:
    return game.home_id in team_ids or game.away_id in team_ids


async def record_schedule(
    clock: Clock, db: Database, directory: Directory, listed: Sequence[Game], watcher: Watcher
) -> list[Game]:
    """Store games, and tell the watcher of those called off and how the unfollowed ones stand.

    Return the finished games that are waiting for their feeds to be read.
    """
    waiting = []
    for batch in batched(listed, _GAMES_PER_WRITE):
        waiting += await _record(clock, db, directory, batch, watcher)
    return waiting


async def _record(
    clock: Clock, db: Database, directory: Directory, listed: Sequence[Game], watcher: Watcher
) -> list[Game]:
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
            elif _has_moved_on(stored, updated.game) and not is_followed(updated.game, team_ids):
                await watcher.game_changed(connection, GameChange(stored.game if stored else None, updated.game))
    known |= {updated.game.id: updated for _, updated in changes}
    return [row for row in listed if row.state is GameState.FINAL and known[row.id].game.state is not row.state]


def _updated(stored: StoredGame | None, row: Game, today: date, followed: bool) -> StoredGame:
    if stored is None:
        # What ended before the bot first looked is in the totals.
        if row.day < today or row.state not in (GameState.FINAL, GameState.UNKNOWN):
            return StoredGame(row)
        stored = StoredGame(structs.replace(row, state=GameState.SCHEDULED, home_score=0, away_score=0))
    game = stored.game
    if row.state is GameState.POSTPONED and (row.day == game.postponed_from or row.day < game.day):
        return stored  # The row of the day it was called off, while the makeup's is out of sight.
    row = _with_known(row, game)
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
            starts_at = max(game.starts_at, row.starts_at)
            return stored._replace(game=structs.replace(game, starts_at=starts_at, resumed_on=row.resumed_on))
        if row.state is game.state and not followed:
            return stored._replace(game=row)  # Its feed is no longer polled.
        stored = stored._replace(game=structs.replace(game, resumed_on=row.resumed_on))
        return stored._replace(due_at=AT_ONCE) if row.state in _BEGUN and row.state is not game.state else stored
    recent = row.day >= today - CATCH_UP or game.state in _BEGUN
    if row.state is GameState.FINAL and (followed or row.counts) and recent:
        return stored._replace(game=game, due_at=AT_ONCE)
    return stored._replace(game=row, due_at=None)


def _with_known(row: Game, game: Game) -> Game:
    """Return a row with what other days' rows, and fuller answers, have said of its game."""
    same_game = row.day == game.day and row.state not in CALLED_OFF
    return structs.replace(
        row,
        postponed_from=max(filter(None, (row.postponed_from, game.postponed_from)), default=None),
        resumed_on=max(filter(None, (row.resumed_on, game.resumed_on)), default=None),
        away_lineup=row.away_lineup or game.away_lineup * same_game,
        home_lineup=row.home_lineup or game.home_lineup * same_game,
        situation=row.situation or (game.situation if row.state is game.state else None),
    )


def _has_moved_on(stored: StoredGame | None, game: Game) -> bool:
    return game.situation not in (None, stored.game.situation if stored else None)


def _place(game: Game) -> tuple[date, bool]:
    """Return what the count of a team's games left depends on."""
    return game.day, game.state in CALLED_OFF


def _is_newly_called_off(before: Game, after: Game) -> bool:
    cancelled = after.state is GameState.CANCELLED and before.state is not GameState.CANCELLED
    return cancelled or GameChange(before, after).postponed


async def _call_off(connection: AsyncConnection, stored: StoredGame, after: Game, watcher: Watcher) -> None:
    """Tell the watcher. A game washed out before it was official is replayed from the start."""
    feed = await official.feed_of(connection, after.id)
    lines = await official.lines_of_game(connection, after.id) if feed.plays else []
    if feed.plays:
        await official.delete_lines(connection, lines)
        await official.save_feed(connection, after.id, StoredFeed(feed.stamp))
    await watcher.game_changed(connection, GameChange(stored.game, after, feed.plays, lines_before=tuple(lines)))
