"""Scripted failures of the HTTP API."""

import asyncio
import json
from dataclasses import dataclass

from aiohttp import web


def json_response(data, status=200, headers=None):
    # discord.py reads JSON only when the content type is exactly this, with no charset.
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers, content_type="application/json")


def rate_limited(retry_after, scope, headers=None):
    body = {"message": "You are being rate limited.", "retry_after": retry_after, "global": scope == "global"}
    return json_response(body, 429, {"Via": "1.1 google", "X-RateLimit-Scope": scope, **(headers or {})})


@dataclass
class Fault:
    """How the next requests to a route fail.

    `how` is an HTTP status, "reset", "hang" (until `release`) or "ban" (Cloudflare's 429, which has no Via header).
    With `accepted`, Discord does the work first and only the answer is lost.
    """

    how: int | str
    route: str
    channel_id: int | None
    times: float
    accepted: bool
    code: int
    hits: int = 0

    def __post_init__(self):
        self._released = asyncio.Event()

    def release(self):
        self.times = 0
        self._released.set()

    def matches(self, route, channel_id):
        return self.hits < self.times and route == self.route and self.channel_id in (None, channel_id)

    async def strike(self, request):
        if self.how == "hang":
            await self._released.wait()
        if self.how in ("reset", "hang"):
            if request.transport:
                request.transport.abort()
            return web.Response(status=500)
        if self.how == "ban":
            return web.Response(status=429, text="<html>error code: 1015</html>", content_type="text/html")
        if self.how == 429:
            return rate_limited(0.05, "shared")
        return json_response({"message": "Scripted fault", "code": self.code}, self.how)
