"""Playing out the rest of the season many times.

Each game's luck is fixed by its id, and each club's by its own. So the same facts give the same odds, and two runs
differ only in the seasons that the change in the facts really turns.
"""

from collections.abc import Mapping
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from core.clubs.formats import CLUBS, LEAGUES, Bracket, format_of
from core.clubs.schedule import LeagueSchedule
from core.clubs.seeding import SEEDED_GOALS, FinalTable, Flags, Members, reached, seeds
from core.clubs.series import series_chance
from core.clubs.strength import SLOPE, Strengths
from core.outcomes import Floats, Ints

SEASONS = 20_000
_STEPS = 2**14  # A chance is a 16-bit whole number of these, which is several times quicker than a float.
_POOL = 1_000_003  # Prime, so that no two games of a season begin at the same place in the pool.
_STRIDE = 618_041
# Luck that belongs to no game is keyed below zero.
_STRENGTH, _LOTS, _LESSON, _OCTOBER = -1000, -2000, -3000, -4000
_GAPS = np.linspace(-2, 2, 81)


@cache
def _pool() -> NDArray[np.int16]:
    # NumPy promises that a bit generator's raw stream never changes.
    return np.random.PCG64(1903).random_raw(_POOL + SEASONS).astype(np.int16) % _STEPS


def luck(key: int) -> NDArray[np.int16]:
    """Return an even draw from 0 to `_STEPS` for each season."""
    start = key * _STRIDE % _POOL
    return _pool()[start : start + SEASONS]


