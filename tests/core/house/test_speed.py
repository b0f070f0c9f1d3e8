import numpy as np
import pytest

from core.house.speed import fastball_change


def test_a_starter_who_has_lost_two_and_a_half_mph_is_noticed():
    usual = [(50, 96.0), (0, 0.0), (50, 96.4), (50, 95.6)]
    assert fastball_change(usual, (20, 93.5)) == pytest.approx((96.0, 93.5))
    assert fastball_change(usual, (20, 95.0)) is None
    assert fastball_change(usual, (3, 93.5)) is None
    assert fastball_change([], (50, 90.0)) is None


def test_an_unchanged_pitcher_seldom_sets_it_off():
    seasons = np.random.default_rng(0).normal(95, np.hypot(0.6, 1 / np.sqrt(20)), (2000, 9))
    alarms = [fastball_change([(20, speed) for speed in row[:-1]], (20, row[-1])) for row in seasons]
    assert 0 < sum(alarm is not None for alarm in alarms) < 40
