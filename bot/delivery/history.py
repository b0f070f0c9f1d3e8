"""Finding, in a channel's history, the posts that the database cannot be sure of having made."""

import re
from collections.abc import AsyncIterator
from datetime import UTC, datetime

import discord
from cachetools import LRUCache

from bot.delivery.cards import key_button_id
from bot.delivery.errors import GONE, ErrorCode
from storage.outbox_claims import Claim
from storage.restore_gap import Gap

# Where in history an attempt can be: allow for error in the clock before it, and for discord.py's retries after it.
_SEARCH_BEFORE_SECONDS, _SEARCH_AFTER_SECONDS = 60, 900
_CLOCK_ERROR = 3600  # Seconds by which the host's clock may differ from Discord's.
_CATCHING_UP = 86_400
_CHASE_DAY = re.compile(r"(:chase:.*:)[\d-]+$")


class ChannelHistory:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._gaps: LRUCache[tuple[Gap, int], dict[str, int]] = LRUCache(20_000)

    async def find_attempt(self, claim: Claim) -> int | None:
        """Return the message that an earlier attempt made, if any. Discord may have forgotten its nonce."""
        start, end = _id_at(claim.tried_at - _SEARCH_BEFORE_SECONDS), _id_at(claim.tried_at + _SEARCH_AFTER_SECONDS)
        readable = False
        try:
            async for message_id, names in self._messages(claim.sent_to, start, end):
                readable = True
                if key_button_id(claim.key) in names:
                    return message_id
            if not readable:
                await self._require_access(claim.sent_to, start)
        except discord.NotFound as error:  # If the channel is gone, the next send will say so.
            if error.code not in (*GONE, ErrorCode.UNKNOWN_MESSAGE):
                raise
        return None

    async def find_in_gap(self, gap: Gap, place_id: int, key: str, now: float) -> int | None:
        """Return the message that carried a key between a backup and its restore. Each channel is read once."""
        if (posts := self._gaps.get((gap, place_id))) is None:
            posts = self._gaps[gap, place_id] = await self._posts_in(gap, place_id)
        wanted = key_button_id(key)
        if wanted in posts or now - gap.end > _CATCHING_UP or not _CHASE_DAY.search(wanted):
            return posts.get(wanted)
        # A chase's news is keyed by the day it is noticed, and catching up notices it again.
        undated = _CHASE_DAY.sub(r"\1", wanted)
        return max((id_ for name, id_ in posts.items() if name.startswith(undated)), default=None)

    async def _posts_in(self, gap: Gap, place_id: int) -> dict[str, int]:
        start, end = _id_at(gap.start - _CLOCK_ERROR), _id_at(gap.end + _CLOCK_ERROR)
        if place_id > end:
            return {}
        try:
            return {name: id_ async for id_, names in self._messages(place_id, start, end) for name in names}
        except discord.NotFound:  # The send will find the channel gone too, and knows what to do.
            return {}

    async def _messages(self, place_id: int, start: int, end: int) -> AsyncIterator[tuple[int, list[str]]]:
        """Give each message's id, up to the first after `end`, with its key if it is one of the bot's posts."""
        place = self._client.get_partial_messageable(place_id)
        async for message in place.history(after=discord.Object(max(start, 0)), limit=None):
            rows = (row for row in message.components if isinstance(row, discord.ActionRow))
            names = [
                child.custom_id or "" for row in rows for child in row.children if message.author == self._client.user
            ]
            yield message.id, [name for name in names if name.startswith(key_button_id(""))]
            if message.id > end:
                return

    async def _require_access(self, place_id: int, start: int) -> None:
        """Raise `Forbidden` if history came back empty only because the bot may not read it."""
        latest = getattr(await self._client.fetch_channel(place_id), "last_message_id", None) or 0
        if latest > start:
            await self._client.get_partial_messageable(place_id).fetch_message(latest)


def _id_at(moment: float) -> int:
    return discord.utils.time_snowflake(datetime.fromtimestamp(moment, UTC))
