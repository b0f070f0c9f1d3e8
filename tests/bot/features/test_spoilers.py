"""Nothing that any command says in a delayed channel may depend on a play that the channel has not seen."""

from datetime import timedelta

import pytest

from bot.clock import SetClock
from tests.fakes.mlb.server import FakeMlb
from tests.following import DAY, NOON, FollowedBot, add_game
from tests.server import Server

BETTS = {"player": "Betts"}
QUESTIONS = [
    ("project", BETTS),
    ("project", {"player": "Joe Kelly"}),
    ("prior show", BETTS),
    ("prior list", {}),
    ("odds", BETTS | {"mark": "4 HR"}),
    ("forreal", BETTS),
    ("whatif", BETTS | {"results": "HR"}),
    ("compare", BETTS | {"rival": "Pedroia"}),
    ("crowd", BETTS),
    ("leaderboard", {}),
    ("me", {}),
    ("pa list", {}),
    ("chase list", {}),
    ("prior set", {"player": "Pedroia", "stat": "hr", "belief": "5 or 25"}),
    ("prior delete", {"player": "Pedroia"}),
    ("recap", {}),
    ("recap", BETTS | {"date": "today"}),
    *(("movers", {"over": span, "stat": "hr"}) for span in ("day", "week", "season")),
    ("movers", {"team": "BOS", "over": "day"}),
]


@pytest.fixture
async def mlb():
    async with FakeMlb(SetClock(NOON)) as mlb:
        yield mlb


async def test_no_command_tells_a_delayed_channel_of_plays_or_of_the_games_end(mlb, sqlite_url):
    yesterday = add_game(mlb)
    today = add_game(mlb, 2, DAY + timedelta(days=1), ["home_run"] * 10 + ["field_out"] * 6)
    async with Server.running(sqlite_url, clock=mlb.clock, mlb_url=mlb.url) as server:
        bot, fan = FollowedBot(server.app, mlb), server.fan(manage_channels=True)

        async def answers():
            await server.app.league.check()
            return [(await fan.slash(command, **options)).text for command, options in QUESTIONS]

        await bot.after(0)
        await fan.slash("follow team", team="Red Sox", delay=600)
        await fan.slash("prior set", **BETTS, stat="hr", belief="20 or 40")
        await fan.slash("chase start", **BETTS, mark="4 HR")
        await bot.at(yesterday.end, 3600)
        await bot.at(today.start, -100)
        await fan.slash("pa record", **BETTS, results="HR", date="today")
        before = await answers()
        await bot.at(today.end, 60)
        assert await answers() == before
        mlb.clock.advance(600)
        later = await answers()
        assert "4 HR" in later[0]
        assert "fallers, Apr 3" in later[-1]
