"""Who is asking, and where."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from core.errors import Refusal


@dataclass(frozen=True, slots=True)
class Caller:
    user_id: int
    scope_id: int  # The server, or the channel of a DM.
    channel_id: int = 0
    parent_id: int = 0  # The channel above a thread.
    role_ids: frozenset[int] = frozenset()
    is_moderator: bool = False  # Manage Messages
    manages_channels: bool = False
    is_admin: bool = False  # Manage Server
    in_server: bool = True
    bot_is_member: bool = True  # False where only the user has installed the app, so that nothing can be posted.
    bot_can_post: bool = True  # In this channel.
    name: str = ""  # As the server shows it.
    bot_lacks: tuple[str, ...] = ()  # The permissions that it would need to post here.
    # Whatever loads a doubtful fact says so here, in Markdown, so that no card can leave it out.
    warnings: dict[Hashable, str] = field(default_factory=dict, compare=False)
    own_names: set[str] = field(default_factory=set, compare=False)  # Of the server's own players in the reply.

    @property
    def channel_ids(self) -> tuple[int, int]:
        """The channels whose settings hold here: this one, and the one above a thread."""
        return (self.channel_id, self.parent_id)


class NotInvited(Refusal):
    """The reply to this carries the invite link."""


def check_may_schedule(caller: Caller) -> None:
    if not (caller.in_server and caller.bot_is_member):
        raise NotInvited("The bot can post by itself only in a server that has added it.")
    if not caller.manages_channels:
        raise Refusal("Choosing what the bot posts here needs the Manage Channels permission.")
