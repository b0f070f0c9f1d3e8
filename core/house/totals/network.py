"""Small networks that give the chance of each of a row of ordered answers."""

from functools import cache

import numpy as np

from core.house.features import Features, stacked
from core.house.totals.parameters import NetworkParameters
from core.outcomes import Floats

_ANSWERS_A_SHAPE = 2.5


@cache
def shapes(answers: int) -> Floats:
    """Return overlapping bumps, so that neighboring answers rise and fall together. The first answer is apart."""
    places = np.arange(answers, dtype=np.float64)
    centers = np.linspace(1, answers - 1, max(round(answers / _ANSWERS_A_SHAPE), 4))
    bumps = np.exp(-(((places - centers[:, None]) / (centers[1] - centers[0])) ** 2)) * (places > 0)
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
        self._hidden = np.array(list(parameters.inputs.values()))
        self._outputs, self._base = np.array(parameters.outputs), np.array(parameters.base)

    def chances(self, features: Features) -> Floats:
        inputs = stacked({name: features[name] for name in self._names})
        _, chances = forward(inputs, self._hidden, self._outputs, self._base)
        return np.asarray(chances.mean(axis=0))
