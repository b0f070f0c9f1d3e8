"""What a plate appearance can end in, and lines that count those endings."""

from collections.abc import Iterable, Sequence
from enum import IntEnum, StrEnum
from itertools import chain
from operator import add, sub
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


class Role(StrEnum):
    HITTER = "hitter"
    PITCHER = "pitcher"


PlayerRole = tuple[int, Role]  # A player in one role.


class Outcome(IntEnum):
    """The value is the outcome's place in a `Line` and in a mix of outcomes."""

    STRIKEOUT = 0
    WALK = 1
    INTENTIONAL_WALK = 2
    HIT_BY_PITCH = 3
    SINGLE = 4
    DOUBLE = 5
    TRIPLE = 6
    HOME_RUN = 7
    OUT = 8  # Any other at-bat without a hit, errors and fielder's choices included.
    SAC_FLY = 9
    SAC_BUNT = 10
    INTERFERENCE = 11


OUTCOME_COUNT = len(Outcome)

# Outs that an outcome records on average. A ball in play also doubles up runners, and some runners are thrown out.
OUTS_PER_OUTCOME = (1.0, 0.03, 0.0, 0.03, 0.04, 0.02, 0.0, 0.0, 1.04, 1.0, 1.0, 0.0)


class Line(NamedTuple):
    """Counts of each outcome, in `Outcome` order, for a hitter or against a pitcher."""

    so: int = 0
    bb: int = 0  # Unintentional only; `walks` has both kinds.
    ibb: int = 0
    hbp: int = 0
    single: int = 0
    double: int = 0
    triple: int = 0
    hr: int = 0
    out: int = 0
    sf: int = 0
    sh: int = 0
    ci: int = 0
    outs_recorded: int = 0  # Three times a pitcher's innings.
    games: int = 0
    starts: int = 0  # Games started as the pitcher.
    ground_outs: int = 0  # With `air_outs`, MLB's split of out + sf + sh. Both are zero where unknown.
    air_outs: int = 0
    runs: int = 0  # Scored by a hitter, or allowed by a pitcher.
    rbi: int = 0  # With `sb` and `cs`, a hitter's only.
    sb: int = 0
    cs: int = 0
    earned_runs: int = 0
    wins: int = 0
    losses: int = 0
    saves: int = 0
    holds: int = 0
    # Pitches seen or thrown, by what came of them. Only a game's feed has them, so all are zero where unknown.
    balls: int = 0  # With any that hit the batter.
    called_strikes: int = 0
    whiffs: int = 0
    foul_tips: int = 0
    fouls: int = 0
    in_play: int = 0

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> "Line":
        """Count a run of outcomes."""
        counts = [0] * OUTCOME_COUNT
        for outcome in outcomes:
            counts[outcome] += 1
        return cls(*counts)

    @classmethod
    def total(cls, lines: Iterable["Line"]) -> "Line":
        return cls(*map(sum, zip(*lines, strict=True)))

    @classmethod
    def from_box(
        cls,
        *,
        ab: int,
        h: int,
        double: int = 0,
        triple: int = 0,
        hr: int = 0,
        walks: int = 0,
        ibb: int = 0,
        so: int = 0,
        **others: int,
    ) -> "Line":
        """Read a box score's overlapping columns. `others` are fields of `Line` that need no arithmetic."""
        single = h - double - triple - hr
        return cls(so, walks - ibb, ibb, single=single, double=double, triple=triple, hr=hr, out=ab - h - so, **others)

    def plus(self, other: "Line") -> "Line":
        return Line._make(map(add, self, other))

    def minus(self, other: "Line") -> "Line":
        return Line._make(map(sub, self, other))

    @property
    def counts(self) -> Floats:
        """The twelve outcome counts."""
        return np.array(self[:OUTCOME_COUNT], dtype=np.float64)

    @property
    def pa(self) -> int:
        return sum(self[:OUTCOME_COUNT])

    @property
    def hits(self) -> int:
        return self.single + self.double + self.triple + self.hr

    @property
    def ab(self) -> int:
        return self.hits + self.so + self.out

    @property
    def walks(self) -> int:
        return self.bb + self.ibb

    @property
    def is_blank(self) -> bool:
        """Whether he did nothing that a box score counts. A pinch runner can score without batting."""
        return not (self.pa or self.outs_recorded or self.runs or self.sb or self.cs)

    @property
    def pitches(self) -> int:
        return self.balls + self.called_strikes + self.whiffs + self.foul_tips + self.fouls + self.in_play


EMPTY = Line()


def as_rows(lines: Sequence[Line]) -> Floats:
    """Return lines as the rows of an array."""
    return np.fromiter(chain.from_iterable(lines), np.float64).reshape(len(lines), len(Line._fields))
