"""This season's results as running sums, so that one more plate appearance is one more addition."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.house import links
from core.house.environment import League, season_days
from core.house.facts import Appearance
from core.house.links import GAMES, LINK_COUNT, PA
from core.outcomes import Floats, Role
from core.people import Season

# Talent drifts, so a result fades by a factor of e in this many days.
FADE_DAYS = {Role.HITTER: 250.0, Role.PITCHER: 180.0}
USE_DAYS = (3.0, 9.0, 30.0, 1e6)  # Likewise for each view of how he has been used.
_LONGEST = 400  # Days. It keeps the growing weights inside a float's range whatever date is typed.


class Entries(NamedTuple):
    """A row for each appearance. Later rows have larger weights, which `Tally.on` scales back."""

    first_day: Floats  # Days from the opening. It is before `last_day` only for a total.
    last_day: Floats
    results: Floats  # Successes, trials, and trials times the park's effect, shaped (entries, 3, links).
    use: Floats  # Shaped (entries, views, 3).
    pa: Floats


class Tally(NamedTuple):
    """A row for each player, or for each moment of one player's season."""

    day: Floats
    successes: Floats
    tries: Floats
    park: Floats  # The mean effect of the parks that those were in.
    use: Floats  # Plate appearances, games and starts before `day`, shaped (rows, views, 3).
    idle: Floats  # Days between his last game and `day`.
    today: Floats  # Plate appearances on `day` itself.

    @classmethod
    def on(cls, day: Floats, role: Role, results: Floats, use: Floats, last_day: Floats, today: Floats) -> "Tally":
        """Take sums of `Entries`' rows. Today's game is left out of `use`, so a strikeout is never good news."""
        faded = results * np.exp(-day / FADE_DAYS[role])[:, None, None]
        use = use * np.exp(-np.maximum(day, 0)[:, None] / USE_DAYS)[:, :, None]
        idle = np.maximum(day - last_day - 1, 0)
        return cls(day, faded[:, 0], faded[:, 1], faded[:, 2] / (faded[:, 1] + 1e-9), use, idle, today)

    def rewound(self, days: Floats) -> "Tally":
        """Return his use as it stood `days` idle days ago."""
        use = self.use * np.exp(days[:, None] / USE_DAYS)[:, :, None]
        return self._replace(day=self.day - days, use=use, idle=self.idle - days)


def day_of(ordinals: Floats, season: Season) -> Floats:
    return np.clip(ordinals - season_days(season)[0], -14, _LONGEST)


def entries(games: Sequence[Appearance], opens: Sequence[int], role: Role, season: Season, league: League) -> Entries:
    """Read several players' appearances end to end. `opens` says where each player's begin."""
    lines = links.table([game.line for game in games])
    used = links.usage(lines)
    last_day = day_of(np.fromiter((game.day.toordinal() for game in games), np.float64), season)
    # A total is spread evenly over the days since the entry before it.
    day_after = np.concatenate([[0.0], last_day + 1])
    day_after[list(opens)] = 0
    is_total = (used[:, GAMES] > 2) | (used[:, PA] > (16 if role is Role.HITTER else 45))
    first_day = np.where(is_total, np.minimum(day_after[:-1], last_day), last_day)
    used[:, GAMES] = np.where(is_total & (used[:, GAMES] == 0), used[:, PA] / 4.2, used[:, GAMES])

    scales = np.array([FADE_DAYS[role], *USE_DAYS])
    span = (last_day - first_day + 1)[:, None]
    weights = np.exp(first_day[:, None] / scales) * np.expm1(span / scales) / (span * np.expm1(1 / scales))
    results = np.empty((len(games), 3, LINK_COUNT))
    results[:, 0], results[:, 1] = links.trials(lines)
    results[:, 2] = results[:, 1] * league.parks((game.home_id for game in games), role, season.year)
    results *= weights[:, :1, None] * links.heeded(role)
    return Entries(first_day, last_day, results, weights[:, 1:, None] * used[:, None, :], used[:, PA])
