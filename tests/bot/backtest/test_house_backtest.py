"""`fit` and `forecast` on a slice of the real history: Boston's games, and the careers of a share of the players."""

import shutil
from datetime import date

import pandas as pd
import pytest
from typer.testing import CliRunner

from bot.backtest.archive import Archive
from bot.backtest.forecast import forecast_players
from bot.backtest.tables import read_minor_seasons
from bot.cli.main import build_cli
from bot.parameters import ParameterFile, load_parameters
from core.errors import Refusal
from core.house.model import House
from core.house.parameters import HouseParameters
from core.outcomes import Role

AS_OF = date(2019, 6, 1)
RED_SOX = 111
MINORS = ("minor_league_batting", "minor_league_pitching")
BOARDS = ("statcast/batter_expected_stats", "statcast/batter_exit_velocity")
SEASON_TABLES = ("batting_seasons", "pitching_seasons", *MINORS, *BOARDS)
TRACKED = ("statcast/plate_appearances_2026", "statcast/batted_balls/2026")


def year_of(rows):
    if "date" in rows:
        return rows.date.str[:4].astype(int)
    return rows.yearID if "yearID" in rows else rows.season


@pytest.fixture(scope="module")
def tables(shared_data):
    def read(name):
        return pd.read_csv(shared_data / "history" / f"{name}.csv.gz", low_memory=False)

    found = {f"plate_appearances/{year}": read(f"plate_appearances/{year}") for year in (2018, 2019)}
    found = {name: rows.query("'BOS' in batting_team or 'BOS' in fielding_team") for name, rows in found.items()}
    plays = found["plate_appearances/2019"]
    red_sox = {*plays.query("batting_team == 'BOS'").batter_id, *plays.query("fielding_team == 'BOS'").pitcher_id}
    for name in SEASON_TABLES:
        rows = read(name)
        found[name] = rows[(year_of(rows) >= 2012) & (rows.mlbam_id.isin(red_sox) | (rows.mlbam_id % 7 == 0))]
    found |= {name: read(name).query("batter_id % 7 == 0") for name in TRACKED}
    return found | {"people": read("people")}


@pytest.fixture
def folder(tmp_path, shared_data):
    def write(tables):
        data = tmp_path / str(len(list(tmp_path.iterdir()))) / "history"
        for name, rows in tables.items():
            (data / name).parent.mkdir(parents=True, exist_ok=True)
            rows.to_csv(data / f"{name}.csv.gz", index=False, compression={"method": "gzip", "compresslevel": 1})
        shutil.copy(shared_data / "history" / "calendar.csv", data)
        return data

    return write


def as_it_stood(tables, day):
    """Delete everything from a day on: plays, that year's season rows, debuts, and people yet to appear."""
    left = {
        name: rows[rows.date < day.isoformat() if "date" in rows else year_of(rows) < day.year]
        for name, rows in tables.items()
        if name != "people"
    }
    ids = [rows[name] for rows in left.values() for name in ("mlbam_id", "batter_id", "pitcher_id") if name in rows]
    people = tables["people"].drop(columns="debut")
    return {name: rows for name, rows in left.items() if len(rows)} | {
        "people": people[people.mlbam_id.isin(pd.concat(ids))]
    }


def run(*arguments):
    return CliRunner().invoke(build_cli(), list(map(str, arguments)), catch_exceptions=False)


def forecast(data, role=Role.HITTER, day=AS_OF):
    return forecast_players(Archive(data), House(load_parameters().house, load_parameters().totals), role, [day])


@pytest.mark.parametrize("day", [AS_OF, date(2026, 6, 1)])
def test_deleting_everything_from_the_day_on_leaves_a_forecast_unchanged(tables, folder, day):
    whole, cut = folder(tables), folder(as_it_stood(tables, day))
    for role in Role:
        pd.testing.assert_frame_equal(forecast(whole, role, day), forecast(cut, role, day), check_exact=True)
    assert not forecast(whole, day=day).hr.equals(forecast(whole, day=day.replace(day=2)).hr)


