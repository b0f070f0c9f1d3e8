"""Where one club's season is headed, and why that has changed."""

from datetime import date
from typing import NamedTuple

import numpy as np
from scipy.special import betaln

from core.clubs.strength import SLOPE
from core.outcomes import Floats
from core.projection import Forecast
from core.stats import Stat


class ClubOutlook(NamedTuple):
    """A chance is exactly 0 or 1 only when that is certain."""

    team_id: int
    day: date
    wins: int
    losses: int
    games_left: int
    expected_wins: float
    playoffs: float
    division: float
    title: float
    strength: float  # In log odds against an average club.
    roster: float  # The part of that which is its players' projections.
    doubt: float

    def project(self, stat: Stat) -> Forecast:
        """Return one of `CLUB_STATS` as priors, odds and the contest read any total."""
        if stat.key == "wins":
            return Forecast.of_total(stat, self.wins, self.more_wins(), self.wins + self.games_left)
        chance = {"playoffs": self.playoffs, "division": self.division, "title": self.title}[stat.key]
        if chance in (0, 1):
            return Forecast.of_total(stat, chance, [1], chance)
        return Forecast.of_total(stat, 0, [1 - chance, chance], 1)

    def more_wins(self) -> Floats:
        """Return the chances of 0, 1, 2... more: a beta-binomial, whose rate is as uncertain as the club's strength."""
        games, wins = self.games_left, np.arange(self.games_left + 1)
        share = min(max((self.expected_wins - self.wins) / max(games, 1), 0.001), 0.999)
        size = max(share * (1 - share) / (SLOPE * self.doubt) ** 2 - 1, 1)
        log_pmf = betaln(wins + share * size, games - wins + (1 - share) * size) - betaln(wins + 1, games - wins + 1)
        pmf = np.exp(log_pmf - log_pmf.max())
        return np.asarray(pmf / pmf.sum())

    def likely_wins(self) -> tuple[int, int]:
        """Return the 80% range."""
        low, high = np.searchsorted(self.more_wins().cumsum(), (0.1, 0.9)).tolist()
        return self.wins + low, self.wins + high

    def chance_of_wins(self, at_least: int) -> float:
        needed = at_least - self.wins
        return 1.0 if needed <= 0 else float(self.more_wins()[needed:].sum())


class Causes(NamedTuple):
    """The parts of a change in expected wins."""

    results: float  # Games won beyond what was expected of them.
    form: float  # What its runs and wins say of the games to come.
    roster: float  # Injuries, trades, and its players' own projections.


def causes(before: ClubOutlook, now: ClubOutlook) -> Causes:
    wins_a_unit = SLOPE * now.games_left
    roster = (now.roster - before.roster) * wins_a_unit
    form = (now.strength - before.strength) * wins_a_unit - roster
    return Causes(now.expected_wins - before.expected_wins - form - roster, form, roster)
