"""League-wide sums that set each player's figures in context."""

from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from core.games import GameState
from core.outcomes import OUTCOME_COUNT, Line, Role
from core.people import Level, SeasonLine
from storage.facts import COUNTS_FOR_SEASON, REGULAR_LINE, pitcher_ids
from storage.tables.base import line_of
from storage.tables.official import game_lines, games
from storage.tables.reference import published_lines, season_lines

_WHOLE_GAME_PA = 30  # Fewer are a few players' game logs, not the game.


class GameBatting(NamedTuple):
    day: date
    home_id: int
    away_id: int
    line: Line  # Both sides'.


class FinalScore(NamedTuple):
    day: date
    away_id: int
    home_id: int
    away_score: int
    home_score: int


async def batting_by_day(connection: AsyncConnection, season: int, before: date) -> list[tuple[date, Line]]:
    query = _batting(game_lines.c.day, season, before).order_by(game_lines.c.day)
    return [(day, Line._make(counts)) for day, *counts in (await connection.execute(query)).all()]


async def batting_by_game(connection: AsyncConnection, season: int, before: date) -> list[GameBatting]:
    first, *others = line_of(game_lines)[:OUTCOME_COUNT]
    whole = _batting(game_lines.c.game_id, season, before).having(func.sum(sum(others, first)) >= _WHOLE_GAME_PA)
    game_id, *sums = whole.subquery().c
    query = select(*games.c["day", "home_id", "away_id"], *sums).where(games.c.id == game_id)
    rows = (await connection.execute(query)).all()
    return [GameBatting(day, home, away, Line._make(counts)) for day, home, away, *counts in rows]


def _batting(by: ColumnElement[Any], season: int, before: date) -> Select[*tuple[Any, ...]]:
    """Add up the regular season's batting before a day, without pitchers'."""
    lines = game_lines.c
    return (
        select(by, *(func.sum(column).label(column.name) for column in line_of(game_lines)))
        .where(lines.season == season, lines.day < before, lines.role == Role.HITTER)
        .where(REGULAR_LINE, lines.player_id.not_in(pitcher_ids()))
        .group_by(by)
    )


async def final_scores(connection: AsyncConnection, season: int, before: date) -> list[FinalScore]:
    query = select(*games.c[FinalScore._fields]).where(COUNTS_FOR_SEASON).order_by(games.c.id)
    query = query.where(games.c.season == season, games.c.day < before, games.c.state == GameState.FINAL)
    return list(map(FinalScore._make, (await connection.execute(query)).all()))


async def major_league_lines(connection: AsyncConnection, season: int) -> list[SeasonLine]:
    query = select(*season_lines.c["player_id", "role"], *line_of(season_lines))
    rows = await connection.execute(query.filter_by(season=season, level=Level.MAJORS))
    return [SeasonLine(player_id, Role(role), season, Line(*counts)) for player_id, role, *counts in rows]


async def count_published(connection: AsyncConnection, season: int) -> int:
    return await connection.scalar(select(func.count()).where(published_lines.c.season == season)) or 0
