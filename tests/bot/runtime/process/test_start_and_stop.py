import asyncio
import logging
import re
import signal
from urllib.parse import parse_qs, urlparse

import discord
import pytest

from bot.logs import start_logging
from bot.runtime import supervisor as supervising
from bot.runtime.client import restart_delay
from bot.runtime.supervisor import Job, Supervisor
from bot.tasks import Retry
from storage.peers import Peers
from tests.fakes.discord import TOKEN
from tests.fakes.process import BotProcess


async def test_a_first_start_and_a_restart(loopback, channel, tmp_path):
    async with BotProcess(loopback, tmp_path) as bot:
        link = parse_qs(urlparse(re.search(r"https://discord.com/oauth2\S+", bot.log)[0]).query)
        assert {name for name, granted in discord.Permissions(int(link["permissions"][0])) if granted} == {
            "read_messages",
            "send_messages",
            "embed_links",
            "attach_files",
            "read_message_history",
            "create_public_threads",
            "send_messages_in_threads",
        }
        assert loopback.gateway.identifies[0]["intents"] == discord.Intents(guilds=True).value
        assert not (await loopback.slash("prior list", channel)).message.can_ping
        assert (await bot.command("health"))[0] == 0

        assert "already running" in await BotProcess(loopback, tmp_path).refusal()
        assert (len(loopback.gateway.identifies), (await bot.command("health"))[0]) == (1, 0)

        assert await bot.stop() == 0
        assert "Stopped." in bot.lines[-1]
        assert not re.search(f"{TOKEN}|Traceback|ERROR", bot.log)
        assert (await bot.command("health"))[0] == 1

        await bot.start()
        await loopback.slash("prior list", channel)
        assert await bot.stop(signal.SIGINT) == 0
        assert loopback.interactions.syncs == 1


async def test_the_gateway_may_drop_but_a_revoked_token_stops_the_bot(loopback, channel, tmp_path):
    async with BotProcess(loopback, tmp_path) as bot:
        await loopback.gateway.drop()
        await loopback.slash("prior list", channel)
        await loopback.gateway.drop(4000, resumable=False)
        await loopback.until(lambda: len(loopback.gateway.identifies) == 2 and loopback.gateway.connected)
        await loopback.slash("prior list", channel)

        await loopback.gateway.drop(4004)
        assert await bot.exited() == 1
        assert "Reset Token" in bot.lines[-1]
        assert "Traceback" not in bot.log


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"token": ""}, "Set DISCORD_TOKEN"),
        ({"token": "wrong.token.never-shown"}, "Discord refused DISCORD_TOKEN"),
        ({"shard_ids": [2], "shard_count": 2}, "must be below"),
    ],
)
async def test_a_bad_setting_gets_one_line(loopback, tmp_path, options, words):
    bot = BotProcess(loopback, tmp_path, **options)
    assert words in await bot.refusal()
    assert "never-shown" not in bot.log


async def test_discord_being_down_gets_one_line(loopback, tmp_path):
    loopback.fail(503, "login")
    assert "503" in await BotProcess(loopback, tmp_path).refusal()


@pytest.mark.parametrize("shards", [1, 4, 16])
def test_a_crash_loop_never_uses_up_the_days_connections(shards):
    remaining, seconds_left, waits = 1000, 86_400.0, []
    while True:
        waits.append(restart_delay(total=1000, remaining=remaining, reset_seconds=seconds_left, shards=shards))
        seconds_left -= waits[-1] + 1
        if seconds_left <= 0:
            break
        remaining -= shards
    assert remaining >= shards
    assert not any(waits[:30])


def test_the_token_is_struck_from_messages_and_tracebacks(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    start_logging(TOKEN)
    logging.captureWarnings(False)
    logging.getLogger("discord.http").error("sent %s", TOKEN, exc_info=ValueError(TOKEN))
    assert capsys.readouterr().err.count("[token]") == 2


async def test_a_job_that_fails_runs_again_and_keeps_its_period(clock, monkeypatch, caplog):
    monkeypatch.setattr(supervising, "_RETRY", Retry(0))
    runs = asyncio.Queue()
    failures = [OSError("No space left"), KeyError("a bug")]

    async def work():
        if failures:
            raise failures.pop()
        runs.put_nowait(clock.now())

    supervisor = Supervisor(clock, Peers())
    running = asyncio.create_task(supervisor.run([Job("test", work, every=60)], None))
    first = await runs.get()
    clock.advance(60)
    assert (await runs.get() - first).total_seconds() == 60
    running.cancel()
    await supervisor.stop()
    assert [bool(record.exc_info) for record in caplog.records if record.name == "bot.tasks"] == [True, False]


async def test_commands_that_discord_has_lost_are_sent_again(loopback, tmp_path):
    async with BotProcess(loopback, tmp_path) as bot:
        await bot.logged("slash commands")
        await bot.stop()
        del loopback.interactions.commands["help"]
        await bot.start()
        await loopback.until(lambda: "help" in loopback.interactions.commands)
