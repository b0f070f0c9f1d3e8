import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.belief import Belief, Hump, beta_shape
from core.outcomes import Line
from core.projection import MAX_PA, PlayingTime, Projection, count_pmf
from core.stats import STATS
from tests.core.samples import MIX, OPENING_DAY

HR = STATS["hr"]
TIME = PlayingTime(np.array([0, 120, 400, 560]), np.array([0.05, 0.15, 0.3, 0.5]))


def test_the_article_s_season():
    belief = Belief.of(HR, [Hump(8 / 640, 0, 0.5), Hump(16 / 640, 0, 0.5)], MIX).updated(OPENING_DAY)
    spread = Projection(belief, OPENING_DAY, PlayingTime.fixed(640, 5)).final.spread
    assert (round(spread.mean, 2), spread.p10, spread.p90) == (16.24, 9, 22)


@given(st.floats(1e-6, 0.66), st.integers(0, MAX_PA))
def test_one_rate_and_one_season_length_is_a_binomial(rate, pa):
    pmf = count_pmf(np.array([rate]), np.ones(1), PlayingTime.fixed(pa, 0))
    assert pmf == pytest.approx(stats.binom.pmf(np.arange(len(pmf)), pa, rate), abs=1e-5)


def test_a_smooth_belief_over_several_playing_times_is_a_mix_of_beta_binomials():
    pmf = Projection(Belief.of(HR, [Hump(0.04, 0.008)], MIX), Line(), TIME).rest.pmf
    shape = beta_shape(HR, np.array(0.04), np.array(0.008))
    expected = TIME.weights @ stats.betabinom.pmf(np.arange(len(pmf)), TIME.pa[:, None], *shape)
    assert pmf == pytest.approx(expected, abs=1e-7)


def test_players_in_a_batch_get_what_they_would_alone():
    rates, weights = np.array([[0.02, 0.03], [0.05, 0.06]]), np.array([[0.5, 0.5], [0.2, 0.8]])
    times = PlayingTime(np.stack([TIME.pa, TIME.pa // 2]), np.stack([TIME.weights] * 2))
    alone = count_pmf(rates[1], weights[1], PlayingTime(times.pa[1], times.weights[1]))
    assert count_pmf(rates, weights, times)[1, : len(alone)] == pytest.approx(alone, abs=1e-7)


@pytest.mark.parametrize("key", ["avg", "ops", "woba", "k", "fip"])
def test_a_rate_s_range_agrees_with_playing_the_season_out(key):
    stat, rng = STATS[key], np.random.default_rng(7)
    banked = Line(so=30, bb=12, single=25, double=8, hr=6, out=70)
    belief = Belief.of(stat, [Hump(stat.typical, stat.about_sd)], MIX)
    mixes = rng.choice(belief.mixes, 40_000, p=belief.weights)
    seasons = banked.counts + rng.multinomial(rng.choice(TIME.pa, len(mixes), p=TIME.weights), mixes)
    expected = np.quantile(stat.true_value(seasons), [0.1, 0.5, 0.9])
    assert Projection(belief, banked, TIME).final.spread[1:] == pytest.approx(expected, abs=stat.about_sd / 10)


@pytest.mark.parametrize("key", ["hr", "avg"])
def test_a_player_past_his_season_length_keeps_what_he_has(key):
    stat, banked = STATS[key], Line(hr=30, single=150, out=520)
    projection = Projection(
        Belief.of(stat, [Hump(stat.typical, stat.about_sd)], MIX), banked, PlayingTime.fixed(640, 700)
    )
    assert projection.time.mean == 0
    assert projection.final.spread == pytest.approx([stat.of(banked)] * 4)
