"""The regressions that the house's fits share."""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit

from core.house.parameters import FeatureWeights
from core.outcomes import Floats


def by_name(names: Iterable[str], matrix: Floats) -> FeatureWeights:
    return dict(zip(names, matrix.tolist(), strict=True))


def sizes(inputs: Floats, weights: Floats) -> Floats:
    """Return each feature's typical size, where it is not missing."""
    return np.asarray(np.sqrt(weights @ inputs**2 / (weights @ (inputs != 0) + 1e-9)) + 1e-3)


def ridge(inputs: Floats, target: Floats, weights: Floats, rows_of_doubt: float = 5.0) -> Floats:
    """Fit by least squares, with each coefficient drawn to zero as if by a few more rows."""
    penalty = rows_of_doubt * sizes(inputs, weights) ** 2 * (weights @ weights + 1e-9) / (weights.sum() + 1e-9)
    return np.asarray(np.linalg.solve((inputs.T * weights) @ inputs + np.diag(penalty), inputs.T @ (weights * target)))


def linearized(successes: Floats, tries: Floats, log_odds: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """Return each row's weight, and its miss in log odds, for a step of a logistic regression."""
    rate = expit(log_odds)
    information = tries * rate * (1 - rate)
    damping = 1 + np.average(information * variance, weights=tries)  # One player's trials are not independent.
    return information / damping, (successes - tries * rate) / (information + 1e-9)


def relevance(coefficients: Floats, penalty: Floats, covariance: Floats, expected: Floats, tail: float) -> Floats:
    """Return the next penalty for coefficients with a heavy-tailed prior of the `expected` size (MacKay's update).

    The smaller `tail` is, the sooner a feature that proves useful escapes the penalty.
    """
    determined = 1 - penalty * np.diag(covariance)
    return np.asarray((determined + tail) / (coefficients**2 + tail * expected**2))
