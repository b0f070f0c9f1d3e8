"""A history folder's Statcast tables, as the bot gets them from Baseball Savant and from each game's feed."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import pandas as pd

from bot.backtest.tables import read_folder, read_table
from core.house.measures import PITCH_COUNTS, PITCH_KINDS, PREFIXES, SAVANT_COLUMNS
from core.outcomes import Role
from core.people import StatcastSeason

_KEYS = "season mlbam_id"
_BALL = "date batter_id events launch_speed launch_angle"


def savant_seasons(data: Path) -> list[int]:
    """Return the seasons for which Savant's plate appearances can stand in for Retrosheet's."""
    return [int(path.name[-11:-7]) for path in data.glob("statcast/plate_appearances_[12][0-9][0-9][0-9].csv.gz")]


def read_boards(data: Path, role: Role) -> dict[int, dict[int, dict[str, float]]]:
    """Return the leaderboards' figures, by season and player."""
    merged: dict[int, dict[int, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for rows in _boards(data, role):
        for row in rows.dropna(subset=_KEYS.split()).select_dtypes("number").to_dict("records"):
            found = merged[int(row.pop("season"))][int(row.pop("mlbam_id"))]
            found.update({str(measure): value for measure, value in row.items() if value == value})
    return merged


def _boards(data: Path, role: Role) -> Iterator[pd.DataFrame]:
    if role is Role.HITTER:
        whole = [read_table(data, f"statcast/batter_{name}", _KEYS) for name in ("expected_stats", "exit_velocity")]
        yield from (rows for rows in whole if rows is not None)
        custom = [read_folder(data, f"statcast/{name}", _KEYS) for name in ("batter_seasons", "sprint_speed")]
    else:
        custom = [_pitch_shapes(data), read_folder(data, "statcast/pitcher_seasons", _KEYS)]
    yield from (rows.filter([*_KEYS.split(), *SAVANT_COLUMNS[role]]) for rows in custom if rows is not None)


def _pitch_shapes(data: Path) -> pd.DataFrame | None:
    """Return the pitch shapes under the custom leaderboard's names. They cover pitchers whom its export left out."""
    rows = read_folder(data, "statcast/pitch_shapes", f"{_KEYS} " + " ".join(f"{k}_share" for k in PITCH_KINDS))
    if rows is None:
        return None
    found = rows[_KEYS.split()].copy()
    for kind in PITCH_KINDS:
        share = rows[f"{kind}_share"]
        shapes = rows.filter(regex=f"^{kind}_").where(share > 0).rename(columns=lambda c: c.replace("_", "_avg_", 1))
        found = found.join(shapes).assign(**{f"n_{kind}_formatted": 100 * share})
    return found


def statcast_seasons(
    boards: dict[int, dict[str, float]], games: pd.DataFrame, role: Role, year: int
) -> list[StatcastSeason]:
    """Return a season's rows. Savant's pitch counts are the sums of the game lines'."""
    counts = games.groupby("player_id")[list(PITCH_COUNTS)].sum().astype(float)
    counts = counts[counts.any(axis=1)].rename(columns=lambda field: PREFIXES[role] + PITCH_COUNTS[field])
    pitches = dict(zip(counts.index, counts.to_dict("records"), strict=True))
    return [
        StatcastSeason(
            int(player), year, boards.get(player, {}) | {str(k): n for k, n in pitches.get(player, {}).items()}
        )
        for player in sorted({*boards, *pitches})
    ]


def read_balls(data: Path, year: int) -> pd.DataFrame | None:
    """Return a season's tracked balls. Not every source names the pitcher."""
    for name in (f"plate_appearances_{year}", f"batted_balls/{year}", f"batted_balls_inferred/{year}"):
        if (rows := read_table(data, f"statcast/{name}", _BALL)) is not None:
            rows = rows.dropna(subset=_BALL.split())
            return rows.assign(day=pd.to_datetime(rows.date)) if len(rows) else None
    return None


def read_pitch_speeds(data: Path, year: int) -> dict[tuple[int, date], float]:
    """Return each pitcher's mean speed on each day."""
    rows = read_table(data, f"statcast/pitcher_game_speed/{year}", "date pitcher_id mean_speed")
    if rows is None:
        return {}
    rows = rows.dropna(subset="mean_speed")
    return dict(zip(zip(rows.pitcher_id, pd.to_datetime(rows.date).dt.date, strict=True), rows.mean_speed, strict=True))
