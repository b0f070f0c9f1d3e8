import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.belief import Belief, Hump, beta_shape
from core.outcomes import OUTS_PER_OUTCOME, Line
from core.outlook import Outlook, expected_all, project_all
from core.projection import MAX_PA, PlayingTime, Rate, project
from core.stats import STATS
from tests.core.samples import MIX, OPENING_DAY

HR = STATS["hr"]
TIME = PlayingTime(np.array([0, 120, 400, 560]), np.array([0.05, 0.15, 0.3, 0.5]))


def test_the_article_s_season():
    belief = Belief.of(HR, [Hump(8 / 640, 0, 0.5), Hump(16 / 640, 0, 0.5)], MIX).updated(OPENING_DAY)
    spread = project(belief, OPENING_DAY, PlayingTime.fixed(640, 5)).final.spread
    assert (round(spread.mean, 2), spread.p10, spread.p90) == (16.24, 9, 22)


@given(st.floats(1e-6, 0.66), st.integers(0, MAX_PA))
def test_one_rate_and_one_season_length_is_a_binomial(rate, pa):
    pmf = project(Belief.of(HR, [Hump(rate)], MIX), Line(), PlayingTime.fixed(pa, 0)).final.pmf
    assert pmf == pytest.approx(stats.binom.pmf(np.arange(len(pmf)), pa, rate), abs=1e-5)


def test_a_smooth_belief_over_several_playing_times_is_a_mix_of_beta_binomials():
    pmf = project(Belief.of(HR, [Hump(0.04, 0.008)], MIX), Line(), TIME, Rate(form=0)).rest.pmf
    shape = beta_shape(HR, np.array(0.04), np.array(0.008))
    expected = TIME.weights @ stats.betabinom.pmf(np.arange(len(pmf)), TIME.pa[:, None], *shape)
    assert pmf.cumsum() == pytest.approx(expected.cumsum(), abs=2e-3)


def outlooks():
    """Opening Day, when nothing is banked, each month's end, and the last day, when nothing is left."""
    month = Line(so=22, bb=9, single=17, double=5, hr=4, out=43, outs_recorded=66, runs=12, earned_runs=11, wins=1)
    for months, mix in enumerate(np.random.default_rng(1).dirichlet(MIX * 1500, 7)):
        time = PlayingTime(np.array([0, 30, 70, 100]) * (6 - months), TIME.weights)
        yield Outlook(mix, (np.diag(mix) - np.outer(mix, mix)) / 500, time, Line.total([month] * months))


@pytest.mark.parametrize("stat", STATS.values(), ids=STATS)
def test_players_in_a_batch_get_what_they_would_alone(stat):
    together = project_all(stat, list(outlooks()))
    for view, batched, quick in zip(outlooks(), together, expected_all(stat, list(outlooks())), strict=True):
        alone = view.project(stat)
        assert batched.final.spread == pytest.approx(tuple(alone.final.spread), rel=1e-4)
        assert quick == pytest.approx(alone.expected if stat.is_count else alone.belief.mean, rel=2e-3)
    assert together[-1].final.spread == pytest.approx([together[-1].so_far] * 4)


def test_the_80_percent_range_of_total_bases_holds_80_percent():
    stat, rng = STATS["tb"], np.random.default_rng(3)
    belief = Belief.of(stat, [Hump(0.42, 0.03)], MIX)
    seasons = rng.multinomial(500, rng.choice(stat.tilt(MIX, belief.values[0]), 20_000, p=belief.weights[0]))
    totals = seasons @ [0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 0]
    _, low, _, high = project(belief, Line(), PlayingTime.fixed(500, 0)).final.spread
    assert np.mean((low <= totals) & (totals <= high)) == pytest.approx(0.8, abs=0.02)


