"""The house projection."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from core.constants import constants_of
from core.house import links, playing_time, talent
from core.house.environment import League
from core.house.facts import LeagueFacts, Outlook, PlayerFacts
from core.house.parameters import HouseParameters, RoleParameters
from core.house.playing_time import Timekeeper
from core.house.reading import Reader, Situation
from core.house.talent import Talent
from core.house.totals.model import Remaining, TotalsModel
from core.house.totals.parameters import TotalsParameters
from core.outcomes import EMPTY, Floats, Line, Role
from core.projection import PlayingTime
from core.stats import Stat


class Step(NamedTuple):
    """Where a projection stands once one more kind of fact is allowed for."""

    name: str  # "league", "history", "age", "park", "results" or "contact"
    value: float  # The stat's true value.
    outlook: Outlook


class Assessment(NamedTuple):
    """Outlooks as arrays, with a row for each row of the situation."""

    mixes: Floats
    covariances: Floats
    time: PlayingTime


class RoleModel:
    """The model for hitters or for pitchers, on arrays."""

    def __init__(self, role: Role, parameters: RoleParameters, league: League) -> None:
        self._role = role
        self.reader = Reader(role, league, parameters.history, parameters.contact)
        self._talent = Talent(parameters.talent)
        self._time = Timekeeper(role, parameters.time)

    def assess(self, situation: Situation) -> Assessment:
        history, tally, environment = situation.history, situation.tally, situation.environment
        prior = self._talent.prior(history)
        so_far, to_come = environment.by_year[0], environment.to_come + situation.schedule
        signs = talent.signs(self._role, history, tally, situation.share_played) * situation.watched[:, None]
        nudged = self._talent.nudged(prior, tally, signs, so_far)
        nudged = talent.for_strangers(self._role, nudged, situation.strangers, so_far)
        doubt = environment.doubt + self._talent.newcomers_doubt(history) * (1 - situation.strangers[:, None])
        mixes, covariances = self._talent.believe(nudged, tally, so_far, to_come, doubt)

        use = self._time.excused(tally, situation.statuses, situation.watched)
        inputs = playing_time.features(self._role, history, prior, use, so_far, situation.games_left)
        time = self._time.predict(inputs, situation.games_left, tally.today, situation.statuses, situation.strangers)
        return Assessment(mixes, covariances, time)


class House:
    def __init__(self, parameters: HouseParameters, totals: TotalsParameters) -> None:
        league = League(parameters.league)
        self._totals = TotalsModel(totals)
        self.models = {
            Role.HITTER: RoleModel(Role.HITTER, parameters.hitters, league),
            Role.PITCHER: RoleModel(Role.PITCHER, parameters.pitchers, league),
        }

    def outlooks(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> list[Outlook]:
        found: dict[int, Outlook] = {}
        for role, model in self.models.items():
            group = {place: facts for place, facts in enumerate(players) if facts.role is role}
            if group:
                assessment = model.assess(model.reader.now(list(group.values()), league))
                rest = self._totals.assess(list(group.values()), league, assessment.mixes)
                for row, (place, facts) in enumerate(group.items()):
                    found[place] = _outlook(assessment, row, rest[row], facts, league)
        return [found[place] for place in range(len(players))]

    def path(self, player: PlayerFacts, league: LeagueFacts, places: Sequence[int]) -> list[Outlook]:
        """Return the outlook after each of these numbers of his `games`. All are set in today's league."""
        model, lines = self.models[player.role], [game.line for game in player.games]
        assessment = model.assess(model.reader.moments([player], league).rows(np.array(places)))
        banked = np.cumsum(links.table([EMPTY, *lines]), axis=0, dtype=np.int64)[list(places)].tolist()
        rest = self._totals.assess([player] * len(places), league, assessment.mixes, places)
        return [
            _outlook(assessment, row, rest[row], player, league, Line(*counts)) for row, counts in enumerate(banked)
        ]

    def explain(self, player: PlayerFacts, league: LeagueFacts, stat: Stat) -> list[Step]:
        """Add the facts one kind at a time. The last step is the projection itself."""
        results = tuple(structs.replace(game, batted_balls=()) for game in player.games)
        homeless = structs.replace(player.player, team_id=None)
        ageless = replace(player, player=structs.replace(homeless, birth_date=None), games=())
        stages = {
            "league": ageless,
            "history": ageless,
            "age": replace(player, player=homeless, games=()),
            "park": replace(player, games=()),
            "results": replace(player, games=results),
            "contact": player,
        }
        model = self.models[player.role]
        situation = model.reader.now(list(stages.values()), league)
        situation.watched[:4] = 0  # Until results are allowed for, having none is no sign of anything.
        situation.strangers[0] = 1
        assessment = model.assess(situation)
        rest = self._totals.assess(list(stages.values()), league, assessment.mixes)
        views = [_outlook(assessment, row, rest[row], facts, league) for row, facts in enumerate(stages.values())]
        return [Step(name, view.hump(stat).mean, view) for name, view in zip(stages, views, strict=True)]


def _outlook(
    assessment: Assessment,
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
