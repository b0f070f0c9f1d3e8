import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from benchmarks.win_probability import situation_of
from bot.parameters import load_parameters
from core.games import Situation
from core.win_probability import Rules, WinProbability, WinProbabilityParameters


@pytest.fixture(scope="module")
def fitted():
    return load_parameters().win_probability


@pytest.fixture(scope="module")
def even(fitted):
    return WinProbability(fitted, Rules(), 0.5)


@pytest.mark.parametrize("rules", [Rules(), Rules(7), Rules(9, False)])
@pytest.mark.parametrize("opening", [0.25, 0.53, 0.8])
def test_the_first_pitch_has_the_opening_chance(fitted, rules, opening):
    assert WinProbability(fitted, rules, opening).at(Situation()) == pytest.approx(opening, abs=0.003)


def test_it_agrees_with_playing_the_game_out(fitted):
    runs = np.array(fitted.runs)
    runs /= runs.sum(axis=1, keepdims=True)
    model = WinProbability(WinProbabilityParameters(*[runs.tolist()] * 5), Rules(), 0.5)
    random, games = np.random.default_rng(1), 200_000

    def half(state):
        return random.choice(runs.shape[1], games, p=runs[state])

    lead = -1 + half(8 + 0b011) - half(0) + half(0)  # Bottom of the eighth, one out, two on, down a run.
    while not lead.all():
        lead = np.where(lead == 0, half(0b010) - half(0b010), lead)
    assert model.at(situation_of(8, False, 1, 0b011, -1)) == pytest.approx((lead > 0).mean(), abs=0.004)


@pytest.mark.parametrize(
    ("situation", "chance"),
    [
        (situation_of(9, True, 3, 0, 1), 1),
        (situation_of(9, False, 1, 5, 1), 1),
        (situation_of(9, False, 3, 0, -1), 0),
        (situation_of(13, False, 3, 0, -40), 0),
        (situation_of(11, False, 0, 0, 2), 1),
    ],
)
def test_a_finished_game_is_certain(even, situation, chance):
    assert even.at(situation) == chance


def test_a_seven_inning_game_ends_in_the_seventh(fitted, even):
    assert WinProbability(fitted, Rules(7), 0.5).at(situation_of(7, False, 0, 0, 1)) == 1
    assert even.at(situation_of(7, False, 0, 0, 1)) < 0.9


def test_a_run_in_the_top_of_the_tenth_is_worth_less_with_the_free_runner(fitted, even):
    down_one = situation_of(10, True, 3, 0, -1)
    assert even.at(down_one) == even.at(situation_of(10, False, 0, 0b010, -1))
    assert even.at(down_one) > 0.35 > 0.2 > WinProbability(fitted, Rules(9, False), 0.5).at(down_one)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.builds(situation_of, st.integers(1, 12), st.booleans(), st.integers(0, 2), st.integers(0, 7), st.integers(-9, 9))
)
def test_a_run_helps_and_an_out_hurts(even, situation):
    now = even.at(situation)
    assert even.at(structs.replace(situation, home_score=situation.home_score + 1)) >= now - 1e-9
    after_an_out = even.at(structs.replace(situation, outs=situation.outs + 1))
    assert (after_an_out - now) * (1 if situation.top else -1) >= -0.002
