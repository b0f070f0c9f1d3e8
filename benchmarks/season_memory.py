"""The memory of the real `smallsample run` over the 2023 season on a fast clock.

Each day the clock stops in the middle of the evening's games, where fans use commands, and again the next morning.
Only the games of a few clubs are played, so that six months take minutes.
"""

import asyncio
import statistics
import tempfile
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from benchmarks import installation
from benchmarks.crowd import Crowd, resident_mb
from benchmarks.figures import figure
from bot.clock import SetClock
from tests.conftest import SHARED_DATA
from tests.fakes.discord import FakeDiscord
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess

CLUBS = (110, 111, 147)
OPENING_DAY, DAYS = date(installation.SEASON, 3, 30), 186
SERVERS, PRIORS = 6, 600
FIRST_WEEK_COMMANDS, COMMANDS = 100, 10  # A day. The first week's fill the caches.


def at(day, hour):
    return datetime.combine(OPENING_DAY, time(), UTC) + timedelta(days=day, hours=hour)


async def daily_memory(folder):
    async with FakeMlb(SetClock(at(0, 14))) as mlb, FakeDiscord(route_limit=(1000, 1)) as loopback:
        mlb.play_season(SHARED_DATA, installation.SEASON, CLUBS)
        mlb.league.keep_clubs(*CLUBS)
        regulars = [player for player in await installation.install(folder, mlb) if player.team_id in CLUBS]
        channels = [loopback.add_guild().channel for _ in range(SERVERS)]
        await installation.add_fans(folder, mlb, regulars, [(each.guild.id, each.id) for each in channels], PRIORS)
        crowd, megabytes = Crowd(loopback, channels, regulars, PRIORS), []
        async with BotProcess(loopback, folder, clock=mlb.clock, mlb_url=mlb.url, savant_url=mlb.savant_url) as bot:
            for day in range(DAYS):
                await bot.jump(at(day, 24.5))
                for _ in range(FIRST_WEEK_COMMANDS if day < 7 else COMMANDS):
                    await crowd.use_a_command()
                await bot.jump(at(day + 1, 14))
                megabytes.append(resident_mb(bot))
        recaps = sum(post.key.startswith("recap:") for channel in channels for post in channel.posts)
        owed = sum(len(mlb.games_of(club)) for club in CLUBS) * SERVERS // len(CLUBS)
    return megabytes, recaps, owed


def measure():
    with tempfile.TemporaryDirectory() as folder:
        megabytes, recaps, owed = asyncio.run(daily_memory(Path(folder)))
    if recaps != owed:
        raise RuntimeError(f"The season brought {recaps} recaps, not {owed}.")
    second_week, last_week = statistics.median(megabytes[7:14]), statistics.median(megabytes[-7:])
    name = "A season: memory in the last week, against the second"
    return [figure(name, last_week, second_week, "MB", 1.05, weekly=[round(mb) for mb in megabytes[6::7]])]
