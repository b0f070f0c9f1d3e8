import math
import time

import pytest

from bot.delivery.outbox import KEEP_WHILE_PAUSED_DAYS
from bot.delivery.sender import PAUSE_RETRY_SECONDS
from bot.ui.card import Card
from bot.ui.charts.spec import Chart
from tests.fakes.delivery import keys, play, recap
from tests.fakes.discord import BOT_ID


async def leave_in_doubt(rig, loopback, *posts, arrived):
    """Stop the bot after a send that got no answer."""
    fault = loopback.fail("reset", accepted=arrived, times=math.inf)
    loopback.fail(503, "history", times=math.inf)
    await rig.enqueue(*posts)
    async with rig.delivering():
        await loopback.until(lambda: fault.hits)
    loopback.heal()
    assert (await rig.states())[0] == "sending"


@pytest.mark.parametrize(
    ("how", "accepted"),
    [
        (429, False),
        (502, True),
        (503, False),
        (503, True),
        ("reset", False),
        ("reset", True),
        ("hang", True),
        (403, False),
    ],
)
async def test_a_failed_send_ends_as_one_post(rig, loopback, channel, how, accepted):
    fault = loopback.fail(how, accepted=accepted)
    await rig.enqueue(play(channel, 1), play(channel, 2))
    async with rig.delivering(answer_seconds=0.5 if how == "hang" else 60):
        await rig.drained()
    assert (fault.hits, keys(channel)) == (1, ["play:1:1", "play:1:2"])


@pytest.mark.parametrize("arrived", [True, False])
async def test_history_settles_a_send_after_the_nonce_is_forgotten(rig, loopback, channel, arrived):
    for number in range(150):
        loopback.add_message(channel, 7, {"content": f"chatter {number}"})
    copied_button = [{"type": 1, "components": [{"type": 2, "style": 2, "label": "x", "custom_id": "post:play:1:1"}]}]
    loopback.add_message(channel, 7, {"content": "another bot", "components": copied_button})
    await leave_in_doubt(rig, loopback, play(channel, 1), arrived=arrived)
    loopback.skip(minutes=60)
    for number in range(1000):
        loopback.add_message(channel, 7, {"content": f"later chatter {number}"})
    loopback.responses.clear()

    await rig.deliver(play(channel, 1, text="Error"))
    assert [post.text for post in channel.posts if post.author_id == BOT_ID] == ["Play 1\nError"]
    assert loopback.count("history") == 2


async def test_settling_goes_by_discords_clock_not_the_hosts(rig, loopback, channel):
    loopback.skip(minutes=-600)
    loopback.time._last_id = 0
    await leave_in_doubt(rig, loopback, play(channel, 1), arrived=True)
    loopback.skip(minutes=10)
    await rig.deliver()
    assert keys(channel) == ["play:1:1"]


async def test_a_doubtful_merge_is_not_regrouped(rig, loopback, channel):
    await leave_in_doubt(rig, loopback, *(play(channel, number) for number in range(4)), arrived=True)
    loopback.skip(minutes=10)
    await rig.deliver(*(play(channel, number) for number in range(8)))
    text = "".join(post.text for post in channel.posts)
    assert (len(channel.posts), [text.count(f"[play:1:{number}]") for number in range(8)]) == (2, [1] * 8)


async def test_a_deleted_message_is_not_taken_for_a_deleted_channel(rig, loopback, channel):
    await leave_in_doubt(rig, loopback, play(channel, 1), arrived=True)
    channel.messages.clear()
    await rig.deliver(play(channel, 2))
    assert (loopback.count("send", 404), keys(channel)) == (1, ["play:1:2"])


async def test_history_that_may_not_be_read_pauses_rather_than_repeats(rig, loopback, channel):
    await leave_in_doubt(rig, loopback, play(channel, 1), arrived=True)
    loopback.skip(minutes=10)
    await loopback.deny(channel, "read_message_history")
    async with rig.delivering():
        assert (await rig.paused(channel)).reason == "the bot lacks Read Message History"
        await loopback.deny(channel)
        rig.clock.advance(PAUSE_RETRY_SECONDS)
        await rig.drained()
    assert keys(channel) == ["play:1:1"]


