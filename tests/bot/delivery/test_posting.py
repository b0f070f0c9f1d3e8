from datetime import timedelta

import pytest

from bot.delivery import dispatcher
from bot.delivery.outbox import KEEP_PLAYS_DAYS
from bot.ui.card import Button, Card
from bot.ui.charts.painter import Painter
from bot.ui.charts.spec import Chart
from storage.outbox import drop_waiting
from storage.tables.outbox import Kind
from tests.fakes.delivery import OPENING_DAY, keys, play, recap

DAY = 86_400


async def test_a_commit_wakes_delivery_and_a_rollback_posts_nothing(rig, loopback, channel, monkeypatch):
    monkeypatch.setattr(dispatcher, "_LOOK_SECONDS", DAY)

    async def change_that_fails():
        async with rig.database.write() as connection:
            await rig.outbox.enqueue(connection, [play(channel, 1)])
            raise LookupError

    async with rig.delivering():
        with pytest.raises(LookupError):
            await change_that_fails()
        for number in range(2, 30):
            await rig.enqueue(play(channel, number))
            await loopback.until(lambda number=number: f"play:1:{number}" in keys(channel))
    assert keys(channel) == [f"play:1:{number}" for number in range(2, 30)]


async def test_one_key_is_posted_once_in_each_channel(rig, loopback, channel):
    other = loopback.add_guild().channel
    await rig.deliver(play(channel, 1), play(channel, 1), play(other, 1))
    loopback.skip(minutes=10)
    await rig.deliver(play(channel, 1), play(other, 1))
    assert keys(channel) == keys(other) == ["play:1:1"]
    assert (loopback.count("send"), loopback.count("edit"), loopback.count("history")) == (2, 0, 0)
    assert [row.card for row in await rig.rows()] == [None, None]


async def test_a_correction_edits_the_post_and_its_chart(rig, channel):
    await rig.deliver(play(channel, 1, card=Card("Home run", chart=Chart("A chart", ()))))
    assert channel.posts[0].files["chart.png"].startswith(b"\x89PNG")
    await rig.deliver(play(channel, 1, text="Double"))
    (post,) = channel.posts
    assert (post.text, post.edits, post.files, post.key) == ("Play 1\nDouble", 1, {}, "play:1:1")


async def test_a_correction_before_sending_needs_no_edit(rig, channel):
    await rig.enqueue(play(channel, 1))
    await rig.deliver(play(channel, 1, text="Error"))
    assert [(post.text, post.edits) for post in channel.posts] == [("Play 1\nError", 0)]


@pytest.mark.parametrize("route", ["send", "edit"])
async def test_a_correction_during_a_request_is_not_lost(rig, loopback, channel, route):
    if route == "edit":
        await rig.deliver(play(channel, 1, text="Out"))
    loopback.latency = 0.2
    await rig.enqueue(play(channel, 1))

    async def claimed():
        (row,) = await rig.rows()
        return row.state != "waiting" and not row.changed

    async with rig.delivering():
        await rig.until(claimed)
        await rig.enqueue(play(channel, 1, text="Error"))
        await rig.drained()
    assert [post.text for post in channel.posts] == ["Play 1\nError"]


async def test_a_post_that_someone_deleted_stays_deleted(rig, channel):
    await rig.deliver(play(channel, 1))
    channel.messages.clear()
    await rig.deliver(play(channel, 1, text="Error"))
    await rig.deliver(play(channel, 1, text="Single again"))
    assert (channel.messages, await rig.pauses(channel)) == ([], {})


async def test_a_pile_of_plays_is_merged_in_order_and_can_be_corrected(rig, channel):
    notice = play(channel, 99, kind=Kind.NOTICE)
    await rig.deliver(
        *(play(channel, number, text="x" * 400) for number in range(16)), play(channel, 1, game=2), notice
    )
    assert keys(channel) == ["play:1:0", "play:1:12", "play:2:1", "play:1:99"]
    first, second = channel.posts[:2]
    assert [line.split()[1] for line in first.text.splitlines()[1:]] == [f"[play:1:{number}]" for number in range(12)]

    await rig.deliver(play(channel, 5, text="Triple"), play(channel, 12, text="Walk"))
    assert "[play:1:5] Triple" in first.text
    assert "[play:1:12] Walk" in second.text
    assert (first.edits, second.edits, len(channel.posts)) == (1, 1, 4)


