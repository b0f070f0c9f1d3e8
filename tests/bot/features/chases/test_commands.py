from datetime import date

import pytest

from bot.delivery.outbox import decode_card
from core.games import Game, GameKind, GameState
from storage.chases import chased_players, last_judged
from storage.database import upsert
from storage.official import StoredGame, save_games
from storage.outbox import waiting_posts
from storage.tables.fans import spoiler_delays
from tests.bot.features.seasons import QUIET, evening_of, play
from tests.server import PEDROIA


@pytest.fixture
def mod(server):
    return server.fan("mod", manage_channels=True)


async def posts(server):
    await server.app.chase_reporter.post_chase_news()
    async with server.app.db.read() as connection:
        return await waiting_posts(connection)


async def titles(server):
    return [decode_card(entry.card).title for entry in await posts(server)]


async def test_only_a_channel_s_managers_choose_its_chases(server, mod):
    fan = server.fan()
    card = await fan.slash("odds", player="Pedroia", mark="under 15% K")
    assert (await fan.click(card, "Follow this chase")).refused
    assert "chase for 15% K or lower" in (await mod.click(card, "Follow this chase")).text
    assert (await mod.slash("chase start", player="Pedroia", mark="under 15% K")).refused
    await mod.slash("chase start", player="Pedroia", mark="20 HR")
    assert (await fan.slash("chase list")).text.count("Pedroia") == 2
    assert "None yet" in (await server.fan(where=server.new_guild()).slash("chase list")).text
    assert (await fan.slash("chase stop", player="Pedroia")).refused
    await mod.slash("chase stop", player="Pedroia", mark="20 HR")
    assert (await fan.slash("chase list")).text.count("Pedroia") == 1
    await mod.slash("chase stop", player="Pedroia")
    async with server.app.db.read() as connection:
        assert await chased_players(connection) == set()


async def test_odds_are_news_after_the_game_and_only_once(server, mod):
    await mod.slash("chase start", player="Pedroia", mark="15 HR")
    assert await titles(server) == []
    today = server.app.clock.today()
    await play(server, PEDROIA, ["HR, HR, HR, HR"], first=today, final=False)
    assert await titles(server) == []
    await play(server, PEDROIA, ["HR, HR, HR, HR"], first=today)
    (title,) = await titles(server)
    assert title.startswith("Dustin Pedroia's chance of 15 HR is up to")
    await server.restart()
    assert await titles(server) == [title]


async def test_a_mark_falls_at_once_after_the_spoiler_delay_and_a_scoring_change_edits_the_post(server, mod):
    async with server.app.db.write() as connection:
        await upsert(connection, spoiler_delays, [{"channel_id": server.channel.id, "scope_id": 1, "seconds": 90}])
    await mod.slash("chase start", player="Pedroia", mark="1 HR")
    today = server.app.clock.today()
    await play(server, PEDROIA, ["HR"], first=today, final=False)
    (fell,) = await posts(server)
    assert decode_card(fell.card).title == "Dustin Pedroia did it: 1 HR"
    assert fell.due_at == server.clock.now().timestamp() + 90
    await play(server, PEDROIA, ["HR, HR"], first=today)
    assert await posts(server) == [fell]
    await play(server, PEDROIA, ["2B, 2B"], first=today)
    assert await titles(server) == ["Dustin Pedroia's chase for 1 HR is back on"]
    await play(server, PEDROIA, ["HR, out"])
    assert (await titles(server))[1:] == ["Dustin Pedroia did it: 1 HR"]


async def test_the_season_s_end_settles_every_chase_once_its_games_are_in(server, mod):
    for mark in (".250", "5 HR"):
        await mod.slash("chase start", player="Pedroia", mark=mark)
    await play(server, PEDROIA, QUIET)
    last = date(2015, 10, 4)

    async def schedule(state):
        async with server.app.db.write() as connection:
            game = Game(1, 2015, last, 1, GameKind.REGULAR, state, evening_of(last), 111, 108)
            await save_games(connection, [StoredGame(game)])

    await schedule(GameState.SCHEDULED)
    server.clock.set(evening_of(date(2015, 10, 5)))
    assert await titles(server) == []
    await schedule(GameState.CANCELLED)
    assert set(await titles(server)) == {"Dustin Pedroia did it: .250 AVG", "Dustin Pedroia's chase for 5 HR is over"}
    assert (await mod.slash("chase start", player="Pedroia", mark=".300")).refused
    server.clock.set(evening_of(date(2015, 10, 20)))
    await server.app.chase_reporter.forget_old_chases()
    async with server.app.db.read() as connection:
        assert await last_judged(connection, 2015) == []
