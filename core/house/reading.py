"""From players' facts to the arrays that the model is fitted on and run on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.house.environment import Environment, League, season_days
from core.house.facts import LeagueFacts, PlayerFacts
from core.house.history import Historian, History, ages, sums
from core.house.parameters import HistoryParameters
from core.house.tally import Entries, Tally, day_of, entries
from core.outcomes import Floats, Role
from core.people import RosterStatus


class Situation(NamedTuple):
    """Everything but the fitted regressions. A row is a player, or a moment of one player's season."""

    history: History
    tally: Tally
    environment: Environment
    schedule: Floats  # What his club's parks will add.
    games_left: Floats
    share_played: Floats
    statuses: list[RosterStatus]
    strangers: Floats  # 1 for a player of whom nothing is on record.
    watched: Floats  # 1 where every game of his would be on record, so that an absence means something.


class Reader:
    def __init__(self, role: Role, parameters: HistoryParameters, league: League) -> None:
        self._role, self._league = role, league
        self._historian = Historian(role, parameters, league)

    def entries(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> Entries:
        opens = np.cumsum([0, *(len(facts.games) for facts in players[:-1])]).tolist()
        games = [game for facts in players for game in facts.games]
        return entries(games, opens, self._role, league.season, self._league)

    def now(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> Situation:
        count, rows = len(players), self.entries(players, league)
        owners = np.repeat(np.arange(count), [len(facts.games) for facts in players])
        day = np.full(count, _today(league))
        # A total through today is mostly earlier days, so it counts toward use at once.
        earlier = rows.first_day < day[owners]
        last_day = np.full(count, -1.0)
        np.maximum.at(last_day, owners[earlier], rows.last_day[earlier])
        use = sums(owners, rows.use * earlier[:, None, None], count)
        today = sums(owners, rows.pa * ~earlier, count)
        tally = Tally.on(day, self._role, sums(owners, rows.results, count), use, last_day, today)
        return self._situation(players, league, tally)

    def moments(self, facts: PlayerFacts, league: LeagueFacts) -> Situation:
        """Return a row for just before each of his appearances, and one for now."""
        rows = self.entries([facts], league)
        day = np.append(rows.first_day, _today(league))
        results, use, pa = (_running(part) for part in (rows.results, rows.use, rows.pa))
        earlier = np.minimum(np.searchsorted(rows.first_day, day), np.arange(len(day)))
        last_day = np.append(-1.0, rows.last_day)[earlier]
        tally = Tally.on(day, self._role, results, use[earlier], last_day, pa - pa[earlier])
        now = self._situation([facts], league, tally._replace(day=day[-1:]))

        def repeated(values: Floats) -> Floats:
            return np.repeat(values, len(day), axis=0)

        games_left = np.minimum(now.games_left + _games_after(day, league) - _games_after(day[-1:], league), 162)
        return Situation(
            History(*map(repeated, now.history)),
            tally,
            now.environment,
            repeated(now.schedule),
            games_left,
            _share_played(games_left, league),
            [now.statuses[0] if then >= day[-1] else RosterStatus.UNKNOWN for then in day],
            repeated(now.strangers),
            repeated(now.watched),
        )

    def _situation(self, players: Sequence[PlayerFacts], league: LeagueFacts, tally: Tally) -> Situation:
        year, environment = league.season.year, self._league.environment(league)
        scheduled = np.array([facts.team_games_left for facts in players], dtype=np.float64)
        games_left = np.where(np.isnan(scheduled), _games_after(tally.day, league), scheduled)
        begun = league.as_of >= league.season.first_day  # A winter roster says little about April.
        custom = np.array([facts.player.is_custom for facts in players])
        return Situation(
            self._historian.read(players, year, environment, ages(players, year)),
            tally,
            environment,
            self._league.schedules((facts.player.team_id for facts in players), self._role, year),
            games_left,
            _share_played(games_left, league),
            [facts.player.status if begun else RosterStatus.UNKNOWN for facts in players],
            1.0 * (custom | [not (facts.past or league.past) for facts in players]),
            1.0 * (~custom & (league.so_far.pa > 0)),
        )


def _today(league: LeagueFacts) -> float:
    return float(day_of(np.array(league.as_of.toordinal()), league.season))


def _games_after(day: Floats, league: LeagueFacts) -> Floats:
    return league.season.games * np.clip(1 - day / season_days(league.season)[1], 0, 1)


def _share_played(games_left: Floats, league: LeagueFacts) -> Floats:
    return np.maximum(league.season.games - games_left, 0) / 162


def _running(rows: Floats) -> Floats:
    return np.concatenate([np.zeros((1, *rows.shape[1:])), rows.cumsum(axis=0)])
