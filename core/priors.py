"""A fan's saved prior, and what the season has done to it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from enum import StrEnum

import numpy as np
from msgspec import Struct

from core.belief import Belief, Hump
from core.constants import constants_of
from core.errors import Refusal
from core.guesses import Guess, to_humps
from core.ledger import LedgerPart, later_part
from core.outcomes import EMPTY, Floats, Line, as_rows
from core.outlook import Outlook, project_all
from core.projection import MAX_PA, Forecast, PlayingTime, Projection, project, project_beliefs
from core.reweighting import F, Weights, check_possible, reweigh, weigh
from core.stats import ALL_STATS, TIME_STAT, Stat

_SURPRISE_CHANCE = 0.005  # In either tail of what the prior predicted.
_SURPRISE_MIN_PA = 30
_TIME_NODES = 40
_DAY = 86_400
_EPOCH = date(1970, 1, 1).toordinal()


class PriorSource(StrEnum):
    TYPED = "typed"
    TAP = "tap"  # From a card's "too low", "about right" or "too high".
    IMPORT = "import"


class Terms(Struct, frozen=True):
    """A belief as stated, and everything that fixed its meaning at saving. It has `humps` or `weights`."""

    guesses: tuple[Guess, ...]
    humps: tuple[Hump, ...] = ()  # A belief about talent.
    mix: tuple[float, ...] = ()  # With it, the house's view of his other outcomes.
    banked: float = 0.0  # Of a count.
    expected_pa: float = 0.0
    season_pa: int | None = None
    preseason: bool = False  # Updated on the whole season, whenever it was saved.
    weights: tuple[Weights, ...] = ()  # A belief about a final total.
    park: float = 1.0


def state_terms(
    stat: Stat, guesses: Sequence[Guess], outlook: Outlook, season_pa: int | None = None, *, preseason: bool = False
) -> Terms:
    """Fix the guesses' meaning. A count is a final total or, with `season_pa`, talent per season of that length.

    Where the season's length is known, as a server's own player's is, a total says only how good he is.
    """
    if season_pa and not stat.has_talent:
        raise Refusal(f"A prior on {stat.noun} says how much he plays, so leave out `season_pa`.")
    expected_pa = season_pa or outlook.time.mean
    banked = 0.0
    if stat.is_count and not season_pa:
        house = outlook.project(stat)
        if len(outlook.time.pa) > 1 or not stat.has_talent:
            return total_terms(guesses, house, expected_pa, preseason=preseason)
        check_possible(guesses, house)
        banked = house.totals.banked
    humps, mix = to_humps(stat, guesses, expected_pa, banked), tuple(outlook.mix.round(6).tolist())
    return Terms(tuple(guesses), humps, mix, banked, expected_pa, season_pa, preseason, park=outlook.constants.park)


def total_terms(guesses: Sequence[Guess], house: Forecast, expected_pa: float = 0.0, *, preseason: bool) -> Terms:
    """Fix the meaning of guesses at a player's or a club's final total."""
    check_possible(guesses, house)
    return Terms(tuple(guesses), (), (), house.totals.banked, expected_pa, None, preseason, weigh(guesses, house))


class Prior(Struct, frozen=True):
    """One version of a fan's belief about a player or a club. An edit ends it and starts another."""

    user_id: int
    player_id: int  # Or MLB's id of the club.
    stat_key: str
    season: int
    terms: Terms
    saved_at: float
    saved_day: date
    source: PriorSource = PriorSource.TYPED
    id: int = 0

    @property
    def stat(self) -> Stat:
        return ALL_STATS[self.stat_key]

    @property
    def on_total(self) -> bool:
        """Whether it is about a final total. Otherwise it is about talent."""
        return bool(self.terms.weights)

    @property
    def can_be_backdated(self) -> bool:
        """Whether it may be restated as preseason. A tap or a rest-of-season file has the season so far built in."""
        return self.source is PriorSource.TYPED and not self.terms.preseason

    @property
    def measure(self) -> Stat:
        """The stat, with the constants of his season and park."""
        return self.stat.under(constants_of(self.season, self.terms.park))

    def belief(self) -> Belief:
        """Return a belief about talent as saved, before any results."""
        return Belief.of(self.measure, self.terms.humps, np.array(self.terms.mix))

    def sees(self, piece: LedgerPart) -> Line:
        """Return the part of a piece that updates this prior."""
        return piece.line if self.terms.preseason else later_part(piece, self.saved_day, self.saved_at)

    def evidence(self, ledger: Sequence[LedgerPart]) -> Line:
        return Line._make(evidence_for([self], ledger)[0].astype(int).tolist())

    def playing_time(self, outlook: Outlook) -> PlayingTime:
        return PlayingTime.fixed(self.terms.season_pa, outlook.banked.pa) if self.terms.season_pa else outlook.time

    def reweigh(self, house: F) -> F:
        """Return the fan's forecast of a total."""
        return reweigh(self.terms.weights, house)

    def project_each(self, outlooks: Sequence[Outlook], ledgers: Sequence[Sequence[LedgerPart]]) -> list[Projection]:
        """Return the fan's projection at some moments of his season. For a total, only `final` is his."""
        if self.on_total:
            return list(map(self.reweigh, project_all(self.stat, outlooks)))
        beliefs = self.belief().updated(np.concatenate([evidence_for([self], ledger) for ledger in ledgers])).rows()
        return project_beliefs(
            [
                (belief, view.banked, self.playing_time(view), view.rates.get(self.stat_key))
                for belief, view in zip(beliefs, outlooks, strict=True)
            ]
        )

    def surprise(self, ledger: Sequence[LedgerPart]) -> int:
        """Return 1 or -1 if the results lie above or below all that a belief about talent allowed, else 0."""
        if self.on_total:  # It gives way to the house by itself.
            return 0
        evidence = self.evidence(ledger)
        if evidence.pa < _SURPRISE_MIN_PA or (seen := self.measure.of(evidence)) is None:
            return 0
        expected = project(self.belief(), EMPTY, PlayingTime.fixed(evidence.pa, 0)).final
        below, up_to = expected.at_most(np.array([seen - 1e-9, seen]))
        return int(1 - below < _SURPRISE_CHANCE) - int(up_to < _SURPRISE_CHANCE)


