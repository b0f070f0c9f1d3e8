from collections import Counter

import pytest

from core.errors import Refusal
from storage.database import Database
from storage.migrate import migrate
from storage.peers import join_peers
from tests.fakes.delivery import Rig, keys, recap
from tests.fakes.process import BotProcess

LEADING = "This process polls MLB"


@pytest.fixture
async def rig(loopback, postgres_url):
    database = Database(postgres_url)
    await migrate(database)
    yield Rig(loopback, database)
    await database.close()


async def test_a_second_copy_is_refused(database):
    async with join_peers(database):
        for shards in (None, [0]):
            with pytest.raises(Refusal, match="already running"):
                await join_peers(database, shards).__aenter__()


async def test_shards_and_channels_have_one_holder(rig):
    async with join_peers(rig.database, [0, 1]) as first, join_peers(rig.database, [2]) as second:
        assert second.count == 2
        with pytest.raises(Refusal, match="already running"):
            await join_peers(rig.database, [3, 1]).__aenter__()
        async with first.holding(2**62) as held, second.holding(2**62) as also_held, second.holding(7) as other:
            assert (held, also_held, other) == (True, False, True)
        async with second.holding(2**62) as held:
            assert held


async def test_one_of_two_processes_is_killed_and_the_other_takes_over(rig, loopback, tmp_path, clock, postgres_url):
    channels = [loopback.add_guild().channel for _ in range(60)]
    games = range(3)
    first, second = (
        BotProcess(loopback, tmp_path, clock=clock, database_url=postgres_url, shard_count=2, shard_ids=[shard])
        for shard in (0, 1)
    )
    async with first, second:
        assert (LEADING in first.log, LEADING in second.log, loopback.gateway.connected) == (True, False, {0, 1})
        assert {channel.guild.id >> 22 & 1 for channel in channels[:2]} == {0, 1}
        for channel in channels[:2]:
            await loopback.slash("prior list", channel)

        await rig.enqueue(*(recap(channel, game=game) for game in games for channel in channels))
        await loopback.until(lambda: loopback.count("send") >= 70)
        # Discord keeps the next posts but loses its answers, so both processes have some in doubt.
        unanswered = loopback.fail("hang", accepted=True, times=1000)
        await loopback.until(lambda: unanswered.hits >= 40)
        await first.kill()
        loopback.skip(minutes=10)
        loopback.heal()

        await rig.drained()
        await second.logged(LEADING)
        assert Counter(tuple(keys(channel)) for channel in channels) == {("recap:0", "recap:1", "recap:2"): 60}
        assert loopback.count(status=429) <= 4

        async with rig.database.read() as connection:
            await connection.exec_driver_sql(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        assert await second.exited() == 1
        assert "Lost the connection to PostgreSQL" in second.lines[-1]
