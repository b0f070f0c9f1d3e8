"""Whether a fan's 80% ranges hold four times in five."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.belief import Belief
from core.contest.scoring import Score
from core.contest.totals import TotalStakes
from core.outcomes import EMPTY, Floats, Line
from core.projection import MAX_PA, PlayingTime, Spread, project
from core.stats import Style

FEWEST_PA = 50  # In fewer, any range is nearly all luck.
_BANDS = np.array([0.0, 0.1, 0.9, 1.0])


class Calibration(NamedTuple):
    """The shares of results that fell below, inside and above each side's 80% range."""

    calls: int
    fan: tuple[float, ...]
    house: tuple[float, ...]


def calibration(scores: Sequence[Score]) -> Calibration | None:
    """Judge totals that are final, and talents that have had enough plate appearances."""
    judged = []
    for score in scores:
        stakes, played, results = score.call.stakes, score.played, score.results
        if isinstance(stakes, TotalStakes):
            if stakes.closing.is_final and score.call.stat.style is Style.COUNT:
                judged.append([_total_landing(spread, stakes.closing.so_far) for spread in (stakes.fan, stakes.house)])
        elif FEWEST_PA <= results.pa <= MAX_PA and (seen := played.measure.of(results)) is not None:
            judged.append([_landing(belief, results, seen) for belief in played.beliefs()])
    if not judged:
        return None
    fan, house = np.mean(judged, axis=0).tolist()
    return Calibration(len(judged), tuple(fan), tuple(house))


def _total_landing(spread: Spread, total: float) -> Floats:
    """Return which band the total fell in. One on a range's edge is split, or whole numbers would flatter."""
    below, above = (np.sign(spread.p10 - total) + 1) / 2, (np.sign(total - spread.p90) + 1) / 2
    return np.array([below, 1 - below - above, above])


def _landing(belief: Belief, results: Line, seen: float) -> Floats:
    """Likewise for results over a known number of plate appearances."""
    expected = project(belief, EMPTY, PlayingTime.fixed(results.pa, 0)).final
    below, up_to = np.clip(expected.at_most(np.array([seen - 1e-9, seen])), 1e-9, 1 - 1e-9)
    return np.asarray(np.diff(np.clip((_BANDS - below) / max(up_to - below, 1e-12), 0, 1)))
