"""Typed results beside MLB's record: marked, never counted twice, and held back by a spoiler delay."""

from datetime import timedelta

import pytest

from bot.clock import SetClock
from bot.ui.caller import Caller
from tests.fakes.mlb.server import FakeMlb
from tests.following import DAY, NOON, FollowedBot, add_game
from tests.server import Server

BENCH = {"player": "Brock Holt"}


@pytest.fixture
async def two_days(sqlite_url):
    """Yesterday's game is over, and today's is about to see its first play."""
    async with FakeMlb(SetClock(NOON)) as mlb:
        yesterday, today = add_game(mlb), add_game(mlb, 2, DAY + timedelta(days=1))
        mlb.league.add_person(111050, "Brock Holt", "2B", team=111)
        async with Server.running(sqlite_url, clock=mlb.clock, mlb_url=mlb.url) as server:
            bot = FollowedBot(server.app, mlb)
            await bot.after(0)
            await server.fan(manage_channels=True).slash("follow team", team="Red Sox", delay=300)
            await bot.at(yesterday.end, 3600)
            await bot.at(today.start, 1)
            yield server, bot, today


async def pa_of(server, fan, player):
    caller = Caller(fan.id, server.guild.id, fan.channel.id)
    return (await server.app.projector.find_subject(caller, player, None)).record.line.pa


async def test_every_card_that_a_typed_result_moves_says_so(server):
    fan, pedroia = server.fan(), {"player": "Pedroia"}
    await fan.slash("prior set", **pedroia, stat="avg", belief=".300")
    assert "Unofficial" not in (await fan.slash("project", **pedroia)).text
    recorded = await server.fan("joker").slash("pa record", **pedroia, results="HR, HR, HR, HR, HR, HR")
    replies = [recorded, await fan.click(recorded, "Why?")]
    for command, options in (
        ("project", {}),
        ("odds", {"mark": "5 HR"}),
        ("forreal", {}),
        ("whatif", {"results": "K"}),
        ("prior show", {}),
    ):
        replies.append(await fan.slash(command, **pedroia, **options))
    for reply in replies:
        assert "**Unofficial.** This counts 6-for-6, 6 HR" in reply.embed.description
    assert "unofficial" in (await fan.slash("prior set", **pedroia, stat="hr", belief="5")).text
    assert "Unofficial" not in (await server.fan("mod", manage_messages=True).slash("pa undo", entry=1)).text


async def test_runs_steals_and_decisions_are_kept(server):
    fan = server.fan()
    for results in ("2-run HR", "1B", "SB", "scored"):
        update = await fan.slash("pa record", player="Pedroia", results=results)
    assert "2-for-2, 1 HR, 2 RBI, 2 R, 1 SB" in update.text
    assert "not been counted" in (await server.fan("other").slash("pa record", player="Pedroia", results="SB")).text
    start = await fan.slash("pa record", player="Porcello", results="W, 7 IP, 5 H, 3 R (2 ER), 8 K")
    assert "7.0 IP, 5 H, 8 K, 3 R, 2 ER, W" in start.embed.title


async def test_yesterdays_line_typed_today_is_not_a_second_game(two_days):
    server, _, _ = two_days
    fan = server.fan()
    before = await pa_of(server, fan, "Kelly")
    official = await fan.slash("pa record", player="Kelly", results="K", date="yesterday")
    line = official.text.split("**")[1]
    assert "nothing added" in (await fan.slash("pa record", player="Kelly", results=line)).text
    assert await pa_of(server, fan, "Kelly") == before > 0


async def test_nothing_stands_in_a_game_that_he_did_not_play(two_days):
    server, bot, today = two_days
    fan = server.fan()
    for options in ({"date": "yesterday"}, {"game": 2}, {"date": "yesterday", "results": "300 PA, 30 HR"}):
        assert (await fan.slash("pa record", **BENCH | {"results": "HR"} | options)).refused
    assert "Unofficial" in (await fan.slash("pa record", **BENCH, results="HR")).text
    await bot.at(today.end, 60)
    assert await pa_of(server, fan, "Holt") == 1  # The channel's delay still hides the last out.
    await bot.after(700)
    assert await pa_of(server, fan, "Holt") == 0
    assert "does not have Brock Holt in it" in (await fan.slash("pa record", **BENCH, results="HR")).text


async def test_a_result_typed_elsewhere_waits_out_the_delay(two_days):
    server, _, _ = two_days
    delayed = server.fan()
    ahead = server.fan("ahead", where=(server.guild, server.guild.create_text_channel("live")))
    questions = [("project", BENCH), ("odds", BENCH | {"mark": "1 HR"}), ("pa list", {}), ("pa undo", {"entry": 1})]
    before = [(await delayed.slash(command, **options)).text for command, options in questions]
    await ahead.slash("pa record", **BENCH, results="HR")
    assert [(await delayed.slash(command, **options)).text for command, options in questions] == before
    assert "something like it" in (await delayed.slash("pa record", **BENCH, results="HR")).text
    assert await pa_of(server, ahead, "Holt") == 1
    server.clock.advance(300)
    assert await pa_of(server, delayed, "Holt") == 1
