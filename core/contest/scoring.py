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
from core.constants import constants_of
from core.contest.totals import TotalStakes
from core.game_lines import GameLine
from core.guesses import Guess
from core.ledger import Ledger, season_line
from core.outcomes import EMPTY, Line
from core.outlook import Outlook
from core.priors import Prior
from core.stats import ALL_STATS, Stat

POINTS_PER_DOUBLING = 10
MAX_LIVE_CALLS = 25  # For one fan in one server.
# Without this, the contest would go to whoever re-entered each morning after reading the pitching matchups.
MAX_CALLS_A_SEASON = 100
TIME_TO_FIX_A_SLIP = 900  # Seconds. Any longer, and a fan could withdraw a call on bad news.

_POINTS_A_LOG = POINTS_PER_DOUBLING / log(2)
_DAY = 86_400
_DAY_BEGINS = time(9, tzinfo=UTC)  # 5 a.m. Eastern, in season.


class TalentStakes(Struct, frozen=True):
    """Both beliefs as they stood on entering. They share one mix, so that only the stated stat is scored."""

    guesses: tuple[Guess, ...]
    humps: tuple[Hump, ...]
    evidence: Line  # What had already updated the fan's prior.
    house: Hump
    mix: tuple[float, ...]
    banked: Line  # Everything that the house had seen.
    park: float = 1.0

    @classmethod
    def freeze(cls, prior: Prior, official: Ledger, outlook: Outlook) -> "TalentStakes":
        terms, house, mix = prior.terms, outlook.hump(prior.stat), tuple(outlook.mix.round(6).tolist())
        evidence, park = prior.evidence(official), outlook.constants.park
        return cls(terms.guesses, terms.humps, evidence, house, mix, season_line(official), park)


Stakes = TalentStakes | TotalStakes


class Call(Struct, frozen=True):
    """One entry in one server's contest. It is scored on whole games: those that began while it was live."""

    scope_id: int
    season: int
    user_id: int
    player_id: int  # Or MLB's id of the club.
    stat_key: str
    stakes: Stakes
    started_at: float
    ended_at: float | None = None
    id: int = 0
    changes: int = 0  # How many times its points had gone out of date when this was read.

    @property
    def stat(self) -> Stat:
        return ALL_STATS[self.stat_key]

    @property
    def on_total(self) -> bool:
        return isinstance(self.stakes, TotalStakes)

    @property
    def total_stakes(self) -> TotalStakes:
        if not isinstance(self.stakes, TotalStakes):
            raise TypeError("The call is on talent")
        return self.stakes

    @property
    def talent_stakes(self) -> TalentStakes:
        if not isinstance(self.stakes, TalentStakes):
            raise TypeError("The call is on a total")
        return self.stakes


class PlayedCall(NamedTuple):
    """A call, and the results of its games."""

    call: Call
    results: Line = EMPTY
    missed: Line = EMPTY  # Plays that the fan may have seen before the bot. Both sides learn those for no points.

    @property
    def measure(self) -> Stat:
        return self.call.stat.under(constants_of(self.call.season, self.call.talent_stakes.park))

    def beliefs(self) -> tuple[Belief, Belief]:
        """Return the fan's and the house's belief about talent, as the first of the results began."""
        mix = np.array(self.call.talent_stakes.mix)
        fan, house = (Belief.of(self.measure, humps, mix).updated(seen) for humps, seen in self.sides())
        return fan, house

    def sides(self) -> tuple[tuple[Sequence[Hump], Line], ...]:
        """Return the fan's belief as stated and what it has seen, and then the house's."""
        stakes = self.call.talent_stakes
        return (stakes.humps, stakes.evidence.plus(self.missed)), ((stakes.house,), self.missed)


class Score(NamedTuple):
    played: PlayedCall
    points: float

    @property
    def call(self) -> Call:
        return self.played.call

    @property
    def results(self) -> Line:
        return self.played.results


class GameLog:
    """One player's official games in one role, in the order that they began."""

    def __init__(self, games: Iterable[GameLine] = ()) -> None:
        self._games = sorted(games, key=began_at)
        self._starts = list(map(began_at, self._games))
        self._totals: dict[int, Line] = {}

    def games_begun_by(self, moment: float) -> list[GameLine]:
        return self._games[: bisect_right(self._starts, moment)]

    def begun_by(self, moment: float) -> Line:
        games = self.games_begun_by(moment)
        if len(games) not in self._totals:
            self._totals[len(games)] = Line.total(game.line for game in games)
        return self._totals[len(games)]

    def played(self, call: Call) -> PlayedCall | None:
        """Return None while there is nothing to score. A total can be won or lost by not playing, too."""
        before = self.begun_by(call.started_at)
        results = self.begun_by(inf if call.ended_at is None else call.ended_at).minus(before)
        if isinstance(call.stakes, TotalStakes):
            lasted = (call.stakes.closing.at if call.ended_at is None else call.ended_at) - call.started_at
            return PlayedCall(call, results) if any(results) or lasted > TIME_TO_FIX_A_SLIP else None
        missed = Line(*(max(count, 0) for count in before.minus(call.stakes.banked)))
        return PlayedCall(call, results, missed) if results.pa else None


def score(played: Sequence[PlayedCall]) -> list[Score]:
    """Score calls on talent by their results, and calls on totals by their prices."""
    scores = [Score(each, each.call.total_stakes.log_gain * _POINTS_A_LOG) for each in played if each.call.on_total]
    on_talent = [each for each in played if not each.call.on_total]
    for stat in dict.fromkeys(each.measure for each in on_talent):
        alike = [each for each in on_talent if each.measure is stat]
        beliefs, seen = zip(*(side for each in alike for side in each.sides()), strict=True)
        before = np.array(seen)
        after = before + np.repeat([each.results for each in alike], 2, axis=0)
        mixes = np.repeat([each.call.talent_stakes.mix for each in alike], 2, axis=0)
        log_evidence = Belief.many(stat, beliefs, mixes).updated(np.stack([before, after])).log_evidence
        log_chances = log_evidence[1] - log_evidence[0]
        scores += map(Score, alike, ((log_chances[::2] - log_chances[1::2]) * _POINTS_A_LOG).tolist())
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
