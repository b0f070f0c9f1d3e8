"""Carrying one claimed message to Discord: sending it, settling a doubtful send, or editing it."""

import hashlib
import logging
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus

import discord

from bot.delivery.cards import key_button_id, posted_card, summary_card
from bot.delivery.errors import GONE, Code, content_is_refused, place_is_closed, reason_for
from bot.delivery.forgotten import ForgottenPosts, custom_ids
from bot.delivery.outbox import Outbox, decode_card
from bot.delivery.wire import Wire
from bot.ui.card import Card
from bot.ui.charts.painter import Painter
from bot.ui.message import Message, to_message
from storage import outbox_claims as claims
from storage.outbox_claims import Claim, DueChannel
from storage.pauses import Pause, pause
from storage.restore_gap import read_gap
from storage.shared_writes import SharedWrites
from storage.tables.outbox import Kind, State

log = logging.getLogger(__name__)

PAUSE_RETRY_SECONDS = 600
# Where in history an attempt can be: allow for error in the clock before it, and for discord.py's retries after it.
_SEARCH_BEFORE_SECONDS, _SEARCH_AFTER_SECONDS = 60, 900


class Unpostable(Exception):
    """Discord refuses a message for what it says, even when cut down to its summary."""


def nonce_for(key: str, channel_id: int) -> str:
    return hashlib.blake2b(f"{channel_id}:{key}".encode(), digest_size=12).hexdigest()


class Courier:
    def __init__(self, client: discord.Client, outbox: Outbox, wire: Wire, painter: Painter) -> None:
        self._client, self._outbox, self._wire, self._painter = client, outbox, wire, painter
        self._commit = SharedWrites(outbox.database).commit
        self._forgotten = ForgottenPosts(client)

    async def deliver_next(self, channel: DueChannel, *, behind: bool) -> bool:
        """Deliver the channel's next message, if any, and return whether there is more to do."""
        now, discord_now = self._outbox.clock.now().timestamp(), self._wire.discord_now()
        commit = partial(self._commit, wait_for_others=behind)  # Behind, posts wait for Discord's pace anyway.
        claim = await commit(
            partial(claims.claim_next, channel_id=channel.channel_id, now=now, discord_now=discord_now, behind=behind)
        )
        if claim is None:
            return False
        try:
            async with self._wire.time_limited():
                message_id = await (self._edit(claim) if claim.state == State.SENT else self._post(claim))
        except Unpostable as refusal:
            log.warning("Discord refused %s in channel %d: %s", claim.key, claim.channel_id, refusal)
            await self._commit(partial(claims.mark_dropped, claim=claim))
            return claim.more
        except discord.HTTPException as error:
            if not place_is_closed(error):
                raise
            await self._pause(channel, error)
            return False
        return await commit(partial(claims.mark_sent, claim=claim, message_id=message_id)) or claim.more

    async def _pause(self, channel: DueChannel, error: discord.HTTPException) -> None:
        now, reason = (
            self._outbox.clock.now().timestamp(),
            reason_for(error, self._client.get_channel(channel.channel_id)),
        )
        paused = Pause(*channel, reason, now, None if error.code in GONE else now + PAUSE_RETRY_SECONDS)
        if await self._commit(partial(pause, paused=paused)) == now:
            log.warning("Paused channel %d in server %d: %s.", *channel, reason)

    async def _mark_tried(self, claim: Claim, place_id: int) -> None:
        await self._commit(
            partial(claims.mark_tried, claim=claim, sent_to=place_id, discord_now=self._wire.discord_now())
        )

    async def _post(self, claim: Claim) -> int | None:
        message_id = None
        if claim.state == State.SENDING and (message_id := await self._find(claim)) is None:
            await self._mark_tried(claim, claim.sent_to)
        message_id = message_id or await self._find_from_before_restore(claim) or await self._send(claim, claim.sent_to)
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
            if place_id == claim.channel_id or not place_is_closed(error):
                raise
        await self._commit(partial(claims.forget_thread, claim=claim))
        await self._mark_tried(claim, claim.channel_id)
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
            if claim.sent_to == claim.channel_id or not place_is_closed(error):
                raise
        return claim.message_id

    async def _show(self, claim: Claim, request: Callable[[Message], Awaitable[discord.Message]]) -> discord.Message:
        """Make the request with the post's card or, if Discord refuses that, with its summary."""
        cards = [decode_card(claim.card)] if claim.card else []
        for card in [*cards, summary_card(claim.summaries)]:
            try:
                return await request(await self._render(posted_card(card, claim.key)))
            except discord.HTTPException as error:
                if not content_is_refused(error):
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
                if message.author == self._client.user and wanted in custom_ids(message):
                    return message.id
                if message.id > end:
                    break
            if not readable:
                await self._require_history(place, start)
        except discord.NotFound as error:  # If the channel is gone, the next send will say so.
            if error.code not in (*GONE, Code.UNKNOWN_MESSAGE):
                raise
        return None

    async def _find_from_before_restore(self, claim: Claim) -> int | None:
        if not claim.restored:
            return None
        now = self._wire.discord_now()
        async with self._outbox.database.read() as connection:
            gap = await read_gap(connection, now)
        return await self._forgotten.find(gap, claim.sent_to, claim.key, now) if gap else None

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
