"""From players' facts to the arrays that the model is fitted on and run on."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from core.house import links
from core.house.contact import Contact
from core.house.environment import Environment, League, season_days
from core.house.facts import LeagueFacts, PlayerFacts
from core.house.history import Historian, History, ages, sums
from core.house.parameters import ContactParameters, HistoryParameters
from core.house.tally import Entries, Tally, day_of, entries, results_of
from core.outcomes import Floats, Ints, Role
from core.people import RosterStatus, Season

Mask = NDArray[np.bool_]
Rows = TypeVar("Rows", bound=tuple[Any, ...])


def chosen(rows: Rows, keep: Mask | Ints) -> Rows:
    """Return some rows of a named tuple of arrays, or of such tuples."""
    return type(rows)(*(chosen(column, keep) if isinstance(column, tuple) else column[keep] for column in rows))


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

    def rows(self, keep: Ints) -> "Situation":
        return Situation(
            chosen(self.history, keep),
            chosen(self.tally, keep),
            self.environment,
            self.schedule[keep],
            self.games_left[keep],
            self.share_played[keep],
            [self.statuses[row] for row in keep.tolist()],
            self.strangers[keep],
            self.watched[keep],
        )


class Reader:
    def __init__(
        self, role: Role, league: League, history: HistoryParameters, contact: ContactParameters | None = None
    ) -> None:
        self._role, self._league = role, league
        self._historian = Historian(role, history, league)
        self._contact = Contact(contact) if contact else None

    def entries(self, players: Sequence[PlayerFacts], season: Season, environment: Environment) -> Entries:
        opens = np.cumsum([0, *(len(facts.games) for facts in players[:-1])]).tolist()
        games = [game for facts in players for game in facts.games]
        lines = links.table([game.line for game in games])
        results = results_of(
            lines, self._league.parks([game.home_id for game in games], season.year, links.starting(lines))
        )
        if self._contact:
            self._contact.allow_for(games, results, environment.by_year[0])
        days = day_of(np.array([game.day.toordinal() for game in games], dtype=np.float64), season)
        return entries(lines, results, days, opens, self._role)

    def now(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> Situation:
        environment = self._league.environment(league)
        count, rows = len(players), self.entries(players, league.season, environment)
        owners = np.repeat(np.arange(count), [len(facts.games) for facts in players])
        day = np.full(count, _today(league))
        # A total through today is mostly earlier days, so it counts toward use at once.
        earlier = rows.first_day < day[owners]
        last_day = np.full(count, -1.0)
        np.maximum.at(last_day, owners[earlier], rows.last_day[earlier])
        use = sums(owners, rows.use * earlier[:, None, None], count)
        today = sums(owners, rows.pa * ~earlier, count)
        tally = Tally.on(day, self._role, sums(owners, rows.results, count), use, last_day, today)
        return self._situation(players, league, environment, _as_far_as_known(tally, league))

    def moments(self, players: Sequence[PlayerFacts], league: LeagueFacts) -> Situation:
        """Return, player after player, a row for just before each of his appearances and a row for now."""
        environment, today = self._league.environment(league), _today(league)
        rows, sizes = self.entries(players, league.season, environment), np.array([len(f.games) for f in players])
        owners, places = np.nonzero(np.arange(sizes.max() + 1) <= sizes[:, None])
        before_entry = places < sizes[owners]

        def running(values: Floats) -> Floats:
            # Each player has his own sum, because late weights dwarf early ones.
            padded = np.zeros((len(players), sizes.max() + 1, *values.shape[1:]))
            padded[owners[before_entry], places[before_entry] + 1] = values
            return padded.cumsum(axis=1)[owners, places]

        day, last_day = np.full(len(owners), today), np.full(len(owners), -1.0)
        day[before_entry], last_day[places > 0] = rows.first_day, rows.last_day
        # Each row's use is read from the first row of its day.
        new_day = (places == 0) | (np.diff(day, prepend=day[0]) > 0)
        morning = np.maximum.accumulate(np.arange(len(day)) * new_day)
        pa, use = running(rows.pa), running(rows.use)[morning]
        tally = Tally.on(day, self._role, running(rows.results), use, last_day[morning], pa - pa[morning])

        now = self._situation(players, league, environment, tally)
        games_since = _games_after(day, league) - _games_after(np.array(today), league)
        games_left = np.clip(now.games_left[owners] + games_since, 0, None)
        # Today's status says nothing of the days on which he played.
        statuses = [
            _having_played(now.statuses[owner]) if played else now.statuses[owner]
            for owner, played in zip(owners.tolist(), before_entry.tolist(), strict=True)
        ]
        return Situation(
            chosen(now.history, owners),
            _as_far_as_known(tally, league),
            environment,
            now.schedule[owners],
            games_left,
            _share_played(games_left, league),
            statuses,
            now.strangers[owners],
            now.watched[owners],
        )

    def _situation(
        self, players: Sequence[PlayerFacts], league: LeagueFacts, environment: Environment, tally: Tally
    ) -> Situation:
        year = league.season.year
        scheduled = np.array([facts.team_games_left for facts in players], dtype=np.float64)
        games_left = np.where(np.isnan(scheduled), _games_after(np.array(_today(league)), league), scheduled)
        custom = np.array([facts.player.is_custom for facts in players])
        history = self._historian.read(players, year, environment, ages(players, year))
        starting = history.pace[:, 1] * (self._role is Role.PITCHER)
        return Situation(
            history,
            tally,
            environment,
            self._league.schedules([facts.player.team_id for facts in players], year, starting),
            games_left,
            _share_played(games_left, league),
            [_status(facts, league) for facts in players],
            1.0 * (custom | [not (facts.past or league.past) for facts in players]),
            1.0 * (~custom & (league.so_far.pa > 0)),
        )


def _as_far_as_known(tally: Tally, league: LeagueFacts) -> Tally:
    """Overlook the days on which nobody played, or of which the feed has said nothing."""
    if league.known_through is None or (league.as_of - league.known_through).days <= 1:
        return tally
    first_unknown = day_of(np.array(league.known_through.toordinal() + 1), league.season)
    return tally.rewound(np.clip(tally.day - first_unknown, 0, tally.idle))


def _status(facts: PlayerFacts, league: LeagueFacts) -> RosterStatus:
    status = facts.player.status
    if facts.games and facts.games[-1].day >= league.as_of:
        return _having_played(status)  # Rosters are read once a day, so a game is the later news.
    if league.as_of < league.season.first_day and status is not RosterStatus.ACTIVE:
        return RosterStatus.UNKNOWN  # A winter list says little about April.
    return status


def _having_played(status: RosterStatus) -> RosterStatus:
    return status if status is RosterStatus.UNKNOWN else RosterStatus.ACTIVE


def _today(league: LeagueFacts) -> float:
    return float(day_of(np.array(league.as_of.toordinal()), league.season))


def _games_after(day: Floats, league: LeagueFacts) -> Floats:
    return league.season.games * np.clip(1 - day / season_days(league.season)[1], 0, 1)


def _share_played(games_left: Floats, league: LeagueFacts) -> Floats:
    return np.maximum(league.season.games - games_left, 0) / 162
