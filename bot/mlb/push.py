"""MLB's socket, which says when a game's feed has changed. A notice is only ever a reason to fetch."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress

import aiohttp

from bot.mlb.errors import FeedError
from bot.mlb.host import HEADERS
from bot.mlb.shapes import Shape, decode

_KEEP_ALIVE, _KEEP_ALIVE_SECONDS = "Gameday5", 10
_CONNECTING_SECONDS = 10
_LONGEST_SILENCE = 300  # Longer than a break between innings. A dead socket looks the same as a quiet one.
_LARGEST_NOTICE = 2**16
_STAMP = re.compile("[0-9]{8}_[0-9]{6}")


class _Notice(Shape):
    time_stamp: str = ""


async def listen(url: str, game_id: int, notify: Callable[[str], object]) -> None:
    """Pass on each notice's time stamp until the socket closes or goes quiet. Raise `FeedError` if it fails."""
    timeout = aiohttp.ClientTimeout(total=_CONNECTING_SECONDS)
    address = f"{url.rstrip('/')}/v1/game/push/subscribe/gameday/{game_id}"
    try:
        async with (
            aiohttp.ClientSession(headers=HEADERS, timeout=timeout) as session,
            session.ws_connect(
                address, max_msg_size=_LARGEST_NOTICE, timeout=aiohttp.ClientWSTimeout(ws_close=1)
            ) as socket,
        ):
            loop = asyncio.get_running_loop()
            heard_at = loop.time()
            while not socket.closed and loop.time() - heard_at < _LONGEST_SILENCE:
                await socket.send_str(_KEEP_ALIVE)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_KEEP_ALIVE_SECONDS):
                        async for message in socket:
                            if message.type is aiohttp.WSMsgType.TEXT and (stamp := _stamp(message.data)):
                                heard_at = loop.time()
                                notify(stamp)
    except (aiohttp.ClientError, OSError) as error:
        raise FeedError(f"MLB's socket could not be used ({type(error).__name__}).") from error


def _stamp(text: str) -> str:
    with suppress(FeedError):
        if _STAMP.fullmatch(stamp := decode(text.encode(), _Notice).time_stamp):
            return stamp
    return ""
