"""Two clubs' 2015, as three installations live through it."""

import shutil
from collections import Counter
from datetime import UTC, date, datetime, timedelta

from bot.clock import SetClock
from core.game_lines import PITCH_LETTERS
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.mlb.tables import season_tables
from tests.tracking import Bot

CESPEDES = 493316  # Traded on 31 July.


def morning(month, day):
    return datetime(2015, month, day, 14, tzinfo=UTC)


async def live_through(bot, *mornings):
    for moment in mornings:
        await bot.at(moment)
    return await bot.everyone()


def fortnights(first, last):
    return [*(first + timedelta(days=days) for days in range(0, (last - first).days, 13)), last]


async def test_bots_installed_on_opening_day_or_in_july_or_off_for_a_week_end_alike(shared_data, tmp_path):
    async with FakeMlb(SetClock(morning(4, 5))) as mlb:
        mlb.play_season(shared_data, 2015, teams={116, 121})
        mlb.league.keep_clubs(111)
        mlb.league.history = None  # Earlier seasons play no part here, and are most of a first start.
        days = [morning(9, 26) + timedelta(days=count) for count in range(10)]

        async with Bot.running(mlb, f"sqlite:///{tmp_path / 'april.db'}") as bot:
            await live_through(bot, *fortnights(morning(4, 5), days[0]))
        shutil.copy(tmp_path / "april.db", tmp_path / "off.db")  # Until here, the two have lived alike.
        async with Bot.running(mlb, f"sqlite:///{tmp_path / 'april.db'}") as bot:
            april = await live_through(bot, *days[1::2])
        # Each game was read once, and the daily check never had to put anything right.
        assert Counter(Counter(request.path for request in mlb.asked("/feed/live")).values()) == {
            1: len(mlb.league.games)
        }
        assert not mlb.asked("gameLog")

        async with Bot.running(mlb, f"sqlite:///{tmp_path / 'off.db'}") as bot:
            off_for_a_week = await live_through(bot, days[7], days[9])

        async with Bot.running(mlb, f"sqlite:///{tmp_path / 'july.db'}") as bot:
            mlb.requests.clear()
            await bot.at(morning(7, 31))
            assert not mlb.asked("/feed/live")
            await live_through(bot, *fortnights(morning(8, 12), days[9]))
            assert {line.day for line in await bot.lines(CESPEDES) if line.is_total} == {date(2015, 7, 30)}
            assert await bot.app.fetcher.ensure_history(bot.app.directory.players[CESPEDES], patience=60)
            played = Counter(line.team_id for line in await bot.lines(CESPEDES) if line.line.pa)
            assert played == {116: 102, 121: 56}
            july = await bot.everyone()

    assert april == off_for_a_week
    # Only a game's own feed has its pitches.
    assert {key: count for key, count in april.items() if key[2] not in PITCH_LETTERS} == {
        key: count for key, count in july.items() if key[2] not in PITCH_LETTERS
    }
    expected = season_tables(shared_data, 2015, {"DET", "NYN"}, whole_seasons=True)
    assert {key: april.get(key, 0) for key in expected} == expected
