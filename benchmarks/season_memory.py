"""The memory of the real `smallsample run` over the 2023 season on a fast clock.

Boston plays its 162 games, against every other club, and each club has a server. The clock stops in the middle of
an evening's games, where fans use commands: every day in the first week, and then every fourth day, when the bot also
catches up on the games between.
"""

import asyncio
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks import installation
from benchmarks.crowd import Crowd, resident_mb
from benchmarks.figures import figure
from bot.clock import SetClock
from tests.conftest import SHARED_DATA
from tests.fakes.discord import FakeDiscord
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess

CLUB = 111
FIRST_EVENING = datetime(installation.SEASON, 3, 31, 0, 30, tzinfo=UTC)
DAYS = (*range(7), *range(10, 190, 4))
SERVERS, PRIORS = 30, 1_500
FIRST_WEEK_COMMANDS, COMMANDS = 100, 20  # At each stop. The first week's fill the caches.


async def memory_by_day(folder):
    clock = SetClock(FIRST_EVENING - timedelta(hours=10))
    async with FakeMlb(clock) as mlb, FakeDiscord(route_limit=(1000, 1)) as loopback:
        mlb.play_season(SHARED_DATA, installation.SEASON, [CLUB])
        regulars = [player for player in await installation.install(folder, mlb) if player.team_id]
        channels = [loopback.add_guild().channel for _ in range(SERVERS)]
        await installation.add_fans(folder, mlb, regulars, [(each.guild.id, each.id) for each in channels], PRIORS)
        crowd, megabytes = Crowd(loopback, channels, regulars, PRIORS), {}
        async with BotProcess(loopback, folder, clock=clock, mlb_url=mlb.url, savant_url=mlb.savant_url) as bot:
            for day in DAYS:
                await bot.jump(FIRST_EVENING + timedelta(days=day))
                # The last stop is after the season, when some commands are refused.
                for _ in range(FIRST_WEEK_COMMANDS if day < 7 else COMMANDS * (day != DAYS[-1])):
                    await crowd.use_a_command()
                megabytes[day + 1] = resident_mb(bot)
        recaps = sum(post.key.startswith("recap:") for channel in channels for post in channel.posts)
        if recaps != 2 * len(mlb.league.games):
            raise RuntimeError(f"{len(mlb.league.games)} games brought {recaps} recaps, not two each.")
    return megabytes


def measure():
    with tempfile.TemporaryDirectory() as folder:
        megabytes = asyncio.run(memory_by_day(Path(folder)))
    name, by_day = "A season: memory at its end, against the first week's", {d: round(m) for d, m in megabytes.items()}
    return [figure(name, megabytes[max(megabytes)], megabytes[7], "MB", 1.05, by_day=by_day)]
