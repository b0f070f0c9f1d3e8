"""What the house thinks of a player's true rates, from here to the season's end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from core.house import talent
from core.house.environment import League
from core.house.facts import Appearance, LeagueFacts, PlayerFacts
from core.house.inputs import InputReader, Inputs
from core.house.measures import PITCH_COUNTS
from core.house.parameters import ContactParameters, HouseParameters, TalentParameters
from core.house.preseason import Preseason
from core.house.rows import chosen, sums
from core.house.talent import Start, Talent
from core.outcomes import Floats, Role, as_rows
from core.people import Player


class Mixes(NamedTuple):
    """A row for each player, or for each moment of one player's season."""

    mixes: Floats  # The expected share of each outcome.
    covariances: Floats  # The uncertainty in the true shares.


class TalentState(NamedTuple):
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

    def state(self, inputs: Inputs, league: LeagueFacts) -> TalentState:
        history, environment = inputs.history, self._league.environment(league)
        so_far = environment.by_year[0]
        use = talent.use_features(self._role, history, inputs.tally, inputs.share_played)
        start = talent.start_of(self._preseason.expect(history), self._talent.scale(history), so_far, environment.signs)
        start = self._talent.morning(start, use, inputs.tally.earlier, inputs.watched)
        doubt = environment.doubt + self._talent.lasting_doubt(history.features["newness"] * (1 - inputs.strangers))
        start = talent.for_strangers(self._role, start, inputs.strangers, so_far)
        return TalentState(start, inputs.tally.results, environment.to_come + inputs.schedule, doubt)

    def mixes(self, state: TalentState) -> Mixes:
        mean, variance = self._talent.posterior(state.start, state.results)
        return Mixes(*self._talent.mixes(mean, variance, state.to_come, state.doubt))


class TalentModel:
    def __init__(self, parameters: HouseParameters) -> None:
        self.league = League(parameters.league)
        self._models = {
            Role.HITTER: _RoleModel(Role.HITTER, parameters.hitters, self.league, parameters.contact),
            Role.PITCHER: _RoleModel(Role.PITCHER, parameters.pitchers, self.league, parameters.contact),
        }

    def assess(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> Mixes:
        """The players must share a role."""
        return self._models[players[0].role].mixes(self.state(players, league))

    def state(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> TalentState:
        model = self._models[players[0].role]
        return model.state(model.reader.now(players, league), league)

    def after(
        self, morning: TalentState, today: Sequence[Sequence[Appearance]], role: Role, league: LeagueFacts
    ) -> Mixes:
        """Update each row on its games of today, which add to its results and change nothing else."""
        model, results = self._models[role], morning.results
        if games := [game for his in today for game in his]:
            added = model.reader.results(games, as_rows([game.line for game in games]), self.league.environment(league))
            owners = np.array([row for row, his in enumerate(today) for _ in his])
            results = results + sums(owners, added, len(today))
        return model.mixes(TalentState(morning.start, results, morning.to_come, morning.doubt))

    def path(self, player: PlayerFacts, league: LeagueFacts, places: Sequence[int]) -> Mixes:
        """Return a row for after each of these numbers of his `games`. All are set in today's league."""
        model = self._models[player.role]
        return model.mixes(model.state(chosen(model.reader.moments(player, league), np.array(places)), league))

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
        return stages, model.mixes(model.state(inputs, league))
