"""Priors that are said relative to the house: a tap on a card, or the house's own number typed back."""

from enum import StrEnum
from math import isclose, log10

from core.belief import Hump
from core.guesses import Guess, GuessShape
from core.ledger import Ledger
from core.outlook import Outlook
from core.priors import Prior, PriorSource, Terms
from core.projection import Forecast, Projection
from core.reweighting import AS_THE_HOUSE, weigh
from core.stats import Stat, Style

_SAME_WIDTH = 0.1
# In the house's standard deviations. Such a step pays for a fan who picks the right side two times in three.
_TALENT_STEP, _TOTAL_STEP = 0.5, 1 / 3


class Lean(StrEnum):
    """What a fan thinks of the house's number."""

    TOO_LOW = "low"
    ABOUT_RIGHT = "right"
    TOO_HIGH = "high"


_SIDES = {Lean.TOO_LOW: 1, Lean.ABOUT_RIGHT: 0, Lean.TOO_HIGH: -1}


def tap_on_total(house: Forecast, lean: Lean, *, preseason: bool) -> Terms:
    """Return the house's forecast of a total, moved a step the way that the fan leans."""
    final = house.totals
    number = final.expected + _SIDES[lean] * _TOTAL_STEP * final.sd
    number = min(max(number, (final.banked + final.expected) / 2), (final.expected + house.most) / 2)
    number = min(max(round(number, 3), 0.001), 0.999) if house.stat.style is Style.CHANCE else round(number, 1)
    guesses = (Guess(GuessShape.ABOUT, number),)
    weights = weigh(guesses, house) if _SIDES[lean] else AS_THE_HOUSE
    expected_pa = house.time.mean if isinstance(house, Projection) else 0.0
    return Terms(guesses, banked=final.banked, expected_pa=expected_pa, preseason=preseason, weights=weights)


def tap_on_talent(stat: Stat, outlook: Outlook, lean: Lean, *, preseason: bool) -> Terms:
    """Return the house's belief about a rate, moved a step the way that the fan leans."""
    house = outlook.hump(stat)
    mean = max(house.mean + _SIDES[lean] * _TALENT_STEP * house.sd, house.mean / 2)
    guesses, mix = (Guess(GuessShape.ABOUT, round(mean, round(-log10(stat.step)))),), tuple(outlook.mix.tolist())
    humps, park = (Hump(mean, house.sd),), outlook.constants.park
    return Terms(guesses, humps, mix, expected_pa=outlook.time.mean, preseason=preseason, park=park)


def echoes_total(prior: Prior, house: Forecast) -> bool:
    """Say whether a prior on a total only repeats the house, to the last digit that a card shows."""
    if prior.source is PriorSource.TAP:
        return prior.terms.weights == AS_THE_HOUSE
    rounding = 0.005 if prior.stat.style is Style.CHANCE else 0.5
    is_plain = [guess.shape for guess in prior.terms.guesses] == [GuessShape.ABOUT]
    return is_plain and abs(prior.reweigh(house).expected - house.expected) <= rounding


def echoes_talent(prior: Prior, ledger: Ledger, outlook: Outlook) -> bool:
    """Likewise for a prior on talent."""
    stat, terms, house = prior.stat, prior.terms, outlook.hump(prior.stat)
    if prior.source is PriorSource.TAP:
        return isclose(terms.humps[0].mean, house.mean)
    if len(terms.guesses) > 1:
        return False
    belief = prior.belief().updated(prior.evidence(ledger))
    rounding = stat.step / 2 / (terms.expected_pa if stat.is_count else 1)
    # "About" leaves the width to the bot, so the fan has no opinion on it.
    same_width = terms.guesses[0].shape is GuessShape.ABOUT or isclose(belief.sd, house.sd, rel_tol=_SAME_WIDTH)
    return same_width and abs(belief.mean - house.mean) <= rounding
