"""A loopback MLB Stats API and Baseball Savant, showing their world as of a clock that the test controls.

async with FakeMlb(clock) as mlb:          # Settings: mlb_url=mlb.url, savant_url=mlb.savant_url
    mlb.play_season(shared_data, 2015)     # Or mlb.add(invented_game(...)), or mlb.unroll(recording(...))
    game = mlb.games_of(111)[0]            # game.ends[i], .end, .rescore(), .postpone(), .suspend()
    await mlb.push()                           # With mlb_push_url=mlb.push_url: a notice of each changed game
    mlb.fail("html", "/feed/live", times=2)
"""

import asyncio
import gzip
import re
import uuid
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from aiohttp import web

from bot.clock import baseball_day
from tests.fakes.mlb.answers import ROUTES, keep_fields
from tests.fakes.mlb.games import unrolled_game
from tests.fakes.mlb.history import history_at
from tests.fakes.mlb.league import League

FAULTS = (500, 503, 429, 406, "html", "cut", "empty", "oversized", "reset", "hang")


def recorded_bytes(shared_data, name):
    """Return a recording by its name, such as "feed_live/823563_F"."""
    return gzip.decompress((shared_data / "statsapi" / f"{name}.json.gz").read_bytes())


def recording(shared_data, name):
    return msgspec.json.decode(recorded_bytes(shared_data, name))


@dataclass
class Request:
    path: str
    query: dict
    at: float  # By the test's clock.
    began_at: float  # By the event loop's, as is the next.
    answered_at: float = 0.0
    size: int = 0


@dataclass
class _Fault:
    kind: int | str
    match: str
    times: float


