import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from core.joint_odds import all_of, joint_chance
from core.odds import chance_of
from core.outcomes import EMPTY, Line
from core.outlook import Outlook
from core.projection import PlayingTime, Rate
from core.reading.marks import Mark
from core.stats import STATS

SLUGGER = Line(so=130, bb=60, ibb=5, hbp=6, single=90, double=32, triple=3, hr=35, out=270, sf=5, sh=1, ci=1)
MIX = SLUGGER.counts / SLUGGER.pa
TIME = PlayingTime(np.array([150, 450, 680]), np.array([0.2, 0.3, 0.5]))
# No doubt about talent, and no tie to playing time, so that seasons are easy to simulate.
KNOWN = Outlook(MIX, np.zeros((12, 12)), TIME, EMPTY, dict.fromkeys(STATS, Rate(form=0)))


def mark(key, threshold, at_least=True):
    return Mark(STATS[key], threshold, at_least)


@pytest.mark.parametrize("chances", [(0.3, 0.6), (0.01, 0.02), (0.5, 0.2, 0.9), (0.1, 0.4, 0.7, 0.3)])
@pytest.mark.parametrize("together", [-0.2, 0.0, 0.7])
def test_correlated_events_agree_with_scipy(chances, together):
    correlation = np.full((len(chances),) * 2, together) + (1 - together) * np.eye(len(chances))
    expected = multivariate_normal(cov=correlation, seed=1, abseps=1e-7).cdf(norm.ppf(chances))
    assert all_of(np.array([chances]), correlation)[0] == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize(
    "marks",
    [
        [mark("hr", 30), mark("avg", 0.290)],
        [mark("hr", 35), mark("hits", 170)],
        [mark("avg", 0.290), mark("obp", 0.360), mark("slg", 0.550)],
        [mark("hr", 35), mark("k", 0.195, at_least=False)],
    ],
)
def test_joint_odds_agree_with_simulated_seasons(marks):
    rng = np.random.default_rng(1)
    seasons = rng.multinomial(rng.choice(TIME.pa, 40_000, p=TIME.weights), MIX)
    reached = np.ones(len(seasons), bool)
    for stat, threshold, at_least in marks:
        figures = seasons @ stat.ratios[0].above if stat.is_count else stat.true_value(seasons.astype(float))
        reached &= (figures - threshold) * (1 if at_least else -1) >= -stat.step / 2
    assert joint_chance(marks, KNOWN) == pytest.approx(reached.mean(), abs=0.012)


def test_playing_time_ties_home_runs_to_steals():
    marks = [mark("hr", 33), mark("sb", 10)]
    alone = [chance_of(each, KNOWN.project(each.stat)) for each in marks]
    assert 1.2 * np.prod(alone) < joint_chance(marks, KNOWN) < min(alone)
