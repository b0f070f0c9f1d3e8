"""Earlier seasons' pitches and contact, from Baseball Savant's leaderboards."""

from collections.abc import Mapping, Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from core.house.facts import PlayerFacts
from core.house.features import Features, stacked
from core.house.parameters import MeasureParameters
from core.house.signs import speed_log_odds
from core.outcomes import Floats, Ints, Role
from core.people import Level

YEARS_BACK = 3
PITCH_KINDS = ("fastball", "breaking", "offspeed")
# Savant's names for the pitch counts of a `Line`. A hitter's begin with "b_", and a pitcher's with "p_".
PITCH_COUNTS = {
    "balls": "ball",
    "called_strikes": "called_strike",
    "whiffs": "swinging_strike",
    "foul_tips": "foul_tip",
    "fouls": "foul",
    "in_play": "hit_into_play",
}
PREFIXES = {Role.HITTER: "b_", Role.PITCHER: "p_"}
# What to select on Savant's custom leaderboard.
SAVANT_COLUMNS = {
    Role.HITTER: (
        *(f"b_{name}" for name in PITCH_COUNTS.values()),
        *("oz_swing_percent", "z_swing_percent", "iz_contact_percent", "oz_contact_percent", "out_zone_percent"),
        *("pull_percent", "popups_percent", "linedrives_percent", "flyballs_percent", "sprint_speed"),
    ),
    Role.PITCHER: (
        *(f"p_{name}" for name in PITCH_COUNTS.values()),
        *("xba", "xiso", "barrel_batted_rate", "exit_velocity_avg", "launch_angle_avg", "popups_percent"),
        *("out_zone_percent", "edge_percent", "f_strike_percent", "z_swing_miss_percent", "oz_swing_miss_percent"),
        *(f"n_{kind}_formatted" for kind in PITCH_KINDS),
        *(f"{kind}_avg_{of}" for kind in PITCH_KINDS for of in ("speed", "spin", "break_x", "break_z_induced")),
    ),
}
_MEMORY = {Role.HITTER: 0.5, Role.PITCHER: 0.35}  # What a season counts for, next to the one after it.
_FARTHEST = 4.0  # Standard deviations.


class Measure(NamedTuple):
    values: Floats  # For each leaderboard row, and NaN where it lacks what they are made of.
    ballast: float  # The plate appearances at which it is half believed.


class Boards:
    """The leaderboard rows of several players."""

    def __init__(self, rows: Sequence[Mapping[str, float]]) -> None:
        self._rows = rows

    def __getitem__(self, column: str) -> Floats:
        return np.array([row.get(column, nan) for row in self._rows], dtype=np.float64)


def measures(role: Role, boards: Boards) -> dict[str, Measure]:
    balls, called, whiffs, tips, fouls, in_play = (boards[PREFIXES[role] + name] for name in PITCH_COUNTS.values())

    def log_odds(yes: Floats, no: Floats) -> Floats:
        return np.asarray(np.log((np.maximum(yes, 0) + 0.5) / (np.maximum(no, 0) + 0.5)))

    return {
        "swing": Measure(log_odds(whiffs + tips + fouls + in_play, balls + called), 40),
        "whiff": Measure(log_odds(whiffs + tips, fouls + in_play), 50),
        "called_strike": Measure(log_odds(called, balls), 100),
        "foul": Measure(log_odds(fouls, in_play), 120),
        **(_hitters(boards) if role is Role.HITTER else _pitchers(boards)),
    }


def _hitters(boards: Boards) -> dict[str, Measure]:
    balls = np.maximum(boards["attempts"], 1)
    power, expected_power = boards["slg"] - boards["ba"], boards["est_slg"] - boards["est_ba"]
    as_given = {
        "est_ba": 300,
        "est_woba": 220,
        "ev50": 45,
        "fbld": 60,
        "avg_hit_speed": 75,
        "gb": 75,
        "anglesweetspotpercent": 300,
        "ev95percent": 90,
        "avg_hit_angle": 90,
        "avg_distance": 90,
        "oz_swing_percent": 50,
        "z_swing_percent": 60,
        "iz_contact_percent": 70,
        "oz_contact_percent": 100,
        "out_zone_percent": 150,
        "pull_percent": 200,
        "popups_percent": 200,
        "linedrives_percent": 700,
        "flyballs_percent": 200,
        "sprint_speed": 15,
    }
    return {
        "hits_denied": Measure(boards["est_ba"] - boards["ba"], 450),
        "power_denied": Measure(expected_power - power, 450),
        "barrels": Measure(np.sqrt(np.maximum(boards["barrels"], 0) / balls + 0.01), 75),
        # His hardest ball gets harder the more he hits.
        "top_speed": Measure(boards["max_hit_speed"] - 2 * np.log(balls), 60),
        **{column: Measure(boards[column], ballast) for column, ballast in as_given.items()},
    }


