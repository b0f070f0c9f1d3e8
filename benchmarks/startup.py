"""The command line's start, and the bot's from launch to ready on an existing database."""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import installation
from benchmarks.figures import figure, seconds_of
from bot.clock import SetClock
from tests.conftest import SHARED_DATA
from tests.fakes.discord import FakeDiscord
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess

REPEATS = 5


def python_takes(*arguments):
    def run():
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)

    return statistics.median(seconds_of(run) for _ in range(REPEATS))


async def start_to_ready(folder):
    async with FakeMlb(SetClock(installation.MIDSEASON)) as mlb, FakeDiscord() as loopback:
        mlb.play_season(SHARED_DATA, installation.SEASON)
        await installation.install(folder, mlb)
        loopback.add_guild()
        bot = BotProcess(loopback, folder, clock=mlb.clock, mlb_url=mlb.url, savant_url=mlb.savant_url)
        seconds = []
        for _ in range(REPEATS):
            started = time.perf_counter()
            try:
                await bot.launch()
                await bot.logged("Ready as")
                seconds.append(time.perf_counter() - started)
            finally:
                await bot.kill()
        return statistics.median(seconds)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        ready = asyncio.run(start_to_ready(Path(folder)))
    update = ("update", "--prior", "8 or 16", "--outcomes", "HR, out, HR, 1B, K", "--json")
    return [
        figure("smallsample --help, against 0.3 s", python_takes("-m", "bot", "--help"), 0.3, "s", 1),
        figure("Start to ready, against 3 s", ready, 3.0, "s", 1),
        figure(
            "smallsample update, against importing scipy.stats",
            python_takes("-m", "bot", *update),
            python_takes("-c", "import scipy.stats"),
            "s",
        ),
    ]
