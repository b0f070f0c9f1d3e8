import numpy as np
import pytest

from core.outcomes import Line, Role
from core.outlook import Outlook
from core.projection import PlayingTime, Rate
from core.stats import STATS
from core.titles import contenders, needed_to_qualify, title_chances

NOTHING_LEFT = PlayingTime.fixed(0, 0)


def outlook(banked, time=NOTHING_LEFT, hr=25, single=95):
    talent = Line(so=130, bb=50, ibb=3, hbp=6, single=single, double=30, triple=3, hr=hr, out=280, sf=4, sh=1, ci=1)
    return Outlook(talent.counts / talent.pa, np.zeros((12, 12)), time, banked, {"avg": Rate(form=0)})


def batted(hits, ab, walks=0):
    return Line(single=hits, out=ab - hits, bb=walks)


@pytest.mark.parametrize("key", ["hr", "avg"])
def test_title_chances_agree_with_simulated_races(key):
    stat, rng = STATS[key], np.random.default_rng(2)
    time = PlayingTime(np.array([60, 250, 320]), np.array([0.2, 0.3, 0.5]))
    field = [
        outlook(Line(hr=hr, single=single, out=310 - hr - single), time, hr=2 * hr, single=single + 30)
        for hr, single in ((20, 75), (22, 66), (17, 80), (12, 92))
    ]
    figures = []
    for view in field:
        seasons = view.banked.counts + rng.multinomial(rng.choice(time.pa, 40_000, p=time.weights), view.mix)
        seasons[:, 8] += np.maximum(502 - seasons.sum(axis=1), 0)  # Hitless at-bats, up to the minimum.
        figures.append(seasons[:, 7] if stat.is_count else stat.true_value(seasons))
    won = (figures == np.max(figures, axis=0)).mean(axis=1)
    assert title_chances(stat, field, 162) == pytest.approx(won, abs=0.015)


def test_gwynn_won_in_1996_four_turns_short_and_a_short_hot_season_wins_nothing():
    gwynn, burks, september = batted(159, 451, 47), batted(211, 613, 72), batted(30, 60)
    assert gwynn.pa == needed_to_qualify(Role.HITTER, 162) - 4
    chances = title_chances(STATS["avg"], [outlook(line) for line in (gwynn, burks, september)], 162)
    assert chances == pytest.approx([1, 0, 0], abs=1e-6)


def test_the_era_title_goes_to_the_lowest_with_an_inning_a_game():
    lines = [Line(out=outs, outs_recorded=outs, earned_runs=runs) for outs, runs in ((485, 30), (486, 50), (600, 62))]
    field = [outlook(line) for line in lines]
    assert title_chances(STATS["era"], field, 162) == pytest.approx([0, 1, 0], abs=1e-6)
    assert title_chances(STATS["era"], field, 60) == pytest.approx([1, 0, 0], abs=1e-6)


def test_a_tie_shares_a_count_s_title_and_a_reliever_is_no_contender_for_a_rate_s():
    tied = [outlook(Line(hr=hr, out=500)) for hr in (41, 41, 40)]
    assert title_chances(STATS["hr"], tied, 162) == pytest.approx([1, 1, 0], abs=1e-6)
    arms = [outlook(Line(out=outs, outs_recorded=outs, earned_runs=runs)) for outs, runs in ((180, 5), (540, 70))]
    assert contenders(STATS["era"], arms, 162) == [1]
