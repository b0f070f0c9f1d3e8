"""`kill -9` at seeded moments of a live slate. For a long run, set SMALLSAMPLE_TEST_KILLS=40 or more and pass -s."""

import asyncio
import itertools
import os
import random
from collections import Counter
from contextlib import suppress
from datetime import timedelta

import discord
import pytest
from sqlalchemy import select

from bot.features.following.live.job import REFRESH_EVERY
from storage.database import Database
from storage.tables.fans import priors
from storage.tables.outbox import outbox
from tests.fakes.delivery import Rig
from tests.fakes.mlb.clubs import CLUBS
from tests.fakes.mlb.games import invented_game
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess

ALL_KILLS = int(os.environ.get("SMALLSAMPLE_TEST_KILLS", "4"))
KILLS = min(ALL_KILLS, 40)  # In one slate, whose games are then of a real length.
PLAYS_A_ROUND, SECONDS_A_PLAY = 3, 45
EVENTS = ["field_out", "field_out", "strikeout", "single", "walk", "home_run"]
STYLES = [{}, {"threads": True}, {"delay": 60}]


class Slate:
    """Three games with push, each club followed play by play in two channels, and fans saving priors all the while."""

    def __init__(self, loopback, mlb, bot, rig, seed):
        self.loopback, self.mlb, self.bot, self.rig = loopback, mlb, bot, rig
        self.chance = random.Random(2015 + seed)
        self.acknowledged, self.tally = set(), Counter()
        self._fans = itertools.count(1000)
        clubs, start = list(CLUBS)[:6], bot.clock.now() + timedelta(minutes=1)
        self.games = []
        for number, (away, home) in enumerate(zip(clubs[::2], clubs[1::2], strict=True)):
            events = self.chance.choices(EVENTS, k=(KILLS - KILLS // 4) * PLAYS_A_ROUND + KILLS // 10 + 3)
            game = invented_game(
                number + 1, start.date(), events, away=away, home=home, start=start, pace=SECONDS_A_PLAY
            )
            self.games.append(mlb.add(game))
        self.followers = {loopback.add_guild().channel: club for club in clubs for _ in range(2)}
        self.hitter = f"Player {self.games[0].plays[0].batter}"

    async def follow(self):
        for (channel, club), style in zip(self.followers.items(), itertools.cycle(STYLES), strict=False):
            team, admin = " ".join(CLUBS[club][1:]), discord.Permissions.all()
            reply = await self.loopback.slash(
                "follow team", channel, team=team, mode="every", permissions=admin, **style
            )
            assert not reply.message.ephemeral, reply.text
        await self.bot.run_until(self.games[0].start)

    async def save_priors(self):
        channel = next(iter(self.followers))
        for fan in self._fans:
            reply = await self.loopback.slash(
                "prior set", channel, user=fan, player=self.hitter, stat="avg", belief="about .300"
            )
            assert "didn't work" not in reply.text, reply.text
            self.acknowledged.add(fan)

    async def kill_in_play(self, *, after_discord_accepts):
        await self.bot.start()
        saved, saving = len(self.acknowledged), asyncio.gather(self.save_priors(), self.save_priors())
        await self.loopback.until(lambda: len(self.acknowledged) > saved or saving.done())
        unanswered = self.loopback.fail("hang", accepted=True, times=self.chance.randint(1, 4) * after_discord_accepts)
        await self.loopback.until(lambda: len(self.mlb.sockets) == len(self.games))
        # Half of the time, Discord also makes an edit and never says so.
        self.loopback.fail("hang", "edit", accepted=True, times=self.chance.randint(0, 1))
        await self.bot.jump(self.bot.clock.now() + timedelta(seconds=PLAYS_A_ROUND * SECONDS_A_PLAY), settle=False)
        await self.mlb.push()
        await asyncio.sleep(self.chance.uniform(0, 0.3))
        await self.bot.jump(self.bot.clock.now() + timedelta(seconds=REFRESH_EVERY), settle=False)
        await self.loopback.until(lambda: unanswered.hits or not after_discord_accepts)
        await asyncio.sleep(self.chance.uniform(0, 0.8))
        await self.kill()
        saving.cancel()
        with suppress(asyncio.CancelledError):
            await saving

    async def kill_in_recovery(self):
        await self.bot.launch()
        await self.bot.logged("Invite the bot")
        await asyncio.sleep(self.chance.uniform(0, 0.4))
        await self.kill()

    async def kill(self):
        await self.bot.kill()
        assert "Traceback" not in self.bot.log
        self.loopback.heal()
        self.loopback.skip(minutes=5)  # Discord forgets every nonce.
        for row in await self.rig.rows(outbox.c.state == "sending"):
            arrived = any(post.key == row.key for post in self.loopback.channels[row.sent_to].posts)
            self.tally["in doubt, had arrived" if arrived else "in doubt, had not"] += 1

    async def check(self, channel, club):
        (game,) = (game for game in self.games if club in (game.away, game.home))
        posts = [post for place in (channel, *channel.threads) for post in place.posts]
        rows = await self.rig.rows(outbox.c.channel_id == channel.id)
        self.tally.update(row.state for row in rows)
        assert Counter(post.key for post in posts) == Counter(row.key for row in rows if row.state == "sent")
        assert sum(post.key.startswith("recap:") for post in posts) == 1
        assert len(channel.threads) <= 1
        (card,) = (post for post in posts if post.key.startswith("live:"))
        assert "Final" in card.text
        self.tally["edits of live cards"] += card.edits

        texts, by_id = {post.key: post.text for post in posts}, {row.id: row for row in rows}
        plays = {int(row.key.rpartition(":")[2]): row for row in rows if row.key.startswith("play:")}
        for index, play in enumerate(game.plays):
            if play.top == (club == game.away):
                row = plays[index]
                assert row.summary in texts[by_id[row.carrier_id].key] if row.carrier_id else row.key in texts


@pytest.mark.parametrize("seed", range(ALL_KILLS // KILLS))
@pytest.mark.timeout(400 + 30 * KILLS)
async def test_kills_lose_no_write_and_lose_or_double_no_post(loopback, tmp_path, clock, sqlite_url, seed):
    rig = Rig(loopback, Database(sqlite_url))
    async with FakeMlb(clock) as mlb:
        bot = BotProcess(
            loopback, tmp_path, clock=clock, mlb_url=mlb.url, savant_url=mlb.savant_url, mlb_push_url=mlb.push_url
        )
        slate = Slate(loopback, mlb, bot, rig, seed)
        async with bot:
            await slate.follow()
            await bot.stop()
            loopback.latency = 0.03
            for number in range(KILLS):
                if number % 4 == 3:
                    await slate.kill_in_recovery()
                else:
                    await slate.kill_in_play(after_discord_accepts=number % 4 == 2)
            await bot.start()
            await bot.run_until(slate.games[0].end + timedelta(minutes=5))

    for channel, club in slate.followers.items():
        await slate.check(channel, club)
    async with rig.database.read() as connection:
        assert slate.acknowledged <= set(await connection.scalars(select(priors.c.user_id)))
    await rig.database.close()
    assert slate.tally["in doubt, had arrived"]
    print(f"{KILLS} kills, {len(slate.acknowledged)} acknowledged writes, posts: {dict(slate.tally)}")  # noqa: T201
