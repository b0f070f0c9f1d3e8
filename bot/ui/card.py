"""A card: everything in one message, as plain data that can be stored, printed or sent."""

from enum import IntEnum, StrEnum

from msgspec import Struct

from bot.ui.charts.spec import Chart


class Tone(IntEnum):
    """The color down a card's edge."""

    NEUTRAL = 0x4C78A8
    GOOD = 0x2E9E6B
    BAD = 0xD9822B
    GOLD = 0xF2C230  # The rarest good news.
    ERROR = 0xC0392B


class Emphasis(StrEnum):
    PLAIN = "secondary"
    MAIN = "primary"
    DANGER = "danger"


class Field(Struct, frozen=True):
    name: str
    value: str
    inline: bool = False


class Button(Struct, frozen=True):
    """`id` holds all that the press needs, so the button outlives a restart. See `button_id`."""

    label: str
    id: str
    emphasis: Emphasis = Emphasis.PLAIN
    disabled: bool = False


class MenuOption(Struct, frozen=True):
    label: str
    value: str
    description: str = ""


class Menu(Struct, frozen=True):
    """A list of up to 25 to pick one from. It is routed like a button, with the value picked as the last argument."""

    placeholder: str
    id: str
    options: tuple[MenuOption, ...]


class Card(Struct, frozen=True):
    """The title, text and fields are Markdown, so pass users' text through `words.plain`. The footer is not."""

    title: str
    text: str = ""
    fields: tuple[Field, ...] = ()
    footer: str = ""
    tone: Tone = Tone.NEUTRAL
    chart: Chart | None = None
    buttons: tuple[tuple[Button, ...], ...] = ()  # Rows.
    file: tuple[str, bytes] | None = None  # A name and contents to attach.
    private: bool = False  # For replies: only the caller sees it.
    aside: "Card | None" = None  # For replies: a second card that only the caller sees.
    menus: tuple[Menu, ...] = ()  # A row each, above the buttons. A message has five rows.
    ping_role: int | None = None  # For posts: told once, when the post is first sent on its own.


def button_id(action: str, *arguments: object) -> str:
    """Name the `@button(action)` handler that gets `arguments`, as strings, when the button is pressed."""
    return ":".join([action, *map(str, arguments)])
