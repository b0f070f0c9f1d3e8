"""The loopback server, and the controls that a test has over it."""

import asyncio
import math
from collections import Counter, defaultdict
from email.utils import formatdate

import yarl
from aiohttp import web

import discord
from discord.gateway import DiscordWebSocket
from tests.fakes.discord.channels import ChannelRoutes
from tests.fakes.discord.faults import Fault, json_response, rate_limited
from tests.fakes.discord.gateway import GUILDS_PER_SHARD, Gateway
from tests.fakes.discord.interactions import Interactions
from tests.fakes.discord.limits import REQUEST_BYTES, Window
from tests.fakes.discord.world import (
    BOT_ID,
    OWNER_ID,
    TOKEN,
    ApiError,
    Channel,
    DiscordTime,
    Guild,
    Message,
    member_json,
    user_json,
)

API = "/api/v10"
UNLIMITED_ROUTES = {"callback", "followup", "original", "download"}


class FakeDiscord:
    """Discord on 127.0.0.1, as an async context manager.

        async with FakeDiscord() as discord:
            channel = discord.add_guild().channel
            ...start a bot on discord.url and discord.gateway_url, with TOKEN...
            reply = await discord.slash("prior set", channel, player="Pedroia", belief="8 or 16")
            await discord.until(lambda: channel.posts)

    `route_limit` is requests and seconds for each route and channel. `latency` delays each channel request.
    A busy machine cannot promise Discord's three seconds, so pass `answer_within=3` to enforce them.
    """

    def __init__(self, *, route_limit=(5, 5.0), global_limit=50, latency=0.0, answer_within=math.inf, patience=60):
        self.latency, self.answer_within, self.patience = latency, answer_within, patience
        self.time = DiscordTime()
        self.guilds, self.channels = {}, {}
        self.portal = {}  # Changes to the application's settings.
        self.responses = Counter()  # by route name and status
        self.gateway = Gateway(self)
        self.interactions = Interactions(self)
        self.slash, self.click, self.submit = self.interactions.slash, self.interactions.click, self.interactions.submit
        self.pick = self.interactions.pick
        self._faults = []
        self._global_window = Window(global_limit, 1.0)
        self._route_windows = defaultdict(lambda: Window(*route_limit))

    async def __aenter__(self):
        app = web.Application(middlewares=[self._serve], client_max_size=2 * REQUEST_BYTES)
        app.add_routes(
            [
                web.get("/gateway", self.gateway.handle, name="socket"),
                web.get(API + "/users/@me", self._me, name="login"),
                web.get(API + "/oauth2/applications/@me", self._application, name="application"),
                web.get(API + "/gateway/bot", self._gateway, name="gateway"),
                web.get(API + "/guilds/{guild}", self._guild, name="guild"),
                web.get(API + "/guilds/{guild}/members/{member}", self._member, name="member"),
                *ChannelRoutes(self).routes(API),
                *self.interactions.routes(API),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.origin = f"http://127.0.0.1:{port}"
        self.url, self.gateway_url = self.origin + API, f"ws://127.0.0.1:{port}/gateway"
        return self

    async def __aexit__(self, *_):
        self.heal()
        await self.gateway.drop()
        await self._runner.cleanup()

    def capture(self, monkeypatch):
        """Point this process's discord.py here until the test ends."""
        monkeypatch.setattr(discord.http.Route, "BASE", self.url)
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(self.gateway_url))

    async def until(self, condition):
        """Wait for `condition()` to be true, and return its value."""
        async with asyncio.timeout(self.patience):
            while not (value := condition()):
                await asyncio.sleep(0.005)
        return value

    async def autocomplete(self, command, channel, /, *, user=1, **options):
        """Ask for the choices of the last option given."""
        return await self.slash(command, channel, focused=list(options)[-1], user=user, **options)

    def count(self, route=None, status=None):
        """Count the responses so far."""
        return sum(n for (name, code), n in self.responses.items() if route in (None, name) and status in (None, code))

    def add_guild(self, channels=1):
        """Add a server that the bot finds when it next connects. Successive ones fall on successive shards."""
        guild = Guild((10**11 + len(self.channels) * 720720 + len(self.guilds)) << 22)
        self.guilds[guild.id] = guild
        for number in range(channels):
            self.add_channel(guild, f"baseball-{number}")
        return guild

    def add_channel(self, guild=None, name="baseball", *, parent=None, channel_id=None):
        """Add a channel, a thread of `parent`, or with no guild a direct message."""
        channel = Channel(channel_id or self.time.snowflake(), guild, name, parent)
        self.channels[channel.id] = channel
        if guild:
            guild.channels.append(channel)
        return channel

    def add_message(self, channel, author_id, body, files=None):
        message = Message(self.time.snowflake(), channel, author_id, body, files or {})
        if not message.ephemeral:
            channel.messages.append(message)
            channel.last_message_id = message.id
        return message

    async def join(self, guild):
        """Invite the running bot to a server."""
        self.guilds[guild.id] = guild
        await self.gateway.dispatch(guild, "GUILD_CREATE", guild.json())

    async def remove_guild(self, guild, *, outage=False):
        if not outage:
            del self.guilds[guild.id]
        event = {"id": str(guild.id)} | ({"unavailable": True} if outage else {})
        await self.gateway.dispatch(guild, "GUILD_DELETE", event)

    async def delete_channel(self, channel):
        for gone in [*channel.threads, channel]:
            del self.channels[gone.id]
            channel.guild.channels.remove(gone)
        await self.gateway.dispatch(
            channel.guild, "THREAD_DELETE" if channel.parent else "CHANNEL_DELETE", channel.json()
        )

    async def deny(self, channel, *permissions):
        """Take just these permissions, named as discord.py does, from the bot. Naming none restores them all."""
        channel.denied = discord.Permissions(**dict.fromkeys(permissions, True))
        await self.gateway.dispatch(channel.guild, "CHANNEL_UPDATE", channel.json())

    def skip(self, minutes):
        """Move Discord's clock on. It forgets nonces after two minutes, and interactions after fifteen."""
        self.time.skipped += minutes * 60

    def fail(self, how, route="send", *, channel=None, times=1, accepted=False, code=0):
        """Script a `Fault` for a route, by the name that it is registered under."""
        fault = Fault(how, route, channel and channel.id, times, accepted, code)
        self._faults.append(fault)
        return fault

    def heal(self):
        while self._faults:
            self._faults.pop().release()

    @web.middleware
    async def _serve(self, request, handler):
        route = request.match_info.route.name
        if route == "socket":
            return await handler(request)
        if route in UNLIMITED_ROUTES:
            response = await self._answer(request, handler, route, None)
        else:
            response = await self._answer_within_limits(request, handler, route)
        response.headers["Date"] = formatdate(self.time.now(), usegmt=True)
        self.responses[route, response.status] += 1
        return response

    async def _answer_within_limits(self, request, handler, route):
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return json_response({"message": "401: Unauthorized", "code": 0}, 401)
        if not self._global_window.take():
            return rate_limited(self._global_window.reset_after, "global")
        if "channel" not in request.match_info:
            return await self._answer(request, handler, route, None)
        channel_id = int(request.match_info["channel"])
        window = self._route_windows[route, channel_id]
        if not window.take():
            return rate_limited(window.reset_after, "user", window.headers(route))
        await asyncio.sleep(self.latency)
        response = await self._answer(request, handler, route, channel_id)
        response.headers.update(window.headers(route))
        return response

    async def _answer(self, request, handler, route, channel_id):
        fault = next((fault for fault in self._faults if fault.matches(route, channel_id)), None)
        if fault:
            fault.hits += 1
            if not fault.accepted:
                return await fault.strike(request)
        try:
            answer = await handler(request)
        except ApiError as error:
            answer = json_response({"message": str(error), "code": error.code}, error.status)
        except ConnectionError:  # The bot died halfway through its request.
            answer = web.Response(status=400)
        if fault:
            return await fault.strike(request)
        return answer if isinstance(answer, web.Response) else json_response(answer)

    async def _me(self, _request):
        return user_json(BOT_ID)

    async def _guild(self, request):
        if not (guild := self.guilds.get(int(request.match_info["guild"]))):
            raise ApiError(404, 10004, "Unknown Guild")
        return {name: value for name, value in guild.json().items() if name not in ("channels", "threads", "members")}

    async def _member(self, request):
        return member_json(int(request.match_info["member"]))

    async def _application(self, _request):
        return {
            "id": str(BOT_ID),
            "name": "Small Sample",
            "description": "",
            "icon": None,
            "bot_public": True,
            "bot_require_code_grant": False,
            "owner": user_json(OWNER_ID),
            "verify_key": "",
        } | self.portal

    async def _gateway(self, _request):
        return {
            "url": self.gateway_url,
            "shards": 1 + len(self.guilds) // GUILDS_PER_SHARD,
            "session_start_limit": {
                "total": 1000,
                "remaining": 1000 - len(self.gateway.identifies),
                "reset_after": 86_400_000,
                "max_concurrency": 1,
            },
        }
