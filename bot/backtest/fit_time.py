"""Fitting the playing-time network."""

import numpy as np
from scipy.optimize import minimize

from bot.backtest.samples import Sample
from core.house import playing_time
from core.house.parameters import TalentParameters, TimeParameters
from core.house.reading import chosen
from core.house.talent import Talent
from core.outcomes import Floats, Role

_UNITS = 14
_PENALTY = 3.0
_ROUGHNESS = 30.0  # The penalty on differences between neighbouring paces' weights.
_STEPS = 150


def fit_time(sample: Sample, role: Role, talent: TalentParameters) -> TimeParameters:
    # Most players who have yet to play this season never will, so one in three of them stands for the rest.
    idle = sample.tally.use[:, -1, 0] + sample.history.time[:, 3] == 0
    keep = (sample.known > 0) & (sample.games_left > 0) & (~idle | (np.arange(len(idle)) % 3 == 0))
    sample, weights = chosen(sample, keep), np.where(idle, 3.0, 1.0)[keep]
    weights *= sample.recency
    prior = Talent(talent).prior(sample.history)
    inputs = playing_time.features(role, sample.history, prior, sample.tally, sample.so_far, sample.games_left)
    middle, size = inputs.mean(axis=0), inputs.std(axis=0) + 0.05
    # Whitening the inputs lets the optimiser finish in far fewer steps.
    values, vectors = np.linalg.eigh(np.cov((inputs - middle) / size, rowvar=False))
    whiten = (vectors / np.sqrt(values + 0.1)) @ vectors.T / size[:, None]
    targets = playing_time.shared_out(sample.pa / sample.games_left, role) * weights[:, None]
    hidden, output = _train(((inputs - middle) @ whiten).astype(np.float32), targets.astype(np.float32))
    slopes = whiten @ hidden[:-1]
    return TimeParameters(np.vstack([slopes, hidden[-1] - middle @ slopes]).tolist(), output.tolist())


def _train(inputs: Floats, targets: Floats) -> tuple[Floats, Floats]:
    shapes = (inputs.shape[1] + 1, _UNITS), (_UNITS + 1, targets.shape[1])
    weights = targets.sum(axis=1, keepdims=True)
    bends = np.diff(np.eye(targets.shape[1])[1:], n=2, axis=0)  # Not playing at all is a case apart.
    smoothing = _ROUGHNESS * bends.T @ bends + 0.1 * np.eye(targets.shape[1])

    def layers(numbers: Floats) -> tuple[Floats, Floats]:
        hidden, output = np.split(numbers, [shapes[0][0] * _UNITS])
        return hidden.reshape(shapes[0]), 5 * output.reshape(shapes[1])

    def loss(numbers: Floats) -> tuple[float, Floats]:
        hidden, output = layers(numbers.astype(inputs.dtype))  # Single precision is twice as fast.
        layer, chances = playing_time.network(inputs, hidden, output)
        misses = chances * weights - targets
        back = (misses @ output[:-1].T) * (1 - layer**2)
        by_hidden = np.vstack([inputs.T @ back + _PENALTY * hidden[:-1], back.sum(axis=0)])
        by_output = np.vstack([layer.T @ misses + output[:-1] @ smoothing, misses.sum(axis=0)])
        penalty = _PENALTY * (hidden[:-1] ** 2).sum() + (output[:-1] @ smoothing * output[:-1]).sum()
        value = penalty / 2 - (targets * np.log(chances + 1e-30)).sum(dtype=np.float64)
        return float(value) / len(inputs), np.append(by_hidden, 5 * by_output) / len(inputs)

    start = np.append(np.random.default_rng(0).normal(0, 0.1, shapes[0]), np.zeros(shapes[1]))
    return layers(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS, "maxcor": 30}).x)
