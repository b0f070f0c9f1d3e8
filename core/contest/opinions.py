"""Priors that are said relative to the house: a tap on a card, or the house's own number typed back."""

from enum import StrEnum
from math import isclose

from core.belief import Hump
from core.guesses import Guess, Shape
from core.house.facts import Outlook
from core.ledger import Ledger
from core.priors import Prior, Source, Terms
from core.stats import Stat, Style

_LAST_DIGIT = {
    Style.AVERAGE: 3,
    Style.PERCENT: 3,
    Style.DECIMAL: 2,
    Style.COUNT: 0,
    Style.INDEX: 0,
}  # As cards print them.
_SAME_WIDTH = 0.1


class Lean(StrEnum):
    """What a fan thinks of the house's number."""

    TOO_LOW = "low"
    ABOUT_RIGHT = "right"
    TOO_HIGH = "high"


# In the house's standard deviations. Half of one pays for a fan who picks the right side two times in three.
_STEPS = {Lean.TOO_LOW: 0.5, Lean.ABOUT_RIGHT: 0.0, Lean.TOO_HIGH: -0.5}


def tap_terms(stat: Stat, outlook: Outlook, lean: Lean, *, preseason: bool) -> Terms:
    """Return the house's belief, moved a step the way that the fan leans."""
    house = outlook.hump(stat)
    mean = max(house.mean + _STEPS[lean] * house.sd, house.mean / 2)
    banked = (stat.of(outlook.banked) or 0.0) if stat.is_count else 0.0
    stated = round(banked + mean * outlook.time.mean, 1) if stat.is_count else round(mean, _LAST_DIGIT[stat.style])
    guesses, mix = (Guess(Shape.ABOUT, stated),), tuple(outlook.mix.tolist())
    return Terms(guesses, (Hump(mean, house.sd),), mix, banked, outlook.time.mean, preseason=preseason)


def echoes_house(prior: Prior, ledger: Ledger, outlook: Outlook) -> bool:
    """Say whether the prior only repeats the house, to the last digit that a card shows."""
    stat, terms, house = prior.stat, prior.terms, outlook.hump(prior.stat)
    if prior.source is Source.TAP:
        return isclose(terms.humps[0].mean, house.mean)
    if len(terms.guesses) > 1:
        return False
    belief = prior.belief().updated(prior.evidence(ledger))
    rounding = 0.5 * 10.0 ** -_LAST_DIGIT[stat.style] / (terms.expected_pa if stat.is_count else 1)
    # "About" leaves the width to the bot, so the fan has no opinion on it.
    same_width = terms.guesses[0].shape is Shape.ABOUT or isclose(belief.sd, house.sd, rel_tol=_SAME_WIDTH)
    return same_width and abs(belief.mean - house.mean) <= rounding
