"""Every stat, declared once as a function of the mix of outcomes."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from core.outcomes import OUTCOME_COUNT, OUTS_PER_OUTCOME, Floats, Line, Outcome, Role

_HALF_AN_OUT = 1 / 6  # Innings. Walks and hits alone are no fraction of one.


class Style(StrEnum):
    COUNT = "count"  # 16; its true value is a rate per plate appearance
    AVERAGE = "average"  # .300
    PERCENT = "percent"  # 22.5%
    DECIMAL = "decimal"  # 3.45


@dataclass(frozen=True, eq=False)
class Ratio:
    """One weighted sum of outcomes over another."""

    above: Floats
    below: Floats
    per_inning: bool = False

    def totals(self, line: Line) -> tuple[float, float]:
        """Return the line's numerator and denominator, with real innings where the line has them."""
        counts = line.counts
        above, below = float(counts @ self.above), float(counts @ self.below)
        if self.per_inning and (line.outs_recorded or below < _HALF_AN_OUT):
            below = line.outs_recorded / 3
        return above, below


@dataclass(frozen=True, eq=False)
class Stat:
    key: str
    role: Role
    label: str  # "HR"
    noun: str  # "home runs"
    style: Style
    ratios: tuple[Ratio, ...]
    typical: float  # A middling true value.
    about_sd: float  # How unsure "about" is at the typical value: roughly a good projection's error.
    ceiling: float = 1.0  # True values lie between zero and this.
    offset: float = 0.0
    lower_is_better: bool = False

    @property
    def is_count(self) -> bool:
        return self.style is Style.COUNT

    @cached_property
    def is_yes_or_no(self) -> bool:
        """Whether the stat is successes over tries, so that its likelihood is binomial."""
        return len(self.ratios) == 1 and set(self.ratios[0].above) == {0, 1}

    @cached_property
    def involves(self) -> Floats:
        """1 for each outcome that the stat takes notice of, else 0."""
        return np.asarray(np.any([(ratio.above != 0) | (ratio.below != 0) for ratio in self.ratios], axis=0), float)

    def true_value(self, mix: Floats) -> Floats:
        """Return the stat's true value for each mix, shaped (..., 12). For a count it is the rate per turn."""
        return np.asarray(self.offset + sum((mix @ ratio.above) / (mix @ ratio.below) for ratio in self.ratios))

    def gradient(self, mix: Floats) -> Floats:
        """Return how fast the true value moves with each outcome's share."""
        slope = np.zeros_like(mix)
        for ratio in self.ratios:
            below = (mix @ ratio.below)[..., None]
            slope += (ratio.above - (mix @ ratio.above)[..., None] / below * ratio.below) / below
        return slope

    def of(self, line: Line) -> float | None:
        """Return the stat as a box score prints it: a total for a count, and None for a rate of nothing."""
        totals = [ratio.totals(line) for ratio in self.ratios]
        if self.is_count:
            return totals[0][0]
        if not all(below for _, below in totals):
            return None
        return self.offset + sum(above / below for above, below in totals)


def _weights(values: Mapping[Outcome, float]) -> Floats:
    return np.array([values.get(outcome, 0.0) for outcome in Outcome])


def _any_of(*outcomes: Outcome) -> Floats:
    return _weights(dict.fromkeys(outcomes, 1.0))


_PA = np.ones(OUTCOME_COUNT)
_HOMERS = _any_of(Outcome.HOME_RUN)
_STRIKEOUTS = _any_of(Outcome.STRIKEOUT)
_WALKS = _any_of(Outcome.WALK, Outcome.INTENTIONAL_WALK)
_FREE_PASSES = _WALKS + _any_of(Outcome.HIT_BY_PITCH)
_HITS = _any_of(Outcome.SINGLE, Outcome.DOUBLE, Outcome.TRIPLE, Outcome.HOME_RUN)
_AT_BATS = _HITS + _any_of(Outcome.STRIKEOUT, Outcome.OUT)
_BASES = _weights({Outcome.SINGLE: 1, Outcome.DOUBLE: 2, Outcome.TRIPLE: 3, Outcome.HOME_RUN: 4})

# FanGraphs' figures for 2025, the latest known, stand in for every season.
_WOBA_WEIGHTS = _weights(
    {
        Outcome.WALK: 0.691,
        Outcome.HIT_BY_PITCH: 0.722,
        Outcome.SINGLE: 0.882,
        Outcome.DOUBLE: 1.252,
        Outcome.TRIPLE: 1.584,
        Outcome.HOME_RUN: 2.037,
    }
)
_FIP_CONSTANT = 3.135

_HR_RATE = Ratio(_HOMERS, _PA)
_K_RATE = Ratio(_STRIKEOUTS, _PA)
_BB_RATE = Ratio(_WALKS, _PA)
_OBP = Ratio(_HITS + _FREE_PASSES, _AT_BATS + _FREE_PASSES + _any_of(Outcome.SAC_FLY))
_SLG = Ratio(_BASES, _AT_BATS)
_WOBA = Ratio(_WOBA_WEIGHTS, _AT_BATS + _any_of(Outcome.WALK, Outcome.HIT_BY_PITCH, Outcome.SAC_FLY))
_FIP = Ratio(13 * _HOMERS + 3 * _FREE_PASSES - 2 * _STRIKEOUTS, np.array(OUTS_PER_OUTCOME) / 3, per_inning=True)

_H, _P = Role.HITTER, Role.PITCHER
STATS = {
    stat.key: stat
    for stat in (
        Stat("hr", _H, "HR", "home runs", Style.COUNT, (_HR_RATE,), 0.031, 0.0058),
        Stat("hits", _H, "hits", "hits", Style.COUNT, (Ratio(_HITS, _PA),), 0.225, 0.016),
        Stat("avg", _H, "AVG", "batting average", Style.AVERAGE, (Ratio(_HITS, _AT_BATS),), 0.250, 0.017),
        Stat("obp", _H, "OBP", "on-base percentage", Style.AVERAGE, (_OBP,), 0.320, 0.019),
        Stat("slg", _H, "SLG", "slugging", Style.AVERAGE, (_SLG,), 0.410, 0.038, ceiling=3.0),
        Stat("ops", _H, "OPS", "OPS", Style.AVERAGE, (_OBP, _SLG), 0.730, 0.052, ceiling=3.5),
        Stat("woba", _H, "wOBA", "wOBA", Style.AVERAGE, (_WOBA,), 0.315, 0.020, ceiling=1.5),
        Stat("k", _H, "K%", "strikeout rate", Style.PERCENT, (_K_RATE,), 0.220, 0.025, lower_is_better=True),
        Stat("bb", _H, "BB%", "walk rate", Style.PERCENT, (_BB_RATE,), 0.085, 0.014),
        Stat("fip", _P, "FIP", "FIP", Style.DECIMAL, (_FIP,), 4.1, 0.42, 20.0, _FIP_CONSTANT, lower_is_better=True),
        Stat("p_so", _P, "strikeouts", "strikeouts", Style.COUNT, (_K_RATE,), 0.225, 0.025),
        Stat("p_k", _P, "K%", "strikeout rate", Style.PERCENT, (_K_RATE,), 0.225, 0.025),
        Stat("p_bb", _P, "BB%", "walk rate", Style.PERCENT, (_BB_RATE,), 0.080, 0.013, lower_is_better=True),
        Stat("p_hr", _P, "HR", "home runs allowed", Style.COUNT, (_HR_RATE,), 0.030, 0.005, lower_is_better=True),
    )
}
LEAD_STAT = {Role.HITTER: STATS["hr"], Role.PITCHER: STATS["fip"]}
