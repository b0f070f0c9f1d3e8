"""Earlier seasons' quality of contact, from Baseball Savant's leaderboards."""

from collections.abc import Mapping, Sequence
from math import nan

import numpy as np

from core.house.facts import PlayerFacts
from core.house.parameters import Vector
from core.outcomes import Floats
from core.people import StatcastSeason

_YEARS_BACK = 3
_MEMORY = 0.5
# For each of `measures`: a large difference between hitters, and the batted balls at which it is half believed.
_UNITS = (0.12, 0.25, 0.1, 0.1, 0.25, 12.0, 10.0, 12.0, 8.0, 15.0, 15.0, 30.0, 20.0, 80.0)
MEASURE_COUNT = len(_UNITS)
_BALLAST = (300, 300, 200, 150, 50, 40, 30, 40, 50, 50, 200, 60, 60, 60)
_AS_GIVEN = (
    *("max_hit_speed", "ev50", "fbld", "avg_hit_speed", "gb"),
    *("anglesweetspotpercent", "ev95percent", "avg_hit_angle", "avg_distance"),
)


def measures(row: StatcastSeason) -> tuple[float, list[float]]:
    """Return a season's batted balls and its measures, with NaN for those that it lacks."""
    given = row.measures
    balls = given.get("attempts") or given.get("bip", 0.0)
    ba, expected_ba = given.get("ba", nan), given.get("est_ba", nan)
    power, expected_power = given.get("slg", nan) - ba, given.get("est_slg", nan) - expected_ba
    barrels = (max(given.get("barrels", nan), 0) / max(balls, 1) + 0.01) ** 0.5
    values = [expected_ba - ba, expected_power - power, expected_ba, given.get("est_woba", nan), barrels]
    values += [given.get(name, nan) for name in _AS_GIVEN]
    values[5] -= 2.0 * np.log(max(balls, 1))  # His hardest ball gets harder the more he hits.
    return balls, values


class Statcast:
    def __init__(self, centres: Mapping[int, Vector]) -> None:
        self._centres = {season: np.array(centre) for season, centre in centres.items()}

    def features(self, players: Sequence[PlayerFacts], year: int) -> tuple[Floats, Floats]:
        """Return each hitter's measures above the league's, shrunken, and how much tracking he has, from 0 to 1."""
        totals, seen = np.zeros((2, len(players), MEASURE_COUNT))
        for owner, facts in enumerate(players):
            for row in facts.statcast if self._centres else ():
                if 0 < year - row.season <= _YEARS_BACK:
                    balls, values = measures(row)
                    above = values - self._centres[min(self._centres, key=lambda known: abs(known - row.season))]
                    usable = np.isfinite(above)
                    weight = balls * _MEMORY ** (year - row.season - 1) * usable
                    totals[owner] += weight * np.where(usable, above, 0)
                    seen[owner] += weight
        most = seen.max(axis=1)
        return np.clip(totals / (seen + _BALLAST) / _UNITS, -1.5, 1.5), most / (most + 100)
