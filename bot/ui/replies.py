"""Answering an interaction: in time, within the user's allowance, and with every error put into words."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any
from weakref import WeakValueDictionary

import discord
from discord import app_commands

from bot.clock import Clock
from bot.logs import is_surprise, log_failure
from bot.ui.allowance import Allowance
from bot.ui.caller import Caller, NotInvited
from bot.ui.card import Card, Tone
from bot.ui.charts.painter import Painter
from bot.ui.message import MessageParts, to_message
from bot.ui.permissions import invite_link, missing_permissions
from bot.ui.words import join, plain_with_code
from core.errors import Refusal

log = logging.getLogger(__name__)

COMMANDS_PER_MINUTE = 60
_AT_ONCE = 2  # Of one user's commands, so that a burst of them cannot queue ahead of everyone else's.
DEFER_AFTER = 1.5  # Seconds. Discord allows three, and the network needs its share.


def caller_of(interaction: discord.Interaction) -> Caller:
    user, permissions = interaction.user, interaction.permissions
    alone = interaction.guild_id is None and not interaction.context.private_channel
    return Caller(
        user_id=user.id,
        scope_id=interaction.guild_id or interaction.channel_id or user.id,
        channel_id=interaction.channel_id or 0,
        parent_id=getattr(interaction.channel, "parent_id", None) or 0,
        # The public `roles` leaves out any that are not cached, as in a server that the bot has not joined.
        role_ids=frozenset(user._roles) if isinstance(user, discord.Member) else frozenset(),
        is_moderator=alone or permissions.manage_messages,
        manages_channels=permissions.manage_channels,
        is_admin=alone or permissions.manage_guild,
        bot_can_post=not missing_permissions(
            interaction.app_permissions, in_thread=isinstance(interaction.channel, discord.Thread)
        ),
        name=user.display_name,
        in_server=interaction.guild_id is not None,
        bot_lacks=tuple(_lacking(interaction)),
        bot_is_member=interaction.client.get_guild(interaction.guild_id or 0) is not None,
    )


def check_can_post(interaction: discord.Interaction, *, game_threads: bool = False) -> None:
    if interaction.client.get_guild(interaction.guild_id or 0):
        refuse_if_lacking(_lacking(interaction, game_threads=game_threads))


def refuse_if_lacking(permissions: Sequence[str]) -> None:
    if permissions:
        raise Refusal(f"To post here the bot needs {join(permissions)}. Allow that in the channel's settings.")


def _lacking(interaction: discord.Interaction, *, game_threads: bool = False) -> list[str]:
    in_thread = isinstance(interaction.channel, discord.Thread)
    return missing_permissions(interaction.app_permissions, in_thread=in_thread, game_threads=game_threads)


class Replies:
    def __init__(self, clock: Clock, painter: Painter) -> None:
        self._painter = painter
        self._allowance = Allowance(clock, COMMANDS_PER_MINUTE, "commands a minute", 60)
        self._places: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()
        self._under_way: set[asyncio.Task[Any]] = set()

    async def finish(self, seconds: float) -> None:
        """Wait for the replies that are under way."""
        if self._under_way:
            await asyncio.wait(self._under_way, timeout=seconds)

    async def answer(
        self,
        interaction: discord.Interaction,
        work: Callable[[], Awaitable[Card]],
        *,
        private: bool = False,
        edit: bool = False,
    ) -> None:
        if answering := asyncio.current_task():
            self._under_way.add(answering)
            answering.add_done_callback(self._under_way.discard)
        making = asyncio.create_task(self._make(interaction, work))
        try:
            await asyncio.wait([making], timeout=DEFER_AFTER)
            if not making.done():
                await interaction.response.defer(ephemeral=private, thinking=not edit)
            card, message = await making
            if edit and card.tone is not Tone.ERROR:
                await _edit(interaction, message)
            elif not interaction.response.is_done():
                await interaction.response.send_message(**message, ephemeral=private or card.private)
            elif edit or (card.private and not private):
                # Deferring made the placeholder public, so a private answer has to be a message of its own.
                if not edit:
                    await interaction.edit_original_response(content="…")
                await interaction.followup.send(**message, ephemeral=True)
                if not edit:
                    await interaction.delete_original_response()
            else:
                await _edit(interaction, message)
            if card.aside:
                await interaction.followup.send(**await self._message(interaction, card.aside), ephemeral=True)
        except (discord.HTTPException, OSError) as error:
            log_failure(log, f"Discord did not take the reply to {_describe(interaction)}", error)
            await making

    async def on_command_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        """Handle what goes wrong before a command reaches its use case."""

        async def failed() -> Card:
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise Refusal("That command has just changed. Give Discord a moment, then try it again.")
            if isinstance(error, app_commands.CheckFailure | app_commands.TransformerError):
                raise Refusal(str(error))
            raise error.__cause__ or error

        await self.answer(interaction, failed, private=True)

    async def _make(
        self, interaction: discord.Interaction, work: Callable[[], Awaitable[Card]]
    ) -> tuple[Card, MessageParts]:
        try:
            self._allowance.spend(interaction.user.id)
            async with self._places.setdefault(interaction.user.id, asyncio.Semaphore(_AT_ONCE)):
                card = await work()
                return card, await self._message(interaction, card)
        except NotInvited as refusal:
            problem = f"{refusal} [Add it to a server]({invite_link(interaction.application_id)})."
        except Refusal as refusal:
            problem = plain_with_code(str(refusal))
        except Exception as error:
            log_failure(log, f"Could not answer {_describe(interaction)}", error)
            problem = (
                "Something went wrong on the bot's side. It has been logged for the operator."
                if is_surprise(error)
                else "The bot cannot reach its data just now, so nothing was changed. Please try again soon."
            )
        card = Card("That didn't work", problem, tone=Tone.ERROR, private=True)
        return card, await self._message(interaction, card)

    async def _message(self, interaction: discord.Interaction, card: Card) -> MessageParts:
        return await to_message(card, self._painter if interaction.app_permissions.attach_files else None)


async def _edit(interaction: discord.Interaction, message: MessageParts) -> None:
    response = interaction.response
    edit: Callable[..., Awaitable[Any]] = (
        interaction.edit_original_response if response.is_done() else response.edit_message
    )
    await edit(embed=message["embed"], view=message["view"], attachments=message["files"])


def _describe(interaction: discord.Interaction) -> str:
    return f"/{interaction.command.qualified_name}" if interaction.command else "a button"
