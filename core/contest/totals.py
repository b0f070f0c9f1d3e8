"""Scoring a call on a final total.

The fan's belief is a weight w(T) on each of the house's totals. At any moment it is worth its price, the mean of w
under the house's forecast. A call scores the log of its closing price over its opening one, which at the season's
end is log w(T) of the real total.
"""

from collections.abc import Sequence
from math import log

import numpy as np
from msgspec import Struct, structs

from core.distributions import Spread
from core.guesses import Guess
from core.outcomes import EMPTY, Line
from core.people import RosterStatus
from core.projection import Forecast
from core.reweighting import Weights, log_weight, reweigh, reweigh_many

# The house's far tails are guesses, and an unlimited stake on them would win whenever they merely widened.
MAX_WEIGHT = 1024


class Price(Struct, frozen=True):
    """What a call was worth, and what that rested on."""

    worth: float
    so_far: float
    expected: float  # By the house.
    is_final: bool  # Whether the total can no longer change.
    at: float
    line: Line = EMPTY  # A player's.
    status: RosterStatus = RosterStatus.UNKNOWN


class TotalStakes(Struct, frozen=True):
    guesses: tuple[Guess, ...]
    weights: tuple[Weights, ...]
    log_scale: float  # Takes out what the prior had won or lost before it was entered.
    forfeit: float  # The share of the fan's belief that lay beyond MAX_WEIGHT. It is paid for, and cannot win.
    fan: Spread  # Each side's forecast on entering.
    house: Spread
    opening: Price
    closing: Price  # The latest, while the call is live.

    @classmethod
    def freeze(
        cls,
        guesses: Sequence[Guess],
        weights: Sequence[Weights],
        house: Forecast,
        at: float,
        line: Line = EMPTY,
        status: RosterStatus = RosterStatus.UNKNOWN,
    ) -> "TotalStakes":
        log_scale, blank = float(reweigh_many([weights], house).log_evidence[0]), Price(1, 0, 0, False, at)
        spreads = reweigh(weights, house).final.spread, house.final.spread
        stakes = cls(tuple(guesses), tuple(weights), log_scale, 0.0, *spreads, blank, blank)
        price = stakes.price(house, at, line, status)
        return structs.replace(stakes, forfeit=max(1 - price.worth, 0.0), opening=price, closing=price)

    def price(
        self, house: Forecast, at: float, line: Line = EMPTY, status: RosterStatus = RosterStatus.UNKNOWN
    ) -> Price:
        final = house.totals
        weights = np.exp(np.minimum(log_weight(self.weights, final.values) - self.log_scale, log(MAX_WEIGHT)))
        return Price(
            float(final.pmf @ weights), final.banked, final.expected, house.most <= final.banked, at, line, status
        )

    @property
    def log_gain(self) -> float:
        return log(max(self.closing.worth, 1e-9) / (self.opening.worth + self.forfeit))
