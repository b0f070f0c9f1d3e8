"""What an entry is worth: the log of how much likelier the fan made the results than the house did.

The log score is proper, so a fan expects most from stating what they believe. If the house is right, the ratio is a
fair game, and no rule for starting, stopping or repeating entries has a positive expected score.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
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
from core.outcomes import Line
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


class Trial(NamedTuple):
    """A call, and the results that it is scored on."""

    call: Call
    results: Line
    missed: Line  # The fan may have watched plays that had not reached the bot. Both sides learn those for no points.

    def beliefs(self) -> tuple[Belief, Belief]:
        """Return the fan's and the house's, as the first of the results began."""
        stat, mix = self.call.stat, np.array(self.call.stakes.mix)
        fan, house = (Belief.of(stat, humps, mix).updated(seen) for humps, seen in self.sides())
        return fan, house

    def sides(self) -> tuple[tuple[Sequence[Hump], Line], ...]:
        """Return the fan's belief as stated and what it has seen, and then the house's."""
        stakes = self.call.stakes
        return (stakes.humps, stakes.evidence.plus(self.missed)), ((stakes.house,), self.missed)


class Score(NamedTuple):
    trial: Trial
    points: float

    @property
    def call(self) -> Call:
        return self.trial.call

    @property
    def results(self) -> Line:
        return self.trial.results


class GameLog:
    """One player's official games in one role, in the order that they began."""

    def __init__(self, games: Iterable[GameLine]) -> None:
        ordered = sorted((began_at(game), game.line) for game in games)
        self._starts = [start for start, _ in ordered]
        self._lines = [line for _, line in ordered]
        self._totals: dict[int, Line] = {}

    def begun_by(self, moment: float) -> Line:
        games = bisect_right(self._starts, moment)
        if games not in self._totals:
            self._totals[games] = Line.total(self._lines[:games])
        return self._totals[games]

    def trial(self, call: Call) -> Trial | None:
        """Return None until there is a plate appearance to score."""
        before = self.begun_by(call.started_at)
        results = self.begun_by(inf if call.ended_at is None else call.ended_at).minus(before)
        missed = Line(*(max(count, 0) for count in before.minus(call.stakes.banked)))
        return Trial(call, results, missed) if results.pa else None


def score(trials: Sequence[Trial]) -> list[Score]:
    scores: list[Score] = []
    for stat in dict.fromkeys(trial.call.stat for trial in trials):
        alike = [trial for trial in trials if trial.call.stat is stat]
        beliefs, seen = zip(*(side for trial in alike for side in trial.sides()), strict=True)
        before = np.array(seen)
        after = before + np.repeat([trial.results for trial in alike], 2, axis=0)
        mixes = np.repeat([trial.call.stakes.mix for trial in alike], 2, axis=0)
        log_chances = np.diff(
            Belief.many(stat, beliefs, mixes).updated(np.stack([before, after])).log_evidence, axis=0
        )[0]
        points = (log_chances[::2] - log_chances[1::2]) * (POINTS_PER_DOUBLING / log(2))
        scores += map(Score, alike, points.tolist())
    return scores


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
