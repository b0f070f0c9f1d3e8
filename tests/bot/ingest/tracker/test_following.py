import itertools
from datetime import timedelta

import pytest

from core.games import GameKind, GameState
from core.outcomes import Role
from core.people import Level
from tests.bot.ingest.tracker.games import BOSTON, DAY, EVENTS, LEADOFF, ONE_DAY, other_game
from tests.fakes.mlb.games import invented_game
from tests.fakes.mlb.server import recording


async def test_a_followed_game_is_polled_at_the_feeds_wait_and_another_is_read_once(bot, mlb, game):
    other = other_game(mlb)
    game.retime(game.start, pace=20)
    await bot.at(game.start, -600)
    assert not mlb.asked("/feed/live")
    await bot.at(game.start)
    await bot.until(game.end, every=5)
    times = [request.at for request in mlb.asked("game/1/")]
    assert {later - earlier for earlier, later in itertools.pairwise(times)} == {10}
    assert bot.watcher.plays == [(1, index) for index in range(len(EVENTS))]
    assert all(len(change.added) <= 1 for change in bot.watcher.changes)
    assert not mlb.asked("game/2/")
    await bot.until(other.end + timedelta(hours=1), every=300)
    assert ["description" in request.query["fields"] for request in mlb.asked("game/2/")] == [False]
    assert (await bot.season_line(112001)).hr == 1
    assert bot.watcher.recaps == [1]  # Once for "game over" and "final" together.


@pytest.mark.parametrize(("code", "kind"), [("S", GameKind.SPRING), ("W", GameKind.POSTSEASON)])
async def test_other_kinds_of_game_are_told_and_leave_the_season_alone(bot, mlb, code, kind):
    game, _ = mlb.add(invented_game(1, DAY, EVENTS, type=code)), other_game(mlb, type=code)
    await bot.at(game.end, 200)
    assert (bot.watcher.recaps, bot.watcher.changes[-1].after.kind) == ([1], kind)
    assert await bot.lines(LEADOFF) == []
    assert not mlb.asked("game/2/")
    assert (await bot.game(2)).state is GameState.FINAL


async def test_a_followed_minor_leaguer_is_followed_there_and_after_his_call_up(bot, mlb):
    mlb.league.add_team(533, "Pawtucket Red Sox", 11)
    mlb.league.add_team(534, "Rochester Red Wings", 11)
    mlb.league.add_person(533001, "Rusney Castillo", team=533)
    minor = mlb.add(invented_game(1, DAY, EVENTS, away=533, home=534, sport=11))
    major = mlb.add(invented_game(2, DAY + ONE_DAY, EVENTS))
    major.rescore(0, batter=533001)
    bot.watcher.teams, bot.watcher.players = set(), {533001}
    await bot.after(0)
    await bot.at(minor.end, 200)
    assert (bot.watcher.recaps, bot.watcher.changes[-1].after.level) == ([1], Level.TRIPLE_A)
    assert await bot.lines(533001) == []
    mlb.league.assignments[533001] = BOSTON
    await bot.at(major.ends[0])
    assert bot.watcher.plays[-1] == (2, 0)
    assert bot.app.directory.players[533001].level is Level.MAJORS


async def test_a_log_fetched_during_a_game_does_not_count_it_twice(bot, mlb, game):
    mlb.add(invented_game(2, DAY - ONE_DAY, EVENTS))
    await bot.at(game.end)
    assert [line.is_total for line in await bot.lines(LEADOFF)].count(True) == 1
    assert await bot.app.fetcher.ensure_history(bot.app.directory.players[LEADOFF])
    assert sorted((line.game_id, line.line.hr, bool(line.credits)) for line in await bot.lines(LEADOFF)) == [
        (1, 1, True),
        (2, 1, False),
    ]


# A runner's third out, a rain-shortened game with an open play, a two-way player, and extra innings.
@pytest.mark.parametrize("name", ["718322_F", "630851_FR", "823035_F", "631182_F"])
async def test_a_recorded_game_unrolls_into_its_box_score(bot, mlb, shared_data, name):
    feed = recording(shared_data, f"feed_live/{name}")
    game = mlb.unroll(feed)
    bot.watcher.teams = {game.home}
    for moment in (*game.ends[::12], game.end + timedelta(minutes=3)):
        await bot.at(moment)
    assert bot.watcher.recaps == [game.pk]
    assert not any(change.corrected or change.removed for change in bot.watcher.changes)
    sides = feed["liveData"]["boxscore"]["teams"].values()
    assert len(bot.watcher.plays) == sum(side["teamStats"]["batting"]["plateAppearances"] for side in sides)
    for entry in (entry for side in sides for entry in side["players"].values()):
        player = entry["person"]["id"]
        batted, pitched = [await bot.season_line(player, game.day.year, role) for role in Role]
        assert batted.pa == entry["stats"]["batting"].get("plateAppearances", 0)
        assert pitched.outs_recorded == entry["stats"]["pitching"].get("outs", 0)
