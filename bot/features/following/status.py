"""Whether a server's posts are flowing, and what comes next."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.features.following.follows import Followed, Follows
from bot.features.following.past_games import may_know_result
from bot.features.following.showings import Box, box_of
from bot.ingest.health import SCORES, read_health
from bot.seasons.directory import Directory
from bot.ui.caller import Caller
from core.games import CALLED_OFF, Game, GameState
from core.people import Team
from storage import official, team_games
from storage.database import Database
from storage.facts import spoiler_delay

_GAMES_SHOWN = 8


@dataclass(frozen=True)
class Status:
    follows: Sequence[Followed]
    games: Sequence[Box]  # Today's and the next, without any ending that the channel may not know of.
    delay: int  # While there is one, the score of a game under way must stay hidden.
    heard_at: float  # When MLB last sent the scores; 0 for never.
    warning: str | None
    refused: bool  # Whether MLB turns this host away.


async def server_status(clock: Clock, db: Database, directory: Directory, follows: Follows, caller: Caller) -> Status:
    followed = await follows.list_follows(caller)
    team_ids = {(each.target.id if isinstance(each.target, Team) else each.target.team_id or 0) for each in followed}
    async with db.read() as connection:
        delay = await spoiler_delay(connection, (caller.channel_id, caller.parent_id))
        games = [await _as_known(clock, connection, game, delay) for game in await _games(clock, connection, team_ids)]
        health = await read_health(connection)
    boxes = [box_of(directory, game) for game in games]
    return Status(followed, boxes, delay, health.of(SCORES).fetched_at, health.warning(clock.now()), health.refused)


async def _games(clock: Clock, connection: AsyncConnection, team_ids: set[int]) -> list[Game]:
    """Return today's games, and each team's next after today."""
    today = clock.today()
    ids = await team_games.upcoming(connection, team_ids, today)
    stored = await official.games_by_id(connection, ids)
    shown, waiting = [], set(team_ids)
    for game in (stored[id_].game for id_ in ids):
        if game.day == today or (game.state not in CALLED_OFF and waiting & set(game.team_ids)):
            shown.append(game)
            waiting -= set(game.team_ids) if game.day > today else set()
    return shown[:_GAMES_SHOWN]


async def _as_known(clock: Clock, connection: AsyncConnection, game: Game, delay: int) -> Game:
    if delay and game.state in (GameState.FINAL, GameState.SUSPENDED):
        reading = await official.feed_of(connection, game.id)
        if not may_know_result(reading, clock.now().timestamp(), delay):
            return structs.replace(game, state=GameState.LIVE)
    return game
