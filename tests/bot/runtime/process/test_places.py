"""Commands in a DM, and in a server where only the user has installed the app."""

from datetime import timedelta

from discord import Permissions

from bot.clock import SetClock
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess
from tests.following import NOON, add_game

BETTS = {"player": "Betts"}
CANNOT_POST = "only in a server that has added it"
ANSWERS = [
    ("project", BETTS, "Headed for"),
    ("prior set", BETTS | {"stat": "hr", "belief": "20 or 40"}, "Prior saved"),
    ("pa record", BETTS | {"results": "HR"}, "in 1 PA"),
    ("status", {}, "Nothing is followed here"),
    ("chase start", BETTS | {"mark": "30 HR"}, CANNOT_POST),
    ("follow team", {"team": "BOS"}, CANNOT_POST),
    ("movers", {"weekly": True}, CANNOT_POST),
]


async def test_questions_work_anywhere_and_posts_need_the_bot_in_the_server(loopback, channel, tmp_path):
    async with FakeMlb(SetClock(NOON)) as mlb:
        game = add_game(mlb)
        async with BotProcess(loopback, tmp_path, clock=mlb.clock, mlb_url=mlb.url, savant_url=mlb.savant_url) as bot:
            await bot.jump(game.start + timedelta(seconds=1))  # A typed result needs a game that has begun.

            async def answer(command, place, **options):
                reply = await loopback.slash(command, place, permissions=Permissions.all(), **options)
                return (reply.followups[0] if reply.deferred and reply.followups else reply).text

            # A server added after the bot connected is one that it is not in.
            for place in (loopback.add_guild().channel, loopback.add_channel()):
                for command, options, words in ANSWERS:
                    assert words in await answer(command, place, **options), command

            assert "don't project that stat" in await answer("follow team", channel, team="BOS", stat="war")
            assert "Nothing is followed" in await answer("follow list", channel)
