"""This season's results as running sums, so that one more plate appearance is one more addition."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.house import links, signs
from core.house.contact import RESULT_SHARE, ContactTable
from core.house.environment import season_days
from core.house.facts import Appearance
from core.house.links import BATTED, GAMES, LINK_COUNT, PA, Link
from core.house.rows import sums
from core.house.signs import CONTACT, PITCHES, SIGN_COUNT, Sign
from core.outcomes import Floats, Ints, Line, Role
from core.people import Season

# Talent drifts, so a result fades by a factor of e in this many days.
FADE_DAYS = {Role.HITTER: 200.0, Role.PITCHER: 180.0}
_SIGN_FADE_DAYS = dict.fromkeys(Sign, 100.0) | {Sign.RECENT_SPEED: 20.0}
USE_DAYS = (10.0, 30.0, 1e6)  # Likewise for each view of how he has been used.
LATELY, MONTH, SEASON = range(len(USE_DAYS))
SUCCESSES, TRIALS, CONTEXT = range(3)  # The rows of `results`.
LINKS, SIGNS = slice(LINK_COUNT), slice(LINK_COUNT, LINK_COUNT + SIGN_COUNT)  # The columns of `results`.
# The link whose trials each sign would cover if all were tracked: balls hit, or else plate appearances.
TRACKED_BY = np.array([Link.HOME_RUN if sign in list(Sign)[CONTACT] else Link.STRIKEOUT for sign in Sign])
_LONGEST = 400  # Days. It keeps the growing weights inside a float's range whatever date is typed.


class GameRows(NamedTuple):
    """A row for each appearance. Later rows have larger weights, which `Tally.on` scales back."""

    first_day: Floats  # Days from the opening. It is before `last_day` only for a total.
    last_day: Floats
    results: Floats  # Shaped as `results_of` gives them.
    use: Floats  # Shaped (games, views, 3).


class Tally(NamedTuple):
    """A row for each player, or for each moment of one player's season."""

    day: Floats
    results: Floats  # Shaped as `results_of` gives them, and faded to `day`.
    earlier: Floats  # The same without those of `day` itself.
    use: Floats  # Plate appearances, games and starts before `day`, shaped (rows, views, 3).
    idle: Floats  # Days between his last game and `day`.

    @classmethod
    def on(cls, day: Floats, role: Role, results: Floats, earlier: Floats, use: Floats, last_day: Floats) -> "Tally":
        """Take sums of `GameRows`' rows. Today's game is left out of `use`, so a strikeout is never good news."""
        fade = np.exp(-day[:, None] / fade_days(role))[:, None, :]
        use = use * np.exp(-np.maximum(day, 0)[:, None] / USE_DAYS)[:, :, None]
        return cls(day, results * fade, earlier * fade, use, np.maximum(day - last_day - 1, 0))

    @classmethod
    def of(cls, rows: GameRows, owners: Ints, players: int, today: float, role: Role) -> "Tally":
        """Add up each player's rows."""
        earlier = rows.first_day < today  # A total through today is mostly earlier days, so it counts as use at once.
        last_day = np.full(players, -1.0)
        np.maximum.at(last_day, owners[earlier], rows.last_day[earlier])
        use = sums(owners, rows.use * earlier[:, None, None], players)
        results = sums(owners, rows.results, players)
        before_today = results - sums(owners[~earlier], rows.results[~earlier], players)
        return cls.on(np.full(players, today), role, results, before_today, use, last_day)

    def rewound(self, days: Floats) -> "Tally":
        """Return his use as it stood `days` idle days ago."""
        use = self.use * np.exp(days[:, None] / USE_DAYS)[:, :, None]
        return self._replace(day=self.day - days, use=use, idle=self.idle - days)


@cache
def fade_days(role: Role) -> Floats:
    return np.array([*[FADE_DAYS[role]] * LINK_COUNT, *_SIGN_FADE_DAYS.values()])


def day_of(ordinals: Floats, season: Season) -> Floats:
    return np.clip(ordinals - season_days(season)[0], -14, _LONGEST)


