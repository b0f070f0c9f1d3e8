"""How far each club's season has come, which decides where a typed result may stand."""

from collections.abc import Collection
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, exists, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from core.games import GameState
from storage.facts import COUNTS_FOR_SEASON
from storage.tables.official import game_lines, games

_SURELY_OVER = 12 * 3600  # Seconds from a first pitch.


class BegunGame(NamedTuple):
    day: date
    number: int
    is_closed: bool  # It is over, and a player with no line in it did not play.


async def begun_games(
    connection: AsyncConnection, team_ids: Collection[int], season: int, now: float, *, settling: float
) -> dict[int, list[BegunGame]]:
    """Return each club's regular-season games so far, in order. One closes `settling` seconds after its box score."""
    values = {"teams": list(team_ids), "year_began": date(season, 1, 1), "now": now, "settled_by": now - settling}
    found: dict[int, list[BegunGame]] = {team_id: [] for team_id in team_ids}
    for home_id, away_id, day, number, closed in (await connection.execute(_begun_games(), values)).all():
        for team_id in found.keys() & {home_id, away_id}:
            found[team_id].append(BegunGame(day, number, bool(closed)))
    return found


@cache  # Building it costs more than running it.
def _begun_games() -> Select[*tuple[Any, ...]]:
    now = bindparam("now", type_=games.c.starts_at.type)
    teams = bindparam("teams", type_=games.c.home_id.type, expanding=True)
    has_box_score = exists().where(
        game_lines.c.game_id == games.c.id, game_lines.c.final, game_lines.c.seen_at <= bindparam("settled_by")
    )
    is_closed = (games.c.state == GameState.FINAL) & or_(games.c.starts_at < now - _SURELY_OVER, has_box_score)
    return (
        select(games.c.home_id, games.c.away_id, games.c.day, games.c.number, is_closed)
        .where(or_(games.c.home_id.in_(teams), games.c.away_id.in_(teams)), games.c.day >= bindparam("year_began"))
        .where(COUNTS_FOR_SEASON)
        # The second half of a doubleheader has a filler start time, so only its state says that it has begun.
        .where(or_(games.c.state != GameState.SCHEDULED, (games.c.number == 1) & (games.c.starts_at <= now)))
        .order_by(games.c.day, games.c.number)
    )
