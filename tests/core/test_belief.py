import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from core.belief import Belief, Hump, beta_shape
from core.errors import Refusal
from core.guesses import Guess, GuessShape, to_humps
from core.outcomes import Line, Outcome
from core.stats import MIX_STATS, STATS
from tests.core.samples import MIX, OPENING_DAY, lines

HR = STATS["hr"]
any_stat = st.sampled_from(list(STATS.values()))


def test_two_opening_day_homers_make_it_79_percent():
    belief = Belief.of(HR, [Hump(8 / 640, 0, 0.5), Hump(16 / 640, 0, 0.5)], MIX).updated(OPENING_DAY)
    assert belief.hump_chances == pytest.approx([0.206, 0.794], abs=5e-4)
    assert belief.mean * 640 == pytest.approx(14.35, abs=0.005)


@given(st.sampled_from(list(MIX_STATS.values())), st.floats(0.3, 2.5))
def test_tilting_reaches_the_value_asked_for(stat, multiple):
    mixes = stat.tilt(MIX, np.array([stat.typical * multiple]))
    assert mixes.sum() == pytest.approx(1)
    assert stat.true_value(mixes)[0] == pytest.approx(stat.typical * multiple, rel=2e-3)


@given(st.sampled_from([stat for stat in MIX_STATS.values() if stat.is_yes_or_no]), lines)
def test_a_yes_or_no_stat_has_a_binomial_likelihood(stat, line):
    values = stat.typical * np.array([0.8, 1.1])
    belief = Belief.of(stat, [Hump(value, 0, 0.5) for value in values], MIX).updated(line)
    successes, tries = stat.ratios[0].totals(line)
    assert np.diff(belief.log_weights[:, 0]) == pytest.approx(
        np.diff(stats.binom.logpmf(successes, tries, values)), abs=1e-6
    )


@pytest.mark.parametrize(
    ("humps", "homers", "pa"),
    [
        ([Hump(0.03, 0.006)], 2, 5),
        ([Hump(0.03, 0.02)], 40, 700),
        ([Hump(0.0125, 0.003, 0.5), Hump(0.025, 0.003, 0.5)], 12, 425),
        ([Hump(0.01, 0.002)], 60, 700),
    ],
)
def test_smooth_priors_agree_with_numerical_integration(humps, homers, pa):
    def joint(rate):
        prior = sum(h.weight * stats.beta.pdf(rate, *beta_shape(HR, np.array(h.mean), np.array(h.sd))) for h in humps)
        return prior * stats.binom.pmf(homers, pa, rate)

    rates = np.linspace(1e-7, 0.3, 20_001)
    density = joint(rates) / integrate.simpson(joint(rates), x=rates)
    belief = Belief.of(HR, humps, MIX).updated(Line(hr=homers, out=pa - homers))
    assert belief.mean == pytest.approx(integrate.simpson(rates * density, x=rates), rel=1e-4)
    below = integrate.cumulative_simpson(density, x=rates, initial=0)
    assert belief.quantiles([0.1, 0.9]) == pytest.approx(np.interp([0.1, 0.9], below, rates), rel=0.01)
    assert np.trapezoid(belief.density(rates), rates) == pytest.approx(1, abs=0.01)


@given(any_stat, lines, lines)
def test_order_and_batching_do_not_matter(stat, first, second):
    belief = Belief.of(stat, [Hump(stat.typical, stat.about_sd)], MIX)
    at_once = belief.updated(first.plus(second))
    assert belief.updated(second).updated(first).weights == pytest.approx(at_once.weights, abs=1e-9)


@pytest.mark.parametrize("stat", STATS.values(), ids=STATS)
@pytest.mark.parametrize("outcome", [Outcome.HOME_RUN, Outcome.STRIKEOUT, Outcome.WALK])
def test_700_turns_against_an_absurd_prior_stay_finite(stat, outcome):
    for humps in (
        [Hump(0, 0, 0.5), Hump(stat.ceiling, 0, 0.5)],
        [Hump(1e-4, 1e-4)],
        [Hump(0.97 * stat.ceiling, 0.001)],
    ):
        belief = Belief.of(stat, humps, MIX).updated(Line.of([outcome] * 700))
        assert belief.weights.sum() == pytest.approx(1)
        assert np.isfinite([belief.mean, belief.sd, *belief.quantiles([0.1, 0.9])]).all()


def test_a_perfect_day_raises_woba_and_a_homer_more_than_a_single():
    belief = Belief.of(STATS["woba"], [Hump(0.320, 0.02)], MIX)
    assert belief.updated(Line(hr=4)).mean > belief.updated(Line(single=4)).mean > belief.mean


@pytest.mark.parametrize(
    ("key", "low", "high", "scale"), [("hr", 12, 25, 600), ("hr", 2, 12, 600), ("ops", 0.7, 0.9, 1)]
)
def test_a_range_holds_the_middle_80_percent(key, low, high, scale):
    humps = to_humps(STATS[key], [Guess(GuessShape.BETWEEN, low, high=high)], scale)
    assert Belief.of(STATS[key], humps, MIX).quantiles([0.1, 0.9]) * scale == pytest.approx([low, high], rel=0.01)


def test_two_abouts_keep_a_valley_between_them():
    guesses = [Guess(GuessShape.ABOUT, 8, 0.5), Guess(GuessShape.ABOUT, 16, 0.5)]
    belief = Belief.of(HR, to_humps(HR, guesses, 640), MIX)
    first, valley, second = belief.density(np.array([8, 12, 16]) / 640)
    assert valley < min(first, second) / 2


def test_a_talent_that_cannot_be_is_refused():
    with pytest.raises(Refusal, match="out of reach"):
        to_humps(HR, [Guess(GuessShape.ABOUT, 60)], 40)
