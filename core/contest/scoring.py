"""What an entry is worth: the log of how much likelier the fan made the results than the house did.

The log score is proper, so a fan expects most from stating what they believe. If the house is right, the ratio is a
fair game, and no rule for starting, stopping or repeating entries has a positive expected score.
"""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from functools import cache
from math import inf, log
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from core.belief import Belief, Hump
from core.games import GameLine
from core.guesses import Guess
from core.house.facts import Outlook
from core.ledger import Ledger, season_line
from core.outcomes import EMPTY, Floats, Line
from core.priors import Prior
from core.stats import STATS, Stat

POINTS_PER_DOUBLING = 10
MAX_LIVE_CALLS = 25  # For one fan in one server.
# Without this, the contest would go to whoever re-entered each morning after reading the pitching matchups.
MAX_CALLS_A_SEASON = 100

_DAY = 86_400
_DAY_BEGINS = time(9, tzinfo=UTC)  # 5 a.m. Eastern, in season.


class Stakes(Struct, frozen=True):
    """Both beliefs as they stood on entering. They share one mix, so that only the stated stat is scored."""

    guesses: tuple[Guess, ...]
    humps: tuple[Hump, ...]
    evidence: Line  # What had already updated the fan's prior.
    house: Hump
    mix: tuple[float, ...]
    banked: Line  # Everything that the house had seen.

    @classmethod
    def freeze(cls, prior: Prior, official: Ledger, outlook: Outlook) -> "Stakes":
        terms, mix = prior.terms, tuple(outlook.mix.round(6).tolist())
        return cls(
            terms.guesses, terms.humps, prior.evidence(official), outlook.hump(prior.stat), mix, season_line(official)
        )


class Call(Struct, frozen=True):
    """One entry in one server's contest. It is scored on whole games: those that began while it was live."""

    scope_id: int
    season: int
    user_id: int
    player_id: int
    stat_key: str
    stakes: Stakes
    started_at: float
    ended_at: float | None = None
    id: int = 0
    changes: int = 0  # How many times its player's results had changed when this was read.

    @property
    def stat(self) -> Stat:
        return STATS[self.stat_key]


class Score(NamedTuple):
    """A call, the results that it is scored on, and both beliefs as the first of them began."""

    call: Call
    results: Line
    fan: Belief
    house: Belief
    points: float


class GameLog:
    """One player's official games in one role, in the order that they began."""

    def __init__(self, games: Iterable[GameLine]) -> None:
        ordered = sorted((began_at(game), game.line) for game in games)
        self._starts = [start for start, _ in ordered]
        self._totals = np.cumsum([EMPTY, *(line for _, line in ordered)], axis=0)

    def begun_by(self, moment: float) -> Line:
        return Line._make(self._totals[bisect_right(self._starts, moment)].tolist())

    def score(self, call: Call) -> Score | None:
        """Return None until there is a plate appearance to score."""
        before = self.begun_by(call.started_at)
        results = self.begun_by(inf if call.ended_at is None else call.ended_at).minus(before)
        if not results.pa:
            return None
        # The fan may have watched plays that had not reached the bot. Both sides learn those for no points.
        stakes, mix = call.stakes, np.array(call.stakes.mix)
        missed = Line(*(max(count, 0) for count in before.minus(stakes.banked)))
        fan = Belief.of(call.stat, stakes.humps, mix).updated(stakes.evidence.plus(missed))
        house = Belief.of(call.stat, [stakes.house], mix).updated(missed)
        return Score(call, results, fan, house, float(points_for(fan, house, results.counts)))


def points_for(fan: Belief, house: Belief, counts: Floats) -> Floats:
    return (fan.log_evidence(counts) - house.log_evidence(counts)) * (POINTS_PER_DOUBLING / log(2))


def began_at(game: GameLine) -> float:
    """Return when a game began or, in doubt, an earlier moment, so that no fan can have seen any of it by then."""
    if game.is_total:
        return -inf
    morning = morning_of(game.day)
    # A suspended game can carry the time of its resumption.
    return game.started_at if 0 < game.started_at < morning + _DAY else morning


@cache
def morning_of(day: date) -> float:
    return datetime.combine(day, _DAY_BEGINS).timestamp()
