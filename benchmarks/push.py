"""From a play's arrival at the loopback MLB to Discord's receipt, with MLB's socket and without it.

python -m benchmarks.push [SECONDS]

Two real `smallsample run` processes follow the same fifteen games at once, in real time, each from its own loopback
MLB with the feed's ten-second cache. One has the socket, which sends a notice for every pitch. Only the bot's own
polls fill the cache, so a poll gets an old copy only when it comes a moment early. MLB's is shared with other clients.
"""

import asyncio
import random
import sys
import time
from contextlib import AsyncExitStack
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.live_post import NOON, install
from bot.clock import SetClock
from tests.conftest import SHARED_DATA
from tests.fakes.discord import FakeDiscord
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess

SECONDS = 240
PACE, PITCHES = 67, 4  # Twice the real pace of plays; pitches a little faster than the real 18 seconds.
TICK = 0.01
BEGINS = NOON + timedelta(seconds=5 * PACE)  # With every game under way.
_WARM_UP, _LAST_POST = 15, 25  # Seconds.


class Arm:
    """One bot, with its own MLB and Discord."""

    async def open(self, stack, *, push):
        folder = Path(stack.enter_context(TemporaryDirectory()))
        self.mlb = mlb = await stack.enter_async_context(FakeMlb(SetClock(NOON)))
        discord = await stack.enter_async_context(FakeDiscord(route_limit=(1000, 1), global_limit=1000, patience=300))
        mlb.play_season(SHARED_DATA, NOON.year)
        self.games, chance = mlb.live_slate(), random.Random(1)
        for game in self.games:
            game.retime(NOON + timedelta(seconds=chance.uniform(1, PACE)), PACE)
        self.channels = [discord.add_guild().channel for _ in range(2 * len(self.games))]
        await install(mlb, self.games, self.channels, 50, folder)
        mlb.clock.set(BEGINS)
        mlb.league.cache_seconds = 10
        urls = {"mlb_url": mlb.url, "savant_url": mlb.savant_url, "mlb_push_url": mlb.push_url if push else "off"}
        self.bot = await stack.enter_async_context(BotProcess(discord, folder, clock=SetClock(BEGINS), **urls))
        return self

    async def play(self, began, seconds):
        def now():
            return BEGINS + timedelta(seconds=time.perf_counter() - began)

        async def keep_the_bots_time():
            while True:
                await self.bot.jump(now(), settle=False)
                await asyncio.sleep(5 * TICK)

        self.mlb.requests.clear()
        ticking, pitches = asyncio.create_task(keep_the_bots_time()), {}
        while time.perf_counter() - began < seconds + _LAST_POST:
            self.mlb.clock.set(moment := now())
            await self.mlb.push()
            for game in self.games:
                pitch = int((moment - game.start).total_seconds() * PITCHES / PACE)
                if pitches.setdefault(game.pk, pitch) != pitch and pitch % PITCHES:
                    await self.mlb.notify(game.pk, f"{moment:%Y%m%d_%H%M%S}")
                pitches[game.pk] = pitch
            await asyncio.sleep(TICK)
        ticking.cancel()

    def lags(self, began, seconds):
        """Return the seconds from each plate appearance to its first post."""
        posts, lags = [post for channel in self.channels for post in channel.posts], []
        for game in self.games:
            for index, (play, end) in enumerate(zip(game.plays, game.ends, strict=True)):
                if _WARM_UP < (arrived := (end - BEGINS).total_seconds()) < seconds and play.rbi is not None:
                    key = f"play:{game.pk}:{game.day}:{index}"
                    lags.append(min(post.received_at for post in posts if post.key == key) - began - arrived)
        return lags


async def measure_all(seconds):
    async with AsyncExitStack() as stack:
        arms = [await Arm().open(stack, push=push) for push in (True, False)]
        began = time.perf_counter()
        await asyncio.gather(*(arm.play(began, seconds) for arm in arms))
        pushed, polled = (arm.lags(began, seconds) for arm in arms)
        ours, baseline = (len(arm.mlb.requests) for arm in arms)
    rows = [
        {"name": f"Play at MLB to post, p{level} of {len(pushed)}: pushed, against polled", "unit": "s", "target": 0.1}
        | {"ours": float(np.percentile(pushed, level)), "baseline": float(np.percentile(polled, level))}
        for level in (50, 95)
    ]
    requests = {"name": "Requests to MLB: pushed, against polled", "unit": "requests", "target": 2}
    return [*rows, requests | {"ours": ours, "baseline": baseline}]


def measure(seconds=SECONDS) -> list[dict]:
    return asyncio.run(measure_all(seconds))


if __name__ == "__main__":
    for result in measure(*map(int, sys.argv[1:])):
        print("{name}: {ours:.3g} {unit}, against {baseline:.3g}".format(**result))
