"""What is known of a player before the season, as features for the fitted regressions."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from core.house import links
from core.house.environment import YEARS_BACK, Environment, League
from core.house.facts import PlayerFacts
from core.house.links import GAMES, LINK_COUNT, PA, STARTS, Link
from core.house.parameters import HistoryParameters
from core.house.statcast import Statcast
from core.outcomes import Floats, Ints, Role
from core.people import Level, SeasonLine

PRIME_AGE = 27.0
MEMORIES = (0.7, 0.3, 1.0)  # What a season counts for, next to the one after it. The first is the main one.
# The trials at which a record is half believed. The regressions rescale the result, so round figures will do.
BALLAST = {
    Role.HITTER: (40, 60, 150, 60, 300, 100, 30, 200, 100, 40),
    Role.PITCHER: (150, 150, 700, 1400, 3000, 500, 500, 900, 900, 90),
}
# Each minor-league level's weight, and the usual age there of a player who will reach the majors.
MINOR_LEVELS = {
    Level.TRIPLE_A: (1.0, 25.0),
    Level.DOUBLE_A: (0.9, 23.5),
    Level.HIGH_A: (0.6, 22.3),
    Level.SINGLE_A: (0.45, 21.3),
}
MINOR_LINKS = (Link.STRIKEOUT, Link.WALK, Link.HOME_RUN, Link.HIT, Link.EXTRA_BASES)
RECORD_VIEWS = 5  # The talent features begin with this many views of the record, each with a column a link.
_MINOR_MEMORY = 0.6
_MINOR_BALLAST = 3.0  # Times the majors'.


class History(NamedTuple):
    """A row for each player."""

    talent: Floats  # Features for the preseason regression.
    spread: Floats  # Features for its uncertainty, shaped (players, features, links).
    time: Floats  # Features for playing time.
    newness: Floats  # From 1 with no major-league record toward 0.
    years_past_prime: Floats
    pace: Floats  # Recent seasons' plate appearances a game, and share of games started.


def sums(owners: Ints, rows: Floats, players: int) -> Floats:
    """Add up each player's rows. `owners` is in order."""
    totals = np.zeros((players, *rows.shape[1:]))
    if len(owners):
        firsts = np.flatnonzero(np.concatenate([[True], owners[1:] != owners[:-1]]))
        totals[owners[firsts]] = np.add.reduceat(rows, firsts, axis=0)
    return totals


class _Seasons(NamedTuple):
    owners: Ints
    back: Ints
    lines: Floats
    rows: list[SeasonLine]

    @classmethod
    def of(cls, players: Sequence[PlayerFacts], year: int, *, majors: bool) -> "_Seasons":
        found = [
            (owner, row)
            for owner, facts in enumerate(players)
            for row in facts.past
            if row.role is facts.role
            and year - YEARS_BACK <= row.season <= year - majors
            and (row.level is Level.MAJORS if majors else row.level in MINOR_LEVELS)
        ]
        rows = [row for _, row in found]
        owners = np.array([owner for owner, _ in found], dtype=np.int64)
        back = np.array([year - row.season for row in rows], dtype=np.int64)
        return cls(owners, back, links.table([row.line for row in rows]), rows)


def ages(players: Sequence[PlayerFacts], year: int) -> Floats:
    midsummer = date(year, 7, 1)
    born = (facts.player.birth_date for facts in players)
    return np.clip([(midsummer - day).days / 365.25 if day else PRIME_AGE for day in born], 19, 43)


