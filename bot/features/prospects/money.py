"""The money behind a surplus value: a year's published figures, and any that the operator has set."""

from msgspec import structs

from bot.settings import Settings
from core.prospects.money import Money, market_of


def money_of(settings: Settings, year: int | None = None) -> Money:
    """Return the money in force or, given a year, that year's as published."""
    money = market_of(year)
    own = {name: figure for name in money.sources if (figure := getattr(settings, name)) is not None and not year}
    return structs.replace(money, **own, sources=money.sources | dict.fromkeys(own, "this bot's operator"))
