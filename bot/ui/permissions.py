"""The least that the bot must be allowed to do in a channel."""

import discord

POSTING = ("view_channel", "send_messages", "embed_links", "attach_files", "read_message_history")
GAME_THREADS = ("create_public_threads", "send_messages_in_threads")


def missing_permissions(
    granted: discord.Permissions, *, in_thread: bool = False, game_threads: bool = False
) -> list[str]:
    """Name what posting needs and lacks, as Discord's settings page does."""
    needed = ["send_messages_in_threads" if in_thread and name == "send_messages" else name for name in POSTING]
    if game_threads and not in_thread:
        needed += GAME_THREADS
    return [name.replace("_", " ").title().replace(" In ", " in ") for name in needed if not getattr(granted, name)]


def invite_link(application_id: int) -> str:
    permissions = discord.Permissions(**dict.fromkeys(POSTING + GAME_THREADS, True))
    return discord.utils.oauth_url(application_id, permissions=permissions)
