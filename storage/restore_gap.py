"""The note by which a running bot learns that its database was restored."""

from typing import NamedTuple

from msgspec import json
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.notes import read_note, write_note

RESTORED_NOTE = "restored"
REMEMBERED_DAYS = 30


class Gap(NamedTuple):
    """From a backup to its restore: the time in which the bot may have posted what it no longer knows of."""

    start: float
    end: float


async def write_gap(connection: AsyncConnection, gap: Gap) -> None:
    await write_note(connection, RESTORED_NOTE, json.encode(gap).decode())


async def read_gap(connection: AsyncConnection, now: float) -> Gap | None:
    """Return the gap that the latest restore left, unless catching up on it is long over."""
    note = await read_note(connection, RESTORED_NOTE)
    gap = json.decode(note, type=Gap) if note else None
    return gap if gap and now - gap.end < REMEMBERED_DAYS * 86_400 else None