def test_a_fit_is_reproducible_and_sees_nothing_from_its_year_on(tables, folder, tmp_path):
    outs = [tmp_path / "whole.json", tmp_path / "cut.json"]
    for data, out in zip((folder(tables), folder(as_it_stood(tables, date(2019, 1, 1)))), outs, strict=True):
        assert "prospects section is left empty" in run("fit", "--data", data, "--before", 2019, "--out", out).stderr
    whole, cut = (ParameterFile.read(out).get("house", HouseParameters) for out in outs)
    assert whole.fitted_on == [2018]
    assert whole == cut

    command = ("--data", folder(tables), "--as-of", AS_OF, "--out", tmp_path / "out.csv", "--params", outs[1])
    assert run("forecast", "hitters", *command).stderr == ""
    rows = pd.read_csv(tmp_path / "out.csv").set_index("mlbam_id")
    assert list(rows) == ["as_of", "so", "bb", "hbp", "hr", "single", "double", "triple", "hr_pmf"]
    assert rows.hr[502110] > 1.5 * rows.hr[456030]  # J. D. Martinez and Dustin Pedroia.
    assert all(sum(map(float, text.split())) == pytest.approx(1, abs=1e-4) for text in rows.hr_pmf)
    with pytest.raises(Refusal, match="no prospects section"):
        run("forecast", "prospects", *command)


def test_batted_balls_count_where_a_season_has_them(tables, folder):
    tracked, day = folder(tables), date(2026, 6, 1)
    untracked = folder(tables | {name: tables[name].assign(launch_speed=None) for name in TRACKED})
    assert (forecast(tracked, day=day).hr != forecast(untracked, day=day).hr).sum() > 40


@pytest.mark.parametrize("kept", [("plate_appearances/2019",), ("batting_seasons", "pitching_seasons")])
def test_one_kind_of_file_is_enough_for_a_forecast(tables, folder, kept):
    data = folder({name: tables[name] for name in kept})
    (data / "calendar.csv").unlink()
    for role in Role:
        rows = forecast(data, role)
        assert len(rows) > 100
        assert rows.so.between(0.05, 0.7).all()


def test_bad_input_is_refused_in_words(tmp_path):
    (tmp_path / "plate_appearances").mkdir()
    command = ("forecast", "hitters", "--data", tmp_path, "--as-of", AS_OF, "--out")
    with pytest.raises(Refusal, match="no hitters in 2019"):
        run(*command, tmp_path / "out.csv")
    with pytest.raises(Refusal, match="Cannot write"):
        run(*command, tmp_path / "nowhere" / "out.csv")
    with pytest.raises(Refusal, match="nothing to fit"):
        run("fit", "--data", tmp_path, "--out", tmp_path / "out.json")
    plays = tmp_path / "plate_appearances" / "2019.csv.gz"
    pd.DataFrame({"date": ["2019-04-01"]}).to_csv(plays)
    with pytest.raises(Refusal, match="no `game_id` column"):
        run(*command, tmp_path / "out.csv")
    with pytest.raises(Refusal, match="not a parameter file"):
        run(*command, tmp_path / "out.csv", "--params", plays)
    plays.write_bytes(plays.read_bytes()[:-12])
    with pytest.raises(Refusal, match="cannot be read"):
        run(*command, tmp_path / "out.csv")


def test_minor_league_counts_are_worked_back_out_of_rates(tables, folder):
    full = tables[MINORS[0]].query("source == 'fg_all' and pa > 300")
    rates_only = full.assign(**dict.fromkeys(["ab", "h", "doubles", "triples", "hr", "bb", "hbp", "so", "sf"]))
    true, rebuilt = (read_minor_seasons(folder({MINORS[0]: rows}), Role.HITTER) for rows in (full, rates_only))
    assert len(true) == len(rebuilt) > 100
    misses = (true - rebuilt).eval("extra_bases = double + 2 * triple + 3 * hr")
    assert misses[["so", "bb", "hr", "extra_bases"]].abs().mean().max() < 1.5