@cache
def _surprises() -> NDArray[np.float32]:
    """Return standard normal draws, indexed [club, season]. Half mirror the others, so that they average zero."""
    normal = ndtri((np.arange(_STEPS) + 0.5) / _STEPS).astype(np.float32)
    half = np.array([normal[luck(_STRENGTH - club)[: SEASONS // 2]] for club in CLUBS])
    return np.hstack([half, -half])


class Endings(NamedTuple):
    """How often each thing happened."""

    odds: Floats  # Indexed [goal, club].
    deep_runs: Floats  # The chance of the pennant and of the title from each kind of seed: [2, kind, club].


class Simulation:
    def __init__(
        self, schedule: LeagueSchedule, strong: Strengths, year: int, forced: Mapping[int, Flags | float] | None = None
    ) -> None:
        """`forced` replaces games, by id, with the home club's chance or with its result in each season."""
        self._schedule, self._strong, self.rules = schedule, strong, format_of(year)
        self.members = [Members.of(league, year) for league in LEAGUES]
        self._league, self._place = np.zeros((2, len(CLUBS)), dtype=np.int64)
        for league, members in enumerate(self.members):
            self._league[members.rows], self._place[members.rows] = league, np.arange(len(members.rows))
        self.tonight: list[Flags] = []  # Whether the home club won each of today's games.
        self._tables = self._play(forced or {})
        self.fields = [seeds(table, self.rules) for table in self._tables]
        self.reached = np.zeros((SEEDED_GOALS, len(CLUBS), SEASONS), dtype=bool)
        for members, field in zip(self.members, self.fields, strict=True):
            self.reached[:, members.rows] = reached(field, members, self.rules)

    def _play(self, forced: Mapping[int, Flags | float]) -> list[FinalTable]:
        schedule, left = self._schedule, self._schedule.left
        # Strength is drawn once a season, and shifts each game's chance along the logistic curve's tangent.
        shifts = (_surprises() * np.float32(self._strong.doubt * SLOPE * _STEPS)).astype(np.int16)
        bars = np.rint(self._strong.chances(left) * _STEPS).astype(int).tolist()
        # Every game starts as the visitor's. A home win takes it back.
        before = schedule.beat + left.wins(np.zeros(len(bars)))
        wins = np.repeat(before.sum(axis=1, dtype=np.int16)[:, None], SEASONS, axis=1)
        beat = [np.repeat(before[np.ix_(m.rows, m.rows)].astype(np.int8)[..., None], SEASONS, 2) for m in self.members]
        hosted: dict[tuple[int, int], list[int]] = {}
        for game, pair in enumerate(zip(left.home.tolist(), left.away.tolist(), strict=True)):
            hosted.setdefault(pair, []).append(game)
        ids, tonight = left.ids.tolist(), dict.fromkeys(schedule.tonight.tolist(), np.zeros(SEASONS, dtype=bool))
        for (home, away), games in hosted.items():
            bar, taken = shifts[home] - shifts[away] + bars[games[0]], np.zeros(SEASONS, dtype=np.int8)
            for game in games:
                won = forced.get(ids[game])
                if not isinstance(won, np.ndarray):
                    won = luck(ids[game]) < (bar if won is None else round(won * _STEPS))
                taken += won.view(np.int8)
                if game in tonight:
                    tonight[game] = won
            wins[home] += taken
            wins[away] -= taken
            if self._league[home] == self._league[away]:
                table = beat[self._league[home]]
                table[self._place[home], self._place[away]] += taken
                table[self._place[away], self._place[home]] -= taken
        self.tonight = list(tonight.values())
        return [
            FinalTable(
                members,
                wins[members.rows],
                schedule.meetings[members.rows].sum(axis=1),
                table,
                schedule.meetings[np.ix_(members.rows, members.rows)],
                np.array([luck(_LOTS - CLUBS[row]) for row in members.rows]),
            )
            for members, table in zip(self.members, beat, strict=True)
        ]

    def turned(self, number: int, lessons: Floats) -> NDArray[np.int8]:
        """Replay every season with one of tonight's games reversed.

        Return what the home club's winning it changes, indexed [goal, club, season]. `lessons` is how many more of its
        other games each club is expected to win after a win than after a loss.
        """
        game, left = self._schedule.tonight[number], self._schedule.left
        home, away = left.home[game], left.away[game]
        toward_home = 1 - 2 * self.tonight[number].astype(np.int8)
        changes = np.zeros(self.reached.shape, dtype=np.int8)
        for league in {self._league[home], self._league[away]}:
            table = self._tables[league]._replace(wins=self._tables[league].wins.copy())
            rivalry = np.ix_(*[self._place[[home, away]]] * 2)
            played = table.beat[rivalry]  # To put back, as a copy of the whole would double the memory needed.
            for club, rival, gain in ((home, away, toward_home), (away, home, -toward_home)):
                if self._league[club] == league:
                    later = (lessons[club] + luck(_LESSON - CLUBS[club]) / _STEPS).astype(np.int16)
                    table.wins[self._place[club]] += gain * (1 + later)
                    if self._league[rival] == league:
                        table.beat[self._place[club], self._place[rival]] += gain
            now = reached(seeds(table, self.rules), table.members, self.rules)
            table.beat[rivalry] = played
            rows = table.members.rows
            changes[:, rows] = (now.view(np.int8) - self.reached[:, rows].view(np.int8)) * toward_home
        return changes

    def endings(self) -> Endings:
        """Play October too."""
        seasons, keys = np.arange(SEASONS), count(_OCTOBER, -1)
        strength = self._strong.mean[:, None].astype(np.float32) + _surprises() * np.float32(self._strong.doubt)
        curves = [series_chance(_GAPS, self._strong.home_field, stage) * _STEPS for stage in self.rules.rounds]

        def host_wins(host: Ints, guest: Ints, depth: int) -> Flags:
            gap = strength[host, seasons] - strength[guest, seasons]
            return np.asarray(luck(next(keys)) < np.interp(gap, _GAPS, curves[depth]))

        def winning_seed(bracket: Bracket, field: Ints, depth: int) -> Ints:
            if isinstance(bracket, int):
                return np.full(SEASONS, bracket - 1)
            one, other = (winning_seed(side, field, depth + 1) for side in bracket)
            better, worse = np.minimum(one, other), np.maximum(one, other)
            return np.where(host_wins(field[better, seasons], field[worse, seasons], depth), better, worse)

        pennants, records = [], []
        for table, field in zip(self._tables, self.fields, strict=True):
            place = field[winning_seed(self.rules.bracket, table.members.rows[field], 1), seasons]
            pennants.append(table.members.rows[place])
            records.append(table.wins[place, seasons])
        host, guest = np.where(records[0] >= records[1], pennants, pennants[::-1])
        champion = np.where(host_wins(host, guest, 0), host, guest)

        seeded = np.count_nonzero(self.reached, axis=2) / SEASONS
        runs = np.zeros((2, SEEDED_GOALS, len(CLUBS)))
        for goal, winners in ((0, pennants[0]), (0, pennants[1]), (1, champion)):
            kind = self.reached[:, winners, seasons].sum(axis=0) - 1
            runs[goal] += np.bincount(kind * len(CLUBS) + winners, minlength=runs[goal].size).reshape(-1, len(CLUBS))
        runs /= SEASONS
        return Endings(np.vstack([seeded, runs.sum(axis=1)]), runs / np.maximum(kinds_of_seed(seeded), 1e-9))


def kinds_of_seed(seeded: Floats) -> Floats:
    """From the chances of the playoffs, the division and a bye, return those of getting each and no more."""
    return np.maximum(-np.diff(seeded, axis=0, append=0), 0)
