"""League-wide sums that set each player's figures in context."""

from datetime import date

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from core.games import GameKind
from core.outcomes import OUTCOME_COUNT, Line, Role
from core.people import Level, SeasonLine
from storage.tables.base import line_of
from storage.tables.official import game_lines, games
from storage.tables.reference import players, season_lines

_WHOLE_GAME_PA = 30  # Fewer are a few players' game logs, not the game.


async def batting_by_pairing(connection: AsyncConnection, season: int, before: date) -> list[tuple[int, int, Line]]:
    """Return each home club, away club, and both sides' batting in their games before a day, without pitchers'."""
    lines, columns = game_lines.c, line_of(game_lines)
    by_game = (
        select(lines.game_id, *(func.sum(column).label(column.name) for column in columns))
        .where(lines.season == season, lines.day < before, lines.role == Role.HITTER)
        .where(lines.kind == GameKind.REGULAR, lines.level == Level.MAJORS)
        .where(lines.player_id.not_in(select(players.c.id).where(players.c.position == "P")))
        .group_by(lines.game_id)
        .having(func.sum(sum(columns[1:OUTCOME_COUNT], columns[0])) >= _WHOLE_GAME_PA)
        .subquery()
    )
    clubs = games.c["home_id", "away_id"]
    query = select(*clubs, *(func.sum(by_game.c[column.name]) for column in columns))
    rows = await connection.execute(query.join_from(by_game, games, games.c.id == by_game.c.game_id).group_by(*clubs))
    return [(home, away, Line._make(map(int, counts))) for home, away, *counts in rows]


async def major_league_lines(connection: AsyncConnection, season: int) -> list[SeasonLine]:
    query = select(*season_lines.c["player_id", "role"], *line_of(season_lines))
    rows = await connection.execute(query.filter_by(season=season, level=Level.MAJORS))
    return [SeasonLine(player_id, Role(role), season, Line(*counts)) for player_id, role, *counts in rows]
