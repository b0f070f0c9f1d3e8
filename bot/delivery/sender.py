"""Taking one claimed message to Discord: sending it, settling a doubtful send, or editing it."""

import hashlib
import logging
from collections.abc import Awaitable, Callable, Sequence
from http import HTTPStatus

import discord
from msgspec.structs import replace
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.cards import posted_card, summary_card
from bot.delivery.errors import GONE, ErrorCode, content_is_refused, place_is_closed, reason_for
from bot.delivery.history import ChannelHistory
from bot.delivery.outbox import Outbox, decode_card
from bot.delivery.pacer import Pacer
from bot.ui.card import Card
from bot.ui.charts.painter import Painter
from bot.ui.message import MessageParts, to_message
from storage import outbox_claims as claims
from storage.outbox_claims import ChannelLane, Claim
from storage.pauses import Pause, pause
from storage.restore_gap import read_gap
from storage.shared_writes import SharedWrites
from storage.tables.outbox import Kind, State

log = logging.getLogger(__name__)

PAUSE_RETRY_SECONDS = 600


class Unpostable(Exception):
    """Discord refuses a message for what it says, even when cut down to its summary."""


def nonce_for(key: str, channel_id: int) -> str:
    return hashlib.blake2b(f"{channel_id}:{key}".encode(), digest_size=12).hexdigest()