class FakeMlb:
    def __init__(self, clock):
        self.clock = clock
        self.league = League(clock)
        self.requests = []
        self.keeps_map_keys = True  # Whether `fields` spares keys such as "ID456030", as public clients rely on.
        self.sockets = {}  # Each open one, with its game.
        self.keep_alives = 0
        self._pushed = {}
        self._faults = []
        self._fixed = {}
        self._released = asyncio.Event()

    async def __aenter__(self):
        self._runner = web.ServerRunner(web.Server(self._handle, access_log=None), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.savant_url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self.savant_url}/api"
        self.push_url = self.url.replace("http", "ws", 1)
        return self

    async def __aexit__(self, *_):
        self.heal()
        await self.drop_sockets()
        await self._runner.cleanup()

    # Its world.

    def use_history(self, shared_data):
        """Know the people, calendars, lines and leaderboards of the history folder, as far as they are past."""
        self.league.history = history_at(shared_data / "history")
        self.league.calendar |= self.league.history.calendar

    def play_season(self, shared_data, year, teams=None):
        """Also play a season's games and, from 2018, its injuries: all of them, or only those of some clubs."""
        self.use_history(shared_data)
        self.league.add_games(self.league.history.games(year, teams))
        self.league.injuries += self.league.history.injuries(year, teams)

    def add(self, game):
        self.league.add_games([game])
        return game

    def unroll(self, feed):
        """Play a finished recording again on its own day."""
        self.league.people |= {person["id"]: person for person in feed["gameData"]["players"].values()}
        return self.add(unrolled_game(feed))

    def games_of(self, team):
        games = (game for game in self.league.games.values() if team in (game.away, game.home))
        return sorted(games, key=lambda game: game.start)

    def full_day(self):
        """Return the first day on which all thirty clubs play once."""
        clubs = Counter((game.day, team) for game in self.league.games.values() for team in (game.away, game.home))
        return min(day for day, count in Counter(day for (day, _), n in clubs.items() if n == 1).items() if count == 30)

    def live_slate(self):
        """Start all of today's games now. Set the clock to a `full_day` for fifteen."""
        now = self.clock.now()
        games = [game for game in self.league.games.values() if game.day == baseball_day(now)]
        for game in games:
            game.retime(now)
        return games

    def serve(self, path, answer):
        """Answer a path under /api with fixed JSON, such as a recording or a stale feed; with None, stop."""
        self._fixed[f"/api{path}"] = answer

    # Its socket.

    async def push(self, *, again=False):
        """Send a notice about each game whose feed has changed since its last."""
        for socket, pk in list(self.sockets.items()):
            stamp = f"{self.league.games[pk].changed(self.clock.now()):%Y%m%d_%H%M%S}"
            if again or self._pushed.get(socket) != stamp:
                self._pushed[socket] = stamp
                await self.notify(pk, stamp, socket)

    async def notify(self, pk, stamp, only=None):
        """Send a notice, as MLB also does for every pitch."""
        notice = {"timeStamp": stamp, "gamePk": str(pk), "updateId": str(uuid.uuid4()), "gameEvents": []}
        for socket, game in list(self.sockets.items()):
            if game == pk and (only is None or only is socket) and not socket.closed:
                with suppress(ConnectionError):
                    await socket.send_json(notice)

    async def drop_sockets(self):
        await asyncio.gather(*(socket.close() for socket in list(self.sockets)))

    async def _subscribe(self, request, pk):
        socket = web.WebSocketResponse(timeout=0.1)
        await socket.prepare(request)
        self.sockets[socket] = pk
        try:
            async for message in socket:
                self.keep_alives += message.data == "Gameday5"
        finally:
            del self.sockets[socket]
            self._pushed.pop(socket, None)
        return socket

    # Its faults.

    def fail(self, kind, match="", times=float("inf")):
        """Answer requests whose URL holds `match` with an HTTP status or another of `FAULTS`."""
        self._faults.append(_Fault(kind, match, times))

    def heal(self):
        self._faults.clear()
        self._released.set()
        self._released = asyncio.Event()

    def asked(self, match):
        """Return the logged requests whose path or query values hold `match`."""
        return [seen for seen in self.requests if match in " ".join((seen.path, *seen.query.values()))]

    async def _handle(self, request):
        seen = Request(
            request.path, dict(request.query), self.clock.now().timestamp(), asyncio.get_running_loop().time()
        )
        self.requests.append(seen)
        url = f"{seen.path}?{request.query_string}"
        kind = None
        if fault := next((fault for fault in self._faults if fault.times and fault.match in url), None):
            fault.times -= 1
            kind = fault.kind
        if not kind and (game := re.fullmatch(r"/api/v1/game/push/subscribe/gameday/(\d+)", seen.path)):
            return await self._subscribe(request, int(game[1]))
        if kind == "hang":
            await self._released.wait()
        if kind == "reset":
            request.transport.abort()
        status, body = self._spoilt(kind, seen)
        seen.size, seen.answered_at = len(body), asyncio.get_running_loop().time()
        headers = (
            {"Retry-After": "120"} if status == 429 else {"Content-Encoding": "gzip"} if kind == "oversized" else {}
        )
        return web.Response(status=status, body=body, headers=headers, content_type="application/json")

    def _spoilt(self, kind, seen):
        if isinstance(kind, int):
            return _error(kind, 1, "Internal error occurred")
        if kind == "html":
            return 200, b"<!DOCTYPE html><html><body>We'll be right back.</body></html>"
        if kind == "empty":
            return 200, b"{}"
        if kind == "oversized":
            return 200, gzip.compress(b" " * 2**25, 1)
        status, body = self._answer(seen.path, seen.query)
        return status, body[: len(body) // 2] if kind == "cut" else body

    def _answer(self, path, query):
        if board := re.fullmatch(r"/leaderboard/(statcast|expected_statistics|custom)", path):
            return 200, self.league.leaderboard(board[1], query)
        answer = self._fixed.get(path)
        for pattern, endpoint in ROUTES.items() if answer is None else ():
            if found := re.fullmatch(pattern, path):
                answer = endpoint(self.league, query, *found.groups())
                break
        if answer is None:
            return _error(404, 10, "Object not found")
        body = msgspec.json.encode(answer)
        return 200, keep_fields(body, query["fields"], self.keeps_map_keys) if "fields" in query else body


def _error(status, number, message):
    return status, msgspec.json.encode({"messageNumber": number, "message": message, "traceId": None})