def evidence_for(priors: Sequence[Prior], ledger: Sequence[LedgerPart]) -> Floats:
    """Return the line that updates each prior, as rows. Only games near its saving need a close look."""
    if not ledger:
        return np.zeros((len(priors), len(Line._fields)))
    saved = np.array([-np.inf if prior.terms.preseason else prior.saved_day.toordinal() for prior in priors])[:, None]
    first = np.array([piece.day.toordinal() if piece.after_day is None else 0 for piece in ledger])
    # A suspended game's PA can be months later than its day.
    last = np.array(
        [max(p.day.toordinal(), _EPOCH + p.credits[-1].ended_at // _DAY if p.credits else 0) for p in ledger]
    )
    whole = first > saved + 1
    partly = []
    for row, column in np.argwhere(~whole & (last >= saved - 1)).tolist():
        seen = priors[row].sees(ledger[column])
        if seen is ledger[column].line:
            whole[row, column] = True
        elif any(seen):
            partly.append((row, seen))
    counts = whole @ as_rows([piece.line for piece in ledger])
    for row, seen in partly:
        counts[row] += seen
    return np.asarray(counts)


def fan_projections(
    stat: Stat, priors: Sequence[Prior], outlooks: Sequence[Outlook], ledgers: Sequence[Sequence[LedgerPart]]
) -> list[Projection]:
    """Return one fan's view of a stat at some moments, from his priors on the player. Without any it is the house's.

    What he said of playing time carries to every stat, unless he gave that stat's total or season length himself.
    """
    own = next((prior for prior in priors if prior.stat is stat), None)
    on_time = next((prior for prior in priors if prior.stat is TIME_STAT[stat.role]), None)
    if on_time and not (own and (own.on_total or own.terms.season_pa)):
        outlooks = [replace(view, time=playing_time_under(on_time, view)) for view in outlooks]
    return own.project_each(outlooks, ledgers) if own and outlooks else project_all(stat, outlooks)


def playing_time_under(prior: Prior, outlook: Outlook) -> PlayingTime:
    """Return the plate appearances to come under a prior on plate appearances or innings, as equally likely slices."""
    pmf = prior.reweigh(outlook.project(prior.stat)).totals.pmf
    below, worth = np.append(0, pmf.cumsum()), np.append(0, (pmf * np.arange(len(pmf))).cumsum())
    means = np.diff(np.interp(np.linspace(0, 1, _TIME_NODES + 1), below, worth)) * _TIME_NODES
    pa = np.minimum(np.rint(means / outlook.hump(prior.stat).mean), MAX_PA).astype(np.int64)
    return PlayingTime(pa, np.full(_TIME_NODES, 1 / _TIME_NODES))
