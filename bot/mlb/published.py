"""Steamer's and ZiPS's preseason lines."""

import re
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

from bot.mlb.shapes import Count, Ref, Shape
from core.outcomes import Role
from core.published import PublishedLine, Publisher

PUBLISHER_NAMES = {Publisher.STEAMER: "Steamer", Publisher.ZIPS: "ZiPS"}
STAT_TYPES = {Publisher.STEAMER: "projected", Publisher.ZIPS: "projected_Zips"}

_Amount = Annotated[float, Meta(ge=0, le=10_000)]
_COLUMNS = {"games": "games_played", "h": "hits", "hr": "home_runs", "walks": "base_on_balls", "so": "strike_outs"}
_OWN_COLUMNS = {
    Role.HITTER: {"pa": "plate_appearances", "ab": "at_bats", "double": "doubles", "triple": "triples"}
    | {"hbp": "hit_by_pitch", "runs": "runs", "rbi": "rbi", "sb": "stolen_bases"},
    Role.PITCHER: {"outs": "outs", "starts": "games_started", "wins": "wins", "saves": "saves"},
}


class _Figures(Shape):
    games_played: _Amount = 0
    hits: _Amount = 0
    home_runs: _Amount = 0
    base_on_balls: _Amount = 0
    strike_outs: _Amount = 0
    plate_appearances: _Amount = 0
    at_bats: _Amount = 0
    doubles: _Amount = 0
    triples: _Amount = 0
    hit_by_pitch: _Amount = 0
    runs: _Amount = 0
    rbi: _Amount = 0
    stolen_bases: _Amount = 0
    outs: _Amount = 0
    games_started: _Amount = 0
    wins: _Amount = 0
    saves: _Amount = 0
    era: _Amount | str = 0  # "3.57", or "-.--".
    war: Annotated[float, Meta(ge=-50, le=50)] | None = None


class _Projected(Shape):
    season: str = ""
    player: Ref = Ref()
    stat: _Figures = _Figures()


class _ProjectedBlock(Shape):
    total_splits: Count = 0
    splits: tuple[_Projected, ...] = ()


class PublishedStats(Shape):
    stats: tuple[_ProjectedBlock, ...]


def published_lines(rows: Iterable[_Projected], publisher: Publisher, role: Role, season: int) -> list[PublishedLine]:
    """Return a line for each player who is expected to play. Until it has a new season's, MLB may send the last's."""
    lines = {}
    for row in rows:
        counts = {name: round(getattr(row.stat, column)) for name, column in (_COLUMNS | _OWN_COLUMNS[role]).items()}
        era = float(row.stat.era) if re.fullmatch(r"[0-9]{1,3}(\.[0-9]*)?", str(row.stat.era)) else 0.0
        line = PublishedLine(row.player.id, role, season, publisher, **counts, era=era, war=row.stat.war)
        if row.player.id and row.season in ("", str(season)) and not line.is_placeholder:
            lines[row.player.id] = line
    return list(lines.values())
