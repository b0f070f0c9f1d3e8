"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

PAGE_SIZE = 10

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: Sequence[Item]
    index: int  # From zero.
    total: int  # Items on all pages.

    @classmethod
    def of(cls, items: Sequence[Item], index: int) -> "Page[Item]":
        index = page_within(index, len(items))
        return cls(items[index * PAGE_SIZE : (index + 1) * PAGE_SIZE], index, len(items))

    @property
    def pages(self) -> int:
        return max(-(-self.total // PAGE_SIZE), 1)


def page_within(index: int, total: int) -> int:
    """Return the nearest page that exists; a list can shrink under its buttons."""
    return max(min(index, (total - 1) // PAGE_SIZE), 0)
