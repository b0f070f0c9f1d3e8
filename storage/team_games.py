"""Looking up a team's or a player's games, for fans who ask about one."""

from collections.abc import Collection, Sequence
from datetime import date

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from core.games import GameState
from storage.tables.follows import follows
from storage.tables.official import game_lines, games

_LATEST = 8  # More than a spoiler delay could be hiding.
_UPCOMING, _UPCOMING_EACH = 40, 10


async def latest(
    connection: AsyncConnection,
    team_ids: Collection[int],
    player_ids: Collection[int],
    season: int,
    day: date | None = None,
    number: int | None = None,
) -> Sequence[int]:
    """Return the last few finished games of the teams and players, newest first. In winter they are last year's."""
    lines = game_lines.c
    played = select(lines.game_id).where(lines.player_id.in_(player_ids), lines.season >= season - 1)
    query = select(games.c.id).where(games.c.state == GameState.FINAL, _involves(team_ids) | games.c.id.in_(played))
    if day:
        query = query.where((games.c.day == day) | (games.c.resumed_on == day))
    if number:
        query = query.where(games.c.number == number)
    # A resumed game is finished before the one that was scheduled for that day.
    last_day = func.coalesce(games.c.resumed_on, games.c.day)
    newest_first = query.order_by(last_day.desc(), games.c.day.desc(), games.c.number.desc(), games.c.starts_at.desc())
    return (await connection.scalars(newest_first.limit(_LATEST))).all()


async def upcoming(connection: AsyncConnection, team_ids: Collection[int], today: date) -> Sequence[int]:
    """Return the teams' next games, in order, beginning with today's and any that are unfinished."""
    query = select(games.c.id).where(_involves(team_ids), _played_from(today))
    most = min(_UPCOMING_EACH * len(team_ids), _UPCOMING)
    return (await connection.scalars(query.order_by(games.c.day, games.c.number).limit(most))).all()


async def recent(connection: AsyncConnection, first_day: date, starting_by: float) -> Sequence[int]:
    """Return the followed clubs' games from a day on, as far as they have begun, are about to, or were put off."""
    followed = select(follows.c.target_id).where(follows.c.is_team, follows.c.live_card)
    begun = _played_from(first_day) & (games.c.starts_at <= starting_by)
    query = select(games.c.id).where(games.c.home_id.in_(followed) | games.c.away_id.in_(followed))
    query = query.where(games.c.day >= date(first_day.year, 1, 1), begun | (games.c.postponed_from >= first_day))
    return (await connection.scalars(query)).all()


def _played_from(day: date) -> ColumnElement[bool]:
    unfinished = games.c.state.in_([GameState.LIVE, GameState.SUSPENDED]) & (games.c.season == day.year)
    return (games.c.day >= day) | (games.c.resumed_on >= day) | unfinished


def _involves(team_ids: Collection[int]) -> ColumnElement[bool]:
    return games.c.home_id.in_(team_ids) | games.c.away_id.in_(team_ids)
