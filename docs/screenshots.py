"""Redraw the manual's pictures of real cards: `python -m docs.screenshots [FOLDER]`.

It needs the reference data, `simcord[screenshot]`, and Chromium on the PATH.
"""

import asyncio
import functools
import io
import shutil
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from PIL import Image
from playwright.async_api import BrowserType

from bot.clock import SetClock
from bot.ui import words
from tests.conftest import SHARED_DATA
from tests.fakes.mlb.server import FakeMlb
from tests.server import OPENING_DAY, Server


class Camera:
    def __init__(self, server, folder):
        self.server, self.folder = server, folder
        server.env.backend.bot_user.name = "Small Sample"
        # Discord shows a mention in a card as a name, and the preview does not.
        words.mention = lambda user_id: f"@{server.env.backend.users[user_id].name}"

    async def shoot(self, name, fan, reply):
        if reply.refused:
            raise RuntimeError(f"{name}: {reply.text}")
        async with self.server.env.preview(fan.channel, viewers=[fan.actor], width=390, height=1800) as preview:
            capture = await preview.screenshot(target=reply.message, allow_incomplete=True)
        Image.open(io.BytesIO(capture.png)).convert("RGB").quantize().save(self.folder / f"{name}.png", optimize=True)


async def opening_day(server, camera):
    fan = server.fan()
    saved = await fan.slash("prior set", player="Pedroia", stat="hr", belief="about 8 or about 16", season_pa=640)
    await camera.shoot("prior", fan, saved)
    await fan.slash("prior set", player="Pedroia", stat="hr", belief="8 or 16", season_pa=640)
    server.clock.advance(8 * 3600)  # A typed result needs a game that has begun.
    update = await fan.slash("pa record", player="Pedroia", results="HR, out, HR, 1B, K")
    await camera.shoot("math", fan, await fan.click(update, "Show the math"))
    value = await fan.slash("prospect value", rank="31, 14, 22", age=21, level="Double-A", pa=500, woba=".380")
    await camera.shoot("prospect", fan, value)


async def high_summer(server, camera):
    fans = [server.fan(f"fan{number}") for number in (1, 2, 3)]
    fan = fans[0]
    for someone, belief in zip(fans, ("about 35", "18-28", "about 28"), strict=True):
        await someone.slash("prior set", player="Mookie Betts", stat="hr", belief=belief)
    await fans[1].slash("prior set", player="Luis Arraez", stat="avg", belief=".340")
    server.clock.set(datetime(2023, 7, 14, 14, tzinfo=UTC))
    await catch_up(server)
    projection = await fan.slash("project", player="Mookie Betts")
    await camera.shoot("project", fan, projection)
    await camera.shoot("why", fan, await fan.click(projection, "Why?"))
    for name, options in {
        "odds": {"player": "Matt Olson", "mark": "50 HR"},
        "forreal": {"player": "Cody Bellinger", "games": 14},
        "compare": {"player": "Spencer Strider", "rival": "Kevin Gausman", "stat": "p_so"},
        "movers": {"team": "Red Sox"},
        "crowd": {"player": "Mookie Betts"},
        "leaderboard": {},
        "leaders": {},
    }.items():
        await camera.shoot(name, fan, await fan.slash(name, **options))


async def catch_up(server):
    await server.app.tracker(server.app.announcer).step()


async def main(folder):
    BrowserType.launch = functools.partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"))
    for scene, start in ((opening_day, OPENING_DAY), (high_summer, datetime(2023, 3, 25, 14, tzinfo=UTC))):
        with tempfile.TemporaryDirectory() as scratch:
            async with FakeMlb(SetClock(start)) as mlb:
                mlb.play_season(SHARED_DATA, start.year)
                async with Server.running(f"sqlite:///{scratch}/bot.db", clock=mlb.clock, mlb_url=mlb.url) as server:
                    await catch_up(server)
                    await scene(server, Camera(server, folder))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "images"))
