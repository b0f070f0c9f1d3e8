"""Whether a fan's 80% ranges hold four times in five."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.belief import Belief
from core.contest.scoring import Score
from core.outcomes import EMPTY, Floats, Line
from core.projection import MAX_PA, PlayingTime, project

FEWEST_TURNS = 50  # In fewer, any range is nearly all luck.
_BANDS = np.array([0.0, 0.1, 0.9, 1.0])


class Calibration(NamedTuple):
    """The shares of results that fell below, inside and above each side's 80% range."""

    calls: int
    fan: tuple[float, ...]
    house: tuple[float, ...]


def calibration(scores: Sequence[Score]) -> Calibration | None:
    judged = [
        [_landing(belief, score.results, seen) for belief in score.trial.beliefs()]
        for score in scores
        if FEWEST_TURNS <= score.results.pa <= MAX_PA and (seen := score.call.stat.of(score.results)) is not None
    ]
    if not judged:
        return None
    fan, house = np.mean(judged, axis=0).tolist()
    return Calibration(len(judged), tuple(fan), tuple(house))


def _landing(belief: Belief, results: Line, seen: float) -> Floats:
    """Return which band the result fell in. A count on a range's edge is split, or whole numbers would flatter."""
    expected = project(belief, EMPTY, PlayingTime.fixed(results.pa, 0)).final
    below, up_to = np.clip(expected.at_most(np.array([seen - 1e-9, seen])), 1e-9, 1 - 1e-9)
    return np.asarray(np.diff(np.clip((_BANDS - below) / max(up_to - below, 1e-12), 0, 1)))
