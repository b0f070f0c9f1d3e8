"""Time a play from MLB's response to its commit, over a slate of fifteen followed games.

Run `python -m benchmarks.tracking DATA_DIR`. The baseline is plain `json.loads` of one whole recorded feed.
"""

import asyncio
import json
import sys
import tempfile
import timeit
from datetime import UTC, datetime, time
from pathlib import Path

import numpy as np

from bot.clock import SetClock
from bot.ingest.tracker import PHASE
from bot.mlb.feed import Feed, parse
from bot.mlb.shapes import fields_of
from storage.database import after_commit
from tests.fakes.mlb.answers import keep_fields
from tests.fakes.mlb.clubs import CLUBS
from tests.fakes.mlb.server import FakeMlb, recorded_bytes
from tests.tracking import Bot, Recorder

SECONDS_PER_PLAY = 140


class Stopwatch(Recorder):
    def __init__(self, mlb):
        super().__init__(CLUBS)
        self.mlb, self.seconds = mlb, []

    async def game_changed(self, connection, change):
        if change.added:
            game = self.mlb.asked(f"game/{change.after.id}/")[-1]
            after_commit(connection, lambda: self.stop(game.answered_at))

    def stop(self, answered_at):
        # The loopback shares this event loop, so the time that it took over its later answers is not the bot's.
        serving = sum(seen.answered_at - seen.began_at for seen in self.mlb.requests if seen.began_at > answered_at)
        self.seconds.append(asyncio.get_running_loop().time() - answered_at - serving)


async def play_to_commit(data):
    async with FakeMlb(SetClock(datetime(2015, 4, 5, tzinfo=UTC))) as mlb:
        mlb.play_season(data, 2015)
        mlb.clock.set(datetime.combine(mlb.full_day(), time(23), UTC))
        games, watch = mlb.live_slate(), Stopwatch(mlb)
        for index, game in enumerate(games):
            game.retime(game.start - (game.ends[0] - game.start) * (30 + index / len(games)))
        with tempfile.TemporaryDirectory() as folder:
            async with Bot.running(mlb, f"sqlite:///{folder}/bench.db", watch) as bot:
                await bot.after(0)
                watch.seconds.clear()
                for _ in range(12 * SECONDS_PER_PLAY // 10):
                    for seconds in (10 - len(games) * PHASE, *[PHASE] * len(games)):
                        mlb.requests.clear()
                        await bot.after(seconds)
    return watch.seconds


def measure(data):
    whole = recorded_bytes(data, "feed_live/823563_F")
    filtered = keep_fields(whole, fields_of(Feed))
    seconds = asyncio.run(play_to_commit(data))
    return {
        "whole_feed_bytes": len(json.dumps(json.loads(whole), separators=(",", ":"))),
        "filtered_feed_bytes": len(filtered),
        "json_loads_whole_ms": min(timeit.repeat(lambda: json.loads(whole), number=1, repeat=20)) * 1000,
        "parse_filtered_ms": min(timeit.repeat(lambda: parse(filtered), number=1, repeat=20)) * 1000,
        "plays": len(seconds),
        **{f"play_to_commit_p{rank}_ms": np.percentile(seconds, rank) * 1000 for rank in (50, 95)},
    }


if __name__ == "__main__":
    print(json.dumps({name: round(float(value), 1) for name, value in measure(Path(sys.argv[1])).items()}, indent=2))