def _pitchers(boards: Boards) -> dict[str, Measure]:
    as_given = {
        "xba": 400,
        "xiso": 600,
        "barrel_batted_rate": 600,
        "exit_velocity_avg": 300,
        "launch_angle_avg": 80,
        "popups_percent": 250,
        "out_zone_percent": 80,
        "edge_percent": 400,
        "f_strike_percent": 250,
        "z_swing_miss_percent": 120,
        "oz_swing_miss_percent": 150,
        **{f"fastball_avg_{of}": 10 for of in ("speed", "spin", "break_z_induced")},
        "n_breaking_formatted": 20,
        "n_offspeed_formatted": 20,
        "breaking_avg_spin": 20,
    }
    speed = boards["fastball_avg_speed"]
    return {
        "fastball_run": Measure(np.abs(boards["fastball_avg_break_x"]), 10),
        "breaking_sweep": Measure(np.abs(boards["breaking_avg_break_x"]), 20),
        "breaking_slowness": Measure(speed - boards["breaking_avg_speed"], 20),
        "offspeed_slowness": Measure(speed - boards["offspeed_avg_speed"], 40),
        "elite_speed": Measure(np.maximum(speed - 95, 0), 10),
        **{column: Measure(boards[column], ballast) for column, ballast in as_given.items()},
    }


def pitch_speed(boards: Boards) -> Floats:
    """Return the mean speed of all his pitches."""
    shares = np.nan_to_num([boards[f"n_{kind}_formatted"] for kind in PITCH_KINDS])
    speeds = np.nan_to_num([boards[f"{kind}_avg_speed"] for kind in PITCH_KINDS])
    total = (shares * (speeds > 0)).sum(axis=0)
    return np.asarray(np.where(total > 80, (shares * speeds).sum(axis=0) / np.maximum(total, 1), nan))


class Tracking(NamedTuple):
    """What the leaderboards say of each player."""

    values: Features  # In standard deviations above the league, shrunken toward zero.
    trust: Features  # From 0 for a measure that he lacks, toward 1.
    pitch_speed: Floats  # In his last tracked season, on the signs' scale. NaN if there is none.


class _BoardSeasons(NamedTuple):
    owners: Ints
    years: Ints
    pa: Floats
    boards: Boards

    @classmethod
    def of(cls, players: Sequence[PlayerFacts], first: int, last: int) -> "_BoardSeasons":
        found = [
            (owner, row, sum(p.line.pa for p in facts.past if p.season == row.season and p.level is Level.MAJORS))
            for owner, facts in enumerate(players)
            for row in sorted(facts.statcast, key=lambda row: row.season)
            if first <= row.season <= last
        ]
        owners, years, pa = np.array([(o, row.season, pa) for o, row, pa in found], np.int64).reshape(-1, 3).T
        return cls(owners, years, pa.astype(np.float64), Boards([row.measures for _, row, _ in found]))


def tracking(
    players: Sequence[PlayerFacts], role: Role, year: int, fitted: Mapping[str, MeasureParameters]
) -> Tracking:
    seasons = _BoardSeasons.of(players, year - YEARS_BACK, year - 1)
    speeds, latest = speed_log_odds(pitch_speed(seasons.boards)), np.full(len(players), nan)
    latest[seasons.owners[np.isfinite(speeds)]] = speeds[np.isfinite(speeds)]  # The latest is written last.
    if not fitted:
        return Tracking({}, {}, latest)

    found = measures(role, seasons.boards)
    centres = np.array([[each.centre(year - back) for each in fitted.values()] for back in range(YEARS_BACK + 1)])
    above = stacked({name: found[name].values for name in fitted}) - centres[year - seasons.years]
    usable = np.isfinite(above)
    above = np.clip(np.where(usable, above, 0) / [each.sd for each in fitted.values()], -_FARTHEST, _FARTHEST)
    weights = (seasons.pa * _MEMORY[role] ** (year - seasons.years - 1))[:, None] * usable
    totals, seen = np.zeros((2, len(players), len(fitted)))
    np.add.at(totals, seasons.owners, weights * above)
    np.add.at(seen, seasons.owners, weights)
    worth = seen + [found[name].ballast for name in fitted]
    return Tracking(
        dict(zip(fitted, (totals / worth).T, strict=True)),
        dict(zip(fitted, (seen / worth).T, strict=True)),
        latest,
    )
