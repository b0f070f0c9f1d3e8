"""What is known of a player before the season, as features for the fitted regressions."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from core.house import links
from core.house.environment import YEARS_BACK, RunEnvironment
from core.house.facts import LeagueFacts, PlayerFacts
from core.house.features import Features, named
from core.house.links import GAMES, LINK_COUNT, PA, STARTS, Link
from core.house.measures import Tracking, tracking
from core.house.parameters import HistoryParameters
from core.house.published import Opinions
from core.house.rows import sums
from core.outcomes import Floats, Ints, Role, as_rows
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
PA_A_GAME = {Role.HITTER: 3.3, Role.PITCHER: 8.0}  # Plate appearances a game.
_MINOR_MEMORY = 0.6
_MINOR_BALLAST = 3.0  # Times the majors'.


class History(NamedTuple):
    """A row for each player."""

    features: Features  # Of his lines and his age.
    record: Floats  # His log odds above the league on each link, shrunken.
    unknown: Floats  # The share of each link that his record leaves unknown.
    tracking: Tracking
    opinions: Opinions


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
        return cls(owners, back, as_rows([row.line for row in rows]), rows)


def ages(players: Sequence[PlayerFacts], year: int) -> Floats:
    midsummer = date(year, 7, 1)
    born = (facts.player.birth_date for facts in players)
    return np.clip([(midsummer - day).days / 365.25 if day else PRIME_AGE for day in born], 19, 43)


class Historian:
    def __init__(self, role: Role, parameters: HistoryParameters) -> None:
        self._role, self._levels, self._measures = role, parameters.levels, parameters.measures
        self._ballast = np.array(BALLAST[role], dtype=np.float64)

    def read(self, players: Sequence[PlayerFacts], league: LeagueFacts, environment: RunEnvironment) -> History:
        count, year = len(players), league.season.year
        majors, age = _Seasons.of(players, year, majors=True), ages(players, year)
        records, unknown = self._records(majors, count, environment)
        record = records[:, 0]

        in_year = majors.back[:, None] == np.arange(1, YEARS_BACK + 1)
        used = sums(majors.owners, in_year[:, :, None] * links.usage(majors.lines)[:, None, :], count)
        shares = used[:, :, PA] / (600 * environment.lengths[1:])
        recent = np.einsum("pyu,y->pu", used, 0.4 ** np.arange(YEARS_BACK))
        newness = 1 / (1 + used[:, :, PA] @ MEMORIES[0] ** np.arange(YEARS_BACK) / 400)
        usual = PA_A_GAME[self._role]
        per_game = (recent[:, PA] + 3 * usual) / (np.maximum(recent[:, GAMES], recent[:, PA] / 30) + 3)
        starting = (recent[:, STARTS] + 0.3) / (recent[:, GAMES] + 1) * (self._role is Role.PITCHER)
        past_prime = (age - PRIME_AGE) / 5
        young = np.maximum(-past_prime - 0.4, 0)
        minors = self._minors(_Seasons.of(players, year, majors=False), age, environment)

        features = {
            **named("record", Link, record),
            **named("lately", Link, records[:, 1] - record),
            **named("long_ago", Link, records[:, 2] - record),
            **named("record_if_new", Link, record * newness[:, None]),
            **named("record_if_old", Link, record * past_prime[:, None]),
            "constant": np.ones(count),
            "newness": newness,
            "debut": 1.0 * (newness == 1),
            "absent": 1.0 * ((shares[:, 0] == 0) & (newness < 1)),
            **{f"played_{back + 1}_back": shares[:, back] for back in range(3)},
            "played_1_back_root": np.sqrt(shares[:, 0]),
            "played_earlier": shares[:, 3:].mean(axis=1),
            "pa_a_game": np.log(per_game / usual),
            "starting": starting,
            "past_prime": past_prime,
            "young": young,
            "old": np.maximum(past_prime - 1, 0),
            "past_prime_if_new": past_prime * newness,
            "young_if_new": young * newness,
            **{name: values * newness for name, values in minors.items()},
        }
        parks = environment.parks.schedules([facts.player.team_id for facts in players], starting)
        opinions = Opinions.of(players, self._role, league.published, parks)
        return History(features, record, unknown, tracking(players, self._role, year, self._measures), opinions)

    def _records(self, majors: _Seasons, count: int, environment: RunEnvironment) -> tuple[Floats, Floats]:
        """Return the log odds above the league, shaped (players, memories, links), and the share left unknown."""
        clubs = [row.team_id for row in majors.rows]
        parks = environment.parks.schedules(clubs, links.starting(majors.lines), majors.back)
        evidence = self._evidence(majors.lines, environment.by_year[majors.back] + parks)
        weights = np.power(MEMORIES, majors.back[:, None] - 1)
        totals = sums(majors.owners, evidence[:, None] * weights[:, :, None, None], count)
        return self._shrunken(totals, self._ballast), self._ballast / (self._ballast + totals[:, 0, 1])

    def _minors(self, minors: _Seasons, age: Floats, environment: RunEnvironment) -> Features:
        """Return the record against each level, how much of it there is at each, and how young he was for it."""
        levels = [row.level for row in minors.rows]
        worth, usual_age = np.array([MINOR_LEVELS[level] for level in levels]).reshape(-1, 2).T
        weights = worth * _MINOR_MEMORY ** np.maximum(minors.back - 1, -0.5)
        level_gaps = np.array([self._levels[level] for level in levels]).reshape(-1, LINK_COUNT)
        expected = environment.by_year[minors.back] + level_gaps
        totals = sums(minors.owners, self._evidence(minors.lines, expected) * weights[:, None, None], len(age))
        record = self._shrunken(totals, _MINOR_BALLAST * self._ballast)[:, MINOR_LINKS]

        pa = weights * links.usage(minors.lines)[:, PA]
        youth = (usual_age - age[minors.owners] + minors.back) / 2
        kinds = np.column_stack([np.equal.outer(levels, list(MINOR_LEVELS)), youth, links.starting(minors.lines)])
        seen = sums(minors.owners, kinds * pa[:, None], len(age))
        seen /= seen[:, : len(MINOR_LEVELS)].sum(axis=1, keepdims=True) + 200
        *at_levels, young_for_level, starting = seen.T
        return {
            **named("minors", MINOR_LINKS, record),
            **named("played_at", MINOR_LEVELS, np.column_stack(at_levels)),
            "young_for_level": young_for_level,
            "started_in_minors": starting,
        }

    def _evidence(self, lines: Floats, expected: Floats) -> Floats:
        """Return successes, trials and the successes of an average player, shaped (lines, 3, links)."""
        successes, tries = links.trials(lines)
        return np.asarray(np.stack([successes, tries, tries * expit(expected)], axis=1) * links.heeded(self._role))

    @staticmethod
    def _shrunken(totals: Floats, ballast: Floats) -> Floats:
        successes, tries, expected = totals[..., 0, :], totals[..., 1, :], totals[..., 2, :]
        return links.shrunken(successes, tries, (expected + 1e-9) / (tries + 2e-9), ballast)
