from datetime import date, timedelta

import numpy as np
import pytest
from msgspec import structs
from scipy import stats

from core.belief import Belief, Hump
from core.contest.calibration import calibration
from core.contest.crowd import pooled
from core.contest.scoring import Call, GameLog, TalentStakes, morning_of, score
from core.game_lines import GameLine
from core.outcomes import EMPTY, Line, Role
from core.stats import MIX_STATS, STATS
from tests.core.contest.worlds import HOUSE, play_out, points_by_month
from tests.core.samples import MIX

APRIL = date(2023, 4, 1)
HOUR = 3600
BULL = Hump(0.045, 0.006)


def evening(day):
    return morning_of(APRIL + timedelta(days=day)) + 14 * HOUR


def game(day, **counts):
    return GameLine(
        day + 1, 1, Role.HITTER, 2023, APRIL + timedelta(days=day), 1, Line(**counts), started_at=evening(day)
    )


def call(fan=BULL, *, house=HOUSE, stat="hr", start=0.0, end=None, banked=EMPTY, evidence=EMPTY):
    return Call(1, 2023, 1, 1, stat, TalentStakes((), (fan,), evidence, house, tuple(MIX), banked), start, end)


def scored(log, entry):
    trial = log.played(entry)
    return trial and score([trial])[0]


def log_chance(hump, hr, pa, earlier=(0, 0)):
    size = hump.mean * (1 - hump.mean) / hump.sd**2 - 1
    return stats.betabinom.logpmf(hr, pa, hump.mean * size + earlier[0], (1 - hump.mean) * size + earlier[1])


def test_ten_points_are_a_doubling_of_the_chance_given_to_the_results():
    score = scored(GameLog([game(0, hr=9, out=191), game(1, hr=14, so=186)]), call())
    assert 2 ** (score.points / 10) == pytest.approx(np.exp(log_chance(BULL, 23, 400) - log_chance(HOUSE, 23, 400)))


@pytest.mark.parametrize("key", MIX_STATS)
def test_the_houses_own_belief_scores_exactly_nothing(key):
    house = Hump(STATS[key].typical, STATS[key].about_sd)
    log = GameLog([game(0, hr=2, so=1), game(1, hr=40, single=90, bb=30, so=80, out=200)])
    assert scored(log, call(house, house=house, stat=key, start=evening(0) + HOUR)).points == 0


def test_entries_scored_together_get_the_ratio_of_their_beliefs_evidence():
    log = GameLog([game(0, hr=2, so=9, out=20), game(1, hr=9, single=40, bb=20, so=50, out=130)])
    entries = []
    for key, stat in MIX_STATS.items():
        house = Hump(stat.typical, stat.about_sd)
        entry = call(house=house, stat=key, start=evening(0) + HOUR, evidence=Line(single=3, out=4))
        for humps in (
            (Hump(1.1 * house.mean, house.sd),),
            (Hump(0.9 * house.mean, 0, 0.3), house._replace(weight=0.7)),
        ):
            entries.append(structs.replace(entry, stakes=structs.replace(entry.stakes, humps=humps)))
    scores = score([log.played(entry) for entry in entries])
    assert [each.call for each in scores] == entries
    for each in scores:
        fan, house = (
            belief.updated(each.results).log_evidence - belief.log_evidence for belief in each.played.beliefs()
        )
        assert each.points == pytest.approx(10 * (fan - house) / np.log(2), abs=1e-4)


def test_only_the_stated_stat_is_scored():
    lines = ({"out": 95}, {"so": 95}, {"bb": 50, "triple": 45})
    points = [scored(GameLog([game(0, hr=5, **line)]), call()).points for line in lines]
    assert points == pytest.approx([points[0]] * 3)


def test_results_that_had_not_reached_the_bot_teach_both_sides_and_score_for_neither():
    log = GameLog([game(0, hr=1, out=9), game(1, hr=4), game(2, hr=10, out=290)])
    seen = Line(hr=1, out=9)
    score = scored(log, call(start=evening(1) + HOUR, banked=seen, evidence=seen))
    expected = log_chance(BULL, 10, 300, (5, 9)) - log_chance(HOUSE, 10, 300, (4, 0))
    assert (score.results.pa, score.points) == (300, pytest.approx(10 * expected / np.log(2)))


