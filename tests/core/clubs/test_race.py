from itertools import product

import numpy as np
import pytest
from msgspec import structs
from scipy.special import expit

from core.clubs.formats import CLUBS, ROW, Prize, Round, divisions
from core.clubs.series import series_chance
from core.clubs.simulation import Simulation
from core.clubs.strength import SLOPE
from core.clubs.stretches import suppose
from core.games import GameKind, GameState
from tests.core.clubs.leagues import BOS, NYY, day, game, morning, results, reversed_result, season

GAMES = season(60)


def on(number):
    return [each for each in GAMES if each.day == day(number)]


@pytest.fixture(scope="module")
def june():
    return morning(GAMES, 30, {BOS: 0.5})


def test_the_chances_add_up_to_the_places_there_are(june):
    assert june.race().odds.sum(axis=1) == pytest.approx([12, 6, 4, 2, 1], abs=0.002)


def test_the_odds_match_a_plain_simulation(june):
    random, left, seasons = np.random.default_rng(1), june.schedule.left, 8000
    strength = june.strengths.mean + random.normal(0, june.strengths.doubt, (seasons, 30))
    won = random.random((seasons, len(left.ids))) < expit(0.13 + strength[:, left.home] - strength[:, left.away])
    wins = june.schedule.beat.sum(axis=1) + won @ np.eye(30)[left.home] + ~won @ np.eye(30)[left.away]
    race = morning(GAMES, 30, {BOS: 0.5}, year=2021).race()  # A year in which ties were played off.
    for clubs in divisions(2023).values():
        rows = [ROW[club] for club in clubs]
        first = np.bincount((wins[:, rows] + random.random((seasons, 5))).argmax(axis=1), minlength=5) / seasons
        assert [race.chance(club, Prize.DIVISION) for club in clubs] == pytest.approx(first, abs=0.025)
    more = race.outlook(BOS).more_wins()
    totals = race.record(BOS)[0] + np.arange(len(more))
    assert more @ totals == pytest.approx(wins[:, ROW[BOS]].mean(), abs=0.15)
    assert more @ (totals - more @ totals) ** 2 == pytest.approx(wins[:, ROW[BOS]].var(), rel=0.06)


def test_the_same_facts_in_any_order_give_the_same_odds_whatever_comes_later(june):
    other = [reversed_result(each) if each.day >= day(30) else each for each in GAMES[::-1]]
    assert (morning(other, 30, {BOS: 0.5}).race().odds == june.race().odds).all()


def test_a_win_never_hurts_and_the_other_league_never_matters(june):
    american = {club for clubs in divisions(2023, "AL").values() for club in clubs}
    for each in on(30):
        swing = june.race().given({each.id: 1}).odds - june.race().given({each.id: 0}).odds
        assert (swing[:3, ROW[each.home_id]] >= 0).all()
        assert (swing[:3, ROW[each.away_id]] <= 0).all()
        if not american & set(each.team_ids):
            assert not swing[:, [ROW[club] for club in american]].any()


@pytest.mark.parametrize(("number", "within"), [(30, 0.03), (57, 0.05), (59, 0.03)])
def test_a_whole_night_without_simulating_matches_simulating_again(number, within):
    start, night = morning(GAMES, number), results(on(number))
    surprise = (np.array(list(night.values())) - start.race().tonight) @ start.tonight.sides
    learnt = start.strengths._replace(mean=start.strengths.mean + start.strengths.lessons * surprise)
    again = Simulation(start.schedule, learnt, 2023, night).endings().odds
    assert start.race().given(night).odds[:2] == pytest.approx(again[:2], abs=within)


def test_the_last_day_with_every_game_nearly_over():
    start = morning(GAMES, 59)
    nearly = {id_: 0.05 + 0.9 * won for id_, won in results(on(59)).items()}
    again = Simulation(start.schedule, start.strengths, 2023, nearly).endings().odds
    assert start.race().given(nearly).odds[:2] == pytest.approx(again[:2], abs=0.03)
    assert set(start.race().given(results(on(59))).odds[:3].flat) == {0, 1}


def test_a_long_shot_is_not_called_eliminated():
    race = morning(GAMES, 5, {BOS: -8}).race()
    assert 0 < race.chance(BOS, Prize.TITLE) < 0.001


def test_a_rain_out_still_counts_as_a_game_to_come():
    games = [structs.replace(GAMES[0], state=GameState.POSTPONED), *GAMES[1:]]
    assert morning(games, 30).race().games_left(GAMES[0].home_id) == 31


def test_a_stretch_is_worth_its_wins_and_what_they_teach(june):
    race = june.race()
    cold, even, hot = (suppose(race, NYY, wins, 10 - wins) for wins in (2, 5, 8))
    assert cold.playoffs < even.playoffs < hot.playoffs
    assert 6 < hot.expected_wins - cold.expected_wins < 6 * (1 + june.strengths.lessons[ROW[NYY]] * SLOPE * 20) + 0.1
    assert suppose(race, NYY, 30, 0).expected_wins == race.record(NYY)[0] + 30


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (2, 1), (0, 3)])
def test_a_series_against_every_way_to_play_it(wins, losses):
    stage = Round("", "HHAAAHH")
    chances = [expit(0.2 + (0.13 if host == "H" else -0.13)) for host in stage.hosts[wins + losses :]]
    ways = [way for way in product((0, 1), repeat=len(chances)) if wins + sum(way) >= 4]
    exact = sum(np.prod([p if won else 1 - p for p, won in zip(chances, way, strict=True)]) for way in ways)
    assert series_chance(np.array(0.2), 0.13, stage, wins, losses) == pytest.approx(exact)


def test_october():
    race = morning(GAMES, 61).race()
    assert race.odds.sum(axis=1) == pytest.approx([12, 6, 4, 2, 1])
    assert race.odds[3:] == pytest.approx(race.morning.endings.odds[3:], abs=0.015)
    host = next(club for club in CLUBS if race.chance(club, Prize.DIVISION) > race.chance(club, Prize.BYE))
    guest, waiting = race.series(host).opponent, next(club for club in CLUBS if race.chance(club, Prize.BYE))
    assert race.series(host).stage.name == "Wild Card Series"
    assert race.series(waiting)[1:4] == (None, 0, 0)
    assert all(race.series(club) is None for club in CLUBS if not race.chance(club, Prize.PLAYOFFS))

    series = [game(1, 62, host, guest, -1, GameKind.POSTSEASON), game(2, 63, host, guest, -1, GameKind.POSTSEASON)]
    race = morning(GAMES + series, 63).race()
    assert race.series(guest)[1:4] == (host, 1, 0)
    swept = race.given({2: 0})
    assert swept.series(guest)[1:] == (host, 2, 0, 1)
    assert swept.chance(host, Prize.TITLE) == 0
    assert suppose(race, guest, 1, 0).title == pytest.approx(swept.chance(guest, Prize.TITLE))
    assert swept.record(host) == race.record(host)
    assert race.given({2: 0.5}).odds == pytest.approx((swept.odds + race.given({2: 1}).odds) / 2)

    race = morning(GAMES + series, 64).race()
    assert race.series(guest).stage.name == "Division Series"
    assert race.series(host)[1:] == (guest, 0, 2, 0)
