"""What six years of club control are worth beyond what they cost."""

import numpy as np
from msgspec import Struct

from core.errors import Refusal
from core.outcomes import Floats
from core.prospects.tiers import CONTROL_YEARS


class Money(Struct, frozen=True):
    year: int
    dollars_per_win: float
    minimum_salary: float
    arbitration_shares: tuple[float, ...]  # Of his market value, in the last years of control.
    discount_rate: float
    sources: dict[str, str]  # By the name of each figure above.

    def pay(self, market: Floats) -> Floats:
        """Return the usual pay for seasons of these market values, the last axis ending with his club's control."""
        years = market.shape[-1]
        shares = np.pad(self.arbitration_shares, (years, 0))[-years:]
        return np.asarray(np.maximum(market * shares, self.minimum_salary))

    def discount(self, years: Floats) -> Floats:
        return np.asarray((1 + self.discount_rate) ** -years)

    def surplus(self, war: Floats, wait: float = 0.0) -> Floats:
        """Return today's value of six-year WAR totals, spread evenly over years that begin `wait` years from now."""
        market = np.outer(war, np.full(CONTROL_YEARS, self.dollars_per_win / CONTROL_YEARS))
        # A club releases a player who is not worth his pay, so no season is a loss.
        gain = np.maximum(market - self.pay(market), 0)
        return np.asarray(gain @ self.discount(wait + np.arange(CONTROL_YEARS, dtype=float)))


_WANG = "Beyond the Box Score's 2010 pricing of Victor Wang's values"
_CLEMENS = "Ben Clemens's 2026 prospect valuation method, FanGraphs"
MARKETS = (
    Money(
        2008,
        4_880_000,
        390_000,
        (0.4, 0.6, 0.8),
        0.08,
        {
            "dollars_per_win": _WANG,
            "minimum_salary": "the 2007-2011 collective bargaining agreement",
            "arbitration_shares": _WANG,
            "discount_rate": _WANG,
        },
    ),
    Money(
        2026,
        11_230_000,
        780_000,
        (0.35, 0.5, 0.75),
        0.07,
        {
            "dollars_per_win": "FanGraphs' study of 2026 free agency",
            "minimum_salary": "the 2022-2026 collective bargaining agreement",
            "arbitration_shares": f"the last three of four in {_CLEMENS}",
            "discount_rate": _CLEMENS,
        },
    ),
)


def market_of(year: int | None) -> Money:
    """Return that year's money, by default the latest."""
    for market in reversed(MARKETS):
        if year in (None, market.year):
            return market
    known = " and ".join(f"`{market.year}`" for market in MARKETS)
    raise Refusal(f"I have no money figures for {year}, only for {known}.")
