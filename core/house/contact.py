"""Quality of contact: what balls of each speed and angle become."""

import numpy as np
from scipy.special import expit

from core.house.parameters import ContactParameters
from core.outcomes import Floats

SPEEDS = range(50, 121, 3)  # In mph.
ANGLES = range(-36, 67, 3)
_FIRST = np.array([SPEEDS.start, ANGLES.start])
_LAST = np.array([SPEEDS[-1], ANGLES[-1]])
# A hitter's tracked ball counts as this share of a trial of what it became, and as a whole trial of its chances.
# Any less, and the cheapest home run would be bad news.
RESULT_SHARE = 0.4


class ContactTable:
    def __init__(self, parameters: ContactParameters) -> None:
        # Filled in at every whole mph and degree, so that a ball costs one look-up.
        speeds, angles = np.mgrid[_FIRST[0] : _LAST[0] + 1, _FIRST[1] : _LAST[1] + 1]
        surfaces = np.stack(list(np.array(parameters.surfaces) / 1000), axis=-1)
        # Linear in each direction. Importing scipy.interpolate for this would cost 26 MB.
        by_speed = np.apply_along_axis(lambda known: np.interp(speeds[:, 0], SPEEDS, known), 0, surfaces)
        chances = np.apply_along_axis(lambda known: np.interp(angles[0], ANGLES, known), 1, by_speed)
        self._shares = np.dstack([chances, expit((speeds - 102) / 3), expit((angles - 12) / 8)])

    def shares(self, balls: Floats) -> Floats:
        """Return each ball's share in each of `signs.CONTACT`, from its speed and angle."""
        places = (np.fmin(np.fmax(balls, _FIRST), _LAST) - (_FIRST - 0.5)).astype(np.int64)
        return np.asarray(self._shares[places[:, 0], places[:, 1]])
