"""`forecast totals`, and what it may know of rosters."""

import shutil
from datetime import date

import pandas as pd
import pytest
from typer.testing import CliRunner

from bot.backtest.archive import Archive, total_of
from bot.backtest.rosters import Rosters
from bot.cli.main import build_cli
from core.outcomes import Role
from core.people import RosterStatus

AS_OF = date(2019, 6, 1)
DEVERS, SALE, PEDROIA = 646240, 519242, 456030
BY_GAME = ("plate_appearances/2019", "batter_games/2019", "pitcher_games/2019")
BY_PLAYER = (
    *("batting_seasons", "pitching_seasons"),
    *(f"{name}/to_2023" for name in ("published_hitter_lines", "published_pitcher_lines", "injured_list")),
)


def write(data, tables):
    for name, rows in tables.items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        rows.to_csv(data / f"{name}.csv.gz", index=False, compression={"method": "gzip", "compresslevel": 1})
    return data


@pytest.fixture(scope="module")
def tables(shared_data):
    """Boston's games of 2019, and its players."""
    source = shared_data / "history"
    found = {name: pd.read_csv(source / f"{name}.csv.gz") for name in (*BY_GAME, *BY_PLAYER)}
    box = pd.concat(found[name].query("team == 'BOS'") for name in BY_GAME[1:])
    players = {*box.batter_id.dropna(), *box.pitcher_id.dropna()}
    found = {
        name: rows[rows.game_id.isin(box.game_id) if name in BY_GAME else rows.mlbam_id.isin(players)]
        for name, rows in found.items()
    }
    [moves] = (source / "roster_moves").glob("*.csv.gz")
    return found | {"roster_moves/all": pd.read_csv(moves).query("'2019' < date < '2020'")}


def forecast(data, shared_data):
    shutil.copy(shared_data / "history" / "calendar.csv", data)
    arguments = ["forecast", "totals", "--data", data, "--as-of", AS_OF, "--out", data / "out.csv"]
    said = CliRunner().invoke(build_cli(), list(map(str, arguments)), catch_exceptions=False).stderr
    return pd.read_csv(data / "out.csv").set_index(["mlbam_id", "stat"]), said


def as_it_stood(name, rows):
    day = AS_OF.isoformat()
    if "date" in rows:
        return rows[rows.date < day]
    if "published" in name:
        rows = rows[(rows.season == 2019) & (rows.as_of <= day)]
        inputs = rows.system.isin(["steamer", "zips"]) & (rows.kind == "preseason")
        return pd.concat([rows[inputs], rows.loc[~inputs, ["system", "season", "kind", "as_of", "mlbam_id"]]])
    if "injured" in name:
        rows = rows.query("start <= '2019-05-29'")
        return rows.assign(end=rows.end.where(rows.end < day))[["mlbam_id", "start", "end"]]
    return rows[rows.yearID < 2019]


def test_totals_know_nothing_from_their_day_on_and_no_rivals_figures(tables, tmp_path, shared_data):
    rows, _ = forecast(write(tmp_path / "whole", tables), shared_data)
    cut = {name: as_it_stood(name, table) for name, table in tables.items()}
    pd.testing.assert_frame_equal(rows, forecast(write(tmp_path / "cut", cut), shared_data)[0], check_exact=True)

    assert list(rows.loc[DEVERS].index) == ["pa", "hr", "r", "rbi", "sb"]
    assert (rows.p10 <= rows.p90).all()
    assert rows["mean"][DEVERS, "pa"] > 330 > 120 > rows["mean"][PEDROIA, "pa"]  # He was on the 60-day list.
    assert 80 < rows["mean"][SALE, "ip"] < 130


def test_without_published_lines_totals_are_still_forecast_and_it_says_so(tables, tmp_path, shared_data):
    data = write(tmp_path, {name: rows for name, rows in tables.items() if "published" not in name})
    rows, said = forecast(data, shared_data)
    assert "no Steamer or ZiPS lines for 2019" in said
    assert rows["mean"][DEVERS, "pa"] > 330


def test_a_pitcher_whom_only_a_rival_lists_has_a_row(tables, tmp_path, shared_data):
    name = "published_pitcher_lines/to_2023"
    listed = tables[name].query("system == 'atc' and season == 2019").head(1).assign(mlbam_id=1)
    few = {each: tables[each] for each in ("batting_seasons", "pitching_seasons")} | {name: listed}
    rows, _ = forecast(write(tmp_path, few), shared_data)
    assert 3.5 < rows["mean"][1, "era"] < 6.5


def test_game_lines_add_up_to_the_season_tables(tables, tmp_path):
    archive = Archive(write(tmp_path, tables))
    counts = {Role.HITTER: ["runs", "rbi", "sb", "cs"], Role.PITCHER: ["outs_recorded", "earned_runs", "wins", "saves"]}
    for role, fields in counts.items():
        games, season = (total_of(rows(role, 2019).query("team_id == 111")) for rows in (archive.games, archive.stints))
        assert [getattr(games, name) for name in fields] == [getattr(season, name) for name in fields]
        assert games.runs > 800
        assert season.ground_outs == games.ground_outs > 0


def test_a_stint_is_known_three_days_after_its_start_and_until_he_is_back(tmp_path):
    stints = pd.DataFrame({"mlbam_id": [1, 2], "start": ["2023-05-01", "2023-04-01"], "end": ["2023-05-20", None]})
    rosters = Rosters(write(tmp_path, {"injured_list/all": stints}))
    assert [1 in rosters.hurt(date(2023, 5, day), {}) for day in (3, 4, 20, 21)] == [False, True, True, False]
    assert rosters.hurt(date(2023, 6, 1), {}) == {2}
    assert rosters.hurt(date(2023, 6, 1), {2: date(2023, 5, 30)}) == set()
    assert rosters.hurt(date(2024, 6, 1), {}) is None


def test_a_status_is_the_latest_move_or_game_before_the_day(tmp_path):
    moves = [
        ("2019-05-01", 1, "optioned", None),
        ("2019-05-01", 1, "activated_from_il", 10),
        ("2019-05-01", 2, "placed_on_il", 60),
        ("2019-05-01", 3, "optioned", None),
        ("2019-05-03", 4, "released", None),
    ]
    table = pd.DataFrame(moves, columns=["date", "mlbam_id", "move", "list_days"])
    rosters, opening = Rosters(write(tmp_path, {"roster_moves/all": table})), date(2019, 3, 28)
    last_games = {3: date(2019, 5, 2), 4: date(2019, 5, 1), 5: date(2019, 4, 1)}
    expected = dict(enumerate(map(RosterStatus, ["minors", "long_injury", "active", "active", "unknown"]), start=1))
    assert rosters.statuses(date(2019, 5, 3), opening, last_games) == expected
    assert rosters.statuses(date(2019, 6, 1), opening, last_games) == {}  # The table has ended.
