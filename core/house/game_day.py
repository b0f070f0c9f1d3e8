"""Players on one day, who are asked about again after every play.

All that rests on a player's earlier games is worked out once, whoever asks first. So is his playing time, from how he
stood that morning and the fact that he is playing: each PA then only comes off it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

import numpy as np

from core.house.facts import Appearance, LeagueFacts, PlayerFacts
from core.house.rows import chosen, joined
from core.house.talent_model import Mixes, TalentModel, TalentState
from core.house.tally import is_total
from core.house.totals.model import Remaining, TotalsModel
from core.outcomes import EMPTY, Line
from core.projection import PlayingTime, Rate

_SHORT_START = 18  # Batters.
_ON_THE_FIELD = 64  # Those asked about most lately.
_KEPT = 2_500  # More players than a season has, at some 2 kB each.


@dataclass(slots=True, eq=False)
class _Earlier:
    """What a player's earlier games say."""

    batch: TalentState  # Arrays of his own would be three times the size of his row.
    row: int
    banked: Line
    rests: dict[tuple[Appearance, ...], Remaining] = field(default_factory=dict)  # By today's job, if any.

    def talent(self) -> TalentState:
        return chosen(self.batch, slice(self.row, self.row + 1))


class _PlayerDay(NamedTuple):
    """A player's facts, divided at this morning."""

    facts: PlayerFacts
    earlier: tuple[Appearance, ...]
    today: tuple[Appearance, ...]
    played: Line  # Today.
    job: tuple[Appearance, ...]  # Of today's games, only what tells of his job.

    @classmethod
    def of(cls, facts: PlayerFacts, league: LeagueFacts) -> "_PlayerDay":
        games, first = facts.games, len(facts.games)
        while (
            first
            and (game := games[first - 1]).day == league.as_of
            and not is_total(game.line.games, game.line.pa, facts.role)
        ):
            first -= 1
        if not (today := games[first:]):
            return cls(facts, games, (), EMPTY, ())
        played = reduce(Line.plus, [game.line for game in today])
        job = Line(games=max(played.games, 1), starts=played.starts, saves=played.saves, holds=played.holds)
        return cls(facts, games[:first], today, played, (Appearance(league.as_of, job, slot=today[0].slot),))

    def taken_off(self, time: PlayingTime) -> PlayingTime:
        # A pace cannot tell that his last game of the year is not over.
        pa = self.played.pa
        fewest = max(_SHORT_START * self.played.starts - pa, 1) if self.today[-1].live else 0
        return PlayingTime(np.maximum(time.pa - pa, fewest), time.weights)


class GameDay:
    """The players given together must share a role."""

    def __init__(self, talent: TalentModel, totals: TotalsModel) -> None:
        self._talent, self._totals = talent, totals
        self._morning_of = lru_cache(_ON_THE_FIELD)(_Earlier.talent)

    def assess(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> tuple[Mixes, list[Remaining], list[Line]]:
        """Return their talent, what is left of each one's season, and what he has banked."""
        days = [_PlayerDay.of(facts, league) for facts in players]
        kept = self._earlier(days, league)
        mornings = joined(list(map(self._morning_of, kept)))
        mixes = self._talent.after(mornings, [day.today for day in days], players[0].role, league)
        tonight = _LatestRates(self._totals, players, league, mixes)
        rests = [
            Remaining(day.taken_off(rest.time), _RatesOnDemand(rest.rates, tonight, row), rest.available)
            if day.today
            else rest
            for row, (day, rest) in enumerate(zip(days, self._morning_rests(days, kept, mixes, league), strict=True))
        ]
        return mixes, rests, [each.banked.plus(day.played) for day, each in zip(days, kept, strict=True)]

    def with_todays_time(
        self, rests: Sequence[Remaining], players: Sequence[PlayerFacts], league: LeagueFacts
    ) -> list[Remaining]:
        """Give those who have played today the playing time that `assess` does."""
        found = list(rests)
        if playing := {place: facts for place, facts in enumerate(players) if _PlayerDay.of(facts, league).today}:
            for place, rest in zip(playing, self.assess(list(playing.values()), league)[1], strict=True):
                found[place] = rest._replace(rates=rests[place].rates)
        return found

    def _earlier(self, days: Sequence[_PlayerDay], league: LeagueFacts) -> list[_Earlier]:
        cache = league.once(self._new_cache)
        slots = [cache(day.facts.digest(len(day.earlier))) for day in days]
        if new := {id(slot): (slot, day) for slot, day in zip(slots, days, strict=True) if not slot}.values():
            states = self._talent.state([replace(day.facts, games=day.earlier) for _, day in new], league)
            for row, (slot, day) in enumerate(new):
                slot.append(_Earlier(states, row, Line.total(game.line for game in day.earlier)))
        return [slot[0] for slot in slots]

    def _morning_rests(
        self, days: Sequence[_PlayerDay], kept: Sequence[_Earlier], now: Mixes, league: LeagueFacts
    ) -> list[Remaining]:
        if new := [row for row, day in enumerate(days) if day.job not in kept[row].rests]:
            players = [replace(days[row].facts, games=days[row].earlier + days[row].job) for row in new]
            if any(days[row].today for row in new):
                mornings = joined([self._morning_of(kept[row]) for row in new])
                mixes = self._talent.after(mornings, (), players[0].role, league)
            else:
                mixes = chosen(now, np.array(new))
            for row, rest in zip(new, self._totals.assess(players, league, mixes), strict=True):
                kept[row].rests[days[row].job] = rest
        return [each.rests[day.job] for day, each in zip(days, kept, strict=True)]

    def _new_cache(self, _league: LeagueFacts) -> Callable[[bytes], list[_Earlier]]:
        # Each list holds one, once it is made. Unlike a mapping that evicts, `lru_cache` is safe between threads.
        return lru_cache(_KEPT)(lambda _digest: [])


@dataclass
class _LatestRates:
    """Some players' rates with today's games in them."""

    totals: TotalsModel
    players: Sequence[PlayerFacts]
    league: LeagueFacts
    mixes: Mixes

    @cached_property
    def rows(self) -> list[Mapping[str, Rate]]:
        return [rest.rates for rest in self.totals.assess(self.players, self.league, self.mixes)]


@dataclass(slots=True, eq=False)
class _RatesOnDemand(Mapping[str, Rate]):
    """Rates that are worked out only if a stat needs them. Most plays ask only about the mix of outcomes."""

    morning: Mapping[str, Rate]
    now: _LatestRates
    row: int

    def __getitem__(self, key: str) -> Rate:
        rate = self.morning[key]
        return self.now.rows[self.row][key] if rate.humps else rate

    def __iter__(self) -> Iterator[str]:
        return iter(self.morning)

    def __len__(self) -> int:
        return len(self.morning)
