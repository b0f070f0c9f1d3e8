"""Features by name, and the fitted weights that go with them."""

from collections.abc import Iterable, Mapping
from enum import Enum
from functools import lru_cache

import numpy as np

from core.house.parameters import FeatureWeights
from core.outcomes import Floats

Features = dict[str, Floats]  # Each has a value for every row.


def named(prefix: str, members: Iterable[Enum], columns: Floats) -> Features:
    """Name an array's columns, which are in the order of `members`."""
    return dict(zip(_names(prefix, *members), columns.T, strict=True))


@lru_cache(typed=True)
def _names(prefix: str, *members: Enum) -> list[str]:
    return [f"{prefix}:{member.name.lower()}" for member in members]


def stacked(features: Mapping[str, Floats]) -> Floats:
    """Return the features as an array, indexed [row, feature]."""
    return np.array(list(features.values()), dtype=np.float64).T


class Linear:
    """A weighted sum of features. A feature that the fit gave no weight is passed over."""

    def __init__(self, weights: FeatureWeights) -> None:
        self._names, self._matrix = list(weights), np.array(list(weights.values()))

    def __call__(self, features: Mapping[str, Floats]) -> Floats:
        return np.asarray(np.array([features[name] for name in self._names]).T @ self._matrix)
