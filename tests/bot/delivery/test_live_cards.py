from datetime import timedelta

from bot.delivery.dispatcher import MOST_IN_FLIGHT
from bot.ui.card import Card
from storage.outbox import overdue_in
from storage.outbox_claims import due_lanes
from tests.fakes.delivery import OPENING_DAY, keys, live, play, recap


def after(seconds):
    return OPENING_DAY + timedelta(seconds=seconds)


async def test_only_the_newest_version_is_sent(rig, channel):
    await rig.enqueue(live(channel, "0-0"))
    await rig.deliver(live(channel, "1-0"))
    await rig.enqueue(live(channel, "2-0"))
    await rig.deliver(live(channel, "3-0"))
    assert [(post.text, post.edits) for post in channel.posts] == [("Live\n3-0", 1)]


async def test_under_a_delay_each_version_shows_at_its_own_time(rig, channel):
    for runs in range(6):  # A play every 40 seconds, held back for 90.
        await rig.enqueue(live(channel, f"{runs}-0", not_before=after(90 + 40 * runs)))
    seen = []
    async with rig.delivering():
        for seconds in (89, 90, 129, 130, 255, 290):
            rig.clock.set(after(seconds))
            await rig.drained()
            seen.append("".join(post.text.split()[1] for post in channel.posts))
    assert seen == ["", "0-0", "0-0", "1-0", "4-0", "5-0"]
    assert channel.posts[0].edits == 3
    assert await rig.states() == ["sent"]


async def test_when_the_delay_is_lifted_no_older_version_comes_back(rig, channel):
    await rig.deliver(live(channel, "0-0"))
    await rig.enqueue(live(channel, "1-0", not_before=after(90)))
    await rig.deliver(live(channel, "2-0"))
    rig.clock.advance(100)
    await rig.deliver()
    assert channel.posts[0].text == "Live\n2-0"


async def test_a_recap_replaces_an_unsent_card_but_a_sent_one_gets_its_last_edit(rig, loopback, channel):
    late = loopback.add_guild().channel
    await rig.deliver(live(channel, "0-0"))
    await rig.deliver(live(channel, "Final"), recap(channel), live(late, "Final"), recap(late))
    assert (keys(channel), keys(late)) == (["live:1", "recap:1"], ["recap:1"])
    assert channel.posts[0].text == "Live\nFinal"


async def test_a_deleted_card_is_left_deleted(rig, loopback, channel):
    await rig.deliver(live(channel, "0-0"))
    channel.messages.clear()
    for score in ("1-0", "2-0"):
        await rig.deliver(live(channel, score))
    assert (channel.posts, loopback.count("edit")) == ([], 1)


async def test_a_card_whose_answer_was_lost_is_edited_and_not_doubled(rig, loopback, channel):
    fault = loopback.fail("hang", accepted=True)
    async with rig.delivering():
        await rig.enqueue(live(channel, "0-0"))
        await loopback.until(lambda: channel.posts)
        await rig.enqueue(live(channel, "1-0", not_before=after(90)))
        rig.clock.advance(90)
        loopback.skip(minutes=5)
        fault.release()
        await rig.drained()
    assert [post.text for post in channel.posts] == ["Live\n1-0"]


async def test_stuck_edits_hold_up_no_post_even_in_their_own_channel(rig, loopback):
    channels = [loopback.add_guild().channel for _ in range(MOST_IN_FLIGHT + 3)]
    await rig.deliver(*(live(channel, "0-0") for channel in channels))
    fault = loopback.fail("hang", "edit", times=1000)
    async with rig.delivering():
        await rig.enqueue(*(live(channel, "1-0") for channel in channels))
        await loopback.until(lambda: fault.hits == MOST_IN_FLIGHT)
        await rig.enqueue(*(play(channel, 1) for channel in channels))
        await loopback.until(lambda: all(len(channel.posts) == 2 for channel in channels))
        assert not any(channel.posts[0].edits for channel in channels)
        fault.release()
        await rig.drained()
    assert all(channel.posts[0].text == "Live\n1-0" for channel in channels)


async def test_a_role_is_pinged_by_the_first_send_alone(rig, channel):
    await rig.deliver(play(channel, 1, card=Card("Walk-off", "@everyone <@5>", ping_role=77)), play(channel, 2))
    walk_off, single = channel.posts
    assert (walk_off.body["content"], walk_off.body["allowed_mentions"]) == ("<@&77>", {"parse": [], "roles": [77]})
    assert not single.can_ping
    await rig.deliver(play(channel, 1, card=Card("Walk-off", "Scored an error", ping_role=77)))
    assert (walk_off.edits, walk_off.can_ping) == (1, False)


async def test_only_new_posts_that_are_late_count_as_overdue(rig, channel):
    await rig.deliver(live(channel, "0-0"))
    await rig.enqueue(live(channel, "1-0"), play(channel, 1), play(channel, 2, not_before=after(600)))
    async with rig.database.read() as connection:
        assert await overdue_in(connection, channel.guild.id, after(-1).timestamp()) == {}
        assert await overdue_in(connection, channel.guild.id, after(120).timestamp()) == {channel.id: 1}


async def test_lanes_are_listed_from_a_moment_of_their_own_for_posts_and_for_edits(rig, loopback):
    edited, old, new, delayed = (loopback.add_guild().channel for _ in range(4))
    await rig.deliver(live(edited, "0-0"))
    await rig.enqueue(live(edited, "1-0"), play(old, 1), play(delayed, 1, not_before=after(60)))
    rig.clock.set(after(60))
    await rig.enqueue(play(new, 1))
    now = after(60).timestamp()
    for since, expected in (
        ((0, 0), (edited, old, new, delayed)),
        ((0, now - 2), (old, new, delayed)),
        ((now - 2, 0), (edited, new, delayed)),
    ):
        async with rig.database.read() as connection:
            lanes = await due_lanes(connection, now, *since)
        assert {lane.channel_id for lane in lanes} == {channel.id for channel in expected}
