"""What a major leaguer is worth in a trade: his wins as he ages, less his pay."""

from dataclasses import dataclass
from datetime import date
from math import ceil

import numpy as np
from scipy.special import ndtri

from core.errors import Refusal
from core.outcomes import Floats
from core.prospects.money import Money
from core.prospects.parameters import PRIME_AGE, Aging
from core.prospects.record import decimal_year
from core.prospects.terms import TERMS_EXAMPLE, ContractTerms
from core.prospects.tiers import CONTROL_YEARS
from core.prospects.trade import Worth

MOST_SEASONS = 15
_MOST_SALARY = 80e6
_OPENING, _CLOSING = (3, 27), (9, 28)  # Of a usual season, as (month, day).
_MIDSEASON = 0.5  # Of the calendar year.
_OUTCOMES = 200


@dataclass(frozen=True)
class Contract:
    """A major leaguer's remaining seasons."""

    seasons: range
    yearly_war: Floats  # For each in full.
    salary: float | None  # None for the usual pay.
    worth: Worth


def first_season(today: date) -> int:
    """Return the season under way, or else the next."""
    return today.year + (today >= date(today.year, *_CLOSING))


def aged(aging: Aging, war: Floats | float, age: Floats | float, seasons: int) -> Floats:
    """Return each season's expected WAR: next = kept * this + change + change_per_year * (age - prime), or zero."""
    path = [np.asarray(war, dtype=float)]
    for year in range(seasons - 1):
        change = aging.change + aging.change_per_year * (age + year - PRIME_AGE)
        path.append(np.maximum(aging.kept * path[-1] + change, 0))  # One who is worse than that does not play.
    return np.stack(path, axis=-1)


def value_contract(
    terms: ContractTerms, war: float, war_season: int, age: float | None, today: date, aging: Aging, money: Money
) -> Contract:
    """Value a player of this age today who is projected for `war` in `war_season`."""
    if terms.salary is None and terms.total is None and not terms.arbitration:
        raise Refusal(f"Give a major leaguer's salary too, as in {TERMS_EXAMPLE}, or `arb` for the usual pay.")
    first, now = first_season(today), decimal_year(today)
    opening, closing = date(first, *_OPENING), date(first, *_CLOSING)
    left = min((closing - today) / (closing - opening), 1.0)
    seasons = _seasons(terms, first, left)
    age_then = PRIME_AGE if age is None else age + war_season + _MIDSEASON - now
    yearly = aged(aging, war, age_then, seasons.stop - war_season)[first - war_season :]
    played = np.array([left, *[1.0] * (len(seasons) - 1)])
    salary = terms.salary if terms.total is None else terms.total / len(seasons)
    if salary is not None and salary > _MOST_SALARY:
        raise Refusal("A salary is for one year, and at most $80M. For a whole contract, try `$300M total`.")
    pay = money.pay(yearly * money.dollars_per_win) if salary is None else salary
    present = money.discount(np.maximum(np.array(seasons) + decimal_year(opening) - first - now, 0))

    deviations = np.sqrt(aging.variance + aging.variance_per_win * np.maximum(yearly, 0))

    def spread(weights: Floats) -> float:
        # What lasts adds up over seasons, and luck adds in squares, in proportion to the games played.
        each = weights * deviations
        return float(np.sqrt(aging.correlation * (each @ played) ** 2 + (1 - aging.correlation) * each**2 @ played))

    luck = ndtri((np.arange(_OUTCOMES) + 0.5) / _OUTCOMES)
    wins = yearly @ played + luck * spread(np.ones(len(seasons)))
    surplus = (yearly * money.dollars_per_win - pay) @ (present * played)
    dollars = surplus + luck * spread(present) * money.dollars_per_win
    return Contract(seasons, yearly, salary, Worth(wins, dollars, np.full(_OUTCOMES, 1 / _OUTCOMES)))


def _seasons(terms: ContractTerms, first: int, left: float) -> range:
    if terms.years is not None and terms.years % 1 and left == 1:
        raise Refusal(f"Between seasons, control is in whole years. Try `2 years` or `through {first + 1}`.")
    count = ceil(terms.years or 0) if terms.through is None else int(terms.through) - first + 1
    most = CONTROL_YEARS + 1 if terms.arbitration else MOST_SEASONS
    if not 0 < count <= most:
        raise Refusal(f"Give a major leaguer's years of control, from 1 to {most} counting {first}: `2 years`.")
    return range(first, first + count)
