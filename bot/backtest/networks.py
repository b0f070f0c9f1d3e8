"""Training the networks of `core.house.totals.network`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.house.features import Features, stacked
from core.house.totals.network import forward, shapes
from core.house.totals.parameters import NetworkParameters
from core.outcomes import Floats, Ints

# Given some rows and each network's chances for them, returns the loss's slope in the scores behind the chances.
Misses = Callable[[Ints, Floats], Floats]

_NETWORKS = 4
_BATCH = 256
_PASSES = 12
_LEARNING_RATE = 0.01


def train(
    features: Features, weights: Floats, misses: Misses, answers: int, units: int, decay: float
) -> NetworkParameters:
    """Fit by Adam with weight decay. Rows are drawn in proportion to their weights."""
    names = [name for name in features if name != "one"]
    table, shares = stacked({name: features[name] for name in names}), weights / weights.sum()
    middle = shares @ table
    size = np.sqrt(shares @ (table - middle) ** 2)
    # A feature that the history lacks must count for nothing when the bot has it.
    scale = np.divide(1, size, out=np.zeros_like(size), where=size > 1e-9)
    scale = np.minimum(scale, 4 / np.maximum(np.abs(table - middle).max(axis=0), 1e-9) * 2)
    inputs: Any = np.column_stack([(table - middle) * scale, np.ones(len(table))]).astype(np.float32)

    random, basis = np.random.default_rng(0), shapes(answers).astype(np.float32)
    # Single precision is twice as fast.
    hidden: Any = random.normal(0, 0.05, (inputs.shape[1], _NETWORKS * units)).astype(np.float32)
    outputs: Any = random.normal(0, 0.1, (_NETWORKS, units, len(basis))).astype(np.float32)
    base: Any = np.zeros((_NETWORKS, answers), np.float32)
    layers_of = [(hidden, decay), (outputs, decay / 30), (base, 0.0)]
    moments = [(np.zeros_like(numbers), np.zeros_like(numbers)) for numbers, _ in layers_of]

    steps = max(_PASSES * len(inputs) // _BATCH, 600)
    for step, rows in enumerate(random.choice(len(inputs), (steps, _BATCH), p=shares)):
        batch = inputs[rows]
        layers, chances = forward(batch, hidden, outputs, base)
        by_score = misses(rows, chances).astype(np.float32) / _BATCH
        by_shape = by_score @ basis.T
        back = (by_shape @ outputs.mT * (1 - layers**2)).transpose(1, 0, 2).reshape(_BATCH, -1)
        slopes = batch.T @ back, layers.mT @ by_shape, by_score.sum(axis=1)
        rate = _LEARNING_RATE * min(step / 50, 1 - step / steps)
        for (numbers, penalty), (first, second), slope in zip(layers_of, moments, slopes, strict=True):
            slope += penalty * numbers
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            numbers -= rate * first / (np.sqrt(second) + 1e-8)

    slopes_of = hidden[:-1] * scale[:, None]
    named = {"one": hidden[-1] - middle @ slopes_of, **dict(zip(names, slopes_of, strict=True))}
    return NetworkParameters({name: row.tolist() for name, row in named.items()}, outputs.tolist(), base.tolist())
