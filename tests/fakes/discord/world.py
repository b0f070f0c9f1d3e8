"""What Discord stores (guilds, channels, messages), and how each looks on the wire."""

import time
from dataclasses import dataclass, field

from discord import Permissions
from discord.utils import DISCORD_EPOCH, snowflake_time

TOKEN = "loopback.token.kept-out-of-logs"
BOT_ID = 900_000_000_000_000_001
OWNER_ID = 900_000_000_000_000_002
JOINED = "2015-01-01T00:00:00+00:00"
EPHEMERAL = 64
TEXT, DM, THREAD = 0, 1, 11
GRANTED = Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    create_public_threads=True,
    send_messages_in_threads=True,
)


class ApiError(Exception):
    """A refusal, with Discord's HTTP status and error code."""

    def __init__(self, status, code, message):
        super().__init__(message)
        self.status, self.code = status, code


class DiscordTime:
    """Discord's own clock, which owes nothing to the bot's, and the ids made from it."""

    def __init__(self):
        self.skipped = 0.0
        self._last_id = 0

    def now(self):
        return time.time() + self.skipped

    def snowflake(self):
        self._last_id = max(self._last_id + 1, int(self.now() * 1000 - DISCORD_EPOCH) << 22)
        return self._last_id


def user_json(user_id):
    return {
        "id": str(user_id),
        "username": "Small Sample" if user_id == BOT_ID else f"fan{user_id}",
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT_ID,
    }


def member_json(user_id, roles=()):
    return {"user": user_json(user_id), "roles": [str(role) for role in roles], "joined_at": JOINED, "flags": 0}


def role_json(role_id, name, permissions=0):
    return {"id": str(role_id), "name": name, "permissions": str(permissions)}


def walk_components(components):
    for component in components:
        yield component
        yield from walk_components(component.get("components", []))
        if "component" in component:
            yield component["component"]


@dataclass(eq=False)
class Message:
    id: int
    channel: "Channel" = field(repr=False)
    author_id: int
    body: dict
    files: dict = field(default_factory=dict, repr=False)
    edits: int = 0
    received_at: float = field(default_factory=time.perf_counter)

    def __post_init__(self):
        self.versions = [(self.received_at, self.text)]

    @property
    def text(self):
        """Every word that a reader sees, the embeds' included."""
        parts = [self.body.get("content")]
        for embed in self.body.get("embeds") or []:
            parts += embed_texts(embed)
        return "\n".join(filter(None, parts))

    @property
    def buttons(self):
        """The custom id of each button, by label."""
        components = walk_components(self.body.get("components") or [])
        return {
            part.get("label"): part["custom_id"] for part in components if "custom_id" in part and "options" not in part
        }

    @property
    def menu_options(self):
        """The custom id and value of each option of each menu, by label."""
        menus = walk_components(self.body.get("components") or [])
        return {one["label"]: (menu["custom_id"], one["value"]) for menu in menus for one in menu.get("options", ())}

    @property
    def key(self):
        """The outbox key that a post carries."""
        return next((name.removeprefix("post:") for name in self.buttons.values() if name.startswith("post:")), None)

    @property
    def ephemeral(self):
        return bool(self.body.get("flags", 0) & EPHEMERAL)

    @property
    def can_ping(self):
        allowed = self.body.get("allowed_mentions")
        return allowed is None or any(allowed.get(kind) for kind in ("parse", "users", "roles"))

    def edit(self, body, files):
        self.body |= body
        if "attachments" in body:
            self.files = files
        self.edits += 1
        self.versions.append((time.perf_counter(), self.text))

    def json(self):
        """Leave out the nonce, as history does."""
        return {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "author": user_json(self.author_id),
            "type": 0,
            "timestamp": snowflake_time(self.id).isoformat(),
            "content": self.body.get("content") or "",
            "embeds": self.body.get("embeds") or [],
            "components": self.body.get("components") or [],
            "flags": self.body.get("flags", 0),
            "attachments": [],
        }


def embed_texts(embed):
    texts = [embed.get("author", {}).get("name"), embed.get("title"), embed.get("description")]
    for item in embed.get("fields", []):
        texts += [item["name"], item["value"]]
    return [text for text in [*texts, embed.get("footer", {}).get("text")] if text]


@dataclass(eq=False)
class Channel:
    id: int
    guild: "Guild | None" = field(repr=False)
    name: str
    parent: "Channel | None" = None
    denied: Permissions = field(default_factory=Permissions.none)
    archived: bool = False
    locked: bool = False
    messages: list = field(default_factory=list, repr=False)
    last_message_id: int | None = None

    @property
    def permissions(self):
        """What the bot may do here."""
        return self.parent.permissions if self.parent else GRANTED & ~self.denied

    @property
    def posts(self):
        """The messages that came from the outbox, oldest first."""
        return [message for message in self.messages if message.key]

    @property
    def threads(self):
        return [channel for channel in self.guild.channels if channel.parent is self]

    def json(self):
        common = {"id": str(self.id), "last_message_id": self.last_message_id and str(self.last_message_id)}
        if self.guild is None:
            return common | {"type": DM, "recipients": []}
        common |= {"guild_id": str(self.guild.id), "name": self.name}
        if self.parent is None:
            overwrite = {"id": str(BOT_ID), "type": 1, "allow": "0", "deny": str(self.denied.value)}
            return common | {"type": TEXT, "position": 0, "permission_overwrites": [overwrite]}
        return common | {
            "type": THREAD,
            "parent_id": str(self.parent.id),
            "owner_id": str(BOT_ID),
            "message_count": len(self.messages),
            "member_count": 1,
            "thread_metadata": {
                "archived": self.archived,
                "locked": self.locked,
                "auto_archive_duration": 1440,
                "archive_timestamp": JOINED,
            },
        }


@dataclass(eq=False)
class Guild:
    id: int
    channels: list = field(default_factory=list)
    joined_at: str = JOINED

    @property
    def channel(self):
        return self.channels[0]

    def json(self):
        return {
            "id": str(self.id),
            "name": f"Server {self.id}",
            "owner_id": str(OWNER_ID),
            "member_count": 2,
            "roles": [role_json(self.id, "@everyone", GRANTED.value)],
            "members": [member_json(BOT_ID) | {"joined_at": self.joined_at}],
            "channels": [channel.json() for channel in self.channels if not channel.parent],
            "threads": [channel.json() for channel in self.channels if channel.parent and not channel.archived],
        }
