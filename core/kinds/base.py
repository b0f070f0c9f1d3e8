"""What every stat offers. In arrays, the axes are player, playing time and hump, in that order."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from core.constants import Constants
from core.distributions import count_chances
from core.outcomes import Floats, Line, Role

STANDARD_SEASON = 600  # Plate appearances.


class Style(StrEnum):
    COUNT = "count"  # 16; a player's true value is a rate per plate appearance
    CHANCE = "chance"  # A total of 0 or 1, whose mean is shown: 54%
    AVERAGE = "average"  # .300
    PERCENT = "percent"  # 22.5%
    DECIMAL = "decimal"  # 3.45
    INDEX = "index"  # 130


_LAST_DIGIT = {Style.AVERAGE: 0.001, Style.PERCENT: 0.001, Style.DECIMAL: 0.01}


class Remainder(NamedTuple):
    """What is to come of some players' seasons, given each playing time and each hump of the belief."""

    pa: Floats  # (players, times, 1)
    means: Floats  # Of the true value, (players, times or 1, humps).
    sds: Floats
    weights: Floats  # Of the humps, (players, 1, humps).
    mixes: Floats  # (players, 12)
    dispersion: Floats  # (players, 1, 1)


@dataclass(frozen=True, eq=False)
class Stat:
    key: str
    label: str  # "HR"
    noun: str  # "home runs"
    style: Style
    typical: float  # A middling true value.
    about_sd: float  # How unsure "about" is at the typical value: roughly a good projection's error.
    _: KW_ONLY
    player_role: Role | None = None  # None for a club's stat.
    ceiling: float = 1.0  # True values lie between zero and this, and no count grows faster.
    most: float = np.inf  # No season's total could be larger.
    lowest: float = 0.0  # No figure is printed below this.
    lower_is_better: bool = False
    dispersion: float = 1.0  # A count's variance over its mean, for kinds whose luck the mix does not settle.
    skewed: bool = False  # Whether a rate's final figure has a long upper tail.

    @property
    def role(self) -> Role:
        if self.player_role is None:
            raise TypeError(f"{self.key} is a club's stat")
        return self.player_role

    @property
    def is_club(self) -> bool:
        return self.player_role is None

    @cached_property
    def is_count(self) -> bool:
        return self.style in (Style.COUNT, Style.CHANCE)

    @property
    def has_talent(self) -> bool:
        """Whether it has a true value that results teach. Playing time and a club's totals have none."""
        return not self.is_club

    @property
    def step(self) -> float:
        """The smallest difference that a box score shows."""
        return _LAST_DIGIT.get(self.style, 1.0)

    @property
    def yardstick(self) -> float:
        """A good projection's error in a season's figure, for comparing moves in different stats."""
        return self.about_sd * (STANDARD_SEASON if self.is_count and not self.is_club else 1)

    def under(self, constants: Constants) -> Self:
        """Return the stat as one season and park define it."""
        return self

    def of(self, line: Line) -> float | None:
        """Return the stat as a box score prints it: a total for a count, and None for a rate of nothing."""
        raise NotImplementedError

    def moments(self, mixes: Floats, covariances: Floats) -> tuple[Floats, Floats]:
        """Return the mean and standard deviation of the true value, as far as the mix of outcomes tells them."""
        return np.full(mixes.shape[:-1], self.typical), np.full(mixes.shape[:-1], self.about_sd)

    def log_likelihood(self, values: Floats, mix: Floats, lines: Floats) -> Floats:
        """Return the log chance of the lines under each true value, up to a term that no value changes.

        `values` is (..., values), `mix` (..., 12) and `lines` (..., fields of a Line).
        """
        raise NotImplementedError

    def luck(self, rest: Remainder) -> Floats:
        """Return the variance of a count in one plate appearance."""
        return rest.dispersion * rest.means

    def chances(self, rest: Remainder) -> Floats:
        """Return a count's chances of 0, 1, 2... more, shaped (players, times, counts).

        In n plate appearances at a true rate of mean m and deviation s: mean = n m, variance = n luck + n (n - 1) s².
        """
        variances = rest.pa * (self.luck(rest) + np.maximum(rest.pa - 1, 0) * rest.sds**2)
        return count_chances(rest.pa * rest.means, variances, rest.weights)

    def finish(self, rest: Remainder, banked: Sequence[Line]) -> tuple[Floats, Floats]:
        """Return the mean and variance of a rate's final figure, each shaped (players, times, humps)."""
        raise NotImplementedError
