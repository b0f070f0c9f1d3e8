import shutil
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from bot.clock import SetClock
from bot.runtime.doctor import examine
from bot.settings import Settings
from storage.backup import opened
from storage.follows import Follow, Mode, save_follows
from tests.fakes.delivery import OPENING_DAY
from tests.fakes.discord import TOKEN, FakeDiscord
from tests.fakes.mlb.games import invented_game
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess


class Clinic:
    def __init__(self, loopback, mlb, folder):
        self.loopback, self.mlb, self.folder, self.file = loopback, mlb, folder, folder / "smallsample.db"

    async def examine(self, token=TOKEN, server=None, **changes):
        urls = {"discord_url": self.loopback.url, "mlb_url": self.mlb.url, "savant_url": self.mlb.savant_url}
        values = {"data_dir": self.folder, "database_url": f"sqlite:///{self.file}", **urls, **changes}
        settings = Settings(_env_file=None, DISCORD_TOKEN=token, **values)
        return [f"{a} {b}: {c}" async for a, b, c in examine(settings, self.mlb.clock, server)]

    async def failures(self, **options):
        return [line for line in await self.examine(**options) if line.startswith("FAIL")]

    async def follow(self, *channels, threads=False):
        async with opened(self.file) as database, database.write() as connection:
            new = (Follow(each.id, True, 111, each.guild.id, 0, Mode.EVERY, None, threads, 0) for each in channels)
            await save_follows(connection, new)


@pytest.fixture
async def clinic(tmp_path, migrated_file, monkeypatch):
    shutil.copy(migrated_file, tmp_path / "smallsample.db")
    async with FakeDiscord() as loopback, FakeMlb(SetClock(OPENING_DAY)) as mlb:
        mlb.add(invented_game(1, date(2014, 6, 2), ["single", "strikeout", "strikeout", "strikeout"] * 2))
        loopback.capture(monkeypatch)
        yield Clinic(loopback, mlb, tmp_path)


async def test_a_sound_installation_passes_and_is_not_changed(clinic):
    channel = clinic.loopback.add_guild().channel
    await clinic.follow(channel, clinic.loopback.add_channel(channel.guild, parent=channel))
    before = {path: path.read_bytes() for path in clinic.folder.iterdir()}
    lines = await clinic.examine()
    passed = ["ok token", "note portal", "note clock", "ok database", "note backups", "ok permissions", "ok feed"]
    assert [line.split(":")[0] for line in lines[:7]] == passed
    assert "2 followed channels" in lines[5]
    assert {path: path.read_bytes() for path in clinic.folder.iterdir()} == before
    assert (channel.messages, clinic.loopback.gateway.identifies, clinic.loopback.interactions.syncs) == ([], [], 0)


async def test_missing_permissions_are_named(clinic):
    loopback = clinic.loopback
    guild, well, left = loopback.add_guild(channels=4), loopback.add_guild(), loopback.add_guild()
    plain, hidden, threaded, parent = guild.channels
    await clinic.follow(plain, hidden, loopback.add_channel(guild, "game", parent=parent), well.channel, left.channel)
    await clinic.follow(threaded, threads=True)
    await loopback.deny(plain, "attach_files", "create_public_threads")
    await loopback.deny(hidden, "view_channel")
    await loopback.deny(threaded, "create_public_threads")
    await loopback.deny(parent, "send_messages_in_threads")
    await loopback.remove_guild(left)
    (failure,) = await clinic.failures()
    assert [problem.split(",")[0] for problem in failure.split(": ", 2)[2].split("; ")] == [
        "channel 'baseball-0' lacks Attach Files",
        f"channel {hidden.id} lacks View Channel",
        "channel 'baseball-2' lacks Create Public Threads",
        "channel 'game' lacks Send Messages in Threads",
    ]
    assert failure.count("Create Public Threads") == 1
    assert await clinic.failures(server=well.id) == []
    assert "is that its id?" in (await clinic.examine(server=123))[5]


async def test_each_fault_is_one_line_and_stops_no_other_check(clinic):
    clinic.file.write_bytes(b"junk" * 2000)
    clinic.mlb.fail(406)
    token, database, feed = await clinic.failures(token="wrong")
    assert ("Reset Token" in token, "damaged" in database) == (True, True)
    assert "(HTTP 406). It blocks some cloud hosts" in feed
    assert "Set DISCORD_TOKEN" in (await clinic.failures(token=None))[0]
    assert "curly quote" in (await clinic.failures(token=f"“{TOKEN}”"))[0]


async def test_the_kind_of_request_that_fails_is_named(clinic):
    clinic.mlb.fail("html", "/roster/")
    (failure,) = await clinic.failures()
    assert failure.startswith("FAIL feed: roster: ")


async def test_the_portal_s_settings_are_checked(clinic):
    defaults = {"oauth2_install_params": {"scopes": ["applications.commands"], "permissions": "0"}}
    clinic.loopback.portal = {"integration_types_config": {"0": defaults}}
    portal = (await clinic.examine())[1]
    assert all(words in portal for words in ("scope `bot`", "Public Bot", "oauth2/authorize"))
    defaults["oauth2_install_params"]["scopes"].append("bot")
    clinic.loopback.portal["bot_public"] = False
    assert (await clinic.examine())[1].startswith("ok portal")
    clinic.loopback.portal["bot_require_code_grant"] = True
    assert "Code Grant" in (await clinic.failures())[0]


async def test_a_clock_ahead_of_discord_s_fails(clinic):
    clinic.mlb.clock.set(datetime.now(UTC) + timedelta(days=2))
    assert "FAIL clock: This host's clock is 48 hours ahead" in (await clinic.failures())[0]


@pytest.mark.parametrize("lose", [lambda file: file.write_bytes(b""), Path.unlink], ids=["emptied", "deleted"])
async def test_a_lost_database_beside_its_backups_fails_and_does_not_start(clinic, lose):
    (clinic.folder / "backups").mkdir()
    shutil.copy(clinic.file, clinic.folder / "backups" / "daily-2015-04-05.db")
    lose(clinic.file)
    assert "smallsample restore daily-2015-04-05.db" in (await clinic.failures())[0]
    bot = BotProcess(clinic.loopback, clinic.folder)
    assert "missing or empty" in await bot.refusal()
    assert (await bot.command("restore", "daily-2015-04-05.db"))[0] == 0
    assert await clinic.failures() == []


async def test_a_new_installation_is_not_created(clinic):
    clinic.file.unlink()
    assert await clinic.failures() == []
    assert list(clinic.folder.iterdir()) == []


async def test_postgres_is_checked_without_showing_its_password(clinic, postgres_url):
    url = postgres_url.replace("@", ":hunter2@") if postgres_url.count(":") < 3 else postgres_url
    assert await clinic.failures(database_url=url) == []
    (failure,) = await clinic.failures(database_url=url + "_missing")
    assert "does not exist" in failure
    assert "hunter2" not in "".join([failure, *await clinic.examine(database_url=url)])


async def test_a_failure_is_the_exit_status(clinic):
    status, printed = await BotProcess(clinic.loopback, clinic.folder).command("doctor")
    assert (status, printed.count("FAIL"), "FAIL  feed" in printed, TOKEN in printed) == (1, 1, True, False)
