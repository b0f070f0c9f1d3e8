import asyncio
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest

from bot.ingest import pushes
from bot.mlb import push
from bot.settings import Settings
from tests.bot.ingest.tracker.games import EVENTS


async def until(happened):
    async with asyncio.timeout(60):
        while not happened():
            await asyncio.sleep(0.002)


@asynccontextmanager
async def listening(bot, mlb, game):
    bot.app.mlb.push_url, mlb.league.cache_seconds = mlb.push_url, 10
    await bot.at(game.ends[0], -5)
    running = asyncio.create_task(bot.tracker.run())
    try:
        await until(lambda: mlb.asked("/push/"))
        yield
    finally:
        running.cancel()
        await asyncio.wait([running])


def pushed(mlb):
    return [request for request in mlb.requests if "timecode" in request.query]


async def test_a_notice_brings_a_play_past_the_cache_once_and_the_socket_closes_with_the_game(bot, mlb, game):
    async with listening(bot, mlb, game):
        await until(lambda: mlb.keep_alives)
        bot.clock.set(game.ends[0])  # Five seconds before the next poll.
        for _ in range(5):
            await mlb.push(again=True)
        await until(lambda: bot.watcher.plays)
        assert (bot.watcher.plays, len(pushed(mlb))) == ([(1, 0)], 1)
        bot.clock.set(game.end)
        await mlb.push()
        await until(lambda: bot.watcher.recaps)
        bot.clock.advance(10)
        await until(lambda: not mlb.sockets)
    assert bot.watcher.plays == [(1, index) for index in range(len(EVENTS))]
    assert not any(change.removed for change in bot.watcher.changes)


@pytest.mark.parametrize("trouble", ["refused", "quiet", "nonsense", "bad fetch"])
async def test_polling_takes_over_without_a_word(bot, mlb, game, trouble, caplog):
    mlb.fail(403, {"refused": "/push/", "bad fetch": "timecode"}.get(trouble, "nothing"))
    async with listening(bot, mlb, game):
        caplog.clear()
        if trouble != "refused":
            await until(lambda: mlb.sockets)
        if trouble == "nonsense":
            for text in ("", "[]", '{"timeStamp": 7}', '{"timeStamp": "../x"}'):
                await next(iter(mlb.sockets)).send_str(text)
        if trouble == "bad fetch":
            await mlb.push()
            await until(lambda: pushed(mlb))
        bot.clock.set(game.ends[0] + timedelta(seconds=10))
        await until(lambda: bot.watcher.plays)
    assert (bool(pushed(mlb)), caplog.text) == (trouble == "bad fetch", "")
    assert not (await bot.health()).problems


@pytest.mark.parametrize("how", ["dropped", "silent"])
async def test_a_lost_socket_is_opened_again(bot, mlb, game, monkeypatch, how):
    if how == "silent":
        monkeypatch.setattr(push, "_KEEP_ALIVE_SECONDS", 0.02)
        monkeypatch.setattr(push, "_LONGEST_SILENCE", 0.05)
    async with listening(bot, mlb, game):
        await until(lambda: mlb.keep_alives)
        if how == "dropped":
            await mlb.drop_sockets()
        async with asyncio.timeout(60):
            while len(mlb.asked("/push/")) < 2:
                bot.clock.advance(0.1)
                await asyncio.sleep(0.01)


async def test_a_flood_of_notices_costs_no_more_requests_than_polling(bot, mlb, game):
    async with listening(bot, mlb, game):
        await until(lambda: mlb.sockets)
        for second in range(3 * pushes.FETCHES):
            await mlb.notify(1, f"20150402_2300{second:02}")
            await until(lambda: len(pushed(mlb)) >= min(second + 1, pushes.FETCHES))  # noqa: B023
            await asyncio.sleep(0.005)
    assert len(pushed(mlb)) == pushes.IN_SECONDS / 10


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ({}, "wss://ws.statsapi.mlb.com/api"),
        ({"mlb_push_url": "OFF"}, None),
        ({"mlb_url": "http://127.0.0.1:1/api"}, None),
        ({"mlb_url": "http://127.0.0.1:1/api", "mlb_push_url": "wss://ws.statsapi.mlb.com/api"}, None),
        ({"mlb_url": "http://127.0.0.1:1/api", "mlb_push_url": "ws://127.0.0.1:1/api"}, "ws://127.0.0.1:1/api"),
    ],
)
def test_mlbs_socket_goes_only_with_mlbs_api(given, used):
    assert Settings(_env_file=None, **given).push_url == used
