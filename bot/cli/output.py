"""Printing cards and JSON in a terminal."""

import json
import re
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bot.ui.card import Card

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object instead.")]


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, default=str))


def print_card(card: "Card") -> None:
    from rich.console import Console
    from rich.markdown import Markdown
    from rich.panel import Panel

    parts = [
        f"**{card.title}**",
        card.text,
        *(f"**{field.name}**\n{field.value}" for field in card.fields),
        card.footer,
    ]
    text = re.sub(r"<@\d+>", "you", "\n\n".join(filter(None, parts)))
    console = Console()
    # Discord keeps single line breaks, which Markdown drops unless two spaces come first.
    panel = Panel(Markdown(text.replace("\n", "  \n")), border_style=f"#{card.tone:06x}", width=min(console.width, 100))
    console.print(panel)
