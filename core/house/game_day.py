"""One player on one day, who is asked about again after every play.

All that rests on his earlier games is worked out once. So is his playing time, from how he stood that morning and the
fact that he is playing: each PA then only comes off it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, reduce

import numpy as np

from core.house.facts import Appearance, LeagueFacts, PlayerFacts
from core.house.talent_model import Mixes, TalentModel, TalentState
from core.house.tally import is_total
from core.house.totals.model import Remaining, TotalsModel
from core.outcomes import EMPTY, Line
from core.projection import PlayingTime, Rate

_SHORT_START = 18  # Batters.
_KEPT = 600  # More players than take the field in a day, at some 7 kB each.


@dataclass(slots=True)
class _Earlier:
    """What a player's earlier games say."""

    talent: TalentState
    banked: Line
    rests: dict[tuple[Appearance, ...], Remaining] = field(default_factory=dict)  # By today's job, if any.


class GameDay:
    def __init__(self, talent: TalentModel, totals: TotalsModel) -> None:
        self._talent, self._totals = talent, totals

    def assess(self, facts: PlayerFacts, league: LeagueFacts) -> tuple[Mixes, Remaining, Line]:
        """Return his talent, what is left of his season, and what he has banked."""
        games, today = _split(facts, league)
        if not (kept := league.once(self._new_cache)(facts.digest(len(games)))):
            talent = self._talent.state([replace(facts, games=games)], league)
            kept.append(_Earlier(talent, Line.total(game.line for game in games)))
        earlier, played = kept[0], _total(today)
        mixes, job = self._talent.after(earlier.talent, today, facts.role, league), _job(today, played)
        if (rest := earlier.rests.get(job)) is None:
            morning = self._talent.after(earlier.talent, (), facts.role, league) if today else mixes
            rest = earlier.rests[job] = self._totals.assess([replace(facts, games=games + job)], league, morning)[0]
        if today:
            rates = RatesOnDemand(rest.rates, lambda: self._totals.assess([facts], league, mixes)[0].rates)
            rest = Remaining(_less(rest.time, today, played), rates, rest.available)
        return mixes, rest, earlier.banked.plus(played)

    def with_todays_time(
        self, rests: Sequence[Remaining], players: Sequence[PlayerFacts], league: LeagueFacts
    ) -> list[Remaining]:
        """Give those of a batch who have played today the playing time that `assess` would. They share a role."""
        found, splits = list(rests), [_split(facts, league) for facts in players]
        playing = [(place, games, today, _total(today)) for place, (games, today) in enumerate(splits) if today]
        if group := [replace(players[at], games=games + _job(today, line)) for at, games, today, line in playing]:
            mornings = self._totals.assess(group, league, self._talent.assess(group, league))
            for (place, _, today, line), rest in zip(playing, mornings, strict=True):
                found[place] = Remaining(_less(rest.time, today, line), rests[place].rates, rest.available)
        return found

    def _new_cache(self, _league: LeagueFacts) -> Callable[[bytes], list[_Earlier]]:
        # Each list holds one, once it is made. Unlike a mapping that evicts, `lru_cache` is safe between threads.
        return lru_cache(_KEPT)(lambda _digest: [])


class RatesOnDemand(Mapping[str, Rate]):
    """Rates that are worked out only if a stat needs them. Most plays ask only about the mix of outcomes."""

    def __init__(self, morning: Mapping[str, Rate], work: Callable[[], Mapping[str, Rate]]) -> None:
        self._morning, self._work = morning, work

    @cached_property
    def _now(self) -> Mapping[str, Rate]:
        return self._work()

    def __getitem__(self, key: str) -> Rate:
        rate = self._morning[key]
        return self._now[key] if rate.humps else rate

    def __iter__(self) -> Iterator[str]:
        return iter(self._morning)

    def __len__(self) -> int:
        return len(self._morning)


def _split(facts: PlayerFacts, league: LeagueFacts) -> tuple[tuple[Appearance, ...], tuple[Appearance, ...]]:
    """Return his earlier appearances, and today's games."""
    first = len(facts.games)
    while (
        first
        and (game := facts.games[first - 1]).day == league.as_of
        and not is_total(game.line.games, game.line.pa, facts.role)
    ):
        first -= 1
    return facts.games[:first], facts.games[first:]


def _total(today: Sequence[Appearance]) -> Line:
    return reduce(Line.plus, [game.line for game in today]) if today else EMPTY


def _job(today: Sequence[Appearance], played: Line) -> tuple[Appearance, ...]:
    """Keep of today's games only what tells of his job."""
    job = Line(games=max(played.games, 1), starts=played.starts, saves=played.saves, holds=played.holds)
    return (Appearance(today[0].day, job, slot=today[0].slot),) if today else ()


def _less(time: PlayingTime, today: Sequence[Appearance], played: Line) -> PlayingTime:
    # A pace cannot tell that his last game of the year is not over.
    fewest = max(_SHORT_START * played.starts - played.pa, 1) if today[-1].live else 0
    return PlayingTime(np.maximum(time.pa - played.pa, fewest), time.weights)
