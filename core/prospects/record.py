"""A prospect's minor-league record, measured against the levels where he made it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from math import sqrt
from statistics import fmean
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from core.outcomes import Floats, Line, Role
from core.people import Level, SeasonLine

_Rates = TypeVar("_Rates", float, Floats)


class Rung(NamedTuple):
    name: str
    height: float  # Steps above Double-A.
    reliability: float  # What one plate appearance there counts for.


LADDER = {
    Level.TRIPLE_A: Rung("Triple-A", 1, 0.8),
    Level.DOUBLE_A: Rung("Double-A", 0, 0.7),
    Level.HIGH_A: Rung("High-A", -1, 0.55),
    Level.SINGLE_A: Rung("Single-A", -2, 0.45),
    Level.SHORT_A: Rung("Short-season A", -3, 0.35),
    Level.ROOKIE: Rung("Rookie ball", -4, 0.25),
}
TYPICAL_AGE = 22.0
_AGES = (16.0, 30.0)  # The lists hold next to nobody outside these.
_YEARLY_FADE = 0.4
_TYPICAL_START_SHARE = 0.75
_MIDSEASON = 0.5  # Of the calendar year.
_FRESH_FOR = 0.67  # Years from midseason to the next spring's lists, during which a season counts in full.


class Averages(Struct, frozen=True, array_like=True):
    """How hitters did at one level in one season. Rates are per plate appearance."""

    woba: float
    strikeouts: float
    walks: float


LevelAverages = dict[Level, dict[int, Averages]]


def averages_at(environment: LevelAverages, level: Level, season: int) -> Averages:
    """Return that season's averages, else the mean of the last three seasons known before it."""
    seasons = environment[level]
    if season in seasons:
        return seasons[season]
    recent = [astuple(seasons[year]) for year in sorted(seasons) if year < season or year == min(seasons)][-3:]
    return Averages(*map(fmean, zip(*recent, strict=True)))


def woba_of_slash(on_base: _Rates, slugging: _Rates) -> _Rates:
    """Estimate wOBA from the two figures that every minor-league source has."""
    return 0.617 * on_base + 0.324 * slugging


class Stint(Struct, frozen=True, omit_defaults=True):
    """A line at one level in one season. A pitcher's figures are those of the hitters he faced."""

    season: int
    level: Level
    pa: float
    woba: float | None = None
    strikeouts: float | None = None
    walks: float | None = None
    start_share: float | None = None  # Of a pitcher's games.
    equivalent: float | None = None  # The major-league wOBA that was typed, if `woba` was worked back from one.
    after_rank: bool | None = None  # Of a typed line, which has no dates to tell by.


def stints_of(lines: Sequence[SeasonLine]) -> tuple[Stint, ...]:
    """Read one player's official lines as a stint for each season and level, leaving out the major leagues."""
    totals: dict[tuple[int, Level, Role], Line] = defaultdict(Line)
    for row in lines:
        totals[row.season, row.level, row.role] = totals[row.season, row.level, row.role].plus(row.line)
    return tuple(
        Stint(
            season,
            level,
            line.pa,
            woba_of_slash(
                (line.hits + line.walks + line.hbp) / line.pa,
                (line.hits + line.double + 2 * line.triple + 3 * line.hr) / max(line.ab, 1),
            ),
            line.so / line.pa,
            line.walks / line.pa,
            line.starts / line.games if role is Role.PITCHER and line.games else None,
        )
        for (season, level, role), line in totals.items()
        if line.pa and level in LADDER
    )


def decimal_year(day: date) -> float:
    return day.year + (day.timetuple().tm_yday - 1) / 365.25


def age_on(day: date, birth_date: date | None) -> float | None:
    return decimal_year(day) - decimal_year(birth_date) if birth_date else None


def years_older(age: float | None) -> float:
    """Return an age as a distance from the typical prospect's, which stands in for an unknown one."""
    return 0.0 if age is None else min(max(age, _AGES[0]), _AGES[1]) - TYPICAL_AGE


class Signs(NamedTuple):
    """What a record shows. Each is scaled so that prospects differ by about one."""

    constant: float
    level: float
    age: float
    woba: float
    strikeouts: float
    walks: float
    starting: float


class Habits(Struct, frozen=True):
    """The strikeout and walk signs that go with one unit of the wOBA sign, for lines that give only wOBA."""

    strikeouts: float = 0.0
    walks: float = 0.0


def read_record(
    stints: Sequence[Stint], age: float | None, today: date, environment: LevelAverages, habits: Habits
) -> tuple[Floats, float]:
    """Return the record's average `Signs`, and its plate appearances discounted for level and for time gone by."""
    now = decimal_year(today)
    rows, weights = [], []
    for stint in stints:
        rung, usual = LADDER[stint.level], averages_at(environment, stint.level, stint.season)
        years_ago = max(now - stint.season - _MIDSEASON, 0)
        woba = 0.0 if stint.woba is None else (stint.woba - usual.woba) / 0.04
        rows.append(
            Signs(
                constant=1.0,
                level=rung.height / 2,
                age=years_older(None if age is None else age - years_ago) / 2,
                woba=woba,
                strikeouts=_rate_sign(stint.strikeouts, usual.strikeouts, habits.strikeouts * woba),
                walks=_rate_sign(stint.walks, usual.walks, habits.walks * woba),
                starting=0.0 if stint.start_share is None else (stint.start_share - _TYPICAL_START_SHARE) / 0.4,
            )
        )
        weights.append(stint.pa * rung.reliability * _YEARLY_FADE ** max(years_ago - _FRESH_FOR, 0))
    if not rows:
        return np.zeros(len(Signs._fields)), 0.0
    return np.array(weights) @ np.array(rows) / sum(weights), sum(weights)


def _rate_sign(rate: float | None, usual: float, otherwise: float) -> float:
    # Players spread out as a rate grows commoner, so this keeps eras comparable.
    return otherwise if rate is None else (rate - usual) / (0.12 * sqrt(usual))
