"""The buttons that turn a reaction to the house's number into a prior."""

from bot.ui.card import Button, button_id
from core.contest.opinions import Lean

LEANS = {Lean.TOO_LOW: "Too low", Lean.ABOUT_RIGHT: "About right", Lean.TOO_HIGH: "Too high"}


def tap_buttons(player_id: int, stat_key: str) -> tuple[Button, ...]:
    """Return the row with which anyone can say what they think of the house's number."""
    return tuple(Button(label, button_id("tap", player_id, stat_key, lean)) for lean, label in LEANS.items())
