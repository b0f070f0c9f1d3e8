"""What the house thinks of a player's true rates, from here to the season's end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from core.house import links, talent
from core.house.environment import League
from core.house.facts import Appearance, LeagueFacts, PlayerFacts
from core.house.inputs import InputReader, Inputs
from core.house.measures import PITCH_COUNTS
from core.house.parameters import ContactParameters, HouseParameters, TalentParameters
from core.house.preseason import Preseason
from core.house.rows import chosen
from core.house.talent import Start, Talent
from core.house.tally import is_total
from core.outcomes import Floats, Role
from core.people import Player

_MORNINGS_KEPT = 1000  # More players than take the field in a day.


class Mixes(NamedTuple):
    """A row for each player, or for each moment of one player's season."""

    mixes: Floats  # The expected share of each outcome.
    covariances: Floats  # The uncertainty in the true shares.


class _Standing(NamedTuple):
    """All that an update needs."""

    start: Start
    results: Floats
    to_come: Floats  # The log odds of the league and his parks.
    doubt: Floats  # The variance that his results cannot remove.


class _RoleModel:
    def __init__(
        self, role: Role, parameters: TalentParameters, league: League, contact: ContactParameters | None
    ) -> None:
        self._role, self._league = role, league
        self.reader = InputReader(role, league, parameters.history, contact)
        self._preseason, self._talent = Preseason(parameters.preseason), Talent(parameters.in_season)

    def standing(self, inputs: Inputs, league: LeagueFacts) -> _Standing:
        history, environment = inputs.history, self._league.environment(league)
        so_far = environment.by_year[0]
        use = talent.use_features(self._role, history, inputs.tally, inputs.share_played)
        start = talent.start_of(self._preseason.expect(history), self._talent.scale(history), so_far, environment.signs)
        start = self._talent.morning(start, use, inputs.tally.earlier, inputs.watched)
        doubt = environment.doubt + self._talent.lasting_doubt(history.features["newness"] * (1 - inputs.strangers))
        start = talent.for_strangers(self._role, start, inputs.strangers, so_far)
        return _Standing(start, inputs.tally.results, environment.to_come + inputs.schedule, doubt)

    def mixes(self, standing: _Standing) -> Mixes:
        mean, variance = self._talent.posterior(standing.start, standing.results)
        return Mixes(*self._talent.mixes(mean, variance, standing.to_come, standing.doubt))


class TalentModel:
    def __init__(self, parameters: HouseParameters) -> None:
        self.league = League(parameters.league)
        self._models = {
            Role.HITTER: _RoleModel(Role.HITTER, parameters.hitters, self.league, parameters.contact),
            Role.PITCHER: _RoleModel(Role.PITCHER, parameters.pitchers, self.league, parameters.contact),
        }
        self._mornings: dict[tuple[int, Role], tuple[tuple[object, ...], _Standing]] = {}

    def assess(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> Mixes:
        """The players must share a role."""
        model = self._models[players[0].role]
        if len(players) == 1 and (today := todays_games(players[0], league)):
            morning = self._morning(players[0], len(today), league)
            results = model.reader.results(
                today, links.table([game.line for game in today]), self.league.environment(league)
            )
            return model.mixes(morning._replace(results=morning.results + results.sum(axis=0)))
        return model.mixes(model.standing(model.reader.now(players, league), league))

    def path(self, player: PlayerFacts, league: LeagueFacts, places: Sequence[int]) -> Mixes:
        """Return a row for after each of these numbers of his `games`. All are set in today's league."""
        model = self._models[player.role]
        return model.mixes(model.standing(chosen(model.reader.moments(player, league), np.array(places)), league))

    def stages(self, player: PlayerFacts, league: LeagueFacts) -> tuple[dict[str, PlayerFacts], Mixes]:
        """Add the facts one kind at a time. The last stage is the projection itself."""
        no_pitches = dict.fromkeys(PITCH_COUNTS, 0)
        pitches = tuple(structs.replace(game, batted_balls=()) for game in player.games)
        untracked = tuple(structs.replace(game, line=game.line._replace(**no_pitches)) for game in pitches)
        homeless = structs.replace(player.player, team_id=None)
        before = replace(player, games=(), published=())
        ageless = replace(before, player=structs.replace(homeless, birth_date=None))
        preseason = {
            "league": PlayerFacts(Player(-1, ""), player.role),  # One of whom nothing is on record.
            "history": ageless,
            "age": replace(before, player=homeless),
            "park": before,
            "published": replace(player, games=()),
        }
        stages = preseason | {
            "results": replace(player, games=untracked),
            "pitches": replace(player, games=pitches),
            "contact": player,
        }
        model = self._models[player.role]
        inputs = model.reader.now(list(stages.values()), league)
        inputs.watched[: len(preseason)] = 0  # Until results are allowed for, having none is no sign of anything.
        return stages, model.mixes(model.standing(inputs, league))

    def _morning(self, facts: PlayerFacts, todays: int, league: LeagueFacts) -> _Standing:
        """Return how he stood before today's games, which is asked again after every play."""
        earlier, key = facts.games[:-todays], (facts.player.id, facts.role)
        known = (league, facts.player, facts.past, facts.statcast, facts.published, earlier)
        kept = self._mornings.get(key)
        if kept is None or kept[0] != known:
            if len(self._mornings) >= _MORNINGS_KEPT:
                self._mornings.clear()
            model = self._models[facts.role]
            inputs = model.reader.now([replace(facts, games=earlier)], league)
            kept = self._mornings[key] = known, model.standing(inputs, league)
        return kept[1]


def todays_games(facts: PlayerFacts, league: LeagueFacts) -> Sequence[Appearance]:
    """Return his last appearances if they are today's games, which add to his results and change nothing else."""
    first = len(facts.games)
    while (
        first
        and (game := facts.games[first - 1]).day == league.as_of
        and not is_total(game.line.games, game.line.pa, facts.role)
    ):
        first -= 1
    return facts.games[first:]
