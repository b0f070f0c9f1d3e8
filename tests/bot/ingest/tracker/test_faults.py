import asyncio
from datetime import timedelta

import pytest

from storage.notes import read_note, write_note
from tests.bot.ingest.tracker.games import DAY, EVENTS, LEADOFF, ONE_DAY, SECOND, other_game
from tests.fakes.mlb.games import evening, invented_game
from tests.fakes.mlb.server import FAULTS


async def test_a_restart_at_any_point_repeats_and_loses_no_play(bot, game):
    for moment in (game.start, *game.ends, game.end + timedelta(minutes=20)):
        bot.restart()
        await bot.at(moment)
    assert bot.watcher.plays == [(1, index) for index in range(len(EVENTS))]
    assert bot.watcher.recaps == [1]


async def test_a_change_and_its_posts_commit_together(bot, game):
    record = bot.watcher.game_changed

    async def broken(connection, change):
        await write_note(connection, "post", "queued")
        raise RuntimeError("a bug in the posts")

    await bot.at(game.start)
    bot.watcher.game_changed = broken
    await bot.at(game.ends[0])
    async with bot.app.db.read() as connection:
        assert await read_note(connection, "post") is None
    assert await bot.lines(LEADOFF) == []
    bot.watcher.game_changed = record
    await bot.after(10)
    assert bot.watcher.plays == [(1, 0)]


async def test_an_unknown_status_code_does_not_lose_the_game(bot, game):
    await bot.after(0)
    game.status_code = "Z"
    await bot.at(game.ends[0])
    await bot.at(game.ends[1])
    assert bot.watcher.plays == [(1, 0), (1, 1)]
    game.status_code = None
    await bot.at(game.end)
    assert bot.watcher.recaps == [1]


async def test_a_stale_copy_changes_nothing(bot, mlb, game):
    stale = game.feed(game.ends[0], mlb.league)
    await bot.at(game.ends[3])
    mlb.serve("/v1.1/game/1/feed/live", stale)
    await bot.after(10)
    assert len(bot.watcher.changes) == 1
    assert (await bot.season_line(SECOND)).pa == 1


@pytest.mark.parametrize("fault", FAULTS)
async def test_one_bad_game_stops_no_other_and_is_read_when_it_mends(bot, mlb, game, fault):
    bot.watcher.teams.add(112)
    other_game(mlb)
    await bot.after(0)
    bot.app.mlb.timeout = 0.5 if fault == "hang" else 10
    # A dropped connection and a refusal are each tried again at once.
    mlb.fail(fault, "game/1/", times=2 if fault in ("reset", 406) else 1)
    await bot.at(game.ends[0])
    assert (1, 0) not in bot.watcher.plays
    assert "games" in [name for names in (await bot.health()).problems.values() for name in names]
    if fault != 429:  # That speaks for the whole service.
        assert bot.watcher.plays == [(2, 0)]
    bot.app.mlb.timeout = 10
    await bot.after(3600)
    assert sorted(bot.watcher.recaps) == [1, 2]
    assert not (await bot.health()).of("games").problem


async def test_a_hanging_game_holds_up_no_other_in_the_running_loop(bot, mlb, game):
    bot.watcher.teams.add(112)
    other_game(mlb)
    await bot.at(game.start)
    bot.app.mlb.timeout = 300
    mlb.fail("hang", "game/1/")
    running = asyncio.create_task(bot.tracker.run())
    try:
        for index in range(3):
            bot.clock.set(game.ends[index])
            async with asyncio.timeout(60):
                while (2, index) not in bot.watcher.plays:
                    await asyncio.sleep(0.002)
    finally:
        running.cancel()
        await asyncio.wait([running])
    assert bot.watcher.plays == [(2, 0), (2, 1), (2, 2)]


async def test_an_outage_is_backed_off_from_said_on_cards_and_caught_up(bot, mlb, game):
    for pk in range(2, 8):
        other_game(mlb, pk, away=200 + pk)
        bot.watcher.teams.add(200 + pk)
    await bot.at(game.ends[0])
    mlb.fail(503)
    mlb.requests.clear()
    await bot.until(game.ends[0] + timedelta(minutes=30), every=10)
    assert len(mlb.requests) < 1260 / 10  # Seven games, every ten seconds for half an hour, would be 1,260.
    assert "No word from MLB for 30 minutes" in await bot.warning()
    mlb.heal()
    await bot.after(1200)
    assert sorted(bot.watcher.recaps) == list(range(1, 8))
    assert await bot.warning() is None


async def test_a_refused_host_is_told_plainly_and_seldom_asks(bot, mlb, game, caplog):
    await bot.after(0)
    caplog.clear()
    mlb.fail(406)
    await bot.after(3600)
    mlb.requests.clear()
    await bot.until(bot.clock.now() + timedelta(minutes=55), every=300)
    assert len(mlb.requests) <= 2 * 11  # Once in five minutes, and once more to be sure.
    assert (await bot.health()).refused
    assert caplog.text.count("refuses requests from this machine (HTTP 406)") == 1


async def test_a_clock_that_jumps_back_does_not_stall_the_polling(bot, game):
    await bot.at(game.start, -60)
    game.retime(game.start + timedelta(days=30))
    await bot.after(5 * 86_400)
    game.retime(evening(DAY))
    await bot.at(game.ends[0])
    assert bot.watcher.plays == [(1, 0)]


async def test_a_long_outage_is_made_good_from_game_logs(bot, mlb):
    games = [mlb.add(invented_game(pk, DAY + pk * ONE_DAY, EVENTS)) for pk in range(1, 31)]
    await bot.at(games[0].end)
    mlb.requests.clear()
    await bot.at(games[-1].end, 86_400)
    assert (await bot.season_line(LEADOFF)).hr == 30
    assert len(mlb.asked("/feed/live")) <= 16