class Sender:
    def __init__(self, client: discord.Client, outbox: Outbox, pacer: Pacer, painter: Painter) -> None:
        self._client, self._outbox, self._pacer, self._painter = client, outbox, pacer, painter
        self._writes = SharedWrites(outbox.database)
        self._history = ChannelHistory(client)

    async def deliver_next(self, lane: ChannelLane, *, behind: bool) -> bool:
        """Deliver the lane's next message, if any, and return whether there is more to do."""
        # Behind, posts wait for Discord's pace anyway.
        claim = await self._writes.commit(self._claim, (lane, behind), wait_for_others=behind)
        if claim is None:
            return False
        try:
            async with self._pacer.time_limited():
                message_id = await (self._edit(claim) if claim.state == State.SENT else self._post(claim))
        except Unpostable as refusal:
            log.warning("Discord refused %s in channel %d: %s", claim.key, claim.channel_id, refusal)
            async with self._outbox.database.write() as connection:
                await claims.mark_dropped(connection, claim)
            return claim.more
        except discord.HTTPException as error:
            if not place_is_closed(error):
                raise
            await self._pause(lane, error)
            return False
        if await self._writes.commit(claims.mark_sent, (claim, message_id), wait_for_others=behind):
            self._outbox.changed.set()
        return claim.more

    async def _claim(
        self, connection: AsyncConnection, lanes: Sequence[tuple[ChannelLane, bool]]
    ) -> list[Claim | None]:
        now = self._outbox.clock.now().timestamp()
        return await claims.claim_next(connection, lanes, now=now, discord_now=self._pacer.discord_now())

    async def _pause(self, lane: ChannelLane, error: discord.HTTPException) -> None:
        now = self._outbox.clock.now().timestamp()
        reason = reason_for(error, self._client.get_channel(lane.channel_id))
        paused = Pause(
            lane.channel_id, lane.scope_id, reason, now, None if error.code in GONE else now + PAUSE_RETRY_SECONDS
        )
        async with self._outbox.database.write() as connection:
            since = await pause(connection, paused)
        if since == now:
            log.warning("Paused channel %d in server %d: %s.", lane.channel_id, lane.scope_id, reason)

    async def _mark_tried(self, claim: Claim, place_id: int) -> None:
        async with self._outbox.database.write() as connection:
            await claims.mark_tried(connection, claim, place_id, self._pacer.discord_now())

    async def _post(self, claim: Claim) -> int | None:
        message_id = None
        if claim.state == State.SENDING and (message_id := await self._history.find_attempt(claim)) is None:
            await self._mark_tried(claim, claim.sent_to)
        message_id = message_id or await self._find_from_before_restore(claim) or await self._send(claim, claim.sent_to)
        if claim.kind == Kind.OPENER and message_id:
            return await self._start_thread(claim, message_id)
        return message_id

    async def _send(self, claim: Claim, place_id: int) -> int | None:
        place, nonce = self._client.get_partial_messageable(place_id), nonce_for(claim.key, claim.channel_id)

        async def send(card: Card) -> discord.Message:
            # This role is the only mention that the bot ever lets notify anyone.
            roles = [discord.Object(card.ping_role)] if card.ping_role else []
            allowed = discord.AllowedMentions(everyone=False, users=False, roles=roles, replied_user=False)
            content = f"<@&{card.ping_role}>" if roles else None
            return await place.send(content, **await self._render(card), nonce=nonce, allowed_mentions=allowed)

        try:
            return (await self._show(claim, send)).id
        except discord.HTTPException as error:
            if error.code == ErrorCode.UNKNOWN_MESSAGE:  # An earlier attempt arrived, and someone has deleted it.
                return None
            if place_id == claim.channel_id or not place_is_closed(error):
                raise
        async with self._outbox.database.write() as connection:
            await claims.forget_thread(connection, claim)
        await self._mark_tried(claim, claim.channel_id)
        return await self._send(claim, claim.channel_id)

    async def _edit(self, claim: Claim) -> int | None:
        if claim.message_id is None:
            return None
        message = self._client.get_partial_messageable(claim.sent_to).get_partial_message(claim.message_id)

        async def edit(card: Card) -> discord.Message:
            parts = await self._render(card)
            return await message.edit(
                embed=parts["embed"],
                view=parts["view"],
                attachments=parts["files"],
                allowed_mentions=discord.AllowedMentions.none(),
            )

        try:
            try:
                await self._show(claim, edit)
            except discord.HTTPException as error:
                if error.code != ErrorCode.THREAD_ARCHIVED:
                    raise
                if isinstance(thread := await self._client.fetch_channel(claim.sent_to), discord.Thread):
                    await thread.edit(archived=False)
                await self._show(claim, edit)
        except discord.HTTPException as error:
            if error.code == ErrorCode.UNKNOWN_MESSAGE:
                return None
            if claim.sent_to == claim.channel_id or not place_is_closed(error):
                raise
        return claim.message_id

    async def _show(self, claim: Claim, request: Callable[[Card], Awaitable[discord.Message]]) -> discord.Message:
        """Make the request with the post's card or, if Discord refuses that, without its files, or with its summary."""
        cards = [decode_card(claim.card)] if claim.card else []
        cards += [replace(card, chart=None, file=None) for card in cards if card.chart or card.file]
        for card in [*cards, summary_card(claim.summaries)]:
            try:
                return await request(posted_card(card, claim.key))
            except discord.HTTPException as error:
                if not content_is_refused(error):
                    raise
                refusal = error.text
        raise Unpostable(refusal)

    async def _render(self, card: Card) -> MessageParts:
        try:
            return await to_message(card, self._painter)
        except Exception:
            log.exception("A post goes without its chart, which could not be drawn.")
            return await to_message(card, None)

    async def _find_from_before_restore(self, claim: Claim) -> int | None:
        if not claim.restored:
            return None
        now = self._pacer.discord_now()
        async with self._outbox.database.read() as connection:
            gap = await read_gap(connection, now)
        return await self._history.find_in_gap(gap, claim.sent_to, claim.key, now) if gap else None

    async def _start_thread(self, claim: Claim, message_id: int) -> int | None:
        """Return the group's thread, or None where there can be none. A thread takes its message's id."""
        try:
            channel = self._client.get_channel(claim.channel_id) or await self._client.fetch_channel(claim.channel_id)
            if not isinstance(channel, discord.TextChannel):
                return None
            opener = channel.get_partial_message(message_id)
            await opener.create_thread(name=claim.summaries[0], auto_archive_duration=1440)
        except discord.HTTPException as error:
            if not error.code or error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                raise
            if error.code != ErrorCode.THREAD_EXISTS:
                log.warning("No thread in channel %d, so posting in the channel: %s", claim.channel_id, error.text)
                return None
        return message_id
