"""Play famous games through the real process, and draw their posts at a phone's width.

python -m docs.game_nights [--all FOLDER]

It redraws the manual's pictures of posts. `--all` also writes every post of every game, a sheet a game. It needs what
`docs.screenshots` does.
"""

import argparse
import asyncio
import copy
import functools
import io
import shutil
import tempfile
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import discord
from PIL import Image
from playwright.async_api import BrowserType

from bot.clock import SetClock
from tests.conftest import SHARED_DATA
from tests.fakes.discord import FakeDiscord
from tests.fakes.mlb.games import invented_game
from tests.fakes.mlb.server import FakeMlb, recording
from tests.fakes.process import BotProcess
from tests.server import Server

YANKEES = 147
PHONE = 390
MANAGER = discord.Permissions(manage_channels=True)
PLAYS_A_JUMP = 4  # So that none is too old to post.
JUDGE, COLE = (
    {"player": "Aaron Judge", "belief": "64"},
    {"player": "Gerrit Cole", "stat": "era", "belief": "about 2.50"},
)
# Each with its day and a fan's prior.
NIGHTS = {
    "judge-61": (date(2022, 9, 28), JUDGE | {"stat": "hr"}),
    "doubleheader-judge-62": (date(2022, 10, 4), JUDGE | {"stat": "hr", "belief": "62"}),
    "perfect-game": (date(2023, 6, 28), None),
    "blowout": (date(2023, 7, 6), None),
    "one-nothing-loss": (date(2023, 7, 28), COLE),
    "blown-save": (date(2023, 8, 13), COLE),
    "walk-off": (date(2026, 4, 13), None),
}
WHOLE_LEAGUE = date(2022, 10, 4)  # Playoff odds and the opponents' seasons need every club's games, which is slow.
# The manual's pictures: a night, and words of the post.
PICTURES = {
    "moment-perfect": ("perfect-game", "27 up"),
    "pregame": ("doubleheader-judge-62", "game 2\nFirst pitch"),
    "live": ("perfect-game", "Latest"),
    "recap": ("perfect-game", "Final: "),
}


async def watch(loopback, bot, channel, games):
    """Return the night's messages, with the live card as it stood before the game and late in it."""
    earlier, live = len(channel.posts), []

    async def keep_live_card():
        await bot.jump(bot.clock.now() + timedelta(seconds=61))
        card = [post for post in channel.posts if (post.key or "").startswith("live")][-1]
        live.append(copy.copy(card))
        live[-1].body = copy.deepcopy(card.body)

    for game in games:
        await bot.jump(max(game.start - timedelta(minutes=30), bot.clock.now()))
        await keep_live_card()
        for index in range(0, len(game.ends), PLAYS_A_JUMP):
            await bot.jump(game.ends[index])
            if index == len(game.ends) * 7 // 8 // PLAYS_A_JUMP * PLAYS_A_JUMP:
                await keep_live_card()
        await bot.jump(game.end)
        await bot.jump(game.end + timedelta(seconds=4))
        await loopback.until(lambda game=game: f"recap:{game.pk}" in (post.key for post in channel.posts))
    recap = [post for post in channel.posts if (post.key or "").startswith("recap")][-1]
    return [*live, *channel.posts[earlier:], (await loopback.click(recap, "Box score")).message]


async def night_of(day, prior):
    """Install the bot that morning, and follow the Yankees."""
    clock = SetClock(datetime.combine(day, time(15), UTC))
    async with FakeMlb(clock) as mlb, FakeDiscord(route_limit=(1000, 1), global_limit=1000, patience=120) as loopback:
        if day == NIGHTS["walk-off"][0]:
            mlb.use_history(SHARED_DATA)
            game = mlb.unroll(recording(SHARED_DATA, "feed_live/823563_F"))
            for later in range(1, 147):  # The rest of a season, for the projections to run to.
                mlb.add(
                    invented_game(later, day + timedelta(days=later), ["field_out"], away=game.away, home=game.home)
                )
        else:
            mlb.play_season(SHARED_DATA, day.year, None if day == WHOLE_LEAGUE else {YANKEES})
        games = sorted((game for game in mlb.games_of(YANKEES) if game.day == day), key=lambda game: game.start)
        channel = loopback.add_guild().channel
        with tempfile.TemporaryDirectory() as folder:
            async with BotProcess(loopback, folder, clock=clock, mlb_url=mlb.url, savant_url=mlb.savant_url) as bot:
                await loopback.slash("follow team", channel, team="Yankees", permissions=MANAGER)
                if prior:
                    await loopback.slash("prior set", channel, **prior)
                return await watch(loopback, bot, channel, games)


async def draw(server, preview, message):
    """Send what the loopback Discord received to the one that can draw it."""
    view = discord.ui.View()
    for label, custom_id in message.buttons.items():
        view.add_item(discord.ui.Button(label=label, custom_id=custom_id))
    sent = await server.env.bot.get_channel(server.channel.id).send(
        embed=discord.Embed.from_dict(message.body["embeds"][0]),
        files=[discord.File(io.BytesIO(content), name) for name, content in message.files.items()],
        view=view,
    )
    await preview.refresh()
    capture = await preview.screenshot(target=sent, allow_incomplete=True)
    return Image.open(io.BytesIO(capture.png)).convert("RGB")


def sheet(pictures, height=1500):
    """Lay posts out in columns."""
    places, x, y = [], 0, 0
    for picture in pictures:
        if y and y + picture.height > height:
            x, y = x + PHONE + 10, 0
        places.append((x, y))
        y += picture.height + 6
    page = Image.new("RGB", (x + PHONE, height))
    for picture, place in zip(pictures, places, strict=True):
        page.paste(picture, place)
    return page


async def paint(nights, everything):
    BrowserType.launch = functools.partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"))
    with tempfile.TemporaryDirectory() as scratch:
        async with Server.running(f"sqlite:///{scratch}/bot.db") as server:
            server.env.backend.bot_user.name, viewers = "Small Sample", [server.fan().actor]
            async with server.env.preview(server.channel, viewers=viewers, width=PHONE, height=1500) as preview:
                for name, (night, words) in PICTURES.items():
                    picture = await draw(server, preview, next(each for each in nights[night] if words in each.text))
                    picture.quantize().save(Path(__file__).parent / "images" / f"{name}.png", optimize=True)
                for name, messages in nights.items() if everything else ():
                    sheet([await draw(server, preview, each) for each in messages]).save(everything / f"{name}.png")


async def main(everything):
    wanted = NIGHTS if everything else {night for night, _ in PICTURES.values()}
    await paint({name: await night_of(*NIGHTS[name]) for name in wanted}, everything)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", type=Path, metavar="FOLDER")
    asyncio.run(main(parser.parse_args().all))
