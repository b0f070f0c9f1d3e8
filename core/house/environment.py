"""The league and the parks that results are measured against."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from core.house import links
from core.house.facts import LeagueFacts
from core.house.parameters import LeagueParameters
from core.outcomes import Floats, Ints
from core.people import Season

YEARS_BACK = 6
FULL_SEASON_PA = 182_000
NATIONAL_LEAGUE = frozenset({109, 112, 113, 115, 119, 120, 121, 134, 135, 137, 138, 143, 144, 146, 158})
_FEWEST_LEAGUE_PA = 20_000  # A smaller total is a fragment of a season.
_DAYS_PER_GAME = 186 / 162
_EARLIEST_SERIES = 10  # Days before the rest of the league opens.
_TYPICAL_RATES = (0.22, 0.1, 0.015, 0.045, 0.29, 0.25, 0.08, 0.003, 0.003, 0.46)  # For a link with no trials at all.


class Environment(NamedTuple):
    """The league's log odds on each link."""

    by_year: Floats  # Indexed [years back, link]. Row 0 is this season so far.
    lengths: Floats  # Those seasons' lengths, as shares of a full one.
    to_come: Floats
    doubt: Floats  # The variance of `to_come`.


def pitchers_batted(year: int | Ints) -> Floats:
    return np.asarray((year < 2022) & (year != 2020), dtype=np.float64)


def season_days(season: Season) -> tuple[int, int]:
    """Return the ordinal of the day that most clubs open, which a series abroad can precede, and the days from it."""
    end = season.last_day.toordinal() + 1
    span = max(end - season.first_day.toordinal(), 1)
    days = min(span, max(round(season.games * _DAYS_PER_GAME) + 1, span - _EARLIEST_SERIES))
    return end - days, days


def progress(league: LeagueFacts) -> float:
    opening, days = season_days(league.season)
    return min(max((league.as_of.toordinal() - opening) / days, 0.0), 1.0)


def log_odds(lines: Floats) -> Floats:
    """Return league totals' log odds on each link."""
    successes, tries = links.trials(lines)
    typical = np.array(_TYPICAL_RATES)
    return np.asarray(np.log((successes + typical) / (tries - successes + 1 - typical)))


class League:
    def __init__(self, parameters: LeagueParameters) -> None:
        self._latest: tuple[LeagueFacts, Environment] | None = None
        self._seasons = parameters.seasons
        self._weather = np.stack([parameters.weather_so_far, parameters.weather_to_come], axis=1)
        self._year_variance = np.array(parameters.year_variance)
        self._spell_variance = np.array(parameters.spell_variance)
        self._park_rows: dict[int | None, int] = {team: row for row, team in enumerate(parameters.parks, start=1)}
        self._parks = np.array([[0.0] * links.LINK_COUNT, *parameters.parks.values()])
        national = [0.0, *(team in NATIONAL_LEAGUE for team in parameters.parks)]
        self._pitchers_batting = np.outer(national, parameters.pitchers_batting)

    def environment(self, league: LeagueFacts) -> Environment:
        latest = self._latest  # The bot asks about one league all day.
        if latest is None or latest[0] is not league:
            latest = self._latest = league, self._learn(league)
        return latest[1]

    def _learn(self, league: LeagueFacts) -> Environment:
        """Start from last season's level and learn this one's, allowing for the cold of spring."""
        known = {**self._seasons, **{year: line for year, line in league.past.items() if line.pa >= _FEWEST_LEAGUE_PA}}
        year = league.season.year
        earlier = sorted(other for other in known if other < year) or [min(known)]
        wanted = range(year - 1, year - YEARS_BACK - 1, -1)
        stand_ins = [max((other for other in earlier if other <= past), default=earlier[0]) for past in wanted]
        lines = links.table([league.so_far, *(known[past] for past in stand_ins)])
        by_year = log_odds(lines)
        lengths = np.where(np.equal(stand_ins, wanted), links.usage(lines[1:])[:, links.PA] / FULL_SEASON_PA, 1.0)

        step = progress(league) * (len(self._weather) - 1)
        below = min(int(step), len(self._weather) - 2)
        so_far, to_come = self._weather[below] + (step - below) * (self._weather[below + 1] - self._weather[below])
        rate = expit(by_year[1])
        luck = 1 / (links.trials(lines[0])[1] * rate * (1 - rate) + 1e-9)
        spell = self._spell_variance / max(league.so_far.pa / FULL_SEASON_PA, 1e-4)
        surprise = (by_year[0] - so_far - by_year[1]) / (self._year_variance + spell + luck)
        by_year[0] = by_year[1] + so_far + surprise * (self._year_variance + spell)
        level = by_year[1] + surprise * self._year_variance
        doubt = self._year_variance * (spell + luck) / (self._year_variance + spell + luck)
        doubt += self._spell_variance / max(1 - progress(league), 0.1)
        return Environment(by_year, np.concatenate([[1.0], lengths]), level + to_come, doubt)

    def parks(self, homes: Sequence[int | None], year: int | Ints, starting: Floats, home_share: float = 1.0) -> Floats:
        """Return what each club's park adds to the log odds. An unknown park adds nothing.

        `starting` is the share of games started as the pitcher. Starters alone used to face other pitchers.
        """
        rows = np.fromiter(map(self._park_rows.get, homes, repeat(0)), np.int64)
        faced_pitchers = (pitchers_batted(year) * starting)[:, None]
        return np.asarray(home_share * self._parks[rows] + self._pitchers_batting[rows] * faced_pitchers)

    def schedules(self, teams: Sequence[int | None], year: int | Ints, starting: Floats) -> Floats:
        """Return what each club's schedule adds: half of it is at home, and nearly all of it in its own league."""
        return self.parks(teams, year, starting, home_share=0.5)
