"""15 live games, 2,000 servers and 100,000 priors, through the real `smallsample run`, in real time.

It is worse than any real night. Every server follows a club's every plate appearance, each poll brings a new play
(fourteen times the real pace), and then all fifteen games end within ten seconds. The same mix of commands is
first timed with the clock stopped.
"""

import asyncio
import gc
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import closing
from datetime import timedelta
from pathlib import Path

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

SERVERS, PRIORS = 2_000, 100_000
INTERACTIONS_A_SECOND = 10  # Half are autocomplete.
DISCORD_LIMIT = 50
DISCORD_LATENCY = 0.1
PACE, CALM_SECONDS, PLAYING_SECONDS, MOST_SECONDS = 10, 25, 40, 180
EVENING = installation.MIDSEASON + timedelta(hours=12)
RAINED_OUT_CLUB = 118  # Kansas City's game is played after all, to make fifteen.
_TICK = 0.05


def near_their_ends(mlb):
    mlb.clock.set(EVENING)
    today = installation.MIDSEASON.date()
    makeup = next(game for game in mlb.games_of(RAINED_OUT_CLUB) if game.day > today)
    makeup.day = today
    games = mlb.live_slate()
    for place, game in enumerate(games):
        left = PLAYING_SECONDS + PACE * place / len(games)
        game.retime(EVENING + timedelta(seconds=left - PACE * len(game.plays)), PACE)
    return games


async def play(bot, is_over):
    """Run the clock in real time. Return when it started, and the most memory that the bot held."""
    started, most_mb = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - started) < MOST_SECONDS and not is_over():
        await bot.jump(EVENING + timedelta(seconds=elapsed), settle=False)
        most_mb = max(most_mb, resident_mb(bot))
        await asyncio.sleep(_TICK)
    return started, most_mb


def outbox_rows(folder):
    with closing(sqlite3.connect(folder / "smallsample.db")) as connection:
        connection.row_factory = sqlite3.Row
        return connection.execute("SELECT key, channel_id, state, created_at FROM outbox").fetchall()


def has_recap(channel):
    return any(post.key.startswith("recap:") and post.files for post in channel.posts)


def count_faults(games, channels, rows):
    """Count the posts lost or doubled, going by the games themselves and by what Discord holds."""
    shown = Counter((post.key, channel.id) for channel in channels for post in channel.posts)
    covered = {(row["key"], row["channel_id"]) for row in rows if row["state"] in (State.MERGED, State.SUPERSEDED)}
    game_of = {team: game for game in games for team in (game.away, game.home)}
    teams, owed = sorted(game_of), set()
    for server, channel in enumerate(channels):
        game = game_of[team := teams[server % len(teams)]]
        owed |= {
            (f"play:{game.pk}:{game.day}:{index}", channel.id)
            for index, (each, end) in enumerate(zip(game.plays, game.ends, strict=True))
            if end > EVENING and each.top == (team == game.away)
        }
    lost = len(owed - covered - shown.keys()) + sum(not has_recap(channel) for channel in channels)
    return lost + sum(shown.values()) - len(shown) + len(covered & shown.keys())


def longest_wait(channels, rows, started):
    """Return the longest that any server had a post waiting and was sent nothing."""
    queued = {(row["key"], row["channel_id"]): started + row["created_at"] - EVENING.timestamp() for row in rows}
    waits = []
    for channel in channels:
        previous = started
        for post in channel.posts:
            waits.append(post.received_at - max(previous, queued[post.key, channel.id]))
            previous = post.received_at
    return max(waits)


def sending_rate(channels, started):
    """Return messages a second, from when every game has been polled. From then on there is always a backlog."""
    times = [post.received_at for channel in channels for post in channel.posts if post.received_at > started + PACE]
    return len(times) / (max(times) - started - PACE)


async def run_night(folder, mlb, regulars):
    async with FakeDiscord(latency=DISCORD_LATENCY) as loopback:
        channels = [loopback.add_guild().channel for _ in range(SERVERS)]
        games = near_their_ends(mlb)
        places = [(channel.guild.id, channel.id) for channel in channels]
        await installation.add_fans(folder, mlb, regulars, places, PRIORS, Mode.EVERY)
        crowd, waiting = Crowd(loopback, channels, regulars, PRIORS), list(channels)

        def is_over():
            while waiting and has_recap(waiting[-1]):
                waiting.pop()
            return not waiting

        async with BotProcess(loopback, folder, clock=mlb.clock, mlb_url=mlb.url, savant_url=mlb.savant_url) as bot:
            gc.collect()
            gc.disable()  # This process's own pauses would be timed as the bot's.
            async with crowd.arriving(INTERACTIONS_A_SECOND):
                await asyncio.sleep(CALM_SECONDS)
            calm, _ = crowd.take_times()
            async with crowd.arriving(INTERACTIONS_A_SECOND):
                started, most_mb = await play(bot, is_over)
            commands, suggestions = crowd.take_times()
            await bot.stop()
        rows, limited = outbox_rows(folder), loopback.count(status=429)
    sent, folded = (sum(row["state"] in states for row in rows) for states in ([State.SENT], [State.MERGED]))
    return [
        figure("Under load: commands, p99, against 100 ms", percentile_ms(commands, 99), 100, "ms", 1, n=len(commands)),
        *(
            figure(
                f"Under load: commands, p{level}, against no games",
                *(percentile_ms(each, level) for each in (commands, calm)),
                "ms",
            )
            for level in (50, 95)
        ),
        figure("Under load: autocomplete, p99, against 100 ms", percentile_ms(suggestions, 99), 100, "ms", 1),
        figure(
            "Under load: time between posts, against Discord's limit",
            *(1000 / sending_rate(channels, started), 1000 / DISCORD_LIMIT, "ms", 1 / 0.9),
        ),
        figure(
            "Under load: a server's longest wait, against one round of all",
            *(longest_wait(channels, rows, started), SERVERS / DISCORD_LIMIT, "s", 1.11),
        ),
        figure("Under load: plays merged into another message", folded, 0, "posts", of=len(rows)),
        figure("Under load: 429s, against messages sent", limited, sent, "requests", 0.001),
        figure("Under load: posts lost or doubled", count_faults(games, channels, rows), 0, "posts"),
        figure("Under load: most memory, against 300 MB", most_mb, 300, "MB", 1),
    ]


async def _measure(folder):
    async with FakeMlb(SetClock(installation.MIDSEASON)) as mlb:
        mlb.play_season(SHARED_DATA, installation.SEASON)
        regulars = await installation.install(folder, mlb)
        await installation.fetch_game_logs(folder, mlb)
        return await run_night(folder, mlb, regulars)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_measure(Path(folder)))
