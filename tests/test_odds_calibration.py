"""Stated odds against real seasons. The benchmark adds every kind of mark, and mid-season dates out of sample."""

import pytest

from benchmarks.odds_calibration import Day, calibration, odds_table
from bot.backtest.archive import Archive
from bot.parameters import load_parameters
from core.house.model import House
from core.outcomes import Role


def test_opening_day_odds_come_true_as_often_as_stated_in_seasons_that_the_model_never_saw(shared_data):
    """These seasons have no published lines or rosters, so this is also the bot without them."""
    parameters, archive, years = load_parameters(), Archive(shared_data / "history"), (2024, 2025)
    assert max(parameters.totals.fitted_on) < min(years)
    house = House(parameters.house, parameters.totals)
    days = [Day(archive, house, role, archive.season(year).first_day) for year in years for role in Role]
    answers = [answer for day in days for answer in day.odds(["hr", "rbi", "sb", "w", "p_so"])]
    bands = calibration(odds_table(answers), (0, 0.05, 0.2, 0.5, 0.8, 1))
    assert bands.questions.min() > 100
    # A player's marks rise and fall together, so a band holds far fewer independent answers than questions.
    for band, slack in zip(bands.itertuples(), (0.003, 0.02, 0.04, 0.05, 0.04), strict=True):
        assert band.happened == pytest.approx(band.stated, abs=slack), bands
