"""Stated odds for home-run marks against real seasons. The benchmark adds mid-season dates out of sample."""

import pytest

from benchmarks.odds_calibration import calibration, stated_odds
from bot.backtest.archive import Archive
from bot.parameters import load_parameters
from core.house.model import House


def assert_calibrated(odds):
    bands = calibration(odds, (0, 0.05, 0.2, 0.5, 0.8, 1))
    assert bands.questions.min() > 100
    # A player's marks rise and fall together, so a band holds far fewer independent answers than questions.
    for band, slack in zip(bands.itertuples(), (0.005, 0.035, 0.06, 0.07, 0.06), strict=True):
        assert band.happened == pytest.approx(band.stated, abs=slack), bands


def test_opening_day_odds_come_true_as_often_as_stated_in_seasons_that_the_model_never_saw(shared_data):
    parameters, years = load_parameters().house, (2024, 2025)
    assert max(parameters.fitted_on) < min(years)
    assert_calibrated(
        stated_odds(Archive(shared_data / "history"), House(parameters, load_parameters().totals), years, months=())
    )


def test_mid_season_odds_stay_calibrated_in_seasons_that_it_was_fitted_on(shared_data):
    house = House(load_parameters().house, load_parameters().totals)
    assert_calibrated(
        stated_odds(Archive(shared_data / "history"), house, (2022, 2023), months=(7,)).query("month == 7")
    )
