"""Stats that are functions of the mix of a plate appearance's outcomes: HR, AVG, wOBA, FIP."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import logit

from core.constants import LATEST, Constants
from core.kinds.base import Remainder, Stat
from core.outcomes import OUTCOME_COUNT, Floats, Line

_HALF_AN_OUT = 1 / 6  # Innings. Walks and hits alone are no fraction of one.
_SMALLEST_SHARE = 1e-7  # No outcome is impossible, so no result has zero likelihood.
_ANGLES = 0.5 * np.sinh(np.linspace(-4.6, 4.6, 257))  # Closest together near the player's own mix.


class Ratio(NamedTuple):
    """One weighted sum of outcomes over another, plus a constant."""

    above: Floats
    below: Floats
    per_inning: bool = False
    plus: float = 0.0

    def totals(self, line: Line) -> tuple[float, float]:
        """Return the line's numerator and denominator, with real innings where the line has them."""
        counts = line.counts
        above, below = float(counts @ self.above), float(counts @ self.below)
        if self.per_inning and (line.outs_recorded or below < _HALF_AN_OUT):
            below = line.outs_recorded / 3
        return above, below


@dataclass(frozen=True, eq=False)
class MixStat(Stat):
    """A sum of ratios. A formula that changes with the season is a function of its constants."""

    formula: tuple[Ratio, ...] | Callable[[Constants], Ratio]
    constants: Constants = LATEST
    _variants: dict[Constants, Self] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def ratios(self) -> tuple[Ratio, ...]:
        return (self.formula(self.constants),) if callable(self.formula) else self.formula

    @cached_property
    def _sides(self) -> Floats:
        """Each ratio's numerator and then its denominator, as rows."""
        return np.array([side for ratio in self.ratios for side in (ratio.above, ratio.below)], dtype=np.float64)

    @cached_property
    def offset(self) -> float:
        return sum(ratio.plus for ratio in self.ratios)

    @cached_property
    def is_yes_or_no(self) -> bool:
        """Whether the stat is successes over tries, so that its likelihood is binomial."""
        return len(self.ratios) == 1 and set(self.ratios[0].above) == set(self.ratios[0].below) | {0} == {0, 1}

    def under(self, constants: Constants) -> Self:
        if not callable(self.formula) or constants == self.constants:
            return self
        if constants not in self._variants:
            self._variants[constants] = replace(self, constants=constants)
        return self._variants[constants]

    def of(self, line: Line) -> float | None:
        if self.is_count:
            return float(line.counts @ self.ratios[0].above)
        totals = [ratio.totals(line) for ratio in self.ratios]
        if not all(below for _, below in totals):
            return None
        return max(self.offset + sum(above / below for above, below in totals), self.lowest)

    def true_value(self, mix: Floats) -> Floats:
        """Return the stat's true value for each mix, shaped (..., 12). For a count it is the rate per PA."""
        sides = mix @ self._sides.T
        return np.asarray((sides[..., ::2] / sides[..., 1::2]).sum(axis=-1) + self.offset)

    def gradient(self, mix: Floats) -> Floats:
        """Return how fast the true value moves with each outcome's share: for a ratio A / B, (a - b A / B) / B."""
        sides = mix @ self._sides.T
        inverses = 1 / sides[..., 1::2]
        return np.asarray(inverses @ self._sides[::2] - (sides[..., ::2] * inverses * inverses) @ self._sides[1::2])

    def moments(self, mixes: Floats, covariances: Floats) -> tuple[Floats, Floats]:
        slopes = self.gradient(mixes)
        return self.true_value(mixes), np.sqrt(np.vecdot(slopes, np.matvec(covariances, slopes)))

    def tilt(self, mix: Floats, values: Floats) -> Floats:
        """Return a mix for each of `values`, shaped (..., values, 12). A first axis, if any, is players.

        A belief speaks of one number, but a likelihood needs the chance of every outcome. Tilting multiplies each
        outcome's share by exp(angle * its effect on the stat): the least change to his mix that reaches the value.
        """
        mix = np.maximum(mix, _SMALLEST_SHARE)
        mix /= mix.sum(axis=-1, keepdims=True)
        effect = self.gradient(mix)
        effect /= effect.max(axis=-1, keepdims=True) - effect.min(axis=-1, keepdims=True)
        involved = mix * self._sides.any(axis=0)
        weights = (involved / involved.sum(axis=-1, keepdims=True))[..., None, :]

        def turned(angles: Floats) -> Floats:
            # NumPy is twice as quick with the long axis last.
            shares = np.exp(effect[..., None] * angles[..., None, :])
            shares /= weights @ shares
            shares *= involved[..., None]
            shares += (mix - involved)[..., None]
            return shares.mT

        def angles_for(wanted: Floats, reached: Floats) -> Floats:
            usable = np.isfinite(reached)
            return np.asarray(np.interp(wanted, reached[usable], tried[usable]))

        # A yes-or-no stat is a straight line in log odds, so interpolating there is exact.
        tried = _ANGLES[::16] if self.is_yes_or_no else _ANGLES
        wanted, reached = (np.atleast_2d(logit(v / self.ceiling)) for v in (values, self.true_value(turned(tried))))
        return turned(np.reshape(list(map(angles_for, wanted, reached)), values.shape))

    def log_likelihood(self, values: Floats, mix: Floats, lines: Floats) -> Floats:
        counts = lines[..., :OUTCOME_COUNT]
        if not self.is_yes_or_no:
            return np.asarray((np.log(self.tilt(mix, values)) @ counts[..., None])[..., 0])
        successes, tries = (counts @ self.ratios[0].above)[..., None], (counts @ self.ratios[0].below)[..., None]
        return np.asarray(successes * np.log(values) + (tries - successes) * np.log1p(-values))

    def luck(self, rest: Remainder) -> Floats:
        """E[x²] - m², where x is a PA's worth. That is m (1 - m) for a yes-or-no stat, and more for total bases."""
        if self.is_yes_or_no:
            return rest.means * (1 - rest.means)
        worth = self.ratios[0].above
        size = (rest.mixes @ worth**2) / np.maximum(rest.mixes @ worth, 1e-12)
        return np.asarray(rest.means * (size[:, None, None] - rest.means))

    def finish(self, rest: Remainder, banked: Sequence[Line]) -> tuple[Floats, Floats]:
        values, mixes = rest.means[:, 0], rest.mixes[:, None]
        if values.shape[1] > 1 or np.abs(values - self.true_value(mixes)).max() > 1e-12:
            mixes = self.tilt(rest.mixes, np.clip(values, 1e-9, self.ceiling - 1e-9))
        totals = np.array([[ratio.totals(line) for line in banked] for ratio in self.ratios])
        shape = (*rest.pa.shape[:2], values.shape[1])
        means, unplayed, slopes = np.full(shape, self.offset), np.zeros(shape), []
        for ratio, (above, below) in zip(self.ratios, totals.mT[..., None, None], strict=True):
            final_below = below + rest.pa * (mixes @ ratio.below)[:, None]
            value = (above + rest.pa * (mixes @ ratio.above)[:, None]) / final_below
            means += value
            unplayed += (1 - below / final_below) / len(self.ratios)
            slopes += [1 / final_below, -value / final_below]
        # Luck is the covariance of one PA's numerators and denominators, seen through the rate's slope in each.
        centered = self._sides - (mixes @ self._sides.T)[..., None]
        by_hump = np.stack(slopes, axis=-1).swapaxes(1, 2)
        luck = rest.pa * np.vecdot(by_hump @ ((centered * mixes[:, :, None]) @ centered.mT), by_hump).mT
        return np.maximum(means, self.lowest), luck + (unplayed * rest.sds) ** 2
