"""What delivery adds to a post: the button that carries its key, and the card that stands for merged posts."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.ui.card import Button, Card, button_id
from bot.ui.words import plural

KEY_ACTION = "post"
_ROWS = _BUTTONS_IN_A_ROW = 5


def key_button_id(key: str) -> str:
    return button_id(KEY_ACTION, key)


def posted_card(card: Card, key: str) -> Card:
    """Add the button by which the post is recognized in the channel's history."""
    rows = list(card.buttons)
    full = not rows or (len(rows) + len(card.menus) < _ROWS and len(rows[-1]) == _BUTTONS_IN_A_ROW)
    last_row = () if full else rows.pop()[: _BUTTONS_IN_A_ROW - 1]
    return replace(card, buttons=(*rows, (*last_row, Button("What's this?", key_button_id(key)))))


def summary_card(summaries: Sequence[str]) -> Card:
    if len(summaries) == 1:
        return Card("", summaries[0])
    return Card(f"Catching up: {plural(len(summaries), 'update')}", "\n".join(f"- {line}" for line in summaries))


def about_posts_card() -> Card:
    return Card(
        "What's this?",
        "Small Sample follows baseball games, and says what each moment does to the season. It weighs what just "
        "happened against everything known before, so one game moves a projection only a little. A range marked "
        "*likely* should hold four times in five.\n\n"
        "Try `/project` for any player, `/prior set` to put your own guess on record, or `/help`. "
        "Moderators choose what is posted with `/follow`.",
        private=True,
    )
