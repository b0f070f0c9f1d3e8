"""The home club's chance of winning, from the state of the game and the two sides' strength.

Half-innings are taken as independent. From each state of outs and runners, the runs still to come in the half-inning
have a fitted distribution, and the chance follows by working back from the last inning. A stronger side's
distributions are tilted toward more runs, p(r) ∝ p0(r)·exp(edge·r), and its opponent's toward fewer, by the edge that
makes the chance at the first pitch equal the opening one.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from core.games import Game, GameKind, Situation
from core.outcomes import Floats, Ints

MOST_RUNS = 10  # In the rest of a half-inning; more count as this many.
BASE_STATES = 8
SECOND_BASE = 0b010
HOME_ADVANTAGE = 0.53  # The opening chance of clubs of which nothing is known.
_FIRST_EXTRA_RUNNER = 2020
_WIDEST_LEAD = 30
_LEADS = np.arange(-_WIDEST_LEAD, _WIDEST_LEAD + 1)
_RUNS = np.arange(MOST_RUNS + 1)
_USUAL, _TOP_FIRST, _BOTTOM_FIRST, _LATE, _LAST = range(5)  # The parameters' tables, in order.
_EDGES = np.linspace(-0.25, 0.25, 11)  # From about 5% to 95% at the first pitch.


class Rules(NamedTuple):
    innings: int = 9
    extra_runner: bool = True  # Whether each extra half-inning starts with a man on second.

    @classmethod
    def of(cls, game: Game) -> "Rules":
        return cls(game.innings, game.season >= _FIRST_EXTRA_RUNNER and game.kind is not GameKind.POSTSEASON)


class WinProbabilityParameters(Struct, frozen=True):
    """`runs[outs * 8 + bases][r]` is the chance of r more runs in the half-inning."""

    runs: list[list[float]]
    # Much of the home club's advantage comes in the first inning, and is spent after it.
    top_first_runs: list[list[float]]
    bottom_first_runs: list[list[float]]
    late_runs: list[list[float]]  # From the next-to-last inning, against a club that is tied or up to three ahead.
    last_runs: list[list[float]]  # For a home club that needs just one run, and plays for it.


def is_late_and_close(innings_left: Ints | int, fielders_lead: Ints) -> NDArray[np.bool_]:
    """Say whether the club in the field would be using its best relievers. The last inning has none left."""
    return (innings_left <= 1) & (fielders_lead >= 0) & (fielders_lead <= 3)


class WinProbability:
    """One game's chances."""

    def __init__(self, parameters: WinProbabilityParameters, rules: Rules, opening: float) -> None:
        self.rules = rules
        self._tables = np.array(structs.astuple(parameters))
        openings = []
        for edge in _EDGES:
            self._solve(edge)
            openings.append(self.at(Situation()))
        self._solve(float(np.interp(_logit(np.array(opening)), _logit(np.array(openings)), _EDGES)))

    def at(self, situation: Situation) -> float:
        """Return the home club's chance: exactly 0 or 1 once the game is over. Three outs end a half-inning."""
        inning, top, outs, bases = situation.inning, situation.top, situation.outs, situation.bases
        lead = situation.home_score - situation.away_score
        inning, place = min(inning, self.rules.innings), max(-_WIDEST_LEAD, min(lead, _WIDEST_LEAD)) + _WIDEST_LEAD
        if inning == self.rules.innings and not top and lead > 0:
            return 1.0
        after = self._after_extra_top if top and situation.inning > inning else self._after[inning, top]
        if outs >= 3:
            return float(after[place])
        return float(self._before(after, inning, top, outs * BASE_STATES + bases)[place])

    def _solve(self, edge: float) -> None:
        """Work out the chance at the end of each half-inning, for every lead."""
        last = self.rules.innings
        self._runs = {top: _tilted(self._tables, -edge if top else edge) for top in (True, False)}

        def last_inning(tied: float, bases: int) -> tuple[Floats, Floats]:
            after_bottom = np.where(_LEADS == 0, tied, _LEADS > 0)
            return np.where(_LEADS > 0, 1.0, self._before(after_bottom, last, False, bases)), after_bottom

        # An extra inning is won with chance w or tied again with chance t, so a tie is worth w / (1 - t).
        bases = SECOND_BASE if self.rules.extra_runner else 0
        won, won_or_tied = (
            self._before(last_inning(tied, bases)[0], last, True, bases)[_WIDEST_LEAD] for tied in (0.0, 1.0)
        )
        tied = won / (1 - (won_or_tied - won))
        self._after_extra_top = last_inning(tied, bases)[0]
        self._after = dict(zip(((last, True), (last, False)), last_inning(tied, 0), strict=True))
        for inning in range(last - 1, 0, -1):
            self._after[inning, False] = self._before(self._after[inning + 1, True], inning + 1, True, 0)
            self._after[inning, True] = self._before(self._after[inning, False], inning, False, 0)

    def _before(self, after: Floats, inning: int, top: bool, state: int) -> Floats:
        """Return the chance at each lead in a state, given that at the end of its half-inning."""
        table, ends = _half_inning(inning, self.rules.innings - inning, top)
        return np.asarray(np.vecdot(self._runs[top][table, state], after[ends]))


@cache
def _half_inning(inning: int, left: int, top: bool) -> tuple[Ints, Ints]:
    """Return, for each lead, the table that applies, and the lead's place after each number of runs."""
    sign, usual = -1 if top else 1, _USUAL if inning > 1 else _TOP_FIRST if top else _BOTTOM_FIRST
    table = np.where(is_late_and_close(left, -sign * _LEADS), _LATE, usual)
    if not left and not top:
        table[_WIDEST_LEAD] = _LAST
    return table, np.clip(_LEADS[:, None] + sign * _RUNS, -_WIDEST_LEAD, _WIDEST_LEAD) + _WIDEST_LEAD


def _tilted(runs: Floats, edge: float) -> Floats:
    weighted = runs * np.exp(edge * _RUNS)
    return np.asarray(weighted / weighted.sum(axis=-1, keepdims=True))


def _logit(chance: Floats) -> Floats:
    return np.asarray(np.log(chance / (1 - chance)))