def test_era_s_range_agrees_with_runs_that_come_in_bunches():
    stat, rng, banked = STATS["era"], np.random.default_rng(4), Line(out=30, outs_recorded=30, earned_runs=3)
    innings = 200 * (MIX @ OUTS_PER_OUTCOME) / 3
    runs = rng.negative_binomial(innings / 9 * rng.normal(3.8, 0.5, 40_000) / 1.2, 1 / 2.2)
    final = project(Belief.of(stat, [Hump(3.8, 0.5)], MIX), banked, PlayingTime.fixed(200, 0)).final
    assert final.spread[1:] == pytest.approx(np.quantile(9 * (3 + runs) / (10 + innings), [0.1, 0.5, 0.9]), abs=0.12)


def test_a_count_over_an_exposure_has_the_gamma_poisson_posterior():
    stat, mean, sd = STATS["rbi"], 0.12, 0.02
    belief = Belief.of(stat, [Hump(mean, sd)], MIX).updated(Line(out=300, rbi=54))
    expected = ((mean / sd) ** 2 + 54 / stat.dispersion) / (mean / sd**2 + 300 / stat.dispersion)
    assert belief.mean == pytest.approx(expected, rel=3e-3)


def test_good_seasons_being_long_ones_widens_a_count_and_keeps_its_mean():
    belief = Belief.of(HR, [Hump(0.04, 0.01)], MIX)
    plain, linked = (project(belief, Line(), TIME, Rate(form=form)).final for form in (0, 0.45))
    assert linked.expected == pytest.approx(plain.expected, abs=1e-3)
    assert linked.sd > 1.05 * plain.sd


@pytest.mark.parametrize("key", ["hr", "pa", "avg", "era"])
def test_the_finals_at_each_playing_time_mix_back_to_the_projection(key):
    view, stat = list(outlooks())[2], STATS[key]
    at = np.array(view.project(stat).final.spread)
    mixed = view.time.weights @ [final.at_most(at) for final in view.by_time(stat)]
    assert mixed == pytest.approx(view.project(stat).final.at_most(at), abs=1e-6)


@pytest.mark.parametrize("key", ["avg", "ops", "woba", "k", "fip", "whip", "k9", "wrc_plus"])
def test_a_rate_s_range_agrees_with_playing_the_season_out(key):
    stat, rng = STATS[key], np.random.default_rng(7)
    banked = Line(so=30, bb=12, single=25, double=8, hr=6, out=70)
    belief = Belief.of(stat, [Hump(stat.typical, stat.about_sd)], MIX)
    mixes = rng.choice(stat.tilt(MIX, belief.values[0]), 40_000, p=belief.weights[0])
    seasons = banked.counts + rng.multinomial(rng.choice(TIME.pa, len(mixes), p=TIME.weights), mixes)
    expected = np.quantile(stat.true_value(seasons), [0.1, 0.5, 0.9])
    final = project(belief, banked, TIME, Rate(form=0)).final
    assert final.spread[1:] == pytest.approx(expected, abs=stat.about_sd / 10)


@pytest.mark.parametrize("key", ["avg", "era"])
def test_a_rate_is_worse_in_a_short_season_and_unchanged_over_all_his_turns(key):
    stat = STATS[key]
    view = Outlook(MIX, np.zeros((12, 12)), TIME, Line(), {key: Rate((Hump(stat.typical, stat.about_sd),), form=0.4)})
    _, *means = (final.spread.mean for final in view.by_time(stat))
    assert means == sorted(set(means), reverse=stat.lower_is_better)
    assert np.average(means, weights=(TIME.pa * TIME.weights)[1:]) == pytest.approx(stat.typical, rel=0.02)


@pytest.mark.parametrize("key", ["hr", "avg"])
def test_a_player_past_his_season_length_keeps_what_he_has(key):
    stat, banked = STATS[key], Line(hr=30, single=150, out=520)
    projection = project(Belief.of(stat, [Hump(stat.typical, stat.about_sd)], MIX), banked, PlayingTime.fixed(640, 700))
    assert projection.time.mean == 0
    assert projection.final.spread == pytest.approx([stat.of(banked)] * 4)
