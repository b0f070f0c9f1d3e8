import pytest

from tests.fakes.delivery import keys, play, recap

NAME = "Red Sox at Phillies, Apr 6"


async def test_a_game_gets_one_thread_and_the_recap_stays_in_the_channel(rig, channel):
    await rig.deliver(play(channel, 1, thread=NAME), play(channel, 2, thread=NAME))
    await rig.deliver(play(channel, 3, thread=NAME))
    await rig.deliver(recap(channel))
    (thread,) = channel.threads
    assert (thread.name, keys(thread)) == (NAME, ["play:1:1", "play:1:2", "play:1:3"])
    assert [post.text for post in channel.posts] == [NAME, "Recap\nFinal"]


async def test_a_game_that_is_already_over_gets_no_empty_thread(rig, channel):
    await rig.deliver(play(channel, 1, thread=NAME), recap(channel))
    assert (keys(channel), channel.threads) == (["recap:1"], [])


@pytest.mark.parametrize("route", ["send", "thread"])
async def test_a_lost_answer_makes_no_second_thread(rig, loopback, channel, route):
    loopback.fail("reset", route, accepted=True)
    await rig.deliver(play(channel, 1, thread=NAME))
    (thread,) = channel.threads
    assert (keys(channel), keys(thread)) == (["game:1:thread"], ["play:1:1"])


@pytest.mark.parametrize("permission", ["create_public_threads", "send_messages_in_threads"])
async def test_without_thread_permissions_posts_go_to_the_channel(rig, loopback, channel, permission):
    await loopback.deny(channel, permission)
    await rig.deliver(play(channel, 1, thread=NAME), play(channel, 2, thread=NAME))
    assert (keys(channel)[1:], loopback.count(status=403)) == (["play:1:1", "play:1:2"], 1)


@pytest.mark.parametrize("fate", ["deleted", "locked"])
async def test_a_closed_thread_does_not_pause_its_channel(rig, loopback, channel, fate):
    await rig.deliver(play(channel, 1, thread=NAME))
    if fate == "deleted":
        await loopback.delete_channel(channel.threads[0])
    else:
        channel.threads[0].locked = True
    await rig.deliver(play(channel, 1, thread=NAME, text="Error"), play(channel, 2, thread=NAME))
    assert (keys(channel)[1:], await rig.pauses(channel)) == (["play:1:2"], {})


async def test_a_correction_reaches_an_archived_thread(rig, channel):
    await rig.deliver(play(channel, 1, thread=NAME))
    channel.threads[0].archived = True
    await rig.deliver(play(channel, 1, thread=NAME, text="Error"))
    assert channel.threads[0].posts[0].text == "Play 1\nError"


async def test_a_followed_thread_that_is_locked_is_paused(rig, loopback, channel):
    thread = loopback.add_channel(channel.guild, parent=channel)
    thread.locked = True
    await rig.enqueue(play(thread, 1))
    async with rig.delivering():
        assert (await rig.paused(thread)).reason == "the thread is locked"
