"""The numbers that `smallsample fit` learns for totals. Weights are keyed by the names of their features."""

from msgspec import Struct, field


class NetworkParameters(Struct, frozen=True):
    """Several networks with one hidden layer each, whose answers are averaged."""

    inputs: dict[str, list[float]]  # To the hidden units of every network, end to end.
    outputs: list[list[list[float]]]  # Indexed [network, hidden unit, shape].
    base: list[list[float]]  # Indexed [network, answer].


class CountParameters(Struct, frozen=True):
    """The first two give the logarithm of his count over what his outcomes are due."""

    preseason: dict[str, float]
    in_season: dict[str, float]
    doubt: dict[str, float]  # Gives the logarithm of the true rate's relative variance, beyond his outcomes'.
    dispersion: float  # Luck's variance over the mean.
    form: float  # How far the rate goes with playing time.


class RoleTotalsParameters(Struct, frozen=True):
    """The last three are empty if the history lacks rosters or box scores."""

    pace: NetworkParameters
    forms: dict[str, float]  # How far each stat of the mix goes with playing time.
    absence: NetworkParameters | None = None
    counts: dict[str, CountParameters] = field(default_factory=dict)
    saves: NetworkParameters | None = None


class TotalsParameters(Struct, frozen=True):
    fitted_on: list[int]
    hitters: RoleTotalsParameters
    pitchers: RoleTotalsParameters