@pytest.mark.parametrize("started_at", [evening(1), 0.0, evening(2)], ids=["known", "unknown", "resumed next day"])
def test_a_game_under_way_belongs_to_the_entry_that_was_live_when_it_began(started_at):
    log, edit = GameLog([structs.replace(game(1, hr=2, out=2), started_at=started_at)]), evening(1) + HOUR
    assert scored(log, call(end=edit)).results.pa == 4
    assert scored(log, call(start=edit)) is None


def test_a_total_cannot_be_split_so_it_is_never_scored():
    assert scored(GameLog([structs.replace(game(30, hr=12, out=90), game_id=0)]), call()) is None


def test_honest_beliefs_score_best():
    """The fan knows more than the house: talent really is drawn from `truth`."""
    truth = Hump(0.037, 0.004)
    seasons = play_out(np.random.default_rng(1), truth, 4000)
    honest = points_by_month([truth], seasons)[:, -1]
    distortions = {
        "hedged": [Hump(0.034, 0.004)],
        "exaggerated": [Hump(0.041, 0.004)],
        "too sure": [Hump(0.037, 0.0005)],
        "too vague": [Hump(0.037, 0.009)],
        "both ways": [Hump(0.027, 0, 0.5), Hump(0.047, 0, 0.5)],
        "the house's": [HOUSE],
    }
    for name, stated in distortions.items():
        cost = honest - points_by_month(stated, seasons)[:, -1]
        assert cost.mean() > 3 * stats.sem(cost), name


def test_no_rule_for_quitting_beats_a_house_that_is_right():
    points = points_by_month([BULL], play_out(np.random.default_rng(2), HOUSE, 4000))
    for quits in (points > 0, points > 5, points < 0, points < -5):
        quits[:, -1] = True
        kept = points[np.arange(len(points)), quits.argmax(axis=1)]
        assert kept.mean() < -3 * stats.sem(kept)


def test_volume_without_insight_loses_and_buys_no_better_chance_of_a_big_score():
    rng = np.random.default_rng(3)
    guesses = [Hump(HOUSE.mean + rng.choice([-0.5, 0.5]) * HOUSE.sd, HOUSE.sd) for _ in range(100)]
    totals = np.cumsum([points_by_month([guess], play_out(rng, HOUSE, 500))[:, -1] for guess in guesses], axis=0)
    few, some, many = totals[[4, 24, 99]].mean(axis=1)
    assert 0 > few > some > many
    # However many entries are made, 30 points come up at most one time in 2**3.
    lucky = int((totals.max(axis=0) >= 30).sum())
    assert stats.binomtest(lucky, 500, 1 / 8, alternative="greater").pvalue > 0.05


def test_true_ranges_hold_four_times_in_five_and_cocky_ones_do_not():
    seasons = play_out(np.random.default_rng(4), Hump(0.031, 0.012), 300)[:, -1].astype(int).tolist()
    entry = call(Hump(0.031, 0.001), house=Hump(0.031, 0.012))
    judged = calibration([scored(GameLog([structs.replace(game(0), line=Line(*line))]), entry) for line in seasons])
    assert judged.house == pytest.approx((0.1, 0.8, 0.1), abs=0.05)
    assert judged.fan[1] < 0.62


def test_the_crowd_counts_each_fan_once_whatever_the_shape_of_their_belief():
    stated = [[Hump(0.02, 0.004)], [Hump(0.03, 0, 0.5), Hump(0.07, 0, 0.5)], [Hump(0.05, 0.006)]]
    crowd = pooled([Belief.of(STATS["hr"], humps, MIX) for humps in stated], MIX, 0.002)
    assert crowd.mean == pytest.approx(0.04, abs=1e-4)
    assert crowd.at_most(np.array([0.062])) == pytest.approx(1 - 1 / 6 - 0.03 / 3, abs=0.005)
