"""The buttons under a long list."""

from typing import Any

from bot.ui.card import Button, button_id
from bot.ui.pages import Page


def page_buttons(page: Page[Any], action: str, *arguments: object) -> tuple[tuple[Button, ...], ...]:
    """Return a row that calls `action` with `arguments` and then the page's index, or no row for a short list."""
    if page.pages == 1:
        return ()
    return (
        (
            Button("Previous", button_id(action, *arguments, page.index - 1), disabled=page.index == 0),
            Button(f"{page.index + 1} of {page.pages}", button_id(action, *arguments, page.index), disabled=True),
            Button("Next", button_id(action, *arguments, page.index + 1), disabled=page.index + 1 == page.pages),
        ),
    )
