import pytest

from tests.fakes.delivery import Rig
from tests.fakes.discord import FakeDiscord


@pytest.fixture
async def loopback(monkeypatch):
    async with FakeDiscord(route_limit=(1000, 1.0), global_limit=10_000) as loopback:
        loopback.capture(monkeypatch)
        yield loopback


@pytest.fixture
def channel(loopback):
    return loopback.add_guild().channel


@pytest.fixture
def rig(loopback, database):
    return Rig(loopback, database)
