"""How unusual a streak or slump is, allowing for the fan having picked it.

A fan chooses where a stretch starts and how long it is, after seeing it. So the fair question is how often a season
of pure luck holds any stretch, of any length, that is as unlikely as this one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from core.outcomes import OUTCOME_COUNT, Floats, Ints, Line
from core.stats import MixStat

SEASONS = 2000  # Simulated, so a chance is good to about a point.
_SCORE_STEPS = 20
_LENGTH_STEP = 1.15  # Stretches any closer in length than this are nearly the same stretch.
_DRAW_SIZE = 2**16
_ROUNDING = 1e-13
_UNFELT = 1e-20


class Rarity(NamedTuple):
    """The chance of a stretch at least as far from his talent, in the same direction."""

    high: bool  # Whether the stat was above his talent.
    in_given_games: float
    in_a_season: float


def most_striking(stat: MixStat, mix: Floats, games: Sequence[Line], *, shortest: int) -> int:
    """Return how many of the latest games make the stretch that is the most standard deviations from `mix`."""
    counts = np.array([game[:OUTCOME_COUNT] for game in reversed(games)]).cumsum(axis=0)
    effect = stat.gradient(mix)
    distance = np.abs(counts @ (effect - effect @ mix)) / np.sqrt(np.maximum(counts.sum(axis=1), 1))
    shortest = min(shortest, len(games))
    return shortest + int(distance[shortest - 1 :].argmax())


def rarity(stat: MixStat, mix: Floats, stretch: Line, *, games: int, season_pa: float) -> Rarity:
    """Judge a stretch of `games` games against a player whose true outcomes are `mix` all season."""
    effect = stat.gradient(mix)
    high = bool((stretch.counts - stretch.pa * mix) @ effect >= 0)
    scores = _whole_scores(effect if high else -effect)
    one_pa = np.asarray(np.bincount(scores, mix / mix.sum()), dtype=np.float64)
    given = float(_at_least(one_pa, stretch.pa)[int(stretch.counts @ scores)])

    per_game = max(round(stretch.pa / games), 1)
    season = max(round(season_pa / per_game), games)
    running = _simulate(_at_least(one_pa, per_game), season)
    seen = np.zeros(SEASONS, dtype=bool)
    for length in {games, *np.round(_LENGTH_STEP ** np.arange(np.log(season) / np.log(_LENGTH_STEP))).astype(int)}:
        needed = np.count_nonzero(_at_least(one_pa, length * per_game) > given + _ROUNDING)
        seen |= (running[length:] - running[:-length]).max(axis=0) >= needed
    return Rarity(high, given, max(float(seen.mean()), given))


def _whole_scores(effect: Floats) -> Ints:
    """Score each outcome in small whole numbers, so that a stretch's total has an exact distribution."""
    scores = np.round((effect - effect.min()) / np.ptp(effect) * _SCORE_STEPS).astype(np.int64)
    return np.asarray(scores // np.gcd.reduce(scores))


def _at_least(one_pa: Floats, pa: int) -> Floats:
    """Return the chance that `pa` of them score at least 0, 1, 2..."""
    totals = (len(one_pa) - 1) * pa + 1
    size = next_fast_len(totals, real=True)
    waves = rfft(one_pa, size)
    felt = np.abs(waves) > _UNFELT ** (1 / max(pa, 1))  # Over a long stretch, nearly all die out.
    pmf = irfft(np.power(waves, pa, out=np.zeros_like(waves), where=felt), size)[:totals]
    return np.asarray(np.clip(pmf[::-1].cumsum()[::-1], _ROUNDING, 1))


def _simulate(game_at_least: Floats, games: int) -> Ints:
    """Return running scores, shaped (games + 1, SEASONS). The seed is fixed: the same facts give the same answer."""
    shares = -np.diff(np.round(game_at_least * _DRAW_SIZE).astype(np.int64), append=0)
    narrowest = np.min_scalar_type(len(shares) * (games + 1))
    game_scores = np.repeat(np.arange(len(shares), dtype=narrowest), np.maximum(shares, 0))
    draws = np.random.default_rng(0).integers(len(game_scores), size=(games + 1, SEASONS), dtype=np.uint16)
    return np.asarray(game_scores.take(draws).cumsum(axis=0, dtype=narrowest))
