import asyncio
from datetime import UTC, datetime, timedelta

from bot.clock import SetClock
from core.outcomes import Role
from core.stats import STATS
from storage import league
from tests.fakes.mlb.server import FakeMlb
from tests.tracking import Bot

BETTS, BOSTON = 605141, 111


async def test_a_record_wound_back_has_the_league_and_the_projection_that_the_bot_had_then(sqlite_url, shared_data):
    then = datetime(2016, 4, 12, 14, tzinfo=UTC)
    async with FakeMlb(SetClock(then)) as mlb, Bot.running(mlb, sqlite_url) as bot:
        mlb.play_season(shared_data, 2016, teams={BOSTON})
        book, records = bot.app.book, []
        for moment in (then, then + timedelta(days=3)):
            await bot.at(moment)
            await bot.app.fetcher.ensure_history(bot.app.directory.players[BETTS], patience=60)
            async with bot.app.db.read() as connection:
                records += await book.load_records(connection, [(bot.app.directory.players[BETTS], Role.HITTER)])
        earlier, later = records
        assert later.league.so_far.pa > earlier.league.so_far.pa > 0
        rewound = book.as_of(later, then)
        assert (rewound.league, rewound.line) == (earlier.league, earlier.line)
        was, is_now = (view.project(STATS["hr"]).expected for view in book.outlooks([earlier, rewound]))
        assert was == is_now
        opening = book.rewound(later, later.league.season.first_day, ()).league
        assert earlier.at_start().league == later.at_start().league == opening


async def test_only_one_reply_waits_while_the_league_is_checked(server, monkeypatch):
    app, checking, may_finish, read = server.app, asyncio.Event(), asyncio.Event(), league.batting_by_day

    async def facts():
        async with app.db.read() as connection:
            return await app.book.league_facts(connection, may_lag=True)

    async def slowly(*arguments):
        checking.set()
        await may_finish.wait()
        return await read(*arguments)

    known = await facts()
    server.clock.advance(3600)
    monkeypatch.setattr(league, "batting_by_day", slowly)
    first = asyncio.create_task(facts())
    await checking.wait()
    assert await asyncio.wait_for(facts(), 30) is known
    may_finish.set()
    assert await first is known