class Historian:
    def __init__(self, role: Role, parameters: HistoryParameters, league: League) -> None:
        self._role, self._league = role, league
        self._ballast = np.array(BALLAST[role], dtype=np.float64)
        self._levels = parameters.levels
        self._statcast = Statcast(parameters.statcast)

    def read(self, players: Sequence[PlayerFacts], year: int, environment: Environment, age: Floats) -> History:
        count = len(players)
        majors = _Seasons.of(players, year, majors=True)
        records, unknown = self._records(majors, count, year, environment)
        record = records[:, 0]

        in_year = majors.back[:, None] == np.arange(1, YEARS_BACK + 1)
        used = sums(majors.owners, in_year[:, :, None] * links.usage(majors.lines)[:, None, :], count)
        shares = used[:, :, PA] / (600 * environment.lengths[1:])
        recent = np.einsum("pyu,y->pu", used, 0.4 ** np.arange(YEARS_BACK))
        newness = 1 / (1 + used[:, :, PA] @ MEMORIES[0] ** np.arange(YEARS_BACK) / 400)
        usual = 3.3 if self._role is Role.HITTER else 8.0
        per_game = (recent[:, PA] + 3 * usual) / (np.maximum(recent[:, GAMES], recent[:, PA] / 30) + 3)
        pace = np.column_stack([np.log(per_game / usual), (recent[:, STARTS] + 0.3) / (recent[:, GAMES] + 1)])

        past_prime = (age - PRIME_AGE) / 5
        young, old = np.maximum(-past_prime - 0.4, 0), np.maximum(past_prime - 1, 0)
        debut, absent = newness == 1, (shares[:, 0] == 0) & (newness < 1)
        career = np.column_stack(
            [newness, debut, absent, shares[:, :3], np.sqrt(shares[:, 0]), shares[:, 3:].mean(axis=1), pace]
        )
        ageing = np.column_stack([past_prime, young, old, past_prime * newness, young * newness])
        minors = self._minors(_Seasons.of(players, year, majors=False), age, environment)
        contact, tracked = self._statcast.features(players, year)

        talent = np.column_stack(  # The fit knows the first and last of these by their places.
            [
                record,
                records[:, 1] - record,
                records[:, 2] - record,
                record * newness[:, None],
                record * past_prime[:, None],
                np.ones(count),
                career,
                ageing,
                minors * newness[:, None],
                record * tracked[:, None],
                tracked,
                contact,
            ]
        )
        spread = np.empty((count, 5, LINK_COUNT))
        spread[:, 0], spread[:, 1], spread[:, 2] = 1, unknown, np.tanh(2 * record) / 2
        spread[:, 3], spread[:, 4] = past_prime[:, None], pace[:, 1:]
        time = np.column_stack([career, past_prime, young])
        return History(talent, spread, time, newness, past_prime, pace)

    def _records(self, majors: _Seasons, count: int, year: int, environment: Environment) -> tuple[Floats, Floats]:
        """Return the log odds above the league, shaped (players, memories, links), and the share left unknown."""
        parks = self._league.schedules(
            [row.team_id for row in majors.rows], year - majors.back, links.starting(majors.lines)
        )
        evidence = self._evidence(majors.lines, environment.by_year[majors.back] + parks)
        weights = np.power(MEMORIES, majors.back[:, None] - 1)
        totals = sums(majors.owners, evidence[:, None] * weights[:, :, None, None], count)
        return self._shrunken(totals, self._ballast), self._ballast / (self._ballast + totals[:, 0, 1])

    def _minors(self, minors: _Seasons, age: Floats, environment: Environment) -> Floats:
        """Return the record against each level, how much of it there is at each, and how young he was for it."""
        if not minors.rows:
            return np.zeros((len(age), len(MINOR_LINKS) + len(MINOR_LEVELS) + 2))
        levels = [row.level for row in minors.rows]
        worth, usual_age = np.array([MINOR_LEVELS[level] for level in levels]).T
        weights = worth * _MINOR_MEMORY ** np.maximum(minors.back - 1, -0.5)
        expected = environment.by_year[minors.back] + np.array([self._levels[level] for level in levels])
        totals = sums(minors.owners, self._evidence(minors.lines, expected) * weights[:, None, None], len(age))
        record = self._shrunken(totals, _MINOR_BALLAST * self._ballast)[:, MINOR_LINKS]

        pa = weights * links.usage(minors.lines)[:, PA]
        youth = (usual_age - age[minors.owners] + minors.back) / 2
        kinds = np.column_stack([np.equal.outer(levels, list(MINOR_LEVELS)), youth, links.starting(minors.lines)])
        seen = sums(minors.owners, kinds * pa[:, None], len(age))
        return np.column_stack([record, seen / (seen[:, : len(MINOR_LEVELS)].sum(axis=1, keepdims=True) + 200)])

    def _evidence(self, lines: Floats, expected: Floats) -> Floats:
        """Return successes, trials and the successes of an average player, shaped (lines, 3, links)."""
        successes, tries = links.trials(lines)
        return np.asarray(np.stack([successes, tries, tries * expit(expected)], axis=1) * links.heeded(self._role))

    @staticmethod
    def _shrunken(totals: Floats, ballast: Floats) -> Floats:
        successes, tries, expected = totals[..., 0, :], totals[..., 1, :], totals[..., 2, :]
        return links.shrunken(successes, tries, (expected + 1e-9) / (tries + 2e-9), ballast)
