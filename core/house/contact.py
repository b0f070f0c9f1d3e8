"""Quality of contact: a tracked ball counts partly as what it was, and partly as what such balls become."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.ndimage import map_coordinates

from core.house.facts import Appearance
from core.house.links import Link
from core.house.parameters import ContactParameters
from core.outcomes import Floats

LINKS = slice(Link.HOME_RUN, Link.EXTRA_BASES + 1)
SPEEDS = range(50, 121, 3)  # In mph.
ANGLES = range(-36, 67, 3)


class Contact:
    def __init__(self, parameters: ContactParameters) -> None:
        self._surfaces = np.array(parameters.surfaces) / 1000
        self._average = np.array(parameters.average)
        self._discount, self._credit = np.array(parameters.discount), np.array(parameters.credit)

    def chances(self, balls: Floats) -> Floats:
        """Return each ball's chance of being a home run, a hit in the park, and a double or triple."""
        places = ((balls - (SPEEDS.start, ANGLES.start)) / (SPEEDS.step, ANGLES.step)).T
        return np.column_stack([map_coordinates(grid, places, order=1, mode="nearest") for grid in self._surfaces])

    def allow_for(self, games: Sequence[Appearance], results: Floats, league: Floats) -> None:
        """Change `results`, which are those of `tally.Entries`, in place."""
        counts = np.fromiter((len(game.batted_balls) for game in games), np.int64)
        tracked = np.flatnonzero(counts)
        if not len(tracked):
            return
        numbers = chain.from_iterable(chain.from_iterable(game.batted_balls for game in games))
        balls = np.nan_to_num(np.fromiter(numbers, np.float64)).reshape(-1, 2)
        successes = np.add.reduceat(self.chances(balls), (counts.cumsum() - counts)[tracked], axis=0)
        counts = counts[tracked]
        tries = np.column_stack([counts, counts - successes[:, 0], successes[:, 1]])
        # A ball's chances owe nothing to its park or this year's ball, so they are set against their own average.
        earned = np.stack([successes, tries, tries * (self._average - league[LINKS])], axis=1)
        # Bunts are tracked but are no trial, and a corrected line can have fewer balls than its plays did.
        hit = results[tracked, 1, Link.HOME_RUN]
        used = np.minimum(counts, hit)
        results[tracked, :, LINKS] *= 1 - self._discount * (used / np.maximum(hit, 1))[:, None, None]
        results[tracked, :, LINKS] += earned * self._credit * (used / counts)[:, None, None]
