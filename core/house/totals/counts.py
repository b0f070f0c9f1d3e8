"""Runs, RBI, steals, earned runs and wins: what his outcomes are due, times how far he tends to beat that."""

from collections.abc import Mapping

import numpy as np

from core.house.features import Features, stacked
from core.house.talent_model import Mixes
from core.house.totals.parameters import CountParameters
from core.house.totals.work import PLACE, Work, work_of_one_pa
from core.house.totals.workload import MONTH, SEASON, STEAMER, SUMMER, ZIPS, Workload
from core.outcomes import OUTCOME_COUNT, Floats, Role

# How many he must have been due for his own record to be half believed. The regressions rescale the result.
_BALLAST = {"r": 60.0, "rbi": 80.0, "sb": 2.5, "era": 200.0, "w": 30.0}
_TYPICAL_DUE = {"r": 0.12, "rbi": 0.115, "sb": 0.015, "era": 0.115, "w": 0.013}  # A PA.
# Saves a batter faced, from a starter's to a busy closer's. A network gives the chance of each.
SAVE_RATES = np.array([0.00003, 0.002, 0.007, 0.02, 0.042, 0.07, 0.1, 0.13, 0.16])
_STEALS = PLACE["sb"]
_TRIES_A_STEAL = 1.35
_MEMORY = 0.55  # What a season counts for, next to the one after it.
# What else bears on each count, among the features of playing time.
_PRESEASON = {
    Role.HITTER: ("one", "age", "newness", "pace 1 back", "steamer pace", "steamer at hand"),
    Role.PITCHER: (
        "one",
        "age",
        "newness",
        "past starts",
        "steamer pa a game",
        "steamer pace",
        "steamer at hand",
        "root of steamer's saves",
    ),
}
_IN_SEASON = {
    Role.HITTER: ("one", "early", "pace this month", "starts this month", "unseen"),
    Role.PITCHER: ("one", "early", "starts this month", "pa a game this month", "holds this month", "unseen"),
}


def weighed(features: Features, weights: Mapping[str, float]) -> Floats:
    return stacked({name: features[name] for name in weights}) @ np.fromiter(weights.values(), np.float64)


class CountFeatures:
    """`shared` is the features of playing time."""

    def __init__(self, key: str, load: Workload, talent: Mixes, shared: Features, role: Role) -> None:
        self._key, self._load, self._shared, self._role = key, load, shared, role
        self._place = PLACE[key]
        # A linear rule for earned runs would go below zero for a pitcher who is good enough.
        one_pa, worth = work_of_one_pa(talent.mixes, role), work_of_one_pa(np.eye(OUTCOME_COUNT), role)
        self._own_due = np.maximum(one_pa.due[:, self._place], _TYPICAL_DUE[key] / 10)
        slopes = worth.due[:, self._place] / self._own_due[:, None]
        if key == "era":
            slopes = slopes - worth.outs / one_pa.outs[:, None]
        self.outcomes_doubt = np.vecdot(slopes, np.matvec(talent.covariances, slopes))  # A relative variance.
        self.due = self._own_due * load.level[:, self._place]

    def preseason(self) -> Features:
        counts, due = self._record(self._load.past)
        weights = _MEMORY ** np.arange(counts.shape[1])
        record = _beyond(counts @ weights, due @ weights, _BALLAST[self._key])
        counts, due = self._record(self._load.published)
        # A published count is a whole number, which for a short season says little.
        ratios, lines = _beyond(counts, due, 0.4 if self._key == "sb" else 3.0), (due > 0).sum(axis=1)
        published = ratios.sum(axis=1) / np.maximum(lines, 1)
        features = {name: self._shared[name] for name in _PRESEASON[self._role]}
        if self._role is Role.HITTER:
            past, alone = Work.of(self._load.past), lines == 0
            tries = _TRIES_A_STEAL * past.due[..., _STEALS] @ weights
            features["tries"] = _beyond((past.counts[..., _STEALS] + past.cs) @ weights, tries, _BALLAST["sb"])
            features |= {"speed": self._load.speed / 2, "speed alone": self._load.speed / 2 * alone}
        if self._key == "sb":
            features["last season"] = _beyond(past.counts[:, 0, _STEALS], past.due[:, 0, _STEALS], _BALLAST["sb"])
            features["published, squared"] = published**2
        return features | {
            "due": np.log(self._own_due / _TYPICAL_DUE[self._key]),
            "ability": self._shared["ability"],
            "record": record,
            "record alone": record * (lines == 0),
            "unpublished": 1.0 * (lines == 0),
            "published": published,
            "published of a newcomer": published * self._shared["newness"],
            "steamer over zips": (ratios[:, STEAMER] - ratios[:, ZIPS]) * (lines == 2),
        }

    def in_season(self, preseason: Floats) -> Features:
        counts, due = self._record(self._load.latest)
        beyond = _beyond(counts, due * np.exp(preseason)[:, None], _BALLAST[self._key] * 2)
        work, (scored, allowed) = Work.of(self._load.latest[:, MONTH]), self._load.club.T
        features = {name: self._shared[name] for name in _IN_SEASON[self._role]} | {
            "preseason": preseason,
            "preseason, fading": preseason * (1 - self._shared["little seen"]),
            "this summer": beyond[:, SUMMER],
            "this season": beyond[:, SEASON],
            "club's runs": scored,
            "club's runs allowed": allowed,
        }
        if self._key == "sb":
            whole = Work.of(self._load.latest[:, SEASON])
            tries = _TRIES_A_STEAL * due[:, SEASON] * np.exp(preseason)
            features["tries"] = _beyond(counts[:, SEASON] + whole.cs, tries, _BALLAST["sb"] * 2)
        if self._role is Role.HITTER:
            for name in ("leadoff", "second", "heart", "bottom"):
                features[name] = getattr(work, name) / (work.ordered + 4)
        return features

    def doubt(self, rate: Floats) -> Features:
        return {name: self._shared[name] for name in ("one", "early", "newness")} | {
            "rate": np.log(rate / _TYPICAL_DUE[self._key]) * (self._key == "sb")
        }

    def rate(self, parameters: CountParameters) -> tuple[Floats, Floats]:
        """Return the mean and standard deviation of the true count a plate appearance."""
        preseason = weighed(self.preseason(), parameters.preseason)
        rate = self.due * np.exp(weighed(self.in_season(preseason), parameters.in_season))
        doubt = self.outcomes_doubt + np.exp(weighed(self.doubt(rate), parameters.doubt))
        return rate, rate * np.sqrt(np.minimum(doubt, 1))

    def _record(self, columns: Floats) -> tuple[Floats, Floats]:
        work = Work.of(columns)
        return work.counts[..., self._place], np.maximum(work.due[..., self._place], 0)


def _beyond(counts: Floats, due: Floats, ballast: float) -> Floats:
    return np.log((counts + ballast) / (due + ballast))
