"""A season's projected finish at many of its moments, worked out together."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from core.belief import Belief, curve
from core.house.facts import Outlook, earned, moments_of
from core.outcomes import Line
from core.projection import PlayingTime, Projection, Rates, Totals, finals
from core.stats import Stat
from core.tilt import tilt

_NODES, _REACH = 21, 6  # These beliefs are not updated again.


class Finish(NamedTuple):
    """What was banked at one moment, and the final line as it looked then."""

    banked: Line
    final: Totals | Rates

    @classmethod
    def of(cls, projection: Projection) -> "Finish":
        return cls(projection.banked, projection.final)


def house_finishes(stat: Stat, outlooks: Sequence[Outlook]) -> list[Finish]:
    """Return what `Outlook.project` makes of each."""
    mixes, time = np.array([view.mix for view in outlooks]), _stacked([view.time for view in outlooks])
    mean, sd = moments_of(stat, mixes, np.array([view.covariance for view in outlooks]))
    values, log_weights = curve(stat, mean, sd, _NODES, _REACH)
    beliefs = Belief(stat, values, log_weights, partial(tilt, stat, mixes, values), np.zeros(_NODES, np.int64))
    return _finishes(beliefs, [view.banked for view in outlooks], earned(time, stat, sd / mean))


def prior_finishes(projections: Sequence[Projection]) -> list[Finish]:
    """Return the finish of each projection. All come from one prior, and so have the same candidate values."""
    if not projections:
        return []
    beliefs = replace(projections[0].belief, log_weights=np.array([view.belief.log_weights for view in projections]))
    return _finishes(beliefs, [view.banked for view in projections], _stacked([view.time for view in projections]))


def _finishes(beliefs: Belief, banked: Sequence[Line], time: PlayingTime) -> list[Finish]:
    return list(map(Finish, banked, finals(beliefs, banked, time)))


def _stacked(times: Sequence[PlayingTime]) -> PlayingTime:
    return PlayingTime(*map(np.array, zip(*times, strict=True)))
