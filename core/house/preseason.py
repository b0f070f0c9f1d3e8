"""What the house expects of a player before his first game: three regressions on his `History`."""

from typing import NamedTuple

import numpy as np

from core.house.features import Features, Linear, named
from core.house.history import History
from core.house.links import Link
from core.house.parameters import PreseasonParameters
from core.house.signs import SIGN_COUNT, SPEEDS
from core.outcomes import Floats

_CONTEXT = ("constant", "newness", "past_prime", "starting", "played_1_back_root")
_UNKNOWN_SPEED_WORTH = 0.4  # A stranger's speed is mostly his mix of pitches, where a change in it is news.


class Expected(NamedTuple):
    """A row for each player, in log odds above the league."""

    links: Floats  # In a neutral park.
    signs: Floats
    sign_ballast: Floats  # The trials at which a sign is half believed.
    sign_worth: Floats  # What a move in it counts for.


def context(history: History) -> Features:
    """Return what a measure is compared with, to find what it adds."""
    return named("record", Link, history.record) | {name: history.features[name] for name in _CONTEXT}


def surprises(history: History, usual: Floats) -> Features:
    """Return each measure less what his record would have it be: value - trust * usual.

    A measure that is missing is no surprise, so without Savant the model is the one that his lines alone would give.
    """
    values, trust = history.tracking.values, history.tracking.trust
    return {f"measure:{name}": values[name] - trust[name] * usual[:, place] for place, name in enumerate(values)}


def sign_features(history: History, surprises: Features, centre: Floats) -> Features:
    return context(history) | surprises | named("centre", Link, centre) | {"no_speed": _no_speed(history)}


def sign_baseline(history: History) -> Floats:
    """Return what the signs' regression starts from: for a pitcher's speed, his last season's."""
    baseline = np.zeros((len(history.record), SIGN_COUNT))
    baseline[:, SPEEDS] = np.nan_to_num(history.tracking.pitch_speed)[:, None]
    return baseline


def sign_doubts(history: History) -> Features:
    return {
        "constant": history.features["constant"],
        "newness": history.features["newness"],
        "no_pitches": 1 - history.tracking.trust.get("whiff", np.zeros(len(history.record))),
        "no_speed": _no_speed(history),
    }


def _no_speed(history: History) -> Floats:
    return np.isnan(history.tracking.pitch_speed).astype(np.float64)


class Preseason:
    def __init__(self, parameters: PreseasonParameters) -> None:
        self._usual_measures = Linear(parameters.usual_measures)
        self._own, self._published = Linear(parameters.own), Linear(parameters.published)
        self._signs, self._sign_ballast = Linear(parameters.signs), Linear(parameters.sign_ballast)

    def expect(self, history: History) -> Expected:
        measures = surprises(history, self._usual_measures(context(history)))
        own = self._own(history.features | measures)
        centre = own + self._published(history.opinions.features(own, history.features["newness"]))
        signs = sign_baseline(history) + self._signs(sign_features(history, measures, centre))
        worth = np.ones_like(signs)
        worth[np.isnan(history.tracking.pitch_speed), SPEEDS] = _UNKNOWN_SPEED_WORTH
        return Expected(centre, signs, 1 / self._sign_ballast(sign_doubts(history)), worth)
