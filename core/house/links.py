"""A plate appearance as a chain of yes-or-no questions. The house keeps one belief, in log odds, for each link."""

from enum import IntEnum
from functools import cache

import numpy as np
from scipy.special import expit

from core.outcomes import OUTCOME_COUNT, Floats, Line, Role


class Link(IntEnum):
    STRIKEOUT = 0
    WALK = 1
    HIT_BY_PITCH = 2
    HOME_RUN = 3  # Of balls hit.
    HIT = 4  # Of balls that stay in the park.
    EXTRA_BASES = 5  # Of those hits.
    TRIPLE = 6
    INTENTIONAL_WALK = 7
    SAC_BUNT = 8
    GROUNDER = 9  # Of outs in the field. It is no outcome's link, but an early sign of the others.


LINK_COUNT = len(Link)
BATTED = slice(Link.HOME_RUN, Link.EXTRA_BASES + 1)  # The links on which a tracked ball has chances.
PA, GAMES, STARTS = range(3)  # The columns of `usage`.

# The fields of a `Line` that answer each question with yes, and with no.
_ANSWERS = (
    ("so", "bb hbp hr single double triple out sf"),
    ("bb", "hbp hr single double triple out sf"),
    ("hbp", "hr single double triple out sf"),
    ("hr", "single double triple out sf"),
    ("single double triple", "out sf"),
    ("double triple", "single"),
    ("triple", "double"),
    ("ibb", "sh so bb hbp hr single double triple out sf"),
    ("sh", "so bb hbp hr single double triple out sf"),
    ("ground_outs", "air_outs"),
)
# What the chain leaves open is the same for everyone: outs that are sacrifice flies, and catcher's interference.
_FIXED_SHARES = np.array([1, 1, 1, 1, 1, 1, 1, 1, 0.985, 0.015, 1, 0.0005])


@cache
def _answers() -> tuple[Floats, Floats]:
    """Return the yes and the no table, each indexed [field of a line, link]."""
    yes, no = (
        np.array([[field in fields.split() for fields in side] for field in Line._fields], dtype=np.float64)
        for side in zip(*_ANSWERS, strict=True)
    )
    return yes, no


@cache
def _outcomes_answers() -> tuple[Floats, Floats]:
    """Return whether each outcome answers each link with yes, and whether it answers at all."""
    yes, no = (side[:OUTCOME_COUNT] for side in _answers())
    return yes, yes + no


@cache
def heeded(role: Role) -> Floats:
    """1 for each link that is the player's own. Pitchers' season lines often lack doubles and triples."""
    ignored = (Link.EXTRA_BASES, Link.TRIPLE, Link.SAC_BUNT) if role is Role.PITCHER else ()
    return np.array([link not in ignored for link in Link], dtype=np.float64)


def trials(lines: Floats) -> tuple[Floats, Floats]:
    """Return each link's successes and trials, for rows of lines or for outcome counts alone."""
    yes, no = (side[: lines.shape[-1]] for side in _answers())
    successes = lines @ yes
    return successes, successes + lines @ no


@cache
def _usage_columns() -> Floats:
    fields = np.array(Line._fields)
    return np.stack([np.arange(len(fields)) < OUTCOME_COUNT, fields == "games", fields == "starts"], axis=1) * 1.0


def usage(lines: Floats) -> Floats:
    """Return the plate appearances, games and starts of each line."""
    return np.asarray(lines.dot(_usage_columns()))


def starting(lines: Floats) -> Floats:
    """Return the share of each row's games that he started as the pitcher."""
    used = usage(lines)
    return used[:, STARTS] / np.maximum(used[:, GAMES], 1)


def shrunken(successes: Floats, tries: Floats, expected: Floats, ballast: Floats) -> Floats:
    """Return how far a record lies from the `expected` rate in log odds, once `ballast` such trials are added."""
    yes, no = successes / expected + ballast, (tries - successes) / (1 - expected) + ballast
    return np.asarray(np.log(yes / no))


def mix_of(log_odds: Floats) -> tuple[Floats, Floats]:
    """Return each outcome's share, shaped (..., 12), and its slope along each link, shaped (..., 12, links)."""
    (yes, asked), rates = _outcomes_answers(), expit(log_odds)
    # The log of a yes is the log odds plus the log of a no.
    mix = np.exp(log_odds.dot(yes.T) + np.log1p(-rates).dot(asked.T)) * _FIXED_SHARES
    mix /= mix.sum(axis=-1, keepdims=True)
    return mix, mix[..., None] * (yes - asked * rates[..., None, :])
