import pytest

from bot.clock import SetClock
from tests.fakes.delivery import OPENING_DAY
from tests.fakes.discord import FakeDiscord


@pytest.fixture
async def loopback():
    async with FakeDiscord(route_limit=(50, 1.0)) as loopback:
        yield loopback


@pytest.fixture
def channel(loopback):
    return loopback.add_guild().channel


@pytest.fixture
def clock():
    return SetClock(OPENING_DAY)
