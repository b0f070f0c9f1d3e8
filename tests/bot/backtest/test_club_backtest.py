from datetime import date

import numpy as np
import pandas as pd
import pytest
from msgspec import structs

from bot.backtest.archive import Archive
from bot.backtest.club_fit import ClubSample, Spell, fit_samples
from bot.backtest.club_forecast import club_odds, game_chances
from bot.backtest.club_history import ClubSeason, house_of
from bot.parameters import SHIPPED, ParameterFile, load_parameters
from core.clubs.formats import CLUBS, ROW
from core.clubs.schedule import LeagueSchedule
from core.clubs.strength import game_features
from core.errors import Refusal
from tests.core.clubs import leagues

DAY = date(2018, 4, 4)
BY_SEASON = ("plate_appearances", "batter_games", "pitcher_games", "games")


def season_in(folder, shared_data, change):
    """A history of nothing but 2018, as `change` leaves each table."""
    for name in BY_SEASON:
        (folder / name).mkdir(parents=True)
        rows = pd.read_csv(shared_data / f"history/{name}/2018.csv.gz", nrows=None if name == "games" else 9000)
        change(name, rows).to_csv(folder / name / "2018.csv.gz", index=False)
    return ClubSeason(Archive(folder), house_of(ParameterFile.read(SHIPPED)), 2018)


def test_deleting_the_future_changes_no_forecast(tmp_path, shared_data):
    def without_future(name, rows):
        later = rows.date >= DAY.isoformat()
        if name != "games":
            return rows[~later]
        rows = rows.assign(home_score=rows.home_score.mask(later), away_score=rows.away_score.mask(later))
        return rows[rows.date < "2018-10-01"]  # Two ties were played off that day.

    whole = season_in(tmp_path / "whole", shared_data, lambda name, rows: rows)
    cut = season_in(tmp_path / "cut", shared_data, without_future)
    parameters = load_parameters().clubs
    odds = club_odds(whole, parameters, DAY)
    assert odds.equals(club_odds(cut, parameters, DAY))
    assert (odds.wins.sum(), odds.make_playoffs.sum()) == pytest.approx((2429, 10), abs=0.01)
    early = sum(game.day < DAY for game in whole.games)
    for _, one, other in zip(
        range(early), game_chances(whole, parameters), game_chances(cut, parameters), strict=False
    ):
        assert one == other


def test_a_season_with_no_schedule_is_refused(tmp_path):
    with pytest.raises(Refusal, match="games/2018"):
        ClubSeason(Archive(tmp_path), house_of(ParameterFile.read(SHIPPED)), 2018)


def test_the_fit_finds_the_weights_and_the_doubt_that_made_the_seasons():
    random, samples, schedule = np.random.default_rng(0), [], leagues.season()
    home, away = np.array([(ROW[game.home_id], ROW[game.away_id]) for game in schedule]).T
    for _ in range(8):
        batting = random.normal(0, 0.5, 30)
        ratings, strength = (
            leagues.ratings(dict(zip(CLUBS, batting, strict=True))),
            0.4 * batting + random.normal(0, 0.2, 30),
        )
        leads = 0.13 + strength[home] - strength[away] + random.logistic(size=len(home))
        margins = np.sign(leads) * np.ceil(2.3 * np.abs(leads))
        games = [
            structs.replace(game, home_score=30 + m, away_score=30) for game, m in zip(schedule, margins, strict=True)
        ]
        edges = pd.DataFrame(game_features(game, ratings, np.zeros(30)) for game in games)
        samples.append(ClubSample(edges, margins, [Spell(LeagueSchedule.on(leagues.day(0), games), ratings, margins)]))
    fitted = fit_samples([2023], samples)
    assert (fitted.home_field, fitted.weights["batting"]) == pytest.approx((0.13, 0.4), abs=0.07)
    assert fitted.doubt[0] == pytest.approx(0.2, abs=0.035)