async def test_a_recap_supersedes_only_its_own_unsent_plays(rig, channel):
    await rig.deliver(play(channel, 1))
    await rig.deliver(play(channel, 2), play(channel, 1, game=2), recap(channel))
    await rig.deliver(play(channel, 1, text="Error"), play(channel, 2, text="Error"), play(channel, 3))
    assert keys(channel) == ["play:1:1", "play:2:1", "recap:1"]
    assert await rig.states() == ["sent", "superseded", "sent", "sent"]
    assert "Error" in channel.posts[0].text


async def test_a_spoiler_delay_outlives_a_restart_and_holds_for_edits(rig, loopback, channel):
    def after(minutes):
        return OPENING_DAY + timedelta(minutes=minutes)

    await rig.deliver(play(channel, 1, not_before=after(9)), recap(channel, not_before=after(10)))
    assert keys(channel) == []
    async with rig.delivering():
        rig.clock.set(after(9))
        await rig.drained()
        assert keys(channel) == ["play:1:1"]
        await rig.enqueue(play(channel, 1, text="Error", not_before=after(19)))
        rig.clock.set(after(10))
        await rig.drained()
        assert (keys(channel), loopback.count("edit")) == (["play:1:1", "recap:1"], 0)
        rig.clock.set(after(19))
        await loopback.until(lambda: channel.posts[0].edits)


async def test_a_clock_that_jumps_back_strands_nothing(rig, loopback, channel):
    rig.clock.advance(365 * DAY)
    await rig.enqueue(play(channel, 1), play(channel, 2, not_before=rig.clock.now() + timedelta(minutes=5)))
    rig.clock.set(OPENING_DAY)
    async with rig.delivering():
        await loopback.until(lambda: keys(channel) == ["play:1:1", "play:1:2"])


async def test_pruning_allows_no_repeat(rig, loopback, channel):
    game = [play(channel, 1), play(channel, 2), recap(channel)]
    suspended = play(channel, 1, game=2)
    await rig.deliver(*game[:2], suspended)
    await rig.deliver(game[2])
    await rig.outbox.prune()
    assert len(await rig.rows()) == 4

    rig.clock.advance((KEEP_PLAYS_DAYS + 1) * DAY)
    loopback.skip(minutes=60)
    await rig.outbox.prune()
    assert [row.key for row in await rig.rows()] == ["play:2:1", "recap:1"]
    await rig.deliver(*game, suspended)
    await rig.deliver(recap(channel, text="Corrected"))
    assert keys(channel) == ["play:1:1", "play:1:2", "play:2:1", "recap:1"]
    assert "Corrected" in channel.posts[-1].text


async def test_unfollowing_drops_what_is_waiting(rig, channel):
    await rig.enqueue(play(channel, 1), play(channel, 1, game=2))
    async with rig.database.write() as connection:
        await drop_waiting(connection, channel.id, "game:1")
    await rig.deliver(play(channel, 1, text="Error"))
    assert (keys(channel), await rig.states()) == (["play:2:1"], ["dropped", "sent"])


async def test_the_largest_card_still_carries_its_key(rig, channel):
    buttons = tuple(tuple(Button(f"{row}{n}", f"b:{row}:{n}") for n in range(5)) for row in range(5))
    await rig.deliver(play(channel, "9" * 83, card=Card("t" * 999, "x" * 9999, buttons=buttons)))
    assert keys(channel) == ["play:1:" + "9" * 83]
    with pytest.raises(ValueError, match="too long"):
        play(channel, "9" * 84)


async def test_a_chart_that_cannot_be_drawn_is_left_out(rig, channel, monkeypatch):
    monkeypatch.setattr(Painter, "png", lambda *_: 1 / 0)
    await rig.deliver(play(channel, 1, card=Card("Home run", chart=Chart("A chart", ()))))
    assert [(post.text, post.files) for post in channel.posts] == [("Home run", {})]
