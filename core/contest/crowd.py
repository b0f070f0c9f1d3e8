"""Many fans' beliefs as one."""

from collections.abc import Sequence

import numpy as np

from core.belief import Belief
from core.outcomes import Floats
from core.projection import Forecast


def pooled(beliefs: Sequence[Belief], mix: Floats, blur: float) -> Belief:
    """Average beliefs about talent, each fan counting once. A scenario is spread by `blur`, so that it can be drawn."""
    humps = np.concatenate([belief.humps for belief in beliefs])
    humps[humps[:, 1] < blur / 100, 1] = blur
    return Belief.of(beliefs[0].stat, humps, mix)


def pooled_totals(forecasts: Sequence[Forecast], house: Forecast) -> Forecast:
    """Average forecasts of one total, each fan counting once."""
    pmf = np.zeros(max(len(each.totals.pmf) for each in forecasts))
    for each in forecasts:
        pmf[: len(each.totals.pmf)] += each.totals.pmf / len(forecasts)
    return Forecast.of_total(house.stat, house.totals.banked, pmf, house.most)
