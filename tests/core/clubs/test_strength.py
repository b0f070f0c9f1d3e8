import numpy as np
import pytest
from msgspec import structs

from bot.parameters import load_parameters
from core.clubs.formats import CLUBS, ROW
from core.clubs.outlook import causes
from core.clubs.ratings import Rating, add_up
from core.clubs.schedule import LeagueSchedule
from core.clubs.strength import ClubModel, form_of
from core.outcomes import Line, Role
from core.people import SeasonLine
from tests.core.clubs.leagues import BOS, NYY, day, game, morning, ratings, season


def form(games, rated=None, number=20):
    return form_of(LeagueSchedule.on(day(number), games), rated or ratings())[0][ROW[BOS]]


def test_form_is_the_posterior_mean_of_a_normal_model():
    games = season(20)
    schedule = LeagueSchedule.on(day(20), games)
    sides, age = schedule.played.sides, day(20).toordinal() - schedule.played.days
    covariance = sides @ sides.T / 120 + np.diag(np.exp(age / 300))
    expected = sides.T / 120 @ np.linalg.solve(covariance, 5 * np.tanh(schedule.margins / 5))
    assert form(games) == pytest.approx(expected[ROW[BOS]])


def test_runs_count_but_a_rout_is_not_worth_its_runs_and_old_games_fade():
    close, clear, rout = (form([game(1, 19, BOS, NYY, margin)]) for margin in (1, 5, 20))
    assert 0 < close < clear < rout < 1.5 * clear
    assert form([game(1, 19, BOS, NYY, 5)], number=160) < 0.7 * clear


def test_winning_with_good_players_is_no_surprise():
    players = {(1, Role.HITTER): Rating(1.5, 36, club=BOS)}
    used = add_up(players, [SeasonLine(1, Role.HITTER, 2023, Line(out=500), team_id=BOS)])
    assert abs(form([game(1, 19, BOS, NYY, 1)], used)) < 0.1 * form([game(1, 19, BOS, NYY, 1)])


def test_the_shipped_model_favors_home_an_ace_a_full_line_up_and_the_platoon():
    players = {(club, Role.HITTER): Rating(0, 3.5, hand="L", club=club) for club in CLUBS}
    players |= {(1, Role.PITCHER): Rating(1.2, 4.8, 5, 1, "R"), (2, Role.PITCHER): Rating(0, 4, 0, 1, "R")}
    players |= {(3, Role.PITCHER): Rating(0, 4, 0, 1, "L")}
    model = ClubModel(load_parameters().clubs, LeagueSchedule.on(day(0), []), add_up(players, ()))
    even = structs.replace(
        game(1, 0, BOS, NYY), home_starter_id=2, away_starter_id=2, home_lineup=(BOS,) * 9, away_lineup=(NYY,) * 9
    )

    def chance(**changes):
        return model.opening_chance(structs.replace(even, **changes))

    assert 0.52 < chance() < 0.55
    assert 0.6 < chance(home_starter_id=1) < 0.7
    assert chance(home_lineup=(BOS,) * 6 + (7, 8, 9)) < chance() < chance(home_starter_id=3)


def test_a_better_roster_is_put_down_to_the_roster():
    before, after = (morning(season(60), 10, batting).race().outlook(BOS) for batting in ({}, {BOS: 0.5}))
    results, from_form, roster = causes(before, after)
    assert roster == pytest.approx(after.expected_wins - before.expected_wins, rel=0.07)
    assert (results, from_form) == pytest.approx((0, 0), abs=0.2)
