import shutil
from datetime import timedelta

import pytest
from sqlalchemy import make_url

from bot.clock import SetClock
from tests.fakes.mlb.server import FakeMlb
from tests.following import DAY, NOON, OUTS, FollowedBot, add_game


@pytest.fixture
async def mlb():
    async with FakeMlb(SetClock(NOON)) as mlb:
        yield mlb


@pytest.fixture
def game(mlb):
    return add_game(mlb)


@pytest.fixture
def next_game(mlb):
    return add_game(mlb, 2, DAY + timedelta(days=1), ["home_run"] * 9 + OUTS * 2)


@pytest.fixture
def url(request, sqlite_url, migrated_file):
    """SQLite, unless the test is marked `on_both_databases`."""
    shutil.copy(migrated_file, make_url(sqlite_url).database)
    return request.getfixturevalue(getattr(request, "param", "sqlite_url"))


@pytest.fixture
async def bot(mlb, game, url):
    async with FollowedBot.running(mlb, url) as bot:
        await bot.after(0)
        yield bot
