"""The house's parts against independent calculations."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit, logit

from core.house import links, talent
from core.outcomes import Line, as_rows

LINE = Line(130, 55, 4, 6, 95, 30, 3, 25, 262, 4, 2, ground_outs=120, air_outs=148)


def link_odds():
    successes, tries = links.trials(as_rows([LINE]))
    return logit(successes / tries)[0]


def test_a_lines_links_give_back_its_mix():
    mix, _ = links.mix_of(link_odds())
    np.testing.assert_allclose(mix, LINE.counts / LINE.pa, atol=6e-4)


def test_the_slopes_are_the_derivatives_of_the_mix():
    odds, step = link_odds(), 1e-6 * np.eye(links.LINK_COUNT)
    numeric = (links.mix_of(odds + step)[0] - links.mix_of(odds - step)[0]).T / 2e-6
    np.testing.assert_allclose(links.mix_of(odds)[1], numeric, atol=1e-4)


@given(st.floats(0.03, 0.3), st.floats(0.06, 0.4), st.integers(0, 600), st.floats(-2.5, 2.5))
def test_the_update_matches_brute_force_integration(rate, scale, tries, truth):
    successes = round(tries * expit(logit(rate) + truth * scale))
    grid = np.linspace(-6, 6, 6001)
    density = stats.t.pdf(grid, talent.TAIL, scale=scale) * stats.binom.pmf(successes, tries, expit(logit(rate) + grid))
    mean = np.average(grid, weights=density)
    sd = np.sqrt(np.average((grid - mean) ** 2, weights=density))
    prior = talent.LinkPrior(np.zeros(1), np.array([scale]))
    ours, variance = talent.update(prior, *np.array([[successes], [tries], [logit(rate)]])).moments()
    assert ours[0] == pytest.approx(mean, abs=0.02 * sd)
    assert np.sqrt(variance[0]) == pytest.approx(sd, rel=0.03)


def test_a_real_breakout_is_believed_sooner_than_a_conjugate_update_would():
    prior, results = talent.LinkPrior(np.zeros(1), np.array([0.2])), np.array([[30], [200], [logit(0.04)]])
    assert talent.update(prior, *results).moments()[0] > 1.3 * talent.glance(prior, *results)[0]
