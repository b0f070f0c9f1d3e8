"""Simulated hitters, for asking what a way of playing the contest is worth on average."""

import numpy as np

from core.belief import Hump, beta_shape
from core.contest.scoring import Call, PlayedCall, TalentStakes, score
from core.outcomes import EMPTY, OUTCOME_COUNT, Line, Outcome
from core.stats import STATS
from tests.core.samples import MIX

HR = STATS["hr"]
HOUSE = Hump(0.031, 0.006)


def play_out(rng, talent, hitters):
    """Return each hitter's running counts after each of six months of 100 plate appearances."""
    rates = rng.beta(*beta_shape(HR, np.asarray(talent.mean), np.asarray(talent.sd)), hitters)
    counts = np.zeros((hitters, 6, OUTCOME_COUNT))
    counts[..., Outcome.HOME_RUN] = rng.binomial(100, rates[:, None], (hitters, 6))
    counts[..., Outcome.OUT] = 100 - counts[..., Outcome.HOME_RUN]
    return counts.cumsum(axis=1)


def points_by_month(stated, seasons):
    lines = seasons.reshape(-1, OUTCOME_COUNT)
    _, distinct, where = np.unique(1000 * lines[:, Outcome.OUT] + lines[:, Outcome.HOME_RUN], True, True)
    call = Call(1, 2023, 1, 1, HR.key, TalentStakes((), tuple(stated), EMPTY, HOUSE, tuple(MIX), EMPTY), 0.0)
    points = np.array(
        [each.points for each in score([PlayedCall(call, Line(*line), EMPTY) for line in lines[distinct]])]
    )
    return points[where].reshape(seasons.shape[:2])
