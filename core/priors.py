"""A fan's saved prior, and what the season has done to it."""

from collections.abc import Sequence
from datetime import date
from enum import StrEnum
from functools import lru_cache

import numpy as np
from msgspec import Struct

from core.belief import Belief, Hump
from core.guesses import Guess, to_humps
from core.house.facts import earned
from core.ledger import Piece, later_part, season_line
from core.outcomes import Floats, Line
from core.projection import PlayingTime, Projection
from core.stats import STATS, Stat

_SURPRISE_CHANCE = 0.005  # In either tail of what the prior predicted.
_SURPRISE_MIN_PA = 30


class Source(StrEnum):
    TYPED = "typed"
    TAP = "tap"  # From a card's "too low", "about right" or "too high".
    IMPORT = "import"


class Terms(Struct, frozen=True):
    """A belief as stated, and everything that fixed its meaning at saving."""

    guesses: tuple[Guess, ...]
    humps: tuple[Hump, ...]
    mix: tuple[float, ...]  # The house's view of his other outcomes.
    banked: float  # Of a count.
    expected_pa: float
    season_pa: int | None = None
    preseason: bool = False  # Updated on the whole season, whenever it was saved.


def state_terms(
    stat: Stat,
    guesses: Sequence[Guess],
    mix: Floats,
    banked: Line,
    expected_pa: float,
    season_pa: int | None = None,
    *,
    preseason: bool = False,
) -> Terms:
    """Fix the guesses' meaning. A count is a final total or, with `season_pa`, talent per season of that length."""
    count = (stat.of(banked) or 0.0) if stat.is_count and not season_pa else 0.0
    expected_pa = season_pa or expected_pa
    humps = to_humps(stat, guesses, banked=count, expected_pa=expected_pa)
    return Terms(tuple(guesses), humps, tuple(mix.round(6).tolist()), count, expected_pa, season_pa, preseason)


class Prior(Struct, frozen=True):
    """One version of a fan's belief. An edit ends it and starts another."""

    user_id: int
    player_id: int
    stat_key: str
    season: int
    terms: Terms
    saved_at: float
    saved_day: date
    source: Source = Source.TYPED
    id: int = 0

    @property
    def stat(self) -> Stat:
        return STATS[self.stat_key]

    @property
    def can_be_backdated(self) -> bool:
        """Whether it may be restated as preseason. A tap or a rest-of-season file has the season so far built in."""
        return self.source is Source.TYPED and not self.terms.preseason

    def belief(self) -> Belief:
        """Return the belief as saved, before any results."""
        return _saved_belief(self.stat, self.terms.humps, self.terms.mix)

    def sees(self, piece: Piece) -> Line:
        """Return the part of a piece that updates this prior."""
        return piece.line if self.terms.preseason else later_part(piece, self.saved_day, self.saved_at)

    def evidence(self, ledger: Sequence[Piece]) -> Line:
        return Line.total(map(self.sees, ledger))

    def playing_time(self, banked: Line, house_time: PlayingTime) -> PlayingTime:
        return PlayingTime.fixed(self.terms.season_pa, banked.pa) if self.terms.season_pa else house_time

    def project(self, ledger: Sequence[Piece], house_time: PlayingTime) -> Projection:
        return self.project_on(self.evidence(ledger), season_line(ledger), house_time)

    def project_on(self, evidence: Line, banked: Line, house_time: PlayingTime) -> Projection:
        belief, time = self.belief().updated(evidence), self.playing_time(banked, house_time)
        if self.stat.is_count and not self.terms.season_pa:
            # As the house does, so that the same belief gets the same range.
            time = earned(time, self.stat, np.asarray(belief.sd / belief.mean))
        return Projection(belief, banked, time)

    def surprise(self, ledger: Sequence[Piece]) -> int:
        """Return 1 or -1 if the results lie above or below all that this prior allowed, else 0."""
        evidence = self.evidence(ledger)
        if evidence.pa < _SURPRISE_MIN_PA or (seen := self.stat.of(evidence)) is None:
            return 0
        expected = Projection(self.belief(), Line(), PlayingTime.fixed(evidence.pa, 0)).rest
        below, up_to = expected.at_most(np.array([seen - 1e-9, seen]))
        return int(1 - below < _SURPRISE_CHANCE) - int(up_to < _SURPRISE_CHANCE)


@lru_cache(maxsize=32)  # One card reads the same prior many times.
def _saved_belief(stat: Stat, humps: tuple[Hump, ...], mix: tuple[float, ...]) -> Belief:
    return Belief.of(stat, humps, np.array(mix))
