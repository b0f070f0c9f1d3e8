"""A Discord server with the real commands in it, driven through discord.py's own dispatch."""

import contextlib
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import partial
from unittest import mock

import aiohttp
import discord
import simcord
from discord.ext import commands

from bot.clock import SetClock
from bot.runtime.app import open_app
from bot.runtime.topics import topics_of
from bot.settings import Settings
from bot.ui.card import Tone
from bot.ui.topic import install
from core.outcomes import Line
from storage.database import upsert
from storage.reference import mark_changed
from storage.tables import reference

OPENING_DAY = datetime(2015, 4, 6, 16, tzinfo=UTC)
PEDROIA, PORCELLO = 456030, 519144
_SECONDS_A_COMMAND = 2  # So that what follows a prior is later than it, and no test meets the rate limit by accident.


@dataclass
class Reply:
    """What came back from one command or button."""

    result: simcord.InteractionResult

    @property
    def message(self):
        return self.result.response or self.result.followups[0]

    @property
    def embed(self):
        return self.message.embeds[0]

    @property
    def text(self):
        return text_of(self.embed)

    @property
    def private(self):
        return self.message.ephemeral

    @property
    def refused(self):
        return self.private and self.embed.colour.value == Tone.ERROR and "bot's side" not in self.text

    @property
    def buttons(self):
        return [one["label"] for row in self.message.components for one in row["components"] if "label" in one]


def text_of(embed):
    parts = [embed.title, embed.description, *(f"{f.name}\n{f.value}" for f in embed.fields), embed.footer.text]
    return "\n".join(filter(None, parts))


@dataclass
class Fan:
    server: "Server"
    actor: simcord.MemberActor
    channel: simcord.ChannelHandle

    @property
    def id(self):
        return self.actor.id

    async def slash(self, command, /, **options):
        self.server.clock.advance(_SECONDS_A_COMMAND)
        return Reply(await self.actor.slash(self.channel, command, **options))

    async def click(self, reply, label):
        self.server.clock.advance(_SECONDS_A_COMMAND)
        return Reply(await self.actor.click(getattr(reply, "message", reply), label=label))

    async def pick(self, reply, value):
        """Choose from the message's menu."""
        self.server.clock.advance(_SECONDS_A_COMMAND)
        return Reply(await self.actor.select(getattr(reply, "message", reply), [value]))


@dataclass
class Server:
    """`await server.fan().slash("project", player="Pedroia")` gives a `Reply`."""

    settings: Settings
    clock: SetClock
    offline: bool = True
    _open: contextlib.AsyncExitStack = field(default_factory=contextlib.AsyncExitStack)

    @classmethod
    @contextlib.asynccontextmanager
    async def running(cls, database_url, *, clock=None, mlb_url=None):
        """With no `mlb_url` the bot has no feed."""
        urls = {"mlb_url": mlb_url, "savant_url": mlb_url.removesuffix("/api")} if mlb_url else {}
        settings = Settings(_env_file=None, database_url=database_url, **urls)
        server = cls(settings, clock or SetClock(OPENING_DAY), offline=not mlb_url)
        # simcord would wait out the keep-alive timer of every connection to the loopback MLB.
        closing = mock.patch.object(aiohttp, "TCPConnector", partial(aiohttp.TCPConnector, force_close=True))
        try:
            closing.start()
            # Not `simcord.run`, which must be entered and left in one task, as a fixture is not.
            server.env = simcord.Env(await server._start(), settle_timeout=60)
            await server.env.start()
            try:
                server.guild, server.channel = server.new_guild()
                yield server
            finally:
                await server.env.shutdown()
            server.env.raise_errors()
        finally:
            closing.stop()
            await server._open.aclose()

    def new_guild(self):
        guild = self.env.create_guild()
        return guild, guild.create_text_channel("baseball")

    def fan(self, name="fan", *, where=None, user=None, roles=(), **permissions):
        """Add a member, such as `fan("mod", manage_messages=True)`. `where` is a guild and its channel."""
        guild, channel = where or (self.guild, self.channel)
        if permissions:
            roles = [*roles, guild.create_role(f"{name}'s role", permissions=discord.Permissions(**permissions))]
        return Fan(self, guild.add_member(user or self.env.create_user(name), roles=list(roles)), channel)

    async def restart(self):
        await self._open.aclose()
        await self.env.restart_bot(await self._start())

    async def store(self, **rows_by_table):
        """Put rows straight into reference tables, as a sync would."""
        async with self.app.db.write() as connection:
            for table, rows in rows_by_table.items():
                await upsert(connection, getattr(reference, table), rows)
            await mark_changed(connection)
        await self.app.directory.refresh()

    async def _start(self):
        app = self.app = await self._open.enter_async_context(open_app(self.settings, self.clock, offline=self.offline))

        class Client(commands.Bot):
            async def setup_hook(self):
                await install(self, topics_of(app))
                await self.tree.sync()

        intents = discord.Intents(guilds=True)
        return Client(commands.when_mentioned, intents=intents, allowed_mentions=discord.AllowedMentions.none())


def player_row(player_id, name, position="2B", **columns):
    row = {"id": player_id, "name": name, "position": position, "team_id": 111, "birth_date": date(1983, 8, 17)}
    return row | {"level": 1, "status": "active", "last_season": 2015, "prominence": 600} | columns


async def add_red_sox(server):
    """A hitter, a pitcher and the 2015 calendar, for tests that need no feed."""
    hitting = Line.from_box(ab=551, h=153, double=33, hr=7, walks=51, so=75, games=135)
    pitching = Line(so=129, bb=37, single=150, double=40, hr=18, out=460, outs_recorded=614, games=32, starts=31)
    last_year = {"season": 2014, "level": 1, "team_id": 111}
    await server.store(
        teams=[{"id": 111, "name": "Boston Red Sox", "club": "Red Sox", "abbreviation": "BOS", "level": 1}],
        seasons=[{"year": 2015, "first_day": date(2015, 4, 5), "last_day": date(2015, 10, 4), "games": 162}],
        players=[player_row(PEDROIA, "Dustin Pedroia"), player_row(PORCELLO, "Rick Porcello", "P")],
        season_lines=[
            {"player_id": PEDROIA, "role": "hitter", **last_year, **hitting._asdict()},
            {"player_id": PORCELLO, "role": "pitcher", **last_year, **pitching._asdict()},
        ],
    )
