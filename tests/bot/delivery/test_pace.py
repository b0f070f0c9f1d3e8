from bot.delivery.dispatcher import MOST_IN_FLIGHT, FairQueue
from bot.delivery.pacer import REQUESTS_A_SECOND
from storage.outbox_claims import ChannelLane
from tests.fakes.delivery import Rig, keys, play, recap
from tests.fakes.discord import FakeDiscord


def test_servers_take_turns_however_many_channels_they_have():
    queue = FairQueue()
    for channel_id, scope_id in [(1, 1), (2, 1), (3, 1), (1, 1), (4, 2), (5, 3), (6, 3)]:
        queue.add(ChannelLane(channel_id, scope_id, edits=False))
    assert [queue.take().channel_id for _ in range(len(queue))] == [1, 4, 5, 2, 6, 3]


async def test_a_server_with_many_channels_does_not_crowd_out_a_small_one(rig, loopback):
    large, small = loopback.add_guild(channels=3 * MOST_IN_FLIGHT), loopback.add_guild()
    await rig.deliver(*(recap(channel) for channel in [*large.channels, small.channel]))
    ahead = sum(channel.posts[0].id < small.channel.posts[0].id for channel in large.channels)
    assert ahead <= MOST_IN_FLIGHT


async def test_plays_are_merged_when_the_bot_is_behind(rig, loopback):
    channels = [loopback.add_guild().channel for _ in range(3 * MOST_IN_FLIGHT)]
    await rig.deliver(*(play(channel, number) for channel in channels for number in (1, 2)))
    merged = [channel for channel in channels if len(channel.posts) == 1]
    assert len(merged) >= MOST_IN_FLIGHT - 1
    assert all("[play:1:1]" in channel.posts[0].text and "[play:1:2]" in channel.posts[0].text for channel in merged)
    assert all(keys(channel) == ["play:1:1", "play:1:2"] for channel in channels if channel not in merged)


async def test_a_backlog_stays_within_the_route_and_global_limits(database, monkeypatch):
    async with FakeDiscord(route_limit=(2, 0.3)) as loopback:
        loopback.capture(monkeypatch)
        rig = Rig(loopback, database)
        channels = [loopback.add_guild().channel for _ in range(110)]
        await rig.enqueue(*map(recap, channels), *(recap(channels[0], game=game) for game in range(2, 8)))
        async with rig.delivering(rate=REQUESTS_A_SECOND):
            await rig.drained()
    assert loopback.count("send", 200) == 116
    assert loopback.count(status=429) <= 2  # A stalled machine can bunch requests up after they have left.
