"""A bot that first starts in mid-season gathers, from the loopback MLB, the very facts that the backtest reads."""

import shutil
from dataclasses import replace
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest
from msgspec import structs

from bot.backtest.archive import Archive
from bot.backtest.forecast_totals import SCORED
from bot.clock import SetClock
from bot.parameters import load_parameters
from core.house.talent_model import TalentModel
from core.outcomes import Role
from core.people import RosterStatus
from core.stats import STATS
from tests.fakes.mlb.server import FakeMlb
from tests.tracking import Bot

AS_OF, RED_SOX = date(2023, 4, 12), 111
GAME_TABLES = ("plate_appearances", "events", "games", "batter_games", "pitcher_games", "statcast/pitcher_game_speed")
SEASON_TABLES = (
    *("batting_seasons", "pitching_seasons", "statcast/batter_expected_stats", "statcast/batter_exit_velocity"),
    *(f"{name}/to_2023" for name in ("published_hitter_lines", "published_pitcher_lines")),
    *(f"statcast/{name}/to_2023" for name in ("batter_seasons", "pitcher_seasons", "sprint_speed")),
)
MINORS = ("minor_league_batting", "minor_league_pitching")


@pytest.fixture(scope="module")
def data(shared_data, tmp_path_factory):
    """Boston's games of early April, this year and last, and its players' careers."""
    source, data = shared_data / "history", tmp_path_factory.mktemp("agree") / "history"

    def copy(name, keep):
        rows = keep(pd.read_csv(source / f"{name}.csv.gz", dtype=str, nrows=20_000 if "/20" in name else None))
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        rows.to_csv(data / f"{name}.csv.gz", index=False)
        return rows

    for year in (2022, 2023):
        games = pd.read_csv(source / f"games/{year}.csv.gz").query(f"date < '{year}-04-12'")
        ids = games.query("'BOS' in away_team or 'BOS' in home_team").game_id
        for name in GAME_TABLES:
            copy(f"{name}/{year}", lambda rows, ids=ids: rows[rows.game_id.isin(ids)])
    # The loopback MLB matches a ball to its play by batter and result, which is sure only for the rarer hits.
    copy(
        "statcast/batted_balls_inferred/2023", lambda r: r[r.game_id.isin(ids) & r.events.isin(["double", "home_run"])]
    )
    plays = pd.read_csv(data / "plate_appearances/2023.csv.gz", dtype=str)
    players = {*plays.batter_id, *plays.pitcher_id}
    for name in (*SEASON_TABLES, "people"):
        copy(name, lambda rows: rows[rows.mlbam_id.isin(players)])
    for name in MINORS:  # Where a source printed only rates, the loopback MLB guesses at the counts its own way.
        copy(
            name,
            lambda rows: (
                rows[rows.mlbam_id.isin(players)].query("source == 'fg_all' and season < '2023'").assign(ibb=0)
            ),
        )
    shutil.copy(source / "calendar.csv", data)
    return data


def test_deleting_later_pitches_and_this_years_leaderboards_leaves_talent_unchanged(data, tmp_path):
    day, cut = date(2023, 4, 7), shutil.copytree(data, tmp_path / "history")
    for path in cut.rglob("*.csv.gz"):
        if path.parent.name != "events" and not path.parent.name.startswith("published"):
            rows = pd.read_csv(path, dtype=str)
            when = next((column for column in ("date", "season", "yearID") if column in rows), None)
            if when:
                rows[rows[when] < (str(day) if when == "date" else "2023")].to_csv(path, index=False)
    talent = TalentModel(load_parameters().house)
    for role in Role:
        whole, left = (talent.assess(each.players(role, day), each.league(day)) for each in map(Archive, (data, cut)))
        np.testing.assert_array_equal(whole.mixes, left.mixes)


def as_the_loopback_has_it(facts):
    """It knows no ground balls from before its season."""
    past = (structs.replace(row, line=row.line._replace(ground_outs=0, air_outs=0)) for row in facts.past)
    return replace(facts, past=tuple(past))


async def test_the_bot_and_the_backtest_give_the_same_numbers(data, sqlite_url):
    archive = Archive(data)
    past = {year: line._replace(ground_outs=0, air_outs=0) for year, line in archive.league(AS_OF).past.items()}
    league = replace(archive.league(AS_OF), past=past)
    async with FakeMlb(SetClock(datetime(2023, 4, 12, 14, tzinfo=UTC))) as mlb:
        mlb.play_season(data.parent, 2023)
        async with Bot.running(mlb, sqlite_url) as bot:
            assert await bot.app.daily_sync.sync()
            await bot.app.backfill.run(pause=0)
            for role, keys in SCORED.items():
                facts = [f for f in archive.players(role, AS_OF) if f.player.team_id == RED_SOX and len(f.games) > 1]
                facts = list(map(as_the_loopback_has_it, facts))
                players = [bot.app.directory.players[f.player.id] for f in facts]
                assert len(players) > 8
                assert await bot.app.fetcher.ensure_history(*players, patience=300)
                async with bot.app.db.read() as connection:
                    records = await bot.app.book.load_records(connection, [(player, role) for player in players])

                # Every input is there to be compared.
                live, games = records[0].league, [game for record in records for game in record.facts.games]
                assert len(live.published) == 4
                assert any(record.published and len(record.statcast) == 3 for record in records)
                assert any(game.line.whiffs and game.batted_balls for game in games)
                assert any(game.pitch_speed for game in games) == (role is Role.PITCHER)
                assert any(game.slot for game in games) == (role is Role.HITTER)
                assert live.clubs[RED_SOX] == league.clubs[RED_SOX]
                parks = [{p for p in each.parks if p.season == 2023 and p.home.pa} for each in (live, league)]
                assert (
                    {(p.team_id, p.home.hr, p.away.pa) for p in parks[0]}
                    == {(p.team_id, p.home.hr, p.away.pa) for p in parks[1]}
                    != set()
                )

                # This history has no roster status, and one club's schedule does not show the season's length.
                live = replace(live, season=league.season)
                records = [
                    replace(
                        record,
                        league=live,
                        team_games_left=f.team_games_left,
                        player=structs.replace(record.player, status=RosterStatus.UNKNOWN),
                    )
                    for record, f in zip(records, facts, strict=True)
                ]
                pairs = zip(bot.app.book.outlooks(records), bot.app.book.house.outlooks(facts, league), strict=True)
                for ours, backtest in pairs:
                    np.testing.assert_allclose(ours.mix, backtest.mix, rtol=1e-6)
                    for stat in map(STATS.get, keys):
                        np.testing.assert_allclose(
                            *(view.project(stat).final.spread for view in (ours, backtest)), 1e-5
                        )
