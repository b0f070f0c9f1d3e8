"""Posts are composed before the write lock is taken, so fans can act in between."""

import asyncio

from bot.ui.caller import Caller
from storage.follows import follows_in, remove_follows
from tests.following import LEADOFF


def once_prepared(bot, action):
    prepare = bot.watcher.prepare

    async def then_act(change):
        await prepare(change)
        await action()

    bot.watcher.prepare = then_act


async def test_a_play_is_composed_once_and_others_can_write_meanwhile(bot, game, monkeypatch):
    room, composed, compose = await bot.room().follow(), [], bot.app.announcer.plays.compose

    async def while_writing(connection, change, audience):
        async with bot.app.db.write():
            composed.extend(play.index for play in change.added)
        return await compose(connection, change, audience)

    monkeypatch.setattr(bot.app.announcer.plays, "compose", while_writing)
    await bot.play(game, last=0)
    assert (composed, await room.names()) == ([0], ["0"])


async def test_a_channel_that_stops_following_meanwhile_gets_nothing(bot, game):
    staying, leaving = await bot.room(1).follow(), await bot.room(2, server=2).follow()

    async def leave():
        async with bot.app.db.write() as connection:
            await remove_follows(connection, await follows_in(connection, 2))

    once_prepared(bot, leave)
    await bot.play(game, last=0)
    assert (await staying.names(), await leaving.names()) == (["0"], [])


async def test_a_fan_who_is_forgotten_meanwhile_is_not_named(bot, game):
    room = await bot.room().follow()
    for user_id in (7, 8):
        await room.prior(user_id, LEADOFF, "8 or 16")
    once_prepared(bot, lambda: bot.app.user_data.delete_data(Caller(7, 1)))
    await bot.play(game, last=0)
    text = (await room.post(0)).text
    assert "<@8>" in text
    assert "<@7>" not in text


async def test_a_play_that_a_push_and_a_poll_bring_together_is_composed_once(bot, game, monkeypatch):
    room, composed, compose = await bot.room().follow(), [], bot.app.announcer.plays.compose

    async def counted(connection, change, audience):
        composed.extend(play.index for play in change.added)
        return await compose(connection, change, audience)

    monkeypatch.setattr(bot.app.announcer.plays, "compose", counted)
    bot.clock.set(game.ends[0])
    snapshot = await bot.app.mlb.game(game.pk, descriptions=True, live=True)
    await asyncio.gather(*(bot.app.recorder.record_snapshot(snapshot, bot.app.announcer) for _ in range(2)))
    assert (composed, await room.names()) == ([0], ["0"])


async def test_roster_news_is_projected_before_the_write_lock_is_taken(bot, mlb, monkeypatch):
    room, loads, load = await bot.room().follow(player=LEADOFF), [], bot.app.book.load_records

    async def while_writing(connection, wanted):
        async with asyncio.timeout(30), bot.app.db.write():
            loads.extend(player.id for player, _ in wanted)
        return await load(connection, wanted)

    await bot.app.moves.fetch(bot.watcher)
    mlb.league.move(LEADOFF, "injured", 111, days=60)
    monkeypatch.setattr(bot.app.book, "load_records", while_writing)
    await bot.app.moves.fetch(bot.watcher)
    assert (loads, await room.names()) == ([LEADOFF], ["roster"])
