"""From the feed's response to a play's first post reaching Discord, through the real `smallsample run`.

python -m benchmarks.live_post

The target is 100 ms at the 95th percentile. The baseline is a bare relay between the same loopback servers, which
reads the same feed with `json` and posts a constant.
"""

import asyncio
import json
import random
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp
import numpy as np

from bot.clock import SetClock
from core.outcomes import Line
from core.outlook import Outlook
from core.priors import Prior, state_terms
from core.projection import PlayingTime
from core.reading.beliefs import parse_belief
from core.stats import STATS
from storage.database import upsert
from storage.follows import Follow, Mode, save_follows
from storage.priors import replace_priors
from storage.tables.fans import prior_shares
from tests.conftest import SHARED_DATA
from tests.fakes.discord import TOKEN, FakeDiscord
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess
from tests.tracking import Bot

NOON = datetime(2015, 8, 11, 16, tzinfo=UTC)  # All thirty clubs play, and the records are long.
PLAYS, WARM_UP = 50, 5
WAIT = 10  # The feed's own.
BELIEFS = [("hr", "about 20"), ("hr", "8 or 16"), ("hr", "15 to 30"), ("avg", "about .280"), ("woba", "about .340")]
MIX = np.array([20, 8, 1, 1, 15, 5, 0.5, 3, 45, 0.7, 0.7, 0.1]) / 100


async def install(mlb, games, channels, priors_each, folder):
    """Have each channel follow a club's every plate appearance, with priors on that club's hitters."""
    lineups = {
        team: sorted({play.batter for play in game.plays if play.top == (team == game.away)})
        for game in games
        for team in (game.away, game.home)
    }
    chance, follows, priors, shares = random.Random(1), [], [], []
    followers = defaultdict(list)
    mixes = np.random.default_rng(1).dirichlet(MIX * 2000, 20)
    terms = [
        (
            key,
            state_terms(
                STATS[key],
                parse_belief(text, STATS[key]),
                Outlook(mix, np.diag(mix) / 500, PlayingTime.fixed(600, 0), Line()),
            ),
        )
        for key, text in BELIEFS
        for mix in mixes
    ]
    for count, channel in enumerate(channels):
        team = list(lineups)[count % len(lineups)]
        followers[team].append(channel)
        follows.append(Follow(channel.id, True, team, channel.guild.id, 0, Mode.EVERY, None, False, 0))
        for _ in range(priors_each):
            (key, stated), saved = chance.choice(terms), NOON - timedelta(days=chance.uniform(1, 150))
            player = chance.choice(lineups[team])
            priors.append(Prior(len(priors) + 1, player, key, 2015, stated, saved.timestamp(), saved.date()))
            share = {"scope_id": channel.guild.id, "season": 2015, "player_id": player, "stat": key}
            shares.append(share | {"user_id": len(priors)})
    async with Bot.running(mlb, f"sqlite:///{folder / 'smallsample.db'}") as bot:
        await bot.after(0)
        playing = {player for game in games for play in game.plays for player in (play.batter, play.pitcher)}
        await bot.app.fetcher.ensure_history(*filter(None, map(bot.app.directory.players.get, playing)), patience=600)
        async with bot.app.db.write() as connection:
            await save_follows(connection, follows)
            await replace_priors(connection, priors)
            await upsert(connection, prior_shares, shares)
    return followers


async def relay(session, mlb, discord, asked, channel):
    async with session.get(mlb.savant_url + asked.path, params=asked.query) as response:
        json.loads(await response.read())
    headers = {"Authorization": f"Bot {TOKEN}"}
    async with session.post(f"{discord.url}/channels/{channel.id}/messages", json={"content": "."}, headers=headers):
        return lag(mlb.requests[-1], channel.messages[-1])


def lag(request, message):
    """Return milliseconds. The two servers keep their times by different clocks."""
    skew = time.perf_counter() - asyncio.get_running_loop().time()
    return (message.received_at - skew - request.answered_at) * 1000


async def lags(mlb, game_count, servers, priors_each, folder):
    mlb.clock.set(NOON)
    mlb.requests.clear()
    games = mlb.live_slate()
    # The games take turns: at each poll, one of them has a new play.
    for place, game in enumerate(games):
        game.retime(NOON + timedelta(seconds=WAIT * (place + 1)), WAIT * game_count)
    games, ours, bare = games[:game_count], [], []
    async with FakeDiscord(route_limit=(1000, 1), global_limit=1000) as discord:
        channels, spare = [discord.add_guild().channel for _ in range(servers)], discord.add_guild().channel
        followers = await install(mlb, games, channels, priors_each, folder)
        all_live = games[-1].start + timedelta(minutes=1)
        plays = {end: (game, index) for game in games for index, end in enumerate(game.ends[:-1]) if end > all_live}
        urls = {"mlb_url": mlb.url, "savant_url": mlb.savant_url}
        async with BotProcess(discord, folder, clock=mlb.clock, **urls) as bot, aiohttp.ClientSession() as session:
            await bot.run_until(all_live)
            for end in sorted(plays)[: WARM_UP + PLAYS]:
                game, index = plays[end]
                key = f"play:{game.pk}:{game.day}:{index}"
                waiting = followers[game.away if game.plays[index].top else game.home]
                await bot.run_until(end + timedelta(seconds=WAIT - 0.01))
                posts = [await discord.until(partial(post_in, channel, key)) for channel in waiting]
                asked = next(each for each in mlb.asked(f"/game/{game.pk}/") if each.at >= end.timestamp())
                ours.append(min(lag(asked, post) for post in posts))
                bare.append(await relay(session, mlb, discord, asked, spare))
    return ours[WARM_UP:], bare[WARM_UP:]


def post_in(channel, key):
    return next((post for post in channel.messages[-3:] if post.key == key), None)


async def measure_all():
    cases = {
        "one game, 2 servers, 100 priors": (1, 2, 50),
        "15 games, 2,000 servers, 100,000 priors": (15, 2000, 50),
    }
    results = []
    async with FakeMlb(SetClock(NOON)) as mlb:
        mlb.play_season(SHARED_DATA, 2015)
        for name, sizes in cases.items():
            with TemporaryDirectory() as folder:
                timings = await lags(mlb, *sizes, Path(folder))
            for level in (50, 95):
                ours, baseline = np.percentile(timings, level, axis=1).tolist()
                results.append(
                    {"name": f"Feed to post, p{level}: {name}", "ours": ours, "baseline": baseline, "unit": "ms"}
                )
    return results


def measure() -> list[dict]:
    return asyncio.run(measure_all())


if __name__ == "__main__":
    for result in measure():
        print("{name}: {ours:.1f} {unit}, bare relay {baseline:.1f} {unit}".format(**result))
