"""Lines as the few sums that totals depend on."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from core.outcomes import OUTCOME_COUNT, OUTS_PER_OUTCOME, Floats, Line, Role, as_rows

_OUTCOMES = Line._fields[:OUTCOME_COUNT]
# A history's season lines do not tell a pitcher's doubles from his singles, so here they are worth the same.
_OUTS = dict(zip(_OUTCOMES, OUTS_PER_OUTCOME, strict=True)) | dict.fromkeys(("single", "double", "triple"), 0.035)
# Runs above an out.
_RUNS = {
    Role.HITTER: {"bb": 0.56, "ibb": 0.4, "hbp": 0.58, "single": 0.72, "double": 1.02, "triple": 1.29, "hr": 1.66},
    Role.PITCHER: {"bb": 0.56, "ibb": 0.4, "hbp": 0.58, "single": 0.8, "double": 0.8, "triple": 0.8, "hr": 1.66},
}


class DerivedCount(NamedTuple):
    """A count that comes of a player's outcomes without being one."""

    key: str  # The stat's.
    field: str  # A `Line`'s.
    worth: dict[str, float]  # How many each outcome brings an average player. The league's level rescales it.
    league_field: str | None  # What in the league's batting gives that level.


# fmt: off
COUNTS = {
    Role.HITTER: (
        DerivedCount("r", "runs", {"bb": 0.26, "ibb": 0.17, "hbp": 0.26, "single": 0.28, "double": 0.43, "triple": 0.6,
                            "hr": 1.0, "out": 0.017}, "runs"),
        DerivedCount("rbi", "rbi", {"bb": 0.02, "hbp": 0.03, "single": 0.21, "double": 0.41, "triple": 0.6, "hr": 1.58,
                             "out": 0.027, "sf": 0.027}, "rbi"),
        DerivedCount("sb", "sb", {"bb": 0.065, "ibb": 0.02, "hbp": 0.065, "single": 0.065, "double": 0.02}, "sb"),
    ),
    Role.PITCHER: (
        DerivedCount("era", "earned_runs", {"so": -0.1, "bb": 0.31, "ibb": 0.16, "hbp": 0.33, "single": 0.52,
                                            "double": 0.52, "triple": 0.52, "hr": 1.37, "out": -0.085, "sf": -0.085,
                                            "sh": -0.085}, "runs"),
        DerivedCount("w", "wins", {name: outs / 53.5 for name, outs in _OUTS.items()}, None),
        DerivedCount("sv", "saves", {name: outs / 105 for name, outs in _OUTS.items()}, None),
    ),
}
# fmt: on


class Work(NamedTuple):
    """Sums over some games. The last axis of `counts` and `due` follows the role's `COUNTS`."""

    pa: Floats  # Plate appearances or batters faced.
    games: Floats
    starts: Floats
    holds: Floats
    cs: Floats
    runs: Floats  # What his outcomes were worth to the batting side.
    outs: Floats  # What they usually record.
    days: Floats  # How long the games took, long absences aside. It and the next five are only for this season's.
    ordered: Floats  # Games in which his place in the order is known.
    leadoff: Floats
    second: Floats
    heart: Floats  # Third to fifth.
    bottom: Floats  # Seventh to ninth.
    counts: Floats
    due: Floats  # What an average player would have had from the same outcomes.

    @classmethod
    def of(cls, columns: Floats) -> "Work":
        """Name the last axis of an array that `columns_of` began."""
        singles = columns.transpose(-1, *range(columns.ndim - 1))[: len(COLUMN)]
        return cls._make([*singles, columns[..., _COUNTS], columns[..., _DUE]])


COLUMN = {name: place for place, name in enumerate(Work._fields[:-2])}
PLACE = {count.key: place for counts in COUNTS.values() for place, count in enumerate(counts)}  # In `counts` and `due`.
_COUNTS = slice(len(COLUMN), len(COLUMN) + len(COUNTS[Role.HITTER]))
_DUE = slice(_COUNTS.stop, None)


@cache
def _weights(role: Role) -> Floats:
    sums: dict[str, dict[str, float]] = {name: {} for name in COLUMN}
    sums |= {name: {name: 1} for name in ("games", "starts", "holds", "cs")}
    sums |= {"pa": dict.fromkeys(_OUTCOMES, 1), "runs": _RUNS[role], "outs": _OUTS}
    counts: list[dict[str, float]] = [{count.field: 1} for count in COUNTS[role]]
    columns = [*sums.values(), *counts, *(count.worth for count in COUNTS[role])]
    return np.array([[column.get(field, 0.0) for column in columns] for field in Line._fields], dtype=np.float64)


def columns_of(lines: Sequence[Line], role: Role) -> Floats:
    """Return a row for each line."""
    return as_rows(lines) @ _weights(role)


def work_of_one_pa(mixes: Floats, role: Role) -> Work:
    return Work.of(mixes @ _weights(role)[:OUTCOME_COUNT])
