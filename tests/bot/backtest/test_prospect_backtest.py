import json
import subprocess
import sys
from datetime import date

import numpy as np
import pandas as pd
import pytest

from bot.backtest import prospect_history as history
from bot.backtest.prospect_fit import fit_prospects
from bot.backtest.prospect_forecast import forecast_prospects
from bot.parameters import load_parameters
from core.errors import Refusal
from core.outcomes import Role


def test_fitted_on_lists_to_2009_it_beats_the_ranking_alone(shared_data, tmp_path):
    data, out = shared_data / "history", tmp_path / "forecast.csv"
    parameters = fit_prospects(data, 2010)
    assert parameters.last_list == max(max(seasons) for seasons in parameters.environment.values()) == 2009
    days = [date(year, month, 1) for year in range(2010, 2014) for month in (3, 10)]
    forecast = forecast_prospects(data, days, parameters)
    for month, most in (("-03-", {"H": 0.996, "P": 0.947}), ("-10-", {"H": 0.96, "P": 0.94})):
        forecast[forecast.as_of.str.contains(month)].to_csv(out, index=False)
        command = [sys.executable, shared_data.parent / "tools/score.py", "prospects", out, "--data", data, "--json"]
        rows = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["prospects"]
        losses = {(row["role"], row["system"]): row["log_loss"] for row in rows}
        assert all(losses[role, "ours"] < share * losses[role, "rank only"] for role, share in most.items())


@pytest.mark.parametrize("day", [date(2010, 3, 1), date(2010, 10, 1)])
def test_deleting_the_future_and_people_leaves_a_forecast_unchanged(shared_data, tmp_path, day):
    data, days, parameters = shared_data / "history", [day], load_parameters().prospects

    def keep(name, rows):
        rows.to_csv(tmp_path / f"{name}.csv.gz", index=False, compression={"method": "gzip", "compresslevel": 1})

    keep("prospect_ranks", history.read(data, "prospect_ranks").query("year <= 2010"))
    keep("war_seasons", history.read(data, "war_seasons").query("season < 2010"))
    for name in ("minor_league_batting", "minor_league_pitching"):
        keep(name, history.read(data, name).query(f"season < {2010 + (day.month == 10)}"))
    if day.month == 10:
        (tmp_path / "plate_appearances").mkdir()
        plays = history.read(data, "plate_appearances/2010")[["date", "batter_id", "pitcher_id"]]
        keep("plate_appearances/2010", plays.query(f"date < '{day}'"))
    whole = forecast_prospects(data, days, parameters)
    assert len(whole) == 100
    pd.testing.assert_frame_equal(forecast_prospects(tmp_path, days, parameters), whole, check_exact=True)


def test_later_sources_give_sound_forecasts(shared_data):
    rows = forecast_prospects(
        shared_data / "history", [date(2019, 3, 1), date(2026, 3, 1)], load_parameters().prospects
    )
    odds = rows.iloc[:, 2:]
    assert np.allclose(odds.sum(axis=1), 1)
    assert rows.groupby("as_of").bust.mean().between(0.2, 0.4).all()


def test_rates_rebuilt_from_innings_match_a_pitchers_counts(shared_data):
    rows = history.read_minors(shared_data / "history")[Role.PITCHER].query("bf >= 300")
    assert (rows.strikeouts - rows.so / rows.bf).abs().mean() < 0.004
    assert (rows.walks - rows.bb / rows.bf).abs().mean() < 0.002


def test_players_who_never_arrived_count_as_busts():
    seasons = {"mlbam_id": 1, "season": [1999, 2002, 2007, 2008], "fwar": [9.0, 1.0, 2.0, 9.0]}
    listings = pd.DataFrame({"mlbam_id": [1, 2, np.nan], "year": 2000})
    assert history.career_war(listings, pd.DataFrame(seasons)).tolist() == [3.0, 0.0, 0.0]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(Refusal, match="prospect_ranks"):
        forecast_prospects(tmp_path, [date(2010, 3, 1)], load_parameters().prospects)
