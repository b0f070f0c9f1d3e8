import pytest

from bot.clock import SetClock
from tests.bot.ingest.tracker.games import BOSTON, DAY, EVENTS, noon
from tests.fakes.mlb.games import invented_game
from tests.fakes.mlb.server import FakeMlb
from tests.tracking import Bot, Recorder


@pytest.fixture
async def mlb():
    async with FakeMlb(SetClock(noon(DAY))) as mlb:
        mlb.league.keep_clubs(BOSTON, 147)
        yield mlb


@pytest.fixture
async def bot(mlb, database_url, migrated_file):
    async with Bot.running(mlb, database_url, Recorder([BOSTON]), migrated_file) as bot:
        yield bot


@pytest.fixture
def game(mlb):
    return mlb.add(invented_game(1, DAY, EVENTS))
