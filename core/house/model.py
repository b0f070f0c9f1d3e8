"""The house projection."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.constants import constants_of
from core.house import links
from core.house.facts import LeagueFacts, Outlook, PlayerFacts
from core.house.parameters import HouseParameters
from core.house.talent_model import Mixes, TalentModel
from core.house.totals.model import Remaining, TotalsModel
from core.house.totals.parameters import TotalsParameters
from core.outcomes import EMPTY, Line, Role
from core.projection import PlayingTime
from core.stats import Stat


class Step(NamedTuple):
    """Where a projection stands once one more kind of fact is allowed for."""

    name: str  # One of `TalentModel.stages`.
    value: float  # The stat's true value, or for playing time the turns to come.
    outlook: Outlook


class House:
    def __init__(self, parameters: HouseParameters, totals: TotalsParameters) -> None:
        self.talent, self._totals = TalentModel(parameters), TotalsModel(totals)

    def outlooks(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> list[Outlook]:
        found: dict[int, Outlook] = {}
        for role in Role:
            group = {place: facts for place, facts in enumerate(players) if facts.role is role}
            if group:
                assessment = self.talent.assess(list(group.values()), league)
                rest = self._totals.assess(list(group.values()), league, assessment.mixes)
                for row, (place, facts) in enumerate(group.items()):
                    found[place] = _outlook(assessment, row, rest[row], facts, league)
        return [found[place] for place in range(len(players))]

    def path(self, player: PlayerFacts, league: LeagueFacts, places: Sequence[int]) -> list[Outlook]:
        """Return the outlook after each of these numbers of his `games`. All are set in today's league."""
        assessment, lines = self.talent.path(player, league, places), [game.line for game in player.games]
        banked = np.cumsum(links.table([EMPTY, *lines]), axis=0, dtype=np.int64)[list(places)].tolist()
        rest = self._totals.assess([player] * len(places), league, assessment.mixes, places)
        return [
            _outlook(assessment, row, rest[row], player, league, Line(*counts)) for row, counts in enumerate(banked)
        ]

    def explain(self, player: PlayerFacts, league: LeagueFacts, stat: Stat) -> list[Step]:
        """Add the facts one kind at a time. The last step is the projection itself."""
        stages, assessment = self.talent.stages(player, league)
        rest = self._totals.assess(list(stages.values()), league, assessment.mixes)
        views = [_outlook(assessment, row, rest[row], facts, league) for row, facts in enumerate(stages.values())]
        values = [view.hump(stat).mean if stat.has_talent else view.time.mean for view in views]
        return list(map(Step, stages, values, views))


def _outlook(
    assessment: Mixes,
    row: int,
    rest: Remaining,
    facts: PlayerFacts,
    league: LeagueFacts,
    banked: Line | None = None,
) -> Outlook:
    banked = banked or Line.total(game.line for game in facts.games)
    time = rest.time
    if facts.player.season_pa is not None:
        time = PlayingTime.fixed(facts.player.season_pa, banked.pa)
    return Outlook(
        assessment.mixes[row],
        assessment.covariances[row],
        time,
        banked,
        rest.rates,
        constants_of(league.season.year),
        rest.available,
    )
