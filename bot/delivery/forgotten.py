"""Finding, in a channel's history, the posts that a restored database has forgotten making."""

import re
from datetime import UTC, datetime

import discord
from cachetools import LRUCache

from bot.delivery.cards import key_button_id
from storage.restore_gap import Gap

_CLOCK_ERROR = 3600  # Seconds by which the host's clock may differ from Discord's.
_CATCHING_UP = 86_400
_CHASE_DAY = re.compile(r"(:chase:.*:)[\d-]+$")


def custom_ids(message: discord.Message) -> set[str]:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return {child.custom_id for row in rows for child in row.children if child.custom_id}


class ForgottenPosts:
    """Reads the gap in each channel once, when there is first something to post there."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._read: LRUCache[tuple[Gap, int], dict[str, int]] = LRUCache(20_000)

    async def find(self, gap: Gap, place_id: int, key: str, now: float) -> int | None:
        """Return the message that already carries a key, if any."""
        if (posts := self._read.get((gap, place_id))) is None:
            posts = self._read[gap, place_id] = await self._posts_in(gap, place_id)
        wanted = key_button_id(key)
        if wanted in posts or now - gap.end > _CATCHING_UP or not _CHASE_DAY.search(wanted):
            return posts.get(wanted)
        # A chase's news is keyed by the day it is noticed, and catching up notices it again.
        undated = _CHASE_DAY.sub(r"\1", wanted)
        return max((id_ for name, id_ in posts.items() if name.startswith(undated)), default=None)

    async def _posts_in(self, gap: Gap, place_id: int) -> dict[str, int]:
        start, end = (
            discord.utils.time_snowflake(datetime.fromtimestamp(moment, UTC))
            for moment in (gap.start - _CLOCK_ERROR, gap.end + _CLOCK_ERROR)
        )
        posts: dict[str, int] = {}
        if place_id > end:
            return posts
        place = self._client.get_partial_messageable(place_id)
        try:
            async for message in place.history(after=discord.Object(max(start, 0)), limit=None):
                if message.id > end:
                    break
                if message.author == self._client.user:
                    posts |= {name: message.id for name in custom_ids(message) if name.startswith(key_button_id(""))}
        except discord.NotFound:  # The send will find the channel gone too, and knows what to do.
            pass
        return posts
