"""What Discord's refusals mean for a post."""

from enum import IntEnum
from http import HTTPStatus

import discord

from bot.ui.permissions import missing_permissions


class ErrorCode(IntEnum):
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
    UPLOADS_LIMITED = 400001


GONE = {ErrorCode.UNKNOWN_CHANNEL: "the channel was deleted", ErrorCode.UNKNOWN_GUILD: "the server is gone"}
_CLOSED = GONE | {
    ErrorCode.THREAD_LOCKED: "the thread is locked",
    ErrorCode.THREAD_ARCHIVED: "the thread is locked",  # A new message would reopen one that is only archived.
    ErrorCode.NOT_A_TEXT_CHANNEL: "the channel takes no messages",
    ErrorCode.CANNOT_DM: "direct messages from the bot are turned off",
    ErrorCode.NO_MUTUAL_SERVER: "direct messages from the bot are turned off",
}
_ABOUT_CONTENT = (ErrorCode.AUTOMOD, ErrorCode.UPLOADS_LIMITED)


def place_is_closed(error: discord.HTTPException) -> bool:
    # A 403 without a code comes from a proxy on the way, and says nothing of the channel.
    return error.code in _CLOSED or (error.status == HTTPStatus.FORBIDDEN and error.code not in (0, *_ABOUT_CONTENT))


def content_is_refused(error: discord.HTTPException) -> bool:
    malformed = error.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    return (malformed or error.code in _ABOUT_CONTENT) and error.code not in _CLOSED


def reason_for(error: discord.HTTPException, channel: object) -> str:
    """Say why a place is closed, naming the permissions if this process has the channel cached."""
    if error.code in _CLOSED:
        return _CLOSED[ErrorCode(error.code)]
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        granted = channel.permissions_for(channel.guild.me)
        if missing := missing_permissions(granted, in_thread=isinstance(channel, discord.Thread)):
            return f"the bot lacks {', '.join(missing) if granted.view_channel else missing[0]}"
    return "the bot lacks access or a permission"
