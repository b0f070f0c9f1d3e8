"""Tables held as named tuples of arrays, of features, or of other such tuples."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from core.outcomes import Floats, Ints

Mask = NDArray[np.bool_]
Rows = TypeVar("Rows", bound=tuple[Any, ...])


def chosen(rows: Rows, keep: Mask | Ints | slice) -> Rows:
    def part(column: Any) -> Any:
        if isinstance(column, tuple):
            return chosen(column, keep)
        return {name: values[keep] for name, values in column.items()} if isinstance(column, dict) else column[keep]

    return type(rows)(*map(part, rows))


def joined(parts: Sequence[Rows]) -> Rows:
    def column(pieces: Sequence[Any]) -> Any:
        if isinstance(pieces[0], dict):
            return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}
        return joined(pieces) if isinstance(pieces[0], tuple) else np.concatenate(pieces)

    return parts[0] if len(parts) == 1 else type(parts[0])(*map(column, zip(*parts, strict=True)))


def sums(owners: Ints, rows: Floats, players: int) -> Floats:
    """Add up each player's rows. `owners` is in order."""
    totals = np.zeros((players, *rows.shape[1:]))
    if len(owners):
        firsts = np.flatnonzero(np.concatenate([[True], owners[1:] != owners[:-1]]))
        totals[owners[firsts]] = np.add.reduceat(rows, firsts, axis=0)
    return totals
