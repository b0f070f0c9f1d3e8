import numpy as np
import pytest
from scipy.special import logit

from core.house.facts import ParkSeason
from core.house.links import LINK_COUNT, Link
from core.house.parameters import ParkParameters
from core.house.parks import Parks, learnt
from core.outcomes import Line

ATHLETICS, OAKLAND, SACRAMENTO, SOMEWHERE_NEW = 133, 10, 2529, 9999
VARIANCE = 0.02


def season(year, venue, home_runs, share=1):
    home, away = (Line(hr=round(hr * share), out=round((4000 - hr) * share)) for hr in (home_runs, 180))
    return ParkSeason(year, ATHLETICS, venue, home, away)


def effect(fitted, year, seen=(), back=0):
    parameters = ParkParameters(learnt({}, fitted), [VARIANCE] * LINK_COUNT, [0.0] * LINK_COUNT)
    return Parks(parameters, year, seen, 6).at([ATHLETICS], np.zeros(1), back)[0, Link.HOME_RUN]


def test_a_season_is_shrunk_as_a_normal_update_would():
    gap, luck = logit(240 / 4000) - logit(180 / 4000), 1 / 240 + 1 / 3760 + 1 / 180 + 1 / 3820
    expected = 0.72 * gap * VARIANCE / (VARIANCE + luck) * 29 / 30
    assert effect([season(2023, OAKLAND, 240)], 2024) == pytest.approx(expected, rel=0.02)


def test_a_club_that_moves_leaves_its_park_behind_and_its_past_stays_there():
    fitted = [season(2023, OAKLAND, 130)]
    assert effect(fitted, 2024) < -0.1
    assert effect(fitted, 2025) == 0
    assert effect(fitted, 2025, back=1) < -0.1


def test_a_move_that_nobody_foresaw_is_learnt_from_the_games_played_there():
    fitted = [season(2026, SACRAMENTO, 240)]
    opening, april, autumn = (effect(fitted, 2028, [season(2028, SOMEWHERE_NEW, 130, share)]) for share in (0, 0.1, 1))
    assert autumn < april < opening == 0


def test_a_season_that_was_fitted_on_is_not_counted_again():
    fitted = [season(2026, SACRAMENTO, 240)]
    assert effect(fitted, 2027, fitted) == effect(fitted, 2027)
