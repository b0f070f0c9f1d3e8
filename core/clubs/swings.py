"""How tonight's games bear on every club's odds, so that a play needs no new simulation.

Odds are linear in each game's chance. With q the home clubs' chances now and p the morning's,

    odds(q) = odds(p) + sum over sets S of games of  c[S] * product over S of (q - p).

A single game's c comes from replaying the same seasons with it reversed. Larger sets matter only in the last days, when
a club needs a win and a rival's loss. A term that simulation noise could explain is left out.
"""

from functools import reduce

import numpy as np

from core.clubs.formats import CLUBS
from core.clubs.seeding import SEEDED_GOALS
from core.clubs.simulation import SEASONS, Simulation
from core.outcomes import Floats

_STANDARD_ERRORS = 3.5
_JOINT_FROM = 0.04  # A game that moves a club's odds less than this acts alone.
_MOST_JOINT = 6


class Swings:
    def __init__(self, simulation: Simulation, morning: Floats, lessons: Floats) -> None:
        """`morning` is the home clubs' chances as they were simulated."""
        self._morning = morning
        single = np.zeros((len(morning), SEEDED_GOALS, len(CLUBS)))
        for game in range(len(morning)):
            changes = simulation.turned(game, lessons)
            total, turned = changes.sum(axis=2, dtype=np.int32), np.count_nonzero(changes, axis=2)
            single[game] = total / SEASONS * (np.abs(total) > _STANDARD_ERRORS * np.sqrt(turned))
        terms = [(np.arange(len(morning)) == game, effect) for game, effect in enumerate(single)]
        for goal, club in np.ndindex(single.shape[1:]):
            size = np.abs(single[:, goal, club])
            games = [game for game in np.argsort(-size, kind="stable")[:_MOST_JOINT] if size[game] >= _JOINT_FROM]
            for chosen, coefficient in _joint_terms(simulation, games, morning, goal, club):
                effect = np.zeros(single.shape[1:])
                effect[goal, club] = coefficient
                terms.append((np.isin(np.arange(len(morning)), chosen), effect))
        self._sets = np.array([games for games, _ in terms], dtype=bool).reshape(len(terms), len(morning))
        self._effects = np.array([effect for _, effect in terms]).reshape(len(terms), SEEDED_GOALS * len(CLUBS))

    def moves(self, chances: Floats) -> Floats:
        """Return the change since the morning, indexed [goal, club]."""
        products = np.where(self._sets, chances - self._morning, 1).prod(axis=1)
        return np.asarray(products @ self._effects).reshape(SEEDED_GOALS, len(CLUBS))


def _joint_terms(
    simulation: Simulation, games: list[int], morning: Floats, goal: int, club: int
) -> list[tuple[list[int], float]]:
    """Sort the seasons by how these games ended, and return the terms of two games or more."""
    if len(games) < 2:
        return []
    cell = reduce(lambda code, game: 2 * code + simulation.tonight[game], games, np.zeros(SEASONS, dtype=np.int64))
    seasons = np.maximum(np.bincount(cell, minlength=2 ** len(games)), 1)
    odds = np.bincount(cell, simulation.reached[goal, club], minlength=len(seasons)) / seasons
    # For one game the two rows give the mean and the difference between a win and a loss.
    to_terms = reduce(np.kron, [np.array([[1 - morning[game], morning[game]], [-1, 1]]) for game in games])
    coefficients, errors = to_terms @ odds, np.sqrt(to_terms**2 @ (odds * (1 - odds) / seasons))
    return [
        ([game for place, game in enumerate(reversed(games)) if term >> place & 1], float(coefficients[term]))
        for term in np.flatnonzero(np.abs(coefficients) > _STANDARD_ERRORS * errors + 1e-9).tolist()
        if term.bit_count() > 1
    ]
