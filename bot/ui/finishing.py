"""What any reply needs because of the players that it is about, so that no card can leave it out."""

import re
from collections.abc import Awaitable, Callable

from msgspec import structs

from bot.ui.caller import Caller
from bot.ui.card import Card, Field
from bot.ui.words import plain
from core.errors import Refusal

_SHOWN = 3
_NEUTRAL = {"his": "their", "him": "them", "himself": "themself", "guy": "player", "he'll": "they'll"}


async def finished(work: Callable[[Caller], Awaitable[Card]], caller: Caller) -> Card:
    """Make the card, with the warnings raised meanwhile, and in neutral words if it is about a server's own player."""
    try:
        card = await work(caller)
    except Refusal as refusal:
        if not (caller.warnings or caller.own_names):
            raise
        note = "\nThe line here includes unofficial results: see `/pa list`." * bool(caller.warnings)
        raise type(refusal)(_neutral(str(refusal), caller.own_names, str) + note) from refusal
    lines = [f"⚠️ {warning}" for warning in caller.warnings.values()]
    if len(lines) > _SHOWN:
        lines[_SHOWN:] = [f"⚠️ There are {len(lines) - _SHOWN} more like that: see `/pa list`."]
    return _finished(card, lines, caller.own_names) if lines or caller.own_names else card


def _finished(card: Card, warnings: list[str], own_names: set[str]) -> Card:
    def neutral(text: str) -> str:
        return _neutral(text, own_names, plain)

    return structs.replace(
        card,
        title=neutral(card.title),
        text="\n".join(filter(None, (neutral(card.text), *warnings))),
        fields=tuple(Field(neutral(field.name), neutral(field.value), field.inline) for field in card.fields),
        footer=_neutral(card.footer, own_names, str),
        aside=card.aside and _finished(card.aside, warnings, own_names),
    )


def _neutral(text: str, names: set[str], written: Callable[[str], str]) -> str:
    """Put "the player" for "he", which keeps the verb right, and "their" for "his". Names and code stay as they are."""

    def swap(found: re.Match[str]) -> str:
        if not found["word"]:
            return found[0]
        word = _NEUTRAL.get(found["word"].lower(), "the player")
        return word.capitalize() if found["word"][0].isupper() else word

    kept = "|".join([r"`[^`]*`", *(rf"(?<!\w){re.escape(written(name))}(?!\w)" for name in names)])
    return re.sub(rf"{kept}|\b(?P<word>[Hh]e'll|[Hh](?:e|is|im|imself)|guy)\b", swap, text) if names else text
