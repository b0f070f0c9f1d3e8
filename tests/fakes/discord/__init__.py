"""A loopback Discord that the real discord.py connects to. Start with `FakeDiscord`."""

from tests.fakes.discord.interactions import Reply, Upload
from tests.fakes.discord.server import FakeDiscord
from tests.fakes.discord.world import BOT_ID, TOKEN, Channel, Guild, Message

__all__ = ["BOT_ID", "TOKEN", "Channel", "FakeDiscord", "Guild", "Message", "Reply", "Upload"]
