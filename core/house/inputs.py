"""From players' facts to the arrays that the model is fitted on and run on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.house import links
from core.house.contact import ContactTable
from core.house.environment import League, RunEnvironment, season_days
from core.house.facts import Appearance, LeagueFacts, PlayerFacts
from core.house.history import Historian, History
from core.house.parameters import ContactParameters, HistoryParameters
from core.house.rows import chosen
from core.house.tally import GameRows, Tally, credit_contact, day_of, game_rows, results_of
from core.outcomes import Floats, Ints, Role, as_rows
from core.people import Season


class Inputs(NamedTuple):
    """Everything but the fitted regressions. A row is a player, or a moment of one player's season."""

    history: History
    tally: Tally
    schedule: Floats  # What his club's parks will add.
    share_played: Floats
    strangers: Floats  # 1 for a player of whom nothing is on record.
    watched: Floats  # 1 where every game of his would be on record, so that an absence means something.


class InputReader:
    def __init__(
        self, role: Role, league: League, history: HistoryParameters, contact: ContactParameters | None = None
    ) -> None:
        self._role, self._league = role, league
        self._historian = Historian(role, history)
        self._contact = ContactTable(contact) if contact else None

    def history(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> History:
        return self._historian.read(players, league, self._league.environment(league))

    def results(self, games: Sequence[Appearance], lines: Floats, environment: RunEnvironment) -> Floats:
        parks = environment.parks.at([game.home_id for game in games], links.starting(lines))
        results = results_of(games, lines, parks, self._contact, self._role)
        if self._contact and self._role is Role.HITTER and any(game.batted_balls for game in games):
            credit_contact(results, environment.contact)
        return results

    def game_rows(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> GameRows:
        opens = np.cumsum([0, *(len(facts.games) for facts in players[:-1])]).tolist()
        games = [game for facts in players for game in facts.games]
        lines = as_rows([game.line for game in games])
        results = self.results(games, lines, self._league.environment(league))
        days = day_of(np.array([game.day.toordinal() for game in games], dtype=np.float64), league.season)
        return game_rows(lines, results, days, opens, self._role)

    def tally(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> Tally:
        owners = np.repeat(np.arange(len(players)), [len(facts.games) for facts in players])
        tally = Tally.of(self.game_rows(players, league), owners, len(players), today(league), self._role)
        return _as_far_as_known(tally, league)

    def now(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> Inputs:
        return self._inputs(players, league, self.tally(players, league), np.arange(len(players)))

    def moments(self, player: PlayerFacts, league: LeagueFacts) -> Inputs:
        """Return a row for just before each of his appearances, and a row for now."""
        rows = self.game_rows([player], league)

        def running(values: Floats) -> Floats:
            return np.concatenate([np.zeros((1, *values.shape[1:])), values]).cumsum(axis=0)

        day, last_day = np.append(rows.first_day, today(league)), np.append(-1.0, rows.last_day)
        # Each row's use is read from the first row of its day.
        morning = np.maximum.accumulate(np.arange(len(day)) * (np.diff(day, prepend=day[0]) > 0))
        results, use = running(rows.results), running(rows.use)
        tally = Tally.on(day, self._role, results, results[morning], use[morning], last_day[morning])
        inputs = self._inputs([player], league, _as_far_as_known(tally, league), np.zeros(len(day), np.int64))
        return inputs._replace(share_played=share_played(day, league.season))

    def _inputs(self, players: Sequence[PlayerFacts], league: LeagueFacts, tally: Tally, owners: Ints) -> Inputs:
        history, parks = self.history(players, league), self._league.environment(league).parks
        custom = np.array([facts.player.is_custom for facts in players])
        unknown = [not (facts.past or facts.published or league.past) for facts in players]
        return Inputs(
            chosen(history, owners),
            tally,
            parks.schedules([facts.player.team_id for facts in players], history.features["starting"])[owners],
            share_played(np.full(len(owners), today(league)), league.season),
            1.0 * (custom | unknown)[owners],
            1.0 * (~custom & (league.so_far.pa > 0))[owners],
        )


def _as_far_as_known(tally: Tally, league: LeagueFacts) -> Tally:
    """Overlook the days on which nobody played, or of which the feed has said nothing."""
    if league.known_through is None or (league.as_of - league.known_through).days <= 1:
        return tally
    first_unknown = day_of(np.array(league.known_through.toordinal() + 1), league.season)
    return tally.rewound(np.clip(tally.day - first_unknown, 0, tally.idle))


def today(league: LeagueFacts) -> float:
    return float(day_of(np.array(league.as_of.toordinal()), league.season))


def share_played(day: Floats, season: Season) -> Floats:
    """Return the games played by then, as a share of a full season's."""
    return np.clip(day / season_days(season)[1], 0, 1) * season.games / 162
