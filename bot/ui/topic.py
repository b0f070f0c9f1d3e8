"""What every cog shares: replying, and routing buttons and forms to them by id."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.finishing import finished
from bot.ui.replies import Replies, caller_of

_Handler = TypeVar("_Handler", bound=Callable[..., Awaitable[Card]])
_BUTTON = "__button__"


@dataclass(eq=False)
class Topic(commands.Cog):
    """A cog. Its fields are what its commands use, and `runtime/topics.py` fills them."""

    # The name of another cog's group, if this cog's commands belong inside it.
    extends: ClassVar[str | None] = None

    replies: Replies

    async def reply(
        self, interaction: discord.Interaction, work: Callable[[Caller], Awaitable[Card]], *, private: bool = False
    ) -> None:
        """Answer with the card that `work` makes. Say `private` if it always is, in case the answer is deferred."""
        await self.replies.answer(interaction, lambda: finished(work, caller_of(interaction)), private=private)


def button(action: str, *, edit: bool = False, private: bool = False) -> Callable[[_Handler], _Handler]:
    """Mark `async def handler(self, caller, *arguments: str) -> Card` as the answer to `button_id(action, ...)`.

    With `edit` the card replaces the message that held the button. A form or a menu adds its values to the arguments.
    """

    def mark(handler: _Handler) -> _Handler:
        setattr(handler, _BUTTON, (action, edit, private))
        return handler

    return mark


async def install(client: commands.Bot | commands.AutoShardedBot, topics: list[Topic]) -> None:
    """Give the client every command and button."""
    replies = topics[0].replies
    client.tree.error(replies.on_command_error)
    for topic in sorted(topics, key=lambda topic: topic.extends is not None):
        group = client.tree.get_command(topic.extends) if topic.extends else None
        if isinstance(group, app_commands.Group):
            for command in topic.get_app_commands():
                group.add_command(command)
        else:
            await client.add_cog(topic)
    # Not as the tree's defaults, which would be merged into a command that asks for servers only.
    for each in client.tree.get_commands():
        each.allowed_installs = each.allowed_installs or app_commands.AppInstallationType(guild=True, user=True)
        anywhere = app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True)
        each.allowed_contexts = each.allowed_contexts or anywhere
    client.add_listener(_Router(topics, replies).on_interaction)


class _Router:
    def __init__(self, topics: list[Topic], replies: Replies) -> None:
        self._replies = replies
        self._handlers: dict[str, tuple[Callable[..., Awaitable[Card]], bool, bool]] = {}
        for topic in topics:
            for name, member in vars(type(topic)).items():
                if marks := getattr(member, _BUTTON, None):
                    action, edit, private = marks
                    if action in self._handlers:
                        raise ValueError(f"two buttons are named {action}")
                    self._handlers[action] = (getattr(topic, name), edit, private)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data: dict[str, Any] = dict(interaction.data or {})
        action, *arguments = data.get("custom_id", "").split(":")
        if action in self._handlers:
            handler, edit, private = self._handlers[action]
            arguments += [label["component"]["value"] for label in data.get("components", ())]
            arguments += data.get("values", ())
            work = partial(finished, lambda caller: handler(caller, *arguments), caller_of(interaction))
            await self._replies.answer(interaction, work, private=private, edit=edit)
