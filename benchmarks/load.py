"""15 live games, 2,000 servers and 100,000 priors, through the real `smallsample run`, in real time.

It is worse than any real night. Every server follows a club's every plate appearance, each poll brings a new play
(fourteen times the real pace), and then all fifteen games end within ten seconds. Live cards and push are on. The same
mix of commands is first timed with the clock stopped. BENCHMARK_SERVERS=60 makes it small, and BENCHMARK_UNTUNED=1
leaves out `bot/runtime/tuning.py`.
"""

import asyncio
import gc
import math
import os
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import closing
from datetime import timedelta
from itertools import chain, cycle, pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks import installation
from benchmarks.crowd import Crowd, resident_mb
from benchmarks.figures import figure, percentile_ms
from bot.clock import SetClock
from storage.follows import Mode
from storage.tables.outbox import State
from tests.conftest import SHARED_DATA
from tests.fakes.discord import FakeDiscord
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess

SERVERS = int(os.environ.get("BENCHMARK_SERVERS", "2000"))
PRIORS = 50 * SERVERS
INTERACTIONS_A_SECOND = 10  # Half are autocomplete.
DISCORD_LIMIT = 50
DISCORD_LATENCY = 0.1
CALM_SECONDS, MOST_SECONDS_TO_DRAIN = 25, 180
EVENING = installation.MIDSEASON + timedelta(hours=12)
RAINED_OUT_CLUB = 118  # Kansas City's game is played after all, to make fifteen.
_TICK = 0.05


class Night(NamedTuple):
    name: str
    pace: int  # Seconds from one play of a game to the next.
    plays: int  # Still to come in each.


RUSH = Night("Under load", pace=10, plays=4)


def near_their_ends(mlb, night):
    mlb.clock.set(EVENING - timedelta(minutes=1))
    today = installation.MIDSEASON.date()
    makeup = next(game for game in mlb.games_of(RAINED_OUT_CLUB) if game.day > today)
    makeup.day = today
    games = mlb.live_slate()
    for place, game in enumerate(games):
        left = night.pace * (night.plays - 1 + (place + 1) / len(games))
        game.retime(EVENING + timedelta(seconds=left - night.pace * len(game.plays)), night.pace)
    return games


async def play(bot, mlb, most_seconds, is_over):
    """Run the clock in real time. Return when it started, and the most memory that the bot held."""
    started, most_mb = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - started) < most_seconds and not is_over():
        await bot.jump(EVENING + timedelta(seconds=elapsed), settle=False)
        await mlb.push()
        most_mb = max(most_mb, resident_mb(bot))
        await asyncio.sleep(_TICK)
    return started, most_mb


def outbox_rows(folder):
    with closing(sqlite3.connect(folder / "smallsample.db")) as connection:
        connection.row_factory = sqlite3.Row
        return connection.execute("SELECT key, channel_id, state, created_at FROM outbox").fetchall()


def has_recap(channel):
    return any(post.key.startswith("recap:") and post.files for post in channel.posts)


def following(games, channels):
    """Give each channel with its club and that club's game, as `installation.add_fans` deals them out."""
    game_of = {team: game for game in games for team in (game.away, game.home)}
    return [(channel, team, game_of[team]) for channel, team in zip(channels, cycle(sorted(game_of)))]


def live_card(channel):
    return next((post for post in channel.posts if post.key.startswith("live:")), None)


def count_faults(games, channels, rows):
    """Count the posts lost or doubled, going by the games themselves and by what Discord holds."""
    shown = Counter((post.key, channel.id) for channel in channels for post in channel.posts)
    covered = {(row["key"], row["channel_id"]) for row in rows if row["state"] in (State.MERGED, State.SUPERSEDED)}
    owed = set()
    for channel, team, game in following(games, channels):
        owed |= {
            (f"play:{game.pk}:{game.day}:{index}", channel.id)
            for index, (each, end) in enumerate(zip(game.plays, game.ends, strict=True))
            if end > EVENING and each.top == (team == game.away)
        }
    lost = len(owed - covered - shown.keys()) + sum(not has_recap(channel) for channel in channels)
    return lost + sum(shown.values()) - len(shown) + len(covered & shown.keys())


def waits(channels, rows, started):
    """Return when each channel's new posts were queued, and when they arrived."""
    queued = {(row["key"], row["channel_id"]): started + row["created_at"] - EVENING.timestamp() for row in rows}
    return [
        [(queued[post.key, channel.id], post.received_at) for post in channel.posts if post.received_at > started]
        for channel in channels
    ]


def longest_wait(waits):
    """Return the longest that any server had a post waiting and was sent nothing."""
    return max(
        arrived - max(previous, queued)
        for posts in waits
        for (_, previous), (queued, arrived) in pairwise([(0, 0), *posts])
    )


