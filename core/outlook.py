"""The house's belief about the rest of one player's season, and its projection of any stat."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt

import numpy as np

from core.belief import Hump
from core.constants import LATEST, Constants
from core.outcomes import Floats, Line
from core.projection import Basis, PlayingTime, Projection, Rate, Rates, Totals, by_time, project_each
from core.stats import Stat

_FROM_THE_MIX = Rate()


@dataclass(frozen=True, eq=False)
class Outlook:
    mix: Floats  # The expected share of each outcome.
    covariance: Floats  # The uncertainty in the true shares, (12, 12).
    time: PlayingTime
    banked: Line
    rates: Mapping[str, Rate] = field(default_factory=dict)  # By stat key, for what the mix does not settle.
    constants: Constants = LATEST
    available: float = 1.0  # His playing time to come, as a share of what it would be were he not hurt or sent down.
    _projections: dict[Stat, Projection] = field(default_factory=dict, init=False)

    def rate(self, stat: Stat) -> Rate:
        return _rates(stat, [self])[0]

    def hump(self, stat: Stat) -> Hump:
        """Return the mean and standard deviation of the stat's true value."""
        humps = self.rate(stat).humps
        mean = sum(hump.weight * hump.mean for hump in humps)
        return Hump(mean, sqrt(sum(hump.weight * (hump.sd**2 + (hump.mean - mean) ** 2) for hump in humps)))

    def project(self, stat: Stat) -> Projection:
        return self._projections.get(stat) or project_all(stat, [self])[0]

    def by_time(self, stat: Stat) -> Sequence[Totals | Rates]:
        """Return the final figure given each of the playing times in `time`."""
        return by_time(self.project(stat).basis)


def project_all(stat: Stat, outlooks: Sequence[Outlook]) -> list[Projection]:
    if new := [view for view in outlooks if stat not in view._projections]:
        bases = [
            Basis(stat.under(view.constants), rate, view.mix, view.banked, view.time)
            for view, rate in zip(new, _rates(stat, new), strict=True)
        ]
        for view, projection in zip(new, project_each(bases), strict=True):
            view._projections[stat] = projection
    return [view._projections[stat] for view in outlooks]


def expected_all(stat: Stat, outlooks: Sequence[Outlook]) -> list[float]:
    """Return each count's mean final total, or each rate's mean true value. It is far quicker than projecting."""
    means = [sum(hump.weight * hump.mean for hump in rate.humps) for rate in _rates(stat, outlooks)]
    if not stat.is_count:
        return means
    return [(stat.of(view.banked) or 0.0) + mean * view.time.mean for view, mean in zip(outlooks, means, strict=True)]


def _rates(stat: Stat, outlooks: Sequence[Outlook]) -> list[Rate]:
    """Return what each outlook says of the stat or, where it is silent, what its mix implies."""
    rates = [view.rates.get(stat.key, _FROM_THE_MIX) for view in outlooks]
    silent: dict[Stat, list[int]] = {}
    for place, view in enumerate(outlooks):
        if not rates[place].humps:
            silent.setdefault(stat.under(view.constants), []).append(place)
    for measure, places in silent.items():
        mixes = np.array([outlooks[place].mix for place in places])
        means, sds = measure.moments(mixes, np.array([outlooks[place].covariance for place in places]))
        for place, mean, sd in zip(places, means.tolist(), sds.tolist(), strict=True):
            rates[place] = Rate((Hump(mean, sd),), *rates[place][1:])
    return rates
