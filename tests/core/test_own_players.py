import numpy as np
import pytest

from core.outcomes import EMPTY, Line, Role
from core.own_players import own_outlook
from core.stats import STATS

HOT = Line(so=1, bb=1, single=12, double=2, out=12)  # 14-for-27


def average(line, others=(), season_pa=60):
    return own_outlook(Role.HITTER, season_pa, line, others).hump(STATS["avg"])


def test_results_soon_outweigh_the_wide_start_and_teammates_narrow_it():
    assert 0.44 < average(HOT).mean < 14 / 27
    assert average(HOT, season_pa=600).mean > 0.37
    alone, among_hitters = average(EMPTY), average(EMPTY, [HOT] * 9)
    assert among_hitters.mean == pytest.approx(14 / 27, abs=0.02)
    assert among_hitters.sd < 0.7 * alone.sd


def test_a_professional_is_not_made_a_giant_by_one_day():
    opening_day = Line(so=1, single=1, hr=2, out=1)
    assert 20 < own_outlook(Role.HITTER, 640, opening_day, []).project(STATS["hr"]).expected < 35


def test_ranges_hold_in_softball_leagues_of_any_level():
    random, held = np.random.default_rng(12), []
    for _ in range(200):
        talents = np.clip(random.uniform(0.3, 0.6) + 0.07 * random.standard_normal(8), 0.05, 0.9)
        lines = [Line(so=2, bb=2, single=hits, out=max(23 - hits, 0)) for hits in random.binomial(25, talents)]
        belief = average(lines[0], lines[1:])
        held.append(abs(belief.mean - talents[0]) < 1.28 * belief.sd)
    assert 0.7 < np.mean(held) < 0.92


@pytest.mark.parametrize("line", [EMPTY, HOT, Line(hr=60, runs=60, rbi=240, earned_runs=240), Line(so=300), Line(sb=7)])
def test_every_stat_can_be_projected(line):
    for stat in STATS.values():
        assert np.isfinite(own_outlook(stat.role, 100, line, [HOT]).project(stat).final.spread).all(), stat.key