def seconds_between_posts(waits):
    """Return the mean time from one new post to the next, whenever any was already waiting."""
    gaps, oldest = [], math.inf
    for (queued, arrived), (_, previous) in pairwise(sorted(chain(*waits), key=lambda post: -post[1])):
        oldest = min(oldest, queued)
        if oldest < previous - DISCORD_LATENCY:
            gaps.append(arrived - previous)
    return sum(gaps) / len(gaps)


def stalest_card(games, channels, started):
    """Return the longest from a play's end until a live card showed that play or a later one.

    A wording is newer than a play if no channel had it when the play ended. A card that never shows it counts for ever.
    """
    first_seen = {}
    for at, text in sorted(version for channel in channels for version in live_card(channel).versions):
        first_seen.setdefault(text, at)
    return max(
        min((at for at, text in live_card(channel).versions if first_seen[text] > ended), default=math.inf) - ended
        for channel, _, game in following(games, channels)
        for ended in (started + (end - EVENING).total_seconds() for end in game.ends if end > EVENING)
    )


async def run_night(folder, mlb, regulars, night):
    async with FakeDiscord(latency=DISCORD_LATENCY) as loopback:
        channels = [loopback.add_guild().channel for _ in range(SERVERS)]
        games = near_their_ends(mlb, night)
        places = [(channel.guild.id, channel.id) for channel in channels]
        await installation.add_fans(folder, mlb, regulars, places, PRIORS, Mode.EVERY, live_card=True)
        crowd, waiting = Crowd(loopback, channels, regulars, PRIORS), list(channels)

        def is_over():
            while waiting and has_recap(waiting[-1]) and "Final" in live_card(waiting[-1]).text:
                waiting.pop()
            return not waiting

        urls = {"mlb_url": mlb.url, "savant_url": mlb.savant_url, "mlb_push_url": mlb.push_url}
        loopback.patience = 180
        async with BotProcess(loopback, folder, clock=mlb.clock, **urls) as bot:
            await bot.jump(EVENING)
            await loopback.until(lambda: all(map(live_card, channels)))
            gc.collect()
            gc.disable()  # This process's own pauses would be timed as the bot's.
            async with crowd.arriving(INTERACTIONS_A_SECOND):
                await asyncio.sleep(CALM_SECONDS)
            calm, _ = crowd.take_times()
            async with crowd.arriving(INTERACTIONS_A_SECOND):
                started, most_mb = await play(bot, mlb, night.pace * night.plays + MOST_SECONDS_TO_DRAIN, is_over)
            commands, suggestions = crowd.take_times()
            await bot.stop()
        rows, limited = outbox_rows(folder), loopback.count(status=429)
    sent, folded = (sum(row["state"] in states for row in rows) for states in ([State.SENT], [State.MERGED]))
    waited = waits(channels, rows, started)
    figures = [
        figure("commands, p99, against 100 ms", percentile_ms(commands, 99), 100, "ms", 1, n=len(commands)),
        *(
            figure(
                f"commands, p{level}, against no games",
                *(percentile_ms(each, level) for each in (commands, calm)),
                "ms",
            )
            for level in (50, 95)
        ),
        figure("autocomplete, p99, against 100 ms", percentile_ms(suggestions, 99), 100, "ms", 1),
        figure(
            "time between posts, against Discord's limit",
            *(1000 * seconds_between_posts(waited), 1000 / DISCORD_LIMIT, "ms", 1 / 0.9),
        ),
        figure(
            "a server's longest wait, against one round of all",
            *(longest_wait(waited), SERVERS / DISCORD_LIMIT, "s", 1.11),
        ),
        figure("plays merged into another message", folded, 0, "posts", of=len(rows)),
        figure("429s, against messages sent", limited, sent, "requests", 0.001),
        figure("posts lost or doubled", count_faults(games, channels, rows), 0, "posts"),
        figure("most memory, against 300 MB", most_mb, 300, "MB", 1),
        figure(
            "the stalest live card, against two minutes",
            stalest_card(games, channels, started),
            120,
            "s",
            1 if night is not RUSH else None,
        ),
    ]
    return [row | {"name": f"{night.name}: {row['name']}"} for row in figures]


async def _measure(folder, night):
    async with FakeMlb(SetClock(installation.MIDSEASON)) as mlb:
        mlb.play_season(SHARED_DATA, installation.SEASON)
        regulars = await installation.install(folder, mlb)
        await installation.fetch_game_logs(folder, mlb)
        return await run_night(folder, mlb, regulars, night)


def measure(night=RUSH):
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_measure(Path(folder), night))