async def test_a_lost_permission_pauses_one_channel_until_it_is_back(rig, loopback, channel):
    other = loopback.add_channel(channel.guild)
    await loopback.deny(channel, "embed_links")
    async with rig.delivering():
        await rig.enqueue(play(channel, 1))
        assert (await rig.paused(channel)).reason == "the bot lacks Embed Links"
        await rig.enqueue(play(channel, 2), recap(channel), recap(other))
        await loopback.until(lambda: other.posts)
        assert loopback.count(status=403) == 1

        await loopback.deny(channel)
        async with rig.database.write() as connection:
            await rig.outbox.resume(connection, channel.id)
        await rig.drained()
    assert (keys(channel), await rig.pauses(channel)) == (["play:1:1", "recap:1"], {})


async def test_a_pause_lifts_by_itself_and_old_news_is_dropped(rig, loopback, channel):
    await loopback.deny(channel, "view_channel")
    async with rig.delivering():
        await rig.enqueue(recap(channel, game=1), recap(channel, game=2))
        assert (await rig.paused(channel)).reason == "the bot lacks View Channel"
    rig.clock.advance((KEEP_WHILE_PAUSED_DAYS + 1) * 86_400)
    await rig.enqueue(recap(channel, game=3))
    await rig.outbox.prune()
    await loopback.deny(channel)
    await rig.deliver()
    assert (keys(channel), await rig.pauses(channel)) == (["recap:3"], {})


async def test_a_deleted_channel_is_never_tried_again(rig, loopback, channel):
    other = loopback.add_guild().channel
    async with rig.delivering():
        await loopback.delete_channel(channel)
        await rig.enqueue(play(channel, 1))
        pause = await rig.paused(channel)
        rig.clock.advance(10 * PAUSE_RETRY_SECONDS)
        await rig.enqueue(play(channel, 2), play(other, 2))
        await loopback.until(lambda: other.posts)
    assert (pause.reason, pause.retry_at, loopback.count(status=404)) == ("the channel was deleted", None, 1)


async def test_a_channel_that_hangs_holds_up_no_other(rig, loopback, channel):
    other = loopback.add_channel(channel.guild)
    hang = loopback.fail("hang", channel=channel)
    async with rig.delivering():
        await rig.enqueue(play(channel, 1))
        await loopback.until(lambda: hang.hits)
        await rig.enqueue(play(other, 1))
        await loopback.until(lambda: other.posts)
        assert keys(channel) == []
        hang.release()
        await rig.drained()
    assert keys(channel) == ["play:1:1"]


@pytest.mark.parametrize(("refusals", "shown"), [(1, ["[play:1:1] Single"]), (2, [])])
@pytest.mark.parametrize(("status", "code"), [(400, 50035), (413, 40005), (403, 200000)])
async def test_a_refused_card_falls_back_to_its_summary(rig, loopback, channel, status, code, refusals, shown):
    loopback.fail(status, code=code, times=refusals)
    await rig.deliver(play(channel, 1), play(channel, 2))
    assert [post.text for post in channel.posts] == [*shown, "Play 2\nSingle"]


async def test_a_ban_stops_every_channel_for_a_while(rig, loopback, channel, monkeypatch):
    monkeypatch.setattr("bot.delivery.pacer._BAN_SECONDS", 0.6)
    other = loopback.add_guild().channel
    loopback.fail("ban")
    async with rig.delivering():
        started = time.perf_counter()
        await rig.enqueue(play(channel, 1))
        await loopback.until(lambda: loopback.count("history") or channel.posts)
        await rig.enqueue(play(other, 1))
        await rig.drained()
    assert min(place.posts[0].received_at for place in (channel, other)) - started >= 0.6


@pytest.mark.parametrize("status", [400, 403])
async def test_a_thread_that_stays_archived_is_paused_with_a_reason(rig, loopback, channel, status):
    loopback.fail(status, code=50083)
    await rig.enqueue(play(channel, 1))
    async with rig.delivering():
        assert (await rig.paused(channel)).reason == "the thread is locked"


@pytest.mark.parametrize("status", [400, 403])
async def test_where_uploads_are_limited_a_post_goes_without_its_chart(rig, loopback, channel, status):
    loopback.fail(status, code=400001)
    await rig.deliver(play(channel, 1, card=Card("Homer", "All of the text", chart=Chart("", ()))))
    assert [(post.text, post.files) for post in channel.posts] == [("Homer\nAll of the text", {})]
    assert not await rig.pauses(channel)
