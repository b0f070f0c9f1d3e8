"""Signs of talent that settle sooner than results do: what came of each pitch, how balls were hit, and pitch speed.

Each is a share of some trials, as a link is, so that one mechanism tallies them all.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from itertools import chain

import numpy as np
from scipy.special import expit

from core.house.contact import ContactTable
from core.house.facts import Appearance
from core.outcomes import Floats, Line


class Sign(IntEnum):
    SWING = 0  # Of pitches.
    WHIFF = 1  # Of swings.
    CALLED_STRIKE = 2  # Of pitches taken.
    FOUL = 3  # Of swings that made contact.
    EXPECTED_HOME_RUN = 4  # Of tracked balls, by what balls of that speed and angle become. So are the next four.
    EXPECTED_HIT = 5
    EXPECTED_EXTRA_BASES = 6
    HARD_HIT = 7
    LIFT = 8
    SPEED = 9  # Of all his pitches.
    RECENT_SPEED = 10  # The same, with a short memory.


SIGN_COUNT = len(Sign)
PITCHES = slice(Sign.SWING, Sign.FOUL + 1)
CONTACT = slice(Sign.EXPECTED_HOME_RUN, Sign.LIFT + 1)
CHANCES = slice(Sign.EXPECTED_HOME_RUN, Sign.EXPECTED_EXTRA_BASES + 1)  # One for each of `links.BATTED`.
SPEEDS = slice(Sign.SPEED, Sign.RECENT_SPEED + 1)

# The fields of a `Line` that answer each of `PITCHES` with yes, and with no.
_ANSWERS = (
    ("whiffs foul_tips fouls in_play", "balls called_strikes"),
    ("whiffs foul_tips", "fouls in_play"),
    ("called_strikes", "balls"),
    ("fouls", "in_play"),
)
_OUTING_PITCHES = 20  # Speed varies by the day, so an outing of n pitches is worth n / (n + this) of a trial.


def speed_log_odds(mph: Floats) -> Floats:
    """Put a speed on the signs' scale, where the league's mean is near zero."""
    return (mph - 89) / 20


@cache
def _answers() -> tuple[Floats, Floats]:
    yes, no = (
        np.array([[field in fields.split() for fields in side] for field in Line._fields], dtype=np.float64)
        for side in zip(*_ANSWERS, strict=True)
    )
    return yes, yes + no


def pitch_trials(lines: Floats) -> tuple[Floats, Floats]:
    """Return the successes and trials of `PITCHES`, for rows of lines."""
    yes, asked = _answers()
    return lines @ yes, lines @ asked


def add_tracking(games: Sequence[Appearance], successes: Floats, tries: Floats, contact: ContactTable | None) -> None:
    """Fill in `CONTACT` and `SPEEDS`, in arrays indexed [game, sign] that already hold `PITCHES`."""
    if contact and (tracked := [row for row, game in enumerate(games) if game.batted_balls]):
        counts = np.array([len(games[row].batted_balls) for row in tracked])
        numbers = chain.from_iterable(chain.from_iterable(games[row].batted_balls for row in tracked))
        shares = contact.shares(np.fromiter(numbers, np.float64).reshape(-1, 2))
        successes[tracked, CONTACT] = np.add.reduceat(shares, counts.cumsum() - counts, axis=0)
        tries[tracked, CONTACT] = counts[:, None]
    if timed := [row for row, game in enumerate(games) if game.pitch_speed]:
        pitches, speeds = tries[timed, Sign.SWING], np.array([games[row].pitch_speed for row in timed])
        worth = pitches / (pitches + _OUTING_PITCHES)
        successes[timed, SPEEDS] = (worth * expit(speed_log_odds(speeds)))[:, None]
        tries[timed, SPEEDS] = worth[:, None]
