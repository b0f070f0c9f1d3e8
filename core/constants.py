"""The figures that wOBA, wRC+ and FIP take from each season, as FanGraphs publishes them."""

from functools import lru_cache
from typing import NamedTuple


class Constants(NamedTuple):
    league_woba: float
    woba_scale: float
    walk: float  # With the next five, the outcome's weight in wOBA.
    hit_by_pitch: float
    single: float
    double: float
    triple: float
    home_run: float
    runs_per_pa: float
    fip: float
    park: float = 1.0  # Runs where he plays, road games included, over the league's.


_SEASONS = {
    2015: Constants(0.313, 1.251, 0.687, 0.718, 0.881, 1.256, 1.594, 2.065, 0.112, 3.134),
    2016: Constants(0.318, 1.212, 0.691, 0.721, 0.878, 1.242, 1.569, 2.015, 0.118, 3.147),
    2017: Constants(0.321, 1.185, 0.693, 0.723, 0.877, 1.232, 1.552, 1.980, 0.122, 3.158),
    2018: Constants(0.315, 1.226, 0.690, 0.720, 0.880, 1.247, 1.578, 2.031, 0.117, 3.160),
    2019: Constants(0.320, 1.157, 0.690, 0.719, 0.870, 1.217, 1.529, 1.940, 0.126, 3.214),
    2020: Constants(0.320, 1.185, 0.699, 0.728, 0.883, 1.238, 1.558, 1.979, 0.125, 3.191),
    2021: Constants(0.314, 1.209, 0.692, 0.722, 0.879, 1.242, 1.568, 2.007, 0.121, 3.170),
    2022: Constants(0.310, 1.259, 0.689, 0.720, 0.884, 1.261, 1.601, 2.072, 0.114, 3.112),
    2023: Constants(0.318, 1.204, 0.696, 0.726, 0.883, 1.244, 1.569, 2.004, 0.122, 3.255),
    2024: Constants(0.310, 1.242, 0.689, 0.720, 0.882, 1.254, 1.590, 2.050, 0.117, 3.166),
    2025: Constants(0.313, 1.232, 0.691, 0.722, 0.882, 1.252, 1.584, 2.037, 0.118, 3.135),
}
LATEST = _SEASONS[max(_SEASONS)]


@lru_cache(maxsize=1024)
def constants_of(year: int, park: float = 1.0) -> Constants:
    """Return a season's figures, or the nearest known season's. A backtest must ask for the year before its own."""
    return _SEASONS[min(max(year, min(_SEASONS)), max(_SEASONS))]._replace(park=round(park, 2))
