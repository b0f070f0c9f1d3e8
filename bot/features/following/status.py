"""Whether a server's posts are flowing, and what comes next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.features.following.follows import Followed, Follows
from bot.features.following.game.view import GameView, GameViews
from bot.features.following.recaps.past_games import may_know_result
from bot.ingest.health import SCORES, read_health
from bot.ui.caller import Caller
from core.games import CALLED_OFF, Game, GameState
from core.people import Team
from storage import official, team_games
from storage.database import Database
from storage.facts import spoiler_delay
from storage.notes import operator_warnings
from storage.outbox import overdue_in

_GAMES_SHOWN = 8
_OVERDUE_AFTER = 120  # Seconds, like the next.
_FROZEN_AFTER = 20 * 60  # Longer than any pitching change or review.


class FollowedGame(NamedTuple):
    view: GameView  # Without any ending that the channel may not know of.
    frozen_since: float | None  # When its feed last brought news, if it is being played and that was too long ago.


@dataclass(frozen=True)
class Status:
    follows: Sequence[Followed]
    games: Sequence[FollowedGame]  # Today's and the next.
    delay: int  # While there is one, the score of a game under way must stay hidden.
    heard_at: float  # When MLB last sent the scores; 0 for never.
    warning: str | None
    refused: bool  # Whether MLB turns this host away.
    overdue: Mapping[int, int]  # How many posts are late, by channel.
    host_problems: Sequence[str]


@dataclass
class StatusCheck:
    clock: Clock
    db: Database
    views: GameViews
    follows: Follows

    async def of_server(self, caller: Caller) -> Status:
        followed, now = await self.follows.list_follows(caller), self.clock.now()
        targets = (each.target for each in followed)
        team_ids = {target.id if isinstance(target, Team) else target.team_id or 0 for target in targets}
        async with self.db.read() as connection:
            delay = await spoiler_delay(connection, caller.channel_ids)
            games = await _games(connection, team_ids, self.clock.today())
            health = await read_health(connection)
            return Status(
                followed,
                [await self._as_known(connection, game, delay) for game in games],
                delay,
                health.of(SCORES).fetched_at,
                health.warning(now),
                health.refused,
                await overdue_in(connection, caller.scope_id, before=now.timestamp() - _OVERDUE_AFTER),
                await operator_warnings(connection),
            )

    async def _as_known(self, connection: AsyncConnection, game: Game, delay: int) -> FollowedGame:
        if game.state is GameState.SCHEDULED:
            return FollowedGame(self.views.of(game), None)
        feed, now = await official.feed_of(connection, game.id), self.clock.now().timestamp()
        heard_at = feed.changed_at or min(game.starts_at.timestamp(), now)
        is_frozen = game.state is GameState.LIVE and now - heard_at > _FROZEN_AFTER and "Delay" not in game.detail
        if (delay and game.state is GameState.FINAL and not may_know_result(feed, now, delay)) or (
            game.state is GameState.SUSPENDED and now - heard_at < delay
        ):
            game = structs.replace(game, state=GameState.LIVE)
        return FollowedGame(self.views.of(game), heard_at if is_frozen else None)


async def _games(connection: AsyncConnection, team_ids: set[int], today: date) -> list[Game]:
    """Return the games that are unfinished or played today, and each team's next after today."""
    ids = await team_games.upcoming(connection, team_ids, today)
    stored = await official.games_by_id(connection, ids)
    shown, waiting = [], set(team_ids)
    for game in (stored[id_].game for id_ in ids):
        if game.day <= today or (game.state not in CALLED_OFF and waiting & set(game.team_ids)):
            shown.append(game)
            waiting -= set(game.team_ids) if game.day > today else set()
    return shown[:_GAMES_SHOWN]
