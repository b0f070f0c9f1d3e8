"""Playing time on the day of a game, which is asked for again after every play.

It is judged once, from how he stood that morning and the fact that he is playing. Each turn then only comes off it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.house.facts import Appearance, LeagueFacts, PlayerFacts
from core.house.talent_model import TalentModel, todays_games
from core.house.totals.model import Remaining, TotalsModel
from core.outcomes import Line, Role
from core.projection import PlayingTime, Rate

_SHORT_START = 18  # Batters.
_KEPT = 1000  # More players than take the field in a day.


class _Judged(NamedTuple):
    league: LeagueFacts
    facts: PlayerFacts
    rest: Remaining
    banked: Line  # Before today.


class GameDay:
    def __init__(self, talent: TalentModel, totals: TotalsModel) -> None:
        self._talent, self._totals = talent, totals
        self._kept: dict[tuple[int, Role], _Judged] = {}

    def remaining(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> dict[int, tuple[Remaining, Line]]:
        """Return, by place, what is left and what is banked for those who have played today. They share a role.

        The rates are the morning's.
        """
        todays = {place: today for place, facts in enumerate(players) if (today := todays_games(facts, league))}
        mornings = {place: _without_results(players[place], today) for place, today in todays.items()}
        kept = {place: self._kept.get((facts.player.id, facts.role)) for place, facts in mornings.items()}
        known = {place: each for place, each in kept.items() if each and each[:2] == (league, mornings[place])}
        if missing := {place: facts for place, facts in mornings.items() if place not in known}:
            group = list(missing.values())
            rests = self._totals.assess(group, league, self._talent.assess(group, league))
            if len(self._kept) >= _KEPT:
                self._kept.clear()
            for (place, facts), rest in zip(missing.items(), rests, strict=True):
                banked = Line.total(game.line for game in facts.games[:-1])
                known[place] = self._kept[facts.player.id, facts.role] = _Judged(league, facts, rest, banked)
        found = {}
        for place, (_, _, rest, banked) in known.items():
            played = Line.total(game.line for game in todays[place])
            # A pace cannot tell that his last game of the year is not over.
            fewest = max(_SHORT_START * played.starts - played.pa, 1) if todays[place][-1].live else 0
            time = PlayingTime(np.maximum(rest.time.pa - played.pa, fewest), rest.time.weights)
            found[place] = rest._replace(time=time), banked.plus(played)
        return found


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


def _without_results(facts: PlayerFacts, today: Sequence[Appearance]) -> PlayerFacts:
    """Keep of today's games only what tells of his job."""
    line = Line.total(game.line for game in today)
    job = Line(games=max(line.games, 1), starts=line.starts, saves=line.saves, holds=line.holds)
    return replace(facts, games=(*facts.games[: -len(today)], Appearance(today[0].day, job, slot=today[0].slot)))