@cache
def _counted(role: Role) -> Floats:
    """Return what one of each field of a line adds to `results_of`, before parks and tracking are allowed for."""
    ones, table = np.eye(len(Line._fields)), np.zeros((len(Line._fields), 3, SIGNS.stop))
    table[:, SUCCESSES, LINKS], table[:, TRIALS, LINKS] = np.array(links.trials(ones)) * links.heeded(role)
    table[:, SUCCESSES, SIGNS][:, PITCHES], table[:, TRIALS, SIGNS][:, PITCHES] = signs.pitch_trials(ones)
    table[:, CONTEXT] = table[:, TRIALS, [*Link, *TRACKED_BY]]
    return table.reshape(len(ones), -1)


def results_of(
    games: Sequence[Appearance], lines: Floats, parks: Floats, contact: ContactTable | None, role: Role
) -> Floats:
    """Return an array shaped (lines, 3, links and signs), which holds successes, trials and context.

    A link's context is its trials times the park's effect. A sign's is the trials of `TRACKED_BY` that it saw.
    """
    results: Floats = lines.dot(_counted(role)).reshape(len(lines), 3, SIGNS.stop)
    results[:, CONTEXT, LINKS] *= parks
    signs.add_tracking(games, results[:, SUCCESSES, SIGNS], results[:, TRIALS, SIGNS], contact)
    results[:, CONTEXT, SIGNS] *= results[:, TRIALS, SIGNS] > 0
    return results


def credit_contact(results: Floats, average: Floats) -> None:
    """Count each tracked ball partly as what such balls become. `results` is changed in place.

    A ball's chances owe nothing to its park or this year's ball, so their setting is their own `average`.
    """
    balls, hit = results[:, TRIALS, LINK_COUNT + Sign.HARD_HIT, None], results[:, TRIALS, Link.HOME_RUN, None]
    # Bunts are tracked but are no trial, and a corrected line can have fewer balls than its plays did.
    used = np.minimum(balls, hit)
    chances = results[:, SUCCESSES, SIGNS][:, signs.CHANCES] * (used / (balls + 1e-9))
    tries = np.concatenate([used, used - chances[:, :1], chances[:, 1:2]], axis=1)
    own = results[:, :, BATTED]
    own *= (1 - (1 - RESULT_SHARE) * used / (hit + 1e-9))[:, None]
    own += np.array([chances, tries, tries * average]).swapaxes(0, 1)
    results[:, CONTEXT, SIGNS][:, CONTACT] = (1 + RESULT_SHARE) * used


def is_total(games: Floats | int, pa: Floats | int, role: Role) -> NDArray[np.bool_] | bool:
    """Return whether a line is too long for one day."""
    return (games > 2) | (pa > (16 if role is Role.HITTER else 45))


def game_rows(lines: Floats, results: Floats, last_day: Floats, opens: Sequence[int], role: Role) -> GameRows:
    """Weigh several players' appearances, laid end to end. `opens` says where each player's begin."""
    used = links.usage(lines)
    # A total is spread evenly over the days since the row before it.
    day_after = np.concatenate([[0.0], last_day + 1])
    day_after[list(opens)] = 0
    total = is_total(used[:, GAMES], used[:, PA], role)
    first_day = np.where(total, np.minimum(day_after[:-1], last_day), last_day)
    # A typed line may not say how many games it was, and a game spent only in the field is not one.
    used[:, GAMES] = np.where(used[:, GAMES] == 0, total * used[:, PA] / 4.2, used[:, [GAMES, PA]].min(axis=1))

    scales = np.append(fade_days(role), USE_DAYS)
    span = (last_day - first_day + 1)[:, None]
    weights = np.exp(first_day[:, None] / scales) * np.expm1(span / scales) / (span * np.expm1(1 / scales))
    faded = results * weights[:, None, : SIGNS.stop]
    return GameRows(first_day, last_day, faded, weights[:, SIGNS.stop :, None] * used[:, None, :])
