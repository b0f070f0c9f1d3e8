"""The league that results are measured against."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from core.house import links, signs
from core.house.facts import LeagueFacts
from core.house.parameters import LeagueParameters
from core.house.parks import Parks
from core.outcomes import Floats, as_rows
from core.people import Season

YEARS_BACK = 6
FULL_SEASON_PA = 182_000
FEWEST_LEAGUE_PA = 20_000  # A smaller total is a fragment of a season.
_PITCH_BALLAST = 3000  # The trials at which this season counts as much as the usual.
DAYS_PER_GAME = 186 / 162
_EARLIEST_SERIES = 10  # Days before the rest of the league opens.
_TYPICAL_RATES = (0.22, 0.1, 0.015, 0.045, 0.29, 0.25, 0.08, 0.003, 0.003, 0.46)  # For a link with no trials at all.


class RunEnvironment(NamedTuple):
    """The league's log odds on each link."""

    by_year: Floats  # Indexed [years back, link]. Row 0 is this season so far.
    lengths: Floats  # Those seasons' lengths, as shares of a full one.
    to_come: Floats
    doubt: Floats  # The variance of `to_come`.
    signs: Floats  # This season's log odds on each sign.
    contact: Floats  # What tracked balls become on average, on `links.BATTED`, less the league so far.
    parks: Parks


def season_days(season: Season) -> tuple[int, int]:
    """Return the ordinal of the day that most clubs open, which a series abroad can precede, and the days from it."""
    end = season.last_day.toordinal() + 1
    span = max(end - season.first_day.toordinal(), 1)
    days = min(span, max(round(season.games * DAYS_PER_GAME) + 1, span - _EARLIEST_SERIES))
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
        self._seasons = parameters.seasons
        self._weather = np.stack([parameters.weather_so_far, parameters.weather_to_come], axis=1)
        self._year_variance = np.array(parameters.year_variance)
        self._spell_variance = np.array(parameters.spell_variance)
        self._parks, self._signs = parameters.parks, np.array(parameters.signs)

    def environment(self, league: LeagueFacts) -> RunEnvironment:
        return league.once(self._learn)

    def _learn(self, league: LeagueFacts) -> RunEnvironment:
        """Start from last season's level and learn this one's, allowing for the cold of spring."""
        known = {**self._seasons, **{year: line for year, line in league.past.items() if line.pa >= FEWEST_LEAGUE_PA}}
        year = league.season.year
        earlier = sorted(other for other in known if other < year) or [min(known)]
        wanted = range(year - 1, year - YEARS_BACK - 1, -1)
        stand_ins = [max((other for other in earlier if other <= past), default=earlier[0]) for past in wanted]
        lines = as_rows([league.so_far, *(known[past] for past in stand_ins)])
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

        sign_levels, usual = self._signs.copy(), expit(self._signs[signs.PITCHES])
        sign_levels[signs.PITCHES] += links.shrunken(*signs.pitch_trials(lines[0]), usual, np.array(_PITCH_BALLAST))
        homer, hit, extra_bases = expit(sign_levels[signs.CHANCES])
        contact = logit(np.clip([homer, hit / (1 - homer), extra_bases / hit], 1e-3, 0.999)) - by_year[0, links.BATTED]
        parks = Parks(self._parks, year, league.parks, YEARS_BACK)
        return RunEnvironment(
            by_year, np.concatenate([[1.0], lengths]), level + to_come, doubt, sign_levels, contact, parks
        )
