"""The house projection."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.clubs.formats import CLUBS
from core.constants import Constants, constants_of
from core.house import links
from core.house.facts import LeagueFacts, PlayerFacts
from core.house.game_day import GameDay
from core.house.parameters import HouseParameters
from core.house.talent_model import Mixes, TalentModel
from core.house.totals.model import Remaining, TotalsModel
from core.house.totals.parameters import TotalsParameters
from core.outcomes import EMPTY, Line, Role, as_rows
from core.outlook import Outlook
from core.projection import PlayingTime
from core.stats import MIX_STATS, Stat


class WhyStep(NamedTuple):
    """Where a projection stands once one more kind of fact is allowed for."""

    name: str  # One of `TalentModel.stages`.
    value: float  # The stat's true value, or for playing time the PA to come.
    outlook: Outlook


class House:
    def __init__(self, parameters: HouseParameters, totals: TotalsParameters) -> None:
        self.talent, self._totals = TalentModel(parameters), TotalsModel(totals)
        self._game_day = GameDay(self.talent, self._totals)

    def outlooks(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> list[Outlook]:
        found: dict[int, Outlook] = {}
        for role in {facts.role for facts in players}:
            group = {place: facts for place, facts in enumerate(players) if facts.role is role}
            mixes, rests, banked = self._game_day.assess(list(group.values()), league)
            for row, (place, facts) in enumerate(group.items()):
                found[place] = self._outlook(mixes, row, rests[row], facts, league, banked[row])
        return [found[place] for place in range(len(players))]

    def constants(self, team_id: int | None, league: LeagueFacts) -> Constants:
        """Return the season's constants, with the run factor of a club's schedule of parks."""
        by_club = league.once(self._constants_by_club)
        return by_club.get(team_id) or by_club[None]

    def _constants_by_club(self, league: LeagueFacts) -> dict[int | None, Constants]:
        year, environment, clubs = league.season.year, self.talent.league.environment(league), [None, *CLUBS]
        mixes, _ = links.mix_of(environment.by_year[1] + environment.parks.schedules(clubs, np.zeros(len(clubs))))
        season = constants_of(year)
        wobas = MIX_STATS["woba"].under(season).true_value(mixes)
        factors = 1 + (wobas - wobas[0]) / season.woba_scale / season.runs_per_pa
        return {club: constants_of(year, park) for club, park in zip(clubs, factors.tolist(), strict=True)}

    def path(self, player: PlayerFacts, league: LeagueFacts, places: Sequence[int]) -> list[Outlook]:
        """Return the outlook after each of these numbers of his `games`. All are set in today's league."""
        assessment, lines = self.talent.path(player, league, places), [game.line for game in player.games]
        banked = np.cumsum(as_rows([EMPTY, *lines]), axis=0, dtype=np.int64)[list(places)].tolist()
        rest = self._totals.assess([player] * len(places), league, assessment, places)
        moments = [replace(player, games=player.games[:place]) for place in places]
        rest = self._game_day.with_todays_time(rest, moments, league)
        return [
            self._outlook(assessment, row, rest[row], player, league, Line(*counts))
            for row, counts in enumerate(banked)
        ]

    def explain(self, player: PlayerFacts, league: LeagueFacts, stat: Stat) -> list[WhyStep]:
        """Add the facts one kind at a time. The last step is the projection itself."""
        stages, assessment = self.talent.stages(player, league)
        rest = self._totals.assess(list(stages.values()), league, assessment)
        rest = self._game_day.with_todays_time(rest, list(stages.values()), league)
        views = [
            self._outlook(assessment, row, rest[row], facts, league, Line.total(game.line for game in facts.games))
            for row, facts in enumerate(stages.values())
        ]
        values = [view.hump(stat).mean if stat.has_talent else view.time.mean for view in views]
        return list(map(WhyStep, stages, values, views))

    def _outlook(
        self,
        assessment: Mixes,
        row: int,
        rest: Remaining,
        facts: PlayerFacts,
        league: LeagueFacts,
        banked: Line,
    ) -> Outlook:
        time = rest.time
        if facts.player.season_pa is not None:
            time = PlayingTime.fixed(facts.player.season_pa, banked.pa)
        return Outlook(
            assessment.mixes[row],
            assessment.covariances[row],
            time,
            banked,
            rest.rates,
            self.constants(facts.player.team_id if facts.role is Role.HITTER else None, league),
            rest.available,
        )
