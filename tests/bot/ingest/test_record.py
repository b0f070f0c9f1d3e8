import asyncio
import random
from datetime import UTC, date, datetime, timedelta

import pytest
from msgspec import structs

from bot.clock import SetClock
from bot.mlb.feed import parse
from core.errors import Refusal
from core.people import Level
from storage import facts, official
from tests.fakes.mlb.games import invented_game
from tests.fakes.mlb.server import FakeMlb, recorded_bytes
from tests.tracking import Bot, Recorder

LEADOFF, DAY = 111001, date(2015, 4, 6)
SNAPSHOTS = ["P", "I_195944", "I_201826", "I_202246", "I_221039", "O"]


@pytest.fixture
async def mlb():
    async with FakeMlb(SetClock(datetime(2015, 7, 1, 16, tzinfo=UTC))) as mlb:
        mlb.league.keep_clubs(111, 147)
        for count in range(3):
            mlb.add(invented_game(count + 1, DAY + timedelta(days=count), ["home_run", "walk"]))
        yield mlb


@pytest.fixture
async def bot(mlb, database_url, migrated_file):
    async with Bot.running(mlb, database_url, start_from=migrated_file) as bot:
        await bot.app.daily_sync.sync()
        mlb.requests.clear()
        yield bot


async def test_snapshots_twice_or_in_any_order_give_the_same_record(bot, shared_data):
    snapshots = [parse(recorded_bytes(shared_data, f"feed_live/631242_{name}")) for name in SNAPSHOTS]
    bot.clock.set(datetime(2020, 7, 24, 23, tzinfo=UTC))
    orders = [snapshots, snapshots[::-1], *(random.Random(seed).sample(snapshots, 6) for seed in range(4))]
    for pk, order in enumerate(orders, 100):
        watcher = Recorder([121])
        for snapshot in order * 2:
            lines = tuple(structs.replace(line, game_id=pk) for line in snapshot.lines)
            await bot.app.recorder.record_snapshot(
                structs.replace(snapshot, game=structs.replace(snapshot.game, id=pk), lines=lines), watcher
            )
        assert sorted(watcher.plays) == [(pk, index) for index in range(61)]
        assert watcher.recaps == [pk]
        assert not any(change.corrected or change.removed for change in watcher.changes)
        async with bot.app.db.read() as connection:
            stored = await official.lines_of_game(connection, pk)
            assert (await official.feed_of(connection, pk)).plays == snapshots[-1].plays
        assert {(line.player_id, line.line) for line in stored} == {
            (line.player_id, line.line) for line in snapshots[-1].lines
        }


async def test_a_total_is_replaced_by_the_log_once_however_many_ask(bot, mlb):
    player, before = bot.app.directory.players[LEADOFF], await bot.season_line(LEADOFF)
    assert [(line.is_total, line.day) for line in await bot.lines(LEADOFF)] == [(True, date(2015, 6, 30))]
    assert all(await asyncio.gather(*(bot.app.fetcher.ensure_history(player, patience=60) for _ in range(20))))
    assert await bot.app.fetcher.ensure_history(player)
    assert sorted((line.game_id, line.home_id) for line in await bot.lines(LEADOFF)) == [(1, 147), (2, 147), (3, 147)]
    assert (await bot.season_line(LEADOFF), before.hr) == (before, 3)
    assert len(mlb.requests) == 1


@pytest.mark.parametrize("fault", [503, "hang", "html"])
async def test_without_the_log_the_total_stands_and_nobody_waits_twice(bot, mlb, fault):
    player = bot.app.directory.players[LEADOFF]
    mlb.fail(fault)
    assert not await bot.app.fetcher.ensure_history(player, patience=0.05 if fault == "hang" else 60)
    async with asyncio.timeout(5):
        assert not await bot.app.fetcher.ensure_history(player, patience=60)
    assert [(line.is_total, line.line.hr) for line in await bot.lines(LEADOFF)] == [(True, 3)]
    while not mlb.requests:
        await asyncio.sleep(0.005)
    mlb.heal()
    bot.clock.advance(60)
    assert await bot.app.fetcher.ensure_history(player, patience=60)
    assert len(await bot.lines(LEADOFF)) == 3


async def test_an_empty_log_does_not_wipe_the_total(bot, mlb):
    mlb.serve("/v1/people", {"people": [{"id": LEADOFF}]})
    await bot.app.fetcher.ensure_history(bot.app.directory.players[LEADOFF], patience=60)
    assert (await bot.season_line(LEADOFF)).hr == 3


async def test_the_feed_of_a_game_within_the_totals_adds_nothing(bot):
    before = await bot.everyone()
    change = await bot.app.recorder.record_snapshot(await bot.app.mlb.game(2), Recorder())
    assert len(change.lines) == 3
    assert await bot.everyone() == before


async def test_a_minor_leaguer_is_found_stored_and_kept_current(bot, mlb):
    mlb.league.add_person(9, "Yoán Moncada", "2B", team=428)
    mlb.league.add_team(428, "Greenville Drive", 14)
    mlb.league.extra_lines[9, 2015, 14, 428] = {"atBats": 100, "hits": 30}
    bot.clock.advance(86_400)
    await bot.app.daily_sync.sync()
    (found,) = await bot.app.fetcher.search_players("  yoán ")
    assert (found.id, found.level, 9 in bot.app.directory.players) == (9, Level.SINGLE_A, False)
    assert await bot.app.fetcher.ensure_player(9, patience=60) == found
    mlb.league.extra_lines[9, 2015, 14, 428] = {"atBats": 104, "hits": 33}
    bot.clock.advance(86_400)
    await bot.app.fetcher.ensure_player(9, patience=60)
    async with bot.app.db.read() as connection:
        assert [(line.level, line.line.hits) for line in await facts.past_lines(connection, [9])] == [
            (Level.SINGLE_A, 33)
        ]
    assert await bot.app.fetcher.ensure_player(10, patience=60) is None
    mlb.fail(500)
    with pytest.raises(Refusal, match="not answering"):
        await bot.app.fetcher.search_players("Moncada")
