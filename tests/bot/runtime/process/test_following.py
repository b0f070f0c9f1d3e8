"""The real process, between the loopback MLB and Discord."""

import csv
import gzip
from collections import Counter
from datetime import UTC, datetime, timedelta

import discord

from bot.clock import SetClock
from bot.features.following.game.game_words import surname
from tests.fakes.discord import FakeDiscord
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess
from tests.following import BOSTON, NOON, add_game

MANAGER = discord.Permissions(manage_channels=True)
COLUMNS = ("AB", "R", "H", "RBI", "BB", "SO")


def process(loopback, mlb, folder):
    return BotProcess(loopback, folder, clock=mlb.clock, mlb_url=mlb.url, savant_url=mlb.savant_url)


def names(channel):
    keys = (post.key for post in channel.posts if not (post.key or "").startswith("live"))
    return [key.rpartition(":")[2] if key.startswith("play") else key for key in keys]


def recaps_in(channel):
    return [post for post in channel.posts if post.key.startswith("recap")]


def printed_lines(box_scores):
    """Add up Boston's hitters' lines as a fan reads them."""
    totals = Counter()
    for text in box_scores:
        for row in text.partition("Red Sox batting\n```\n")[2].partition("```")[0].splitlines()[1:]:
            name, *counts = row.rsplit(maxsplit=len(COLUMNS))
            totals.update({(name, column): int(count) for column, count in zip(COLUMNS, counts, strict=True)})
    return +totals


def boston_in_batting_seasons(shared_data, name_of):
    totals = Counter()
    with gzip.open(shared_data / "history" / "batting_seasons.csv.gz", "rt") as file:
        for row in csv.DictReader(line for line in file if ",BOS," in line or "yearID" in line):
            if row["yearID"] == "2020":
                totals.update({(name_of(int(row["mlbam_id"])), column): int(row[column]) for column in COLUMNS})
    return +totals


async def test_boston_through_all_of_2020(shared_data, tmp_path):
    clock = SetClock(datetime(2020, 7, 23, 16, tzinfo=UTC))
    async with FakeMlb(clock) as mlb, FakeDiscord(route_limit=(1000, 1), global_limit=1000) as loopback:
        mlb.play_season(shared_data, 2020, teams={BOSTON})
        games, channel = mlb.games_of(BOSTON), loopback.add_guild().channel
        week_off, homers = range(30, 36), []
        async with process(loopback, mlb, tmp_path) as bot:
            await loopback.slash("follow team", channel, team="Red Sox", permissions=MANAGER)
            for count, game in enumerate(games):
                if count in week_off:
                    await bot.kill()
                    continue
                if count == week_off.stop:
                    clock.set(game.start - timedelta(hours=1))
                    loopback.skip(60)
                    await bot.start()
                if count % 12 != 11:
                    continue  # The league is projected on each day that the clock stops, so it passes twelve games.
                ours = (index for index, play in enumerate(game.plays) if play.top == (game.away == BOSTON))
                homer = next((index for index in ours if game.plays[index].event == "home_run"), None)
                if homer is not None:  # The other games are read only when they end.
                    homers.append(f"play:{game.pk}:{game.day}:{homer}")
                    await bot.jump(game.ends[homer])
                    await loopback.until(lambda: homers[-1] in (post.key for post in channel.posts))
                await bot.jump(game.end + timedelta(minutes=1))
                await loopback.until(lambda played=count + 1: len(recaps_in(channel)) >= played)
            await bot.jump(games[-1].end + timedelta(days=15))
            projected = await loopback.slash("project", channel, player="Rafael Devers")
            box_scores = [
                (await loopback.click(recap, "Box score", user=user)).text
                for user, recap in enumerate(recaps_in(channel), 100)
            ]
        assert " ERROR " not in bot.log

        recaps = recaps_in(channel)
        assert [recap.key for recap in recaps] == [f"recap:{game.pk}" for game in games]
        assert len(recaps) == 60
        assert max(Counter(post.key for post in channel.posts).values()) == 1
        assert not any(post.edits or post.can_ping for post in channel.posts if not post.key.startswith("live"))
        assert all(recap.files for recap in recaps)
        assert not [post for post in channel.posts for count in week_off if f"play:{games[count].pk}" in post.key]
        assert printed_lines(box_scores) == boston_in_batting_seasons(
            shared_data, lambda id_: surname(mlb.league.person(id_)["fullName"])[:12]
        )
        assert "11 HR, 43 RBI, .263/.310/.483" in projected.text


async def test_a_kill_mid_delay_and_broken_channels_cost_the_others_nothing(loopback, tmp_path):
    delayed, deleted, denied = loopback.add_guild(channels=3).channels
    async with FakeMlb(SetClock(NOON)) as mlb:
        game = add_game(mlb)
        async with process(loopback, mlb, tmp_path) as bot:
            await loopback.slash("follow team", delayed, team="Red Sox", delay=120, threads=True, permissions=MANAGER)
            for channel in (deleted, denied):
                await loopback.slash("follow team", channel, team="Red Sox", permissions=MANAGER)
            await loopback.delete_channel(deleted)
            await loopback.deny(denied, "send_messages")
            await bot.jump(game.ends[0])
            await bot.jump(game.ends[0] + timedelta(seconds=60))
            assert "No results yet" in (await loopback.slash("project", delayed, player="Betts")).text
            await bot.kill()
            await bot.start()
            assert not delayed.posts
            await bot.jump(game.ends[0] + timedelta(seconds=120))
            [thread] = await loopback.until(lambda: delayed.threads)
            await loopback.until(lambda: thread.posts)
            status = (await loopback.slash("status", delayed)).text
            assert f"<#{deleted.id}>: the channel was deleted" in status
            assert f"<#{denied.id}>: the bot lacks Send Messages" in status

            await loopback.deny(denied)
            await loopback.slash("follow settings", denied, permissions=MANAGER)
            await loopback.until(lambda: denied.posts)
            await bot.jump(game.end)
            await bot.jump(game.end + timedelta(seconds=120))
            game.rescore(0, event="triple")
            await bot.jump(game.end + timedelta(days=1))
            await bot.jump(game.end + timedelta(days=1, seconds=120))
            edited = [*thread.posts, *denied.posts, delayed.posts[-1]]
            edited = [post for post in edited if not post.key.startswith("live")]
            await loopback.until(lambda: all(post.edits for post in edited))
    assert (names(thread), names(delayed)[1:], names(denied)) == (["0"], ["recap:1"], ["0", "recap:1"])
    assert "Mookie Betts's triple" in thread.posts[0].text
    assert "2-for-2, HR (1), 3B" in delayed.posts[-1].text
