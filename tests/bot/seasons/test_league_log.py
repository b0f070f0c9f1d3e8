from datetime import UTC, datetime, timedelta

from bot.clock import SetClock
from core.outcomes import Role
from core.stats import STATS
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
