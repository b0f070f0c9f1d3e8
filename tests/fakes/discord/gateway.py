"""The gateway: shards identify, receive their guilds, and resume with the events that they missed."""

import json
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.fakes.discord.world import BOT_ID, TOKEN, user_json

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
PRIVILEGED_INTENTS = 1 << 1 | 1 << 8 | 1 << 15
GUILDS_PER_SHARD = 2500


@dataclass(eq=False)
class Session:
    shard_id: int
    shard_count: int
    socket: web.WebSocketResponse
    sequence: int = 0
    recent: deque = field(default_factory=lambda: deque(maxlen=200))
    ready: bool = False

    def serves(self, guild):
        """Direct messages go to the first shard."""
        return (guild.id >> 22 if guild else 0) % self.shard_count == self.shard_id

    async def dispatch(self, event, data):
        self.sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})
        self.recent.append((self.sequence, frame))
        with suppress(ConnectionError):
            await self.socket.send_str(frame)


class Gateway:
    def __init__(self, discord):
        self.discord = discord
        self.sessions = {}
        self.identifies = []
        self.resumes = 0
        self._transports = {}

    @property
    def connected(self):
        """The ids of the shards that are online and have their guilds."""
        return {s.shard_id for s in self.sessions.values() if s.ready and s.socket in self._transports}

    async def dispatch(self, guild, event, data):
        newest = next((session for session in reversed(self.sessions.values()) if session.serves(guild)), None)
        if newest:
            await newest.dispatch(event, data)

    async def drop(self, code=None, *, resumable=True):
        """End every connection: with a close code, or by cutting the wire."""
        if not resumable:
            self.sessions.clear()
        for socket, transport in list(self._transports.items()):
            self._transports.pop(socket, None)
            if code:
                await socket.close(code=code)
            else:
                transport.abort()

    async def handle(self, request):
        socket = web.WebSocketResponse(compress=False, timeout=1)
        await socket.prepare(request)
        self._transports[socket] = request.transport
        try:
            with suppress(ConnectionError):
                await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
                async for frame in socket:
                    if frame.type is WSMsgType.TEXT:
                        await self._receive(socket, frame.json())
        finally:
            self._transports.pop(socket, None)
        return socket

    async def _receive(self, socket, frame):
        if frame["op"] == HEARTBEAT:
            await socket.send_json({"op": HEARTBEAT_ACK})
        elif frame["op"] == IDENTIFY:
            await self._identify(socket, frame["d"])
        elif frame["op"] == RESUME:
            await self._resume(socket, frame["d"])

    async def _identify(self, socket, data):
        self.identifies.append(data)
        session = Session(*data.get("shard", (0, 1)), socket)
        guilds = [guild for guild in self.discord.guilds.values() if session.serves(guild)]
        refusals = {
            4004: data["token"] != TOKEN,
            4011: len(guilds) > GUILDS_PER_SHARD,
            4014: data["intents"] & PRIVILEGED_INTENTS,
        }
        if code := next((code for code, refused in refusals.items() if refused), None):
            await socket.close(code=code)
            return
        session_id = f"session-{len(self.identifies)}"
        self.sessions[session_id] = session
        ready = {
            "v": 10,
            "user": user_json(BOT_ID),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session_id,
            "resume_gateway_url": self.discord.gateway_url,
            "shard": [session.shard_id, session.shard_count],
            "application": {"id": str(BOT_ID), "flags": 0},
        }
        await session.dispatch("READY", ready)
        for guild in guilds:
            await session.dispatch("GUILD_CREATE", guild.json() | {"unavailable": False})
        session.ready = True

    async def _resume(self, socket, data):
        session = self.sessions.get(data["session_id"])
        if session is None:
            await socket.send_json({"op": INVALID_SESSION, "d": False})
            return
        session.socket = socket
        for sequence, frame in list(session.recent):
            if sequence > data["seq"]:
                await socket.send_str(frame)
        await session.dispatch("RESUMED", {})
        self.resumes += 1
