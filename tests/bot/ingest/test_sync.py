import logging
import re
from datetime import UTC, date, datetime

import pytest

from bot.clock import SetClock
from bot.ingest.sync import DailySync
from core.outcomes import Role
from core.people import Level, RosterStatus
from core.published import Publisher
from tests.fakes.mlb.games import invented_game
from tests.fakes.mlb.server import FakeMlb
from tests.tracking import Bot

BETTS, CESPEDES, SALE, ORTIZ = 605141, 493316, 519242, 120074


@pytest.fixture
async def mlb():
    async with FakeMlb(SetClock(datetime(2016, 5, 1, 16, tzinfo=UTC))) as mlb:
        yield mlb


@pytest.fixture
async def bot(mlb, database_url, migrated_file):
    async with Bot.running(mlb, database_url, start_from=migrated_file) as bot:
        yield bot


@pytest.fixture
def two_seasons(mlb):
    mlb.league.keep_clubs(111, 147)
    for year in (2015, 2016):
        mlb.add(invented_game(year, date(year, 4, 6), ["home_run", "walk"]))


async def test_a_first_start_fetches_every_input_of_the_house(mlb, sqlite_url, shared_data, caplog):
    mlb.play_season(shared_data, 2016, teams={111})
    mlb.league.statuses[SALE] = "D60"
    caplog.set_level(logging.INFO, logger=DailySync.__module__)
    async with Bot.running(mlb, sqlite_url) as bot:
        assert await bot.app.daily_sync.sync()
        shown = re.findall(r"Fetching data, (\d+ of \d+)", caplog.text)
        assert shown
        assert shown == [f"{done + 1} of {len(shown)}" for done in range(len(shown))]
        assert await bot.warning() is None
        directory = bot.app.directory
        async with bot.app.db.read() as connection:
            wanted = [(directory.players[id_], Role.HITTER) for id_ in (BETTS, CESPEDES, ORTIZ)]
            betts, cespedes, ortiz = await bot.app.book.load_records(connection, wanted)

        assert (betts.player.team, betts.player.birth_date) == ("BOS", date(1992, 10, 7))
        assert (directory.players[SALE].status, betts.player.status) == (RosterStatus.LONG_INJURY, RosterStatus.ACTIVE)
        assert {(line.season, line.line.hr) for line in betts.past if line.level is Level.MAJORS} == {
            (2014, 5),
            (2015, 18),
        }
        assert Level.DOUBLE_A in {line.level for line in betts.past}
        assert {line.team_id: line.line.hr for line in cespedes.past if line.season == 2015} == {116: 18, 121: 17}
        assert [row.season for row in betts.statcast] == [2015]
        assert {"b_ball", "barrels"} <= betts.statcast[0].measures.keys()
        assert {line.publisher for line in betts.published} == betts.league.publishers == set(Publisher)
        assert (ortiz.career.hr, ortiz.career.rbi, ortiz.player.debut) == (503, 1641, date(1997, 9, 2))
        assert betts.league.clubs[111].games == 24
        assert betts.league.season.games == 162
        assert (betts.line.games, betts.team_games_left) == (24, 138)
        assert betts.player.prominence == 654 + betts.line.pa
        assert 4870 < betts.league.past[2015].hr < 4909  # Pitchers hit the rest.

        mlb.requests.clear()
        assert await bot.app.daily_sync.sync()
        assert mlb.requests == []


async def test_each_day_fetches_only_what_can_change(bot, mlb, two_seasons):
    await bot.app.daily_sync.sync()
    version = bot.app.directory.version
    mlb.league.assignments[111001] = 147
    mlb.requests.clear()
    bot.clock.advance(86_400)
    await bot.app.daily_sync.sync()
    assert not mlb.asked("yearByYear")
    assert not [request for request in mlb.asked("/v1/stats") if request.query["season"] == "2015"]
    assert (bot.app.directory.players[111001].team, bot.app.directory.version != version) == ("NYY", True)
    assert bot.app.directory.season().games == 1  # From the schedule.


async def test_a_part_that_fails_stops_no_other_is_said_and_is_tried_again(bot, mlb, two_seasons):
    mlb.fail("html", "roster")
    assert not await bot.app.daily_sync.sync()
    assert (await bot.season_line(111001, 2016)).hr == 1
    assert "rosters" in await bot.warning()
    mlb.heal()
    mlb.requests.clear()
    assert await bot.app.daily_sync.sync()
    assert await bot.warning() is None
    assert not mlb.asked("/v1/schedule")


async def test_with_no_feed_nothing_breaks_and_cards_say_so(bot, mlb):
    mlb.fail(406)
    assert not await bot.app.daily_sync.sync()
    assert await bot.warning() == "The bot has no data from MLB yet."
    assert len(mlb.asked("/api/")) == 6  # Three different requests, each refused twice.
    assert (await bot.health()).refused


async def test_an_empty_answer_wipes_nothing(bot, mlb, two_seasons):
    await bot.app.daily_sync.sync()
    mlb.serve("/v1/stats", {"stats": []})
    mlb.serve("/v1/schedule", {"dates": []})
    mlb.serve("/v1/teams/111/roster/40Man", {"roster": []})
    bot.clock.advance(86_400)
    assert not await bot.app.daily_sync.sync()
    assert [(line.is_total, line.line.hr) for line in await bot.lines(111001, 2016)] == [(True, 1)]
    assert bot.app.directory.players[111001].status is RosterStatus.ACTIVE


async def test_the_list_of_players_may_fail_before_the_season(bot, mlb, two_seasons):
    bot.clock.set(datetime(2016, 1, 15, tzinfo=UTC))
    mlb.fail(500, "players?season=2016")
    assert await bot.app.daily_sync.sync()
    assert bot.app.directory.players[111001].last_season == 2016


async def test_players_whom_the_list_misses_come_from_rosters_and_games(bot, mlb, two_seasons):
    mlb.serve("/v1/sports/1/players", {"people": []})
    mlb.league.add_person(7, "On The Injured List", team=111)
    mlb.league.statuses[7] = "D15"
    await bot.app.daily_sync.sync()
    assert bot.app.directory.players[7].status is RosterStatus.SHORT_INJURY

    mlb.league.add_person(8, "Just Promoted")
    tonight = mlb.add(invented_game(3, date(2016, 5, 1), ["single", "double"]))
    tonight.rescore(0, batter=8, pitcher=147098)
    tonight.rescore(1, batter=147099, pitcher=147098)  # Traded since the morning.
    await bot.at(tonight.end)
    players = bot.app.directory.players
    assert (players[8].name, players[8].team, players[147099].team) == ("Just Promoted", "BOS", "BOS")
