import asyncio
import time

import pytest

from bot.commands import replies
from bot.services import standings


@pytest.fixture
def slow_feed(monkeypatch):
    async def slowly(app, player):
        await asyncio.to_thread(time.sleep, 0.05)

    monkeypatch.setattr(replies, "DEFER_AFTER", 0)
    monkeypatch.setattr(standings, "ensure_history", slowly)


@pytest.mark.usefixtures("slow_feed")
async def test_slow_work_is_deferred_and_then_answered(server):
    reply = await server.fan().slash("project", player="Pedroia")
    assert reply.result.deferred
    assert "Headed for" in reply.text
    assert reply.message.attachments


@pytest.mark.usefixtures("slow_feed")
async def test_an_error_after_a_public_deferral_is_still_private(server):
    reply = await server.fan().slash("project", player="Pedroia", stat="fip")
    assert reply.result.deferred
    assert [message.ephemeral for message in reply.result.followups] == [True]
    assert server.channel.history() == []


async def test_a_bug_is_logged_and_apologised_for(server, monkeypatch, caplog):
    monkeypatch.setattr(standings, "stat_for", lambda *_: 1 / 0)
    reply = await server.fan().slash("project", player="Pedroia")
    assert reply.private
    assert "bot's side" in reply.text
    assert "ZeroDivisionError" in caplog.text


async def test_one_member_s_flood_is_refused_and_others_are_not(server, monkeypatch):
    monkeypatch.setattr(replies, "COMMANDS_PER_MINUTE", 3)
    fan = server.fan()
    assert [(await fan.slash("pa list")).refused for _ in range(4)] == [False, False, False, True]
    assert not (await server.fan("other").slash("pa list")).refused
    server.clock.advance(60)
    assert not (await fan.slash("pa list")).refused
