"""Stats that the mix of outcomes does not settle: counts over an exposure, playing time, and a club's totals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from core.kinds.base import Remainder, Stat
from core.outcomes import OUTCOME_COUNT, OUTS_PER_OUTCOME, Floats, Line

_OUTS_A_GAME = 27
_OUTS_LUCK = 0.27  # The variance of the outs that one batter makes.


@dataclass(frozen=True, eq=False)
class ExposureStat(Stat):
    """A field of the line. A count's true value is per plate appearance, and a rate's is per nine innings."""

    field: str

    def of(self, line: Line) -> float | None:
        count = float(getattr(line, self.field))
        if self.is_count:
            return count
        return _OUTS_A_GAME * count / line.outs_recorded if line.outs_recorded else None

    def log_likelihood(self, values: Floats, mix: Floats, lines: Floats) -> Floats:
        """Poisson, with less to learn from counts that come in bunches: (k log r - n r) / dispersion."""
        count, outs = (lines[..., Line._fields.index(name), None] for name in (self.field, "outs_recorded"))
        exposure = lines[..., :OUTCOME_COUNT].sum(axis=-1, keepdims=True) if self.is_count else outs / _OUTS_A_GAME
        return np.asarray((count * np.log(values) - exposure * values) / self.dispersion)

    def finish(self, rest: Remainder, banked: Sequence[Line]) -> tuple[Floats, Floats]:
        """The figure is (k + K) / (g + G), for k runs in g games' worth of outs, and K more in the G to come."""
        count, outs = np.array([(getattr(line, self.field), line.outs_recorded) for line in banked]).T[..., None, None]
        games = rest.pa * (rest.mixes @ OUTS_PER_OUTCOME)[:, None, None] / _OUTS_A_GAME
        whole = outs / _OUTS_A_GAME + games
        variance = games * rest.means * rest.dispersion + (games * rest.sds) ** 2
        return (count + games * rest.means) / whole, variance / whole**2


@dataclass(frozen=True, eq=False)
class TimeStat(Stat):
    """Plate appearances, or innings."""

    innings: bool = False

    @property
    def has_talent(self) -> bool:
        return False

    @property
    def step(self) -> float:
        return 1 / 3 if self.innings else 1.0

    def of(self, line: Line) -> float:
        return line.outs_recorded / 3 if self.innings else float(line.pa)

    def moments(self, mixes: Floats, covariances: Floats) -> tuple[Floats, Floats]:
        worth = np.array(OUTS_PER_OUTCOME) / 3 if self.innings else np.ones(OUTCOME_COUNT)
        return mixes @ worth, np.zeros(mixes.shape[:-1])

    def log_likelihood(self, values: Floats, mix: Floats, lines: Floats) -> Floats:
        return np.asarray(0 * values * lines[..., :1])

    def chances(self, rest: Remainder) -> Floats:
        """Spread each playing time over the gap to its neighbors, as a normal curve. None at all stays none."""
        pa, each = rest.pa, rest.means[..., :1]
        gaps = np.minimum(np.abs(np.gradient(pa, axis=1)) / 2, pa / 2.5) if pa.shape[1] > 1 else 0.0
        means, sds = pa * each, np.sqrt((gaps * each) ** 2 + self.innings * pa * _OUTS_LUCK / 9 + 1e-12)
        edges = np.arange(min((means + 4 * sds).max(), self.most) + 1) + 0.5
        below = ndtr((edges - means) / sds)
        return np.asarray(np.diff(below, prepend=0.0) / below[..., -1:])


@dataclass(frozen=True, eq=False)
class ClubStat(Stat):
    """A club's total. Its distribution comes from simulating the league, so the club's outlook supplies it."""
