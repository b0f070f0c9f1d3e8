import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.contest.totals import MAX_WEIGHT, TotalStakes
from core.errors import Refusal
from core.guesses import Guess, GuessShape
from core.outcomes import Line
from core.outlook import Outlook
from core.priors import Prior, fan_projections, state_terms
from core.projection import Forecast, PlayingTime
from core.reweighting import check_possible, log_weight, reweigh, weigh
from core.stats import CLUB_STATS, STATS
from tests.core.samples import MIX

HR = STATS["hr"]
PA = np.arange(0, 801, 40)


def outlook(likely_pa, banked=Line(), left=1.0):  # noqa: B008
    weights = stats.gamma.pdf(PA + 20, 4, scale=likely_pa / 4) * (PA <= 720)
    time = PlayingTime(np.rint(PA * left).astype(int), weights / weights.sum())
    return Outlook(MIX, (np.diag(MIX) - np.outer(MIX, MIX)) / 600, time, banked)


def about(number):
    return (Guess(GuessShape.ABOUT, number),)


def prior(key, guesses, view):
    return Prior(1, 1, key, 2023, state_terms(STATS[key], guesses, view), 0.0, None)


@given(st.sampled_from(["hr", "hits", "rbi", "tb", "pa"]), st.floats(0.1, 3.5), st.sampled_from([150, 550]))
def test_a_fan_s_number_is_his_mean_and_pays_him_if_it_comes_true(key, multiple, likely_pa):
    house = outlook(likely_pa).project(STATS[key])
    number = round(min(house.expected * multiple, 0.85 * house.most), 1)
    weights = weigh(about(number), house)
    assert reweigh(weights, house).expected == pytest.approx(number, rel=0.01, abs=0.02)
    own, *others = log_weight(weights, np.array([number, *house.final.values]))
    assert own > -1e-3
    assert min(others) >= np.log(0.005) - 1e-6


def test_fifteen_homers_for_a_rookie_mostly_says_that_he_will_play():
    """The house gives him 150 PA. He then plays every day, and hits them at the pace that the fan expected."""
    fan = prior("hr", about(15), outlook(150))
    for played in (0.1, 0.3, 0.6, 0.9):
        view = outlook(620, Line(hr=round(15 * played), out=round(600 * played)), 1 - played)
        house = view.project(HR).expected
        assert min(15, house) - 0.5 < fan.project_each([view], [()])[0].expected < max(15, house) + 4


def test_the_projection_is_the_mean_of_the_fan_s_seasons_that_fit_what_has_happened():
    """Played out by brute force: two halves of a season, each of unknown length, for a hitter of known talent."""
    rng, time = np.random.default_rng(0), PlayingTime(np.array([50, 300]), np.array([0.6, 0.4]))
    first, second = (rng.binomial(rng.choice(time.pa, 400_000, p=time.weights), 0.031) for _ in range(2))
    weights = weigh(about(18), Forecast.of_total(HR, 0, np.bincount(first + second) / len(first), 150))
    later = Forecast.of_total(HR, 9, np.bincount(second) / len(second), 150)
    totals = (first + second)[first == 9]
    assert reweigh(weights, later).expected == pytest.approx(
        np.average(totals, weights=np.exp(log_weight(weights, totals))), abs=0.15
    )


@pytest.mark.parametrize(("low", "high"), [(12, 25), (2, 6), (30, 40), (1, 45), (16, 18)])
def test_a_range_holds_the_middle_80_percent_of_the_total(low, high):
    house = outlook(550).project(HR)
    spread = reweigh(weigh([Guess(GuessShape.BETWEEN, low, high=high)], house), house).final.spread
    assert (spread.p10, spread.p90) == (low, high)


def test_scenarios_start_at_their_chances_and_the_season_picks_between_them():
    fan = prior("hr", [Guess(GuessShape.EXACTLY, 8, 0.3), Guess(GuessShape.EXACTLY, 26, 0.7)], outlook(550))
    assert fan.project_each([outlook(550)], [()])[0].scenario_chances == pytest.approx([0.3, 0.7], abs=1e-3)
    assert fan.project_each([outlook(550, Line(hr=2, out=300), 0.5)], [()])[0].scenario_chances[0] > 0.7


@pytest.mark.parametrize(("number", "reason"), [(8, "already has 10"), (100, "cannot get to 100")])
def test_only_a_total_that_cannot_happen_is_refused(number, reason):
    house = outlook(550, Line(hr=10, out=500), 0.1).project(HR)
    with pytest.raises(Refusal, match=reason):
        check_possible(about(number), house)
    for possible in (10, 40):
        check_possible(about(possible), house)
        assert reweigh(weigh(about(possible), house), house).expected == pytest.approx(possible, abs=0.15)


@pytest.mark.parametrize(("said", "odds", "meant"), [(0.7, 0.2, 0.7), (1, 0.5, 0.8), (1, 0.0, 2 / 3), (0, 0.2, 1 / 17)])
def test_a_club_s_yes_or_no_gets_the_chance_that_the_fan_meant(said, odds, meant):
    house = Forecast.of_total(CLUB_STATS["playoffs"], 0, [1 - odds, odds], 1)
    assert reweigh(weigh(about(said), house), house).expected == pytest.approx(meant, abs=2e-3)


def test_a_prior_on_playing_time_carries_to_counts_but_not_to_a_total_that_the_fan_gave():
    view = outlook(150)
    plays, homers = prior("pa", about(600), view), prior("hr", about(9), view)
    assert fan_projections(HR, [plays], [view], [()])[0].expected == pytest.approx(600 * 0.031, rel=0.01)
    assert fan_projections(HR, [plays, homers], [view], [()])[0].expected == pytest.approx(9, abs=0.02)
    assert fan_projections(STATS["hits"], [homers], [view], [()])[0] is view.project(STATS["hits"])
    assert fan_projections(STATS["p_so"], [prior("ip", about(0), view)], [view], [()])[0].expected < 1


@pytest.mark.parametrize("number", [0, 5, 12, 25, 60, 140])
def test_no_number_expects_to_beat_a_house_that_is_right(number):
    house = outlook(550).project(HR)
    stakes = TotalStakes.freeze(about(number), weigh(about(number), house), house, 0.0)
    paid = np.array([stakes.price(Forecast.of_total(HR, total, [1], total), 1.0).worth for total in house.final.values])
    assert paid.max() <= MAX_WEIGHT * 1.0001
    assert house.final.pmf @ paid <= (stakes.opening.worth + stakes.forfeit) * 1.0001
    assert house.final.pmf @ np.log(paid / (stakes.opening.worth + stakes.forfeit)) < 0
