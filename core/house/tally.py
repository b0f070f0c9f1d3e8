"""This season's results as running sums, so that one more plate appearance is one more addition."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.house import links
from core.house.environment import season_days
from core.house.links import GAMES, LINK_COUNT, PA
from core.outcomes import Floats, Role
from core.people import Season

# Talent drifts, so a result fades by a factor of e in this many days.
FADE_DAYS = {Role.HITTER: 200.0, Role.PITCHER: 180.0}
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


def results_of(lines: Floats, parks: Floats) -> Floats:
    results = np.empty((len(lines), 3, LINK_COUNT))
    results[:, 0], results[:, 1] = links.trials(lines)
    results[:, 2] = results[:, 1] * parks
    return results


def entries(lines: Floats, results: Floats, last_day: Floats, opens: Sequence[int], role: Role) -> Entries:
    """Weigh several players' appearances, laid end to end. `opens` says where each player's begin."""
    used = links.usage(lines)
    # A total is spread evenly over the days since the entry before it.
    day_after = np.concatenate([[0.0], last_day + 1])
    day_after[list(opens)] = 0
    is_total = (used[:, GAMES] > 2) | (used[:, PA] > (16 if role is Role.HITTER else 45))
    first_day = np.where(is_total, np.minimum(day_after[:-1], last_day), last_day)
    # A typed line may not say how many games it was, and a game spent only in the field is not one.
    used[:, GAMES] = np.where(used[:, GAMES] == 0, is_total * used[:, PA] / 4.2, used[:, [GAMES, PA]].min(axis=1))

    scales = np.array([FADE_DAYS[role], *USE_DAYS])
    span = (last_day - first_day + 1)[:, None]
    weights = np.exp(first_day[:, None] / scales) * np.expm1(span / scales) / (span * np.expm1(1 / scales))
    faded = results * (weights[:, :1, None] * links.heeded(role))
    return Entries(first_day, last_day, faded, weights[:, 1:, None] * used[:, None, :], used[:, PA])
