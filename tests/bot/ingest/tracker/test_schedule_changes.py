from datetime import UTC, date, datetime, timedelta

import pytest

from core.games import GameState
from tests.bot.ingest.tracker.games import BOSTON, DAY, EVENTS, LEADOFF, ONE_DAY, noon
from tests.fakes.mlb.games import evening, invented_game


async def test_a_doubleheader_is_two_games_in_order(bot, mlb):
    mlb.add(invented_game(7, DAY, EVENTS, number=2))
    mlb.add(invented_game(8, DAY, EVENTS, start=evening(DAY) - timedelta(hours=5)))
    await bot.after(0)
    await bot.at(noon(DAY + ONE_DAY))
    assert bot.watcher.recaps == [8, 7]
    assert sorted((line.number, line.line.hr) for line in await bot.lines(LEADOFF)) == [(1, 1), (2, 1)]


@pytest.mark.parametrize("makeup_known", [True, False])
async def test_a_postponement_is_told_once_and_the_makeup_counts_on_its_own_day(bot, mlb, game, makeup_known):
    announced, makeup = noon(DAY) + timedelta(hours=3), DAY + 3 * ONE_DAY
    game.postpone(announced, makeup if makeup_known else None, number=2)
    await bot.after(0)
    await bot.until(noon(DAY + ONE_DAY), every=8 * 3600)
    if not makeup_known:
        game.postpone(announced, makeup, number=2)
    await bot.until(noon(makeup + ONE_DAY), every=18 * 3600)
    assert [change.after.postponed_from for change in bot.watcher.changes if change.postponed] == [DAY]
    assert bot.watcher.recaps == [1]
    assert [(line.day, line.number) for line in await bot.lines(LEADOFF)] == [(makeup, 2)]


async def test_a_postponement_during_an_outage_is_told_although_the_makeup_is_already_listed(bot, game):
    await bot.after(0)
    game.postpone(noon(DAY) + timedelta(hours=3), DAY + 3 * ONE_DAY)
    await bot.at(noon(DAY + ONE_DAY))
    await bot.at(noon(DAY + 2 * ONE_DAY))
    assert sum(change.postponed for change in bot.watcher.changes) == 1
    assert (await bot.game(1)).day == DAY + 3 * ONE_DAY


async def test_a_game_washed_out_after_it_began_counts_for_nothing(bot, game):
    await bot.at(game.ends[1])
    assert (await bot.season_line(LEADOFF)).hr == 1
    game.status_code = "C"
    await bot.after(10)
    assert await bot.lines(LEADOFF) == []
    assert [play.index for play in bot.watcher.changes[-1].removed] == [0, 1]
    assert (await bot.game(1)).state is GameState.CANCELLED


@pytest.mark.parametrize("in_totals", [False, True])
@pytest.mark.parametrize("installed", ["before", "between"])
@pytest.mark.parametrize("followed", [True, False])
async def test_a_suspended_game_counts_once_on_its_first_day(bot, mlb, game, installed, in_totals, followed):
    mlb.league.counts_suspended_games = in_totals
    bot.watcher.teams = {BOSTON} if followed else set()
    mlb.add(invented_game(2, DAY + ONE_DAY, EVENTS))
    resumes = noon(DAY + 30 * ONE_DAY)
    game.suspend(4, resumes)
    if installed == "before":
        await bot.at(game.ends[1])
        await bot.at(game.ends[3], 400)
        assert (await bot.game(1)).state is GameState.SUSPENDED
    await bot.at(noon(DAY + 3 * ONE_DAY))
    await bot.at(resumes, -3600)
    await bot.at(game.ends[9])
    if followed:
        assert bot.watcher.plays[-1] == (1, 9)
    await bot.at(game.end, 400)
    for _ in ("at once", "after the daily check"):
        assert sorted((line.day, line.line.hr) for line in await bot.lines(LEADOFF)) == [(DAY, 1), (DAY + ONE_DAY, 1)]
        assert (await bot.season_line(111006)).single == 2
        await bot.after(86_400)
    assert bot.watcher.recaps.count(1) == followed
    first = next(line for line in await bot.lines(LEADOFF) if line.game_id == 1)
    assert first.started_at == game.start.timestamp()


async def test_a_game_is_followed_past_midnight_and_past_the_change_of_day(bot, game):
    game.retime(datetime(2015, 4, 3, 8, 40, tzinfo=UTC))  # The baseball day changes at 09:00 UTC.
    await bot.after(0)
    for moment in (game.start, *game.ends):
        await bot.at(moment)
    assert [len(change.added) for change in bot.watcher.changes if change.added] == [1] * len(EVENTS)
    assert [(line.day, line.line.hr) for line in await bot.lines(LEADOFF)] == [(DAY, 1)]


async def test_the_next_season_starts_by_itself(bot, mlb, game):
    opener = mlb.add(invented_game(2, date(2016, 4, 4), EVENTS))
    await bot.at(game.end)
    await bot.at(noon(date(2015, 12, 1)))
    assert bot.app.directory.season().year == 2016
    assert bot.app.directory.league_past[2015].hr == 1
    await bot.at(opener.ends[0])
    assert bot.watcher.plays[-1] == (2, 0)
    assert [(await bot.season_line(LEADOFF, year)).hr for year in (2015, 2016)] == [1, 1]
