"""Carrying one claimed message to Discord: sending it, settling a doubtful send, or editing it."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from enum import IntEnum
from http import HTTPStatus

import discord
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.cards.card import Card
from bot.cards.charts.painter import Painter
from bot.cards.message import Message, to_message
from bot.cards.posted import key_button_id, posted_card, summary_card
from bot.live.delivery_wire import Wire
from bot.live.outbox import Outbox, decode_card
from bot.permissions import missing_permissions
from storage import outbox_claims
from storage.outbox_claims import Claim
from storage.tables.outbox import Kind, State

log = logging.getLogger(__name__)

# Where in history an attempt can be: allow for error in the clock before it, and for discord.py's retries after it.
_SEARCH_BEFORE_SECONDS, _SEARCH_AFTER_SECONDS = 60, 900


class Code(IntEnum):
    """The error codes that change what happens next."""

    UNKNOWN_CHANNEL = 10003
    UNKNOWN_GUILD = 10004
    UNKNOWN_MESSAGE = 10008
    CANNOT_DM = 50007
    NOT_A_TEXT_CHANNEL = 50008
    THREAD_ARCHIVED = 50083
    NO_MUTUAL_SERVER = 50278
    THREAD_EXISTS = 160004
    THREAD_LOCKED = 160005
    AUTOMOD = 200000


_GONE = {Code.UNKNOWN_CHANNEL: "the channel was deleted", Code.UNKNOWN_GUILD: "the server is gone"}
_CLOSED = _GONE | {
    Code.THREAD_LOCKED: "the thread is locked",
    Code.NOT_A_TEXT_CHANNEL: "the channel takes no messages",
    Code.CANNOT_DM: "direct messages from the bot are turned off",
    Code.NO_MUTUAL_SERVER: "direct messages from the bot are turned off",
}


class Blocked(Exception):
    """A channel takes no posts, for the reason given."""

    def __init__(self, reason: str, *, for_good: bool) -> None:
        super().__init__(reason)
        self.for_good = for_good


class Unpostable(Exception):
    """Discord refuses a message for what it says, even when cut down to its summary."""


def nonce_for(key: str, channel_id: int) -> str:
    return hashlib.blake2b(f"{channel_id}:{key}".encode(), digest_size=12).hexdigest()


def _place_is_closed(error: discord.HTTPException) -> bool:
    # A 403 without a code comes from a proxy on the way, and says nothing of the channel.
    return error.code in _CLOSED or (error.status == HTTPStatus.FORBIDDEN and error.code not in (0, Code.AUTOMOD))


def _content_is_refused(error: discord.HTTPException) -> bool:
    malformed = error.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    return (malformed or error.code == Code.AUTOMOD) and error.code not in (*_CLOSED, Code.THREAD_ARCHIVED)


class Courier:
    def __init__(self, client: discord.Client, outbox: Outbox, wire: Wire, painter: Painter) -> None:
        self._client, self._outbox, self._wire, self._painter = client, outbox, wire, painter
        self._one_write = asyncio.Lock()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """Queue among deliveries first, so that a command never waits behind more than one of them."""
        async with self._one_write, self._outbox.database.write() as connection:
            yield connection

    async def deliver_next(self, channel_id: int, *, behind: bool) -> bool:
        """Deliver the channel's next message, if any, and return whether there is more to do."""
        async with self.write() as connection:
            now, discord_now = self._outbox.clock.now().timestamp(), self._wire.discord_now()
            claim = await outbox_claims.claim_next(
                connection, channel_id, now=now, discord_now=discord_now, behind=behind
            )
        if claim is None:
            return False
        try:
            async with self._wire.time_limited():
                message_id = await (self._edit(claim) if claim.state == State.SENT else self._post(claim))
        except Unpostable as refusal:
            log.warning("Discord refused %s in channel %d: %s", claim.key, channel_id, refusal)
            async with self.write() as connection:
                await outbox_claims.mark_dropped(connection, claim)
            return claim.more
        except discord.HTTPException as error:
            if _place_is_closed(error):
                raise Blocked(self._reason(channel_id, error), for_good=error.code in _GONE) from error
            raise
        async with self.write() as connection:
            return await outbox_claims.mark_sent(connection, claim, message_id) or claim.more

    async def _post(self, claim: Claim) -> int | None:
        message_id = None
        if claim.state == State.SENDING and (message_id := await self._find(claim)) is None:
            async with self.write() as connection:
                await outbox_claims.mark_tried(connection, claim, claim.sent_to, self._wire.discord_now())
        message_id = message_id or await self._send(claim, claim.sent_to)
        if claim.kind == Kind.OPENER and message_id:
            return await self._start_thread(claim, message_id)
        return message_id

    async def _send(self, claim: Claim, place_id: int) -> int | None:
        place, nonce = self._client.get_partial_messageable(place_id), nonce_for(claim.key, claim.channel_id)

        try:
            return (await self._show(claim, lambda parts: place.send(**parts, nonce=nonce))).id
        except discord.HTTPException as error:
            if error.code == Code.UNKNOWN_MESSAGE:  # An earlier attempt arrived, and someone has deleted it.
                return None
            if place_id == claim.channel_id or not _place_is_closed(error):
                raise
        async with self.write() as connection:
            await outbox_claims.forget_thread(connection, claim)
            await outbox_claims.mark_tried(connection, claim, claim.channel_id, self._wire.discord_now())
        return await self._send(claim, claim.channel_id)

    async def _edit(self, claim: Claim) -> int | None:
        if claim.message_id is None:
            return None
        message = self._client.get_partial_messageable(claim.sent_to).get_partial_message(claim.message_id)

        async def edit(parts: Message) -> discord.Message:
            return await message.edit(embed=parts["embed"], view=parts["view"], attachments=parts["files"])

        try:
            try:
                await self._show(claim, edit)
            except discord.HTTPException as error:
                if error.code != Code.THREAD_ARCHIVED:
                    raise
                await self._client.http.edit_channel(claim.sent_to, archived=False)
                await self._show(claim, edit)
        except discord.HTTPException as error:
            if error.code == Code.UNKNOWN_MESSAGE:
                return None
            if claim.sent_to == claim.channel_id or not _place_is_closed(error):
                raise
        return claim.message_id

    async def _show(self, claim: Claim, request: Callable[[Message], Awaitable[discord.Message]]) -> discord.Message:
        """Make the request with the post's card or, if Discord refuses that, with its summary."""
        cards = [decode_card(claim.card)] if claim.card else []
        for card in [*cards, summary_card(claim.summaries)]:
            try:
                return await request(await self._render(posted_card(card, claim.key)))
            except discord.HTTPException as error:
                if not _content_is_refused(error):
                    raise
                refusal = error.text
        raise Unpostable(refusal)

    async def _render(self, card: Card) -> Message:
        try:
            return await to_message(card, self._painter)
        except Exception:
            log.exception("A post goes without its chart, which could not be drawn.")
            return await to_message(card, None)

    async def _find(self, claim: Claim) -> int | None:
        """Return the message that an earlier attempt made, if any. Discord may have forgotten its nonce."""
        place, wanted = self._client.get_partial_messageable(claim.sent_to), key_button_id(claim.key)
        start, end = (
            discord.utils.time_snowflake(datetime.fromtimestamp(claim.tried_at + seconds, UTC))
            for seconds in (-_SEARCH_BEFORE_SECONDS, _SEARCH_AFTER_SECONDS)
        )
        readable = False
        try:
            async for message in place.history(after=discord.Object(start), limit=None):
                readable = True
                if message.author == self._client.user and wanted in _custom_ids(message):
                    return message.id
                if message.id > end:
                    break
            if not readable:
                await self._require_history(place, start)
        except discord.NotFound as error:  # If the channel is gone, the next send will say so.
            if error.code not in (*_GONE, Code.UNKNOWN_MESSAGE):
                raise
        return None

    async def _require_history(self, place: discord.PartialMessageable, start: int) -> None:
        """Raise `Forbidden` if history came back empty only because the bot may not read it."""
        channel = await self._client.http.get_channel(place.id)
        if (latest := int(channel.get("last_message_id") or 0)) > start:  # type: ignore[call-overload]
            await place.fetch_message(latest)

    async def _start_thread(self, claim: Claim, message_id: int) -> int | None:
        """Return the group's thread, or None where there can be none. A thread takes its message's id."""
        try:
            await self._client.http.start_thread_with_message(
                claim.channel_id, message_id, name=claim.summaries[0], auto_archive_duration=1440
            )
        except discord.HTTPException as error:
            if not error.code or error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                raise
            if error.code != Code.THREAD_EXISTS:
                log.warning("No thread in channel %d, so posting in the channel: %s", claim.channel_id, error.text)
                return None
        return message_id

    def _reason(self, channel_id: int, error: discord.HTTPException) -> str:
        if error.code in _CLOSED:
            return _CLOSED[Code(error.code)]
        channel = self._client.get_channel(channel_id)
        if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            granted = channel.permissions_for(channel.guild.me)
            if missing := missing_permissions(granted, in_thread=isinstance(channel, discord.Thread)):
                return f"the bot lacks {', '.join(missing) if granted.view_channel else missing[0]}"
        return "the bot lacks access or a permission"


def _custom_ids(message: discord.Message) -> set[str | None]:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return {child.custom_id for row in rows for child in row.children}
