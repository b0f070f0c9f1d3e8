import numpy as np
import pytest
from scipy.stats import binom

from core.belief import Belief, Hump
from core.odds import chance_of, crossed, needed, race, settled
from core.outcomes import EMPTY, Line
from core.projection import PlayingTime, project
from core.reading.marks import parse_mark
from core.stats import STATS

MIX = Line(so=130, bb=48, ibb=2, hbp=6, single=85, double=27, triple=2, hr=24, out=270, sf=4, sh=1, ci=1).counts / 600


def projection(key, talent, banked=EMPTY, left=300, sd=0.0):
    return project(Belief.of(STATS[key], [Hump(talent, sd)], MIX), banked, PlayingTime.fixed(left, 0))


def simulated(projection, random, seasons=100_000):
    belief = projection.belief
    mixes = random.choice(belief.stat.tilt(MIX, belief.values[0]), seasons, p=belief.weights[0])
    return belief.stat.true_value(projection.banked.counts + random.multinomial(projection.time.pa[0], mixes))


def test_a_count_is_reached_on_the_mark_itself():
    slugger = projection("hr", 0.06, Line(hr=25, out=300))
    assert chance_of(parse_mark("40 HR"), slugger) == pytest.approx(binom.sf(14, 300, 0.06), abs=1e-5)
    assert chance_of(parse_mark("under 40 HR"), slugger) == pytest.approx(binom.cdf(14, 300, 0.06), abs=1e-5)
    assert needed(parse_mark("40 HR"), slugger) == 15


@pytest.mark.parametrize(("text", "talent"), [(".300", 0.28), ("under 20% K", 0.21), (".900 OPS", 0.85)])
def test_the_odds_on_a_rate_match_simulated_seasons(text, talent):
    mark = parse_mark(text)
    hitter = projection(mark.stat.key, talent, Line(single=60, double=15, hr=15, bb=30, so=62, out=150), sd=0.02)
    finals = simulated(hitter, np.random.default_rng(0)).round(3)
    reached = finals >= mark.threshold if mark.at_least else finals <= mark.threshold
    assert chance_of(mark, hitter) == pytest.approx(reached.mean(), abs=0.015)


def test_only_a_count_is_settled_before_the_season_ends():
    line = Line(hr=40, single=103, out=334)  # .2998
    marks = [parse_mark(text) for text in ("40 HR", "under 40 HR", "41 HR", "under 41 HR", ".300", ".301")]
    assert [settled(mark, mark.stat.of(line), season_over=False) for mark in marks] == [
        True,
        False,
        None,
        None,
        None,
        None,
    ]
    assert [settled(mark, mark.stat.of(line), season_over=True) for mark in marks] == [
        True,
        False,
        False,
        True,
        True,
        False,
    ]
    assert settled(parse_mark("under 20% K"), None, season_over=True) is False


def test_odds_that_hover_around_a_threshold_are_news_once():
    told, news = 0.49, []
    for chance in (0.51, 0.56, 0.48, 0.53, 0.3, 0.7, 0.93, 0.88, 0.99, 0.2):
        if threshold := crossed(told, chance):
            news.append((told := threshold, chance))
    assert news == [(0.5, 0.56), (0.9, 0.93), (0.25, 0.2)]


def test_a_race_in_a_count_matches_the_sum_over_every_pair_of_totals():
    more = np.arange(301)
    joint = np.outer(binom.pmf(more, 300, 0.05), binom.pmf(more, 300, 0.06))
    lead = 3 + more[:, None] - more
    found = race(projection("hr", 0.05, Line(hr=23)), projection("hr", 0.06, Line(hr=20)))
    assert found == pytest.approx([joint[lead > 0].sum(), joint[lead == 0].sum(), joint[lead < 0].sum()], abs=1e-4)


@pytest.mark.parametrize(("key", "talents", "left"), [("woba", (0.36, 0.33), 40), ("fip", (3.2, 3.6), 500)])
def test_a_race_in_a_rate_matches_simulated_seasons(key, talents, left):
    stat, random, banked = STATS[key], np.random.default_rng(0), Line(*(MIX * 600).round().astype(int).tolist())
    one = projection(key, talents[0], banked, left, stat.about_sd)
    other = projection(key, talents[1], banked, 400, stat.about_sd)
    higher = (simulated(one, random) > simulated(other, random)).mean()
    found = race(one, other)
    assert found.ahead == pytest.approx(1 - higher if stat.lower_is_better else higher, abs=0.015)
    assert race(other, one) == pytest.approx(found[::-1], abs=1e-3)


def test_a_finished_race_is_certain():
    one, other = (projection("avg", 0.25, Line(single=hits, out=400), left=0) for hits in (151, 150))
    assert race(one, other) == pytest.approx((1, 0, 0), abs=1e-6)
