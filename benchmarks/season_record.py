"""Follow Boston's 2023 through the real `smallsample run`, and compare its record with Lahman's season tables.

python -m benchmarks.season_record
"""

import asyncio
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import discord

from bot.clock import SetClock
from tests.conftest import SHARED_DATA
from tests.fakes.discord import FakeDiscord
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.mlb.tables import season_tables
from tests.fakes.process import BotProcess

BOSTON, SEASON = 111, 2023
STOPS_EVERY = 6  # Games. At each stop one is caught in the middle, and those before it are caught up.


async def play(folder):
    async with (
        FakeMlb(SetClock(datetime(SEASON, 3, 30, 14, tzinfo=UTC))) as mlb,
        FakeDiscord(route_limit=(1000, 1), global_limit=1000) as loopback,
    ):
        mlb.play_season(SHARED_DATA, SEASON, teams={BOSTON})
        mlb.league.keep_clubs(BOSTON)
        mlb.league.history = None  # Earlier seasons play no part here.
        loopback.patience = 300
        games, channel = mlb.games_of(BOSTON), loopback.add_guild().channel
        async with BotProcess(loopback, folder, clock=mlb.clock, mlb_url=mlb.url, savant_url=mlb.savant_url) as bot:
            manager = discord.Permissions(manage_guild=True, manage_channels=True)
            await loopback.slash("follow team", channel, team="Red Sox", permissions=manager)
            for game in games[::STOPS_EVERY]:
                await bot.jump(game.ends[len(game.ends) // 2])
                await bot.jump(game.end)
            await bot.jump(games[-1].end + timedelta(days=1))
        # The game logs would have mended any mistake in reading the feeds, and so hidden it.
        return len(mlb.asked("gameLog")), bot.log.count(" ERROR ")


def main():
    expected = season_tables(SHARED_DATA, SEASON, {"BOS"})
    with TemporaryDirectory() as folder:
        logs, errors = asyncio.run(play(Path(folder)))
        with closing(sqlite3.connect(Path(folder) / "smallsample.db")) as database:
            query = "SELECT total({}) FROM game_lines WHERE player_id = ? AND role = ? AND team_id = ? AND season = ?"
            ours = {
                key: database.execute(query.format(key[2]), (*key[:2], BOSTON, SEASON)).fetchone()[0]
                for key in expected
            }
    wrong = {key: (ours[key], count) for key, count in expected.items() if ours[key] != count}
    players = len({player for player, _, _ in expected})
    print(
        f"{len(expected)} counts of {players} players: {len(wrong)} differ. {logs} game logs fetched, {errors} errors."
    )
    for key, counts in wrong.items():
        print(*key, *counts)
    sys.exit(bool(wrong or errors))


if __name__ == "__main__":
    main()
