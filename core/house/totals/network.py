"""Small networks that give the chance of each of a row of ordered answers."""

from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np

from core.house.totals.parameters import NetworkParameters
from core.outcomes import Floats

Features = dict[str, Floats]
_ANSWERS_A_SHAPE = 2.5


def table_of(features: Mapping[str, Floats], names: Iterable[str]) -> Floats:
    return np.array([features[name] for name in names]).T


@cache
def shapes(answers: int) -> Floats:
    """Return overlapping bumps, so that neighboring answers rise and fall together. The first answer is apart."""
    places = np.arange(answers, dtype=np.float64)
    centres = np.linspace(1, answers - 1, max(round(answers / _ANSWERS_A_SHAPE), 4))
    bumps = np.exp(-(((places - centres[:, None]) / (centres[1] - centres[0])) ** 2)) * (places > 0)
    return np.vstack([places == 0, bumps])


def forward(inputs: Floats, hidden: Floats, outputs: Floats, base: Floats) -> tuple[Floats, Floats]:
    """Return the hidden layers and the chances, each indexed [network, row, ...]."""
    layers = np.tanh(inputs @ hidden).reshape(len(inputs), len(outputs), -1).transpose(1, 0, 2)
    scores = layers @ (outputs @ shapes(base.shape[1]).astype(outputs.dtype)) + base[:, None]
    chances = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return layers, chances / chances.sum(axis=-1, keepdims=True)


class Network:
    def __init__(self, parameters: NetworkParameters) -> None:
        self._names = list(parameters.inputs)
        self._weights = [
            np.array(each) for each in (list(parameters.inputs.values()), parameters.outputs, parameters.base)
        ]

    def chances(self, features: Features) -> Floats:
        return np.asarray(forward(table_of(features, self._names), *self._weights)[1].mean(axis=0))
