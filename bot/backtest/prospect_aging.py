"""Fit how a major leaguer's WAR goes on from a projection, for the major leaguers in a trade."""

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

from core.outcomes import Floats, Role
from core.prospects.contracts import aged
from core.prospects.parameters import PRIME_AGE, Aging

_SEASONS_BACK, _SEASONS_AHEAD = 3, 5
_SHORT_SEASONS = (1994, 1995, 2020)
_LEAST_WORK = {Role.HITTER: ("pa", 300), Role.PITCHER: ("ip", 50)}


def fit_aging(seasons: pd.DataFrame, role: Role) -> Aging:
    """Project each regular from his last three seasons and his age, and see what his next five brought."""
    column, least = _LEAST_WORK[role]
    war = seasons.pivot_table("fwar", "mlbam_id", "season", "sum").fillna(0.0)
    full = [year for year in war.columns.to_numpy() if year not in _SHORT_SEASONS]
    offsets = np.arange(1 - _SEASONS_BACK, _SEASONS_AHEAD + 1)
    years = [year for year in full if set(year + offsets) <= set(full)]
    regulars = seasons[(seasons[column] >= least) & seasons.season.isin(years)].dropna(subset=["mlbam_id", "age"])
    places = np.searchsorted(war.columns, regulars.season.to_numpy()[:, None] + offsets)
    careers = np.take_along_axis(war.loc[regulars.mlbam_id].to_numpy(), places, axis=1)
    past, ahead, age = careers[:, :_SEASONS_BACK], careers[:, _SEASONS_BACK:], regulars.age.to_numpy() + 1.0
    known = np.column_stack([np.ones(len(age)), past, age - PRIME_AGE])
    projected = known @ np.linalg.lstsq(known, ahead[:, 0])[0]

    def misses(numbers: Floats) -> Floats:
        kept, change, change_per_year = numbers
        return np.ravel(ahead - aged(Aging(kept, change, change_per_year, 0, 0, 0), projected, age, _SEASONS_AHEAD))

    best = least_squares(misses, [0.9, 0.0, -0.03]).x
    missed = misses(best).reshape(ahead.shape)
    expected = np.maximum(ahead - missed, 0)
    variance_per_win, variance = np.polyfit(expected.ravel(), missed.ravel() ** 2, 1)
    pairs = np.corrcoef(missed / np.sqrt(variance + variance_per_win * expected), rowvar=False)
    correlation = pairs[np.triu_indices(_SEASONS_AHEAD, 1)].mean()
    return Aging(*np.round([*best, variance, variance_per_win, correlation], 4).tolist())
