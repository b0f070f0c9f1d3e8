"""Putting posts into the outbox, looking at it, and clearing it out. `outbox_claims` takes them out to send."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Row, bindparam, delete, exists, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.tables.outbox import Kind, State, outbox, paused_channels

AT_ONCE = 0.0  # A due time that no jump of the clock can put in the future.
NOTHING_TO_DO = {"due_at": None, "card": None}


class Entry(NamedTuple):
    """A post as the outbox stores it."""

    key: str
    channel_id: int
    scope_id: int
    group_key: str
    kind: str
    card: bytes
    digest: str
    summary: str
    thread_name: str | None
    due_at: float


async def add_entries(connection: AsyncConnection, entries: Sequence[Entry], now: float) -> bool:
    """Add the new entries and correct the changed ones. Return whether there were any of either."""
    latest = {(entry.key, entry.channel_id): entry for entry in entries}
    columns = outbox.c["key", "channel_id", "id", "state", "digest", "summary", "carrier_id"]
    rows = await connection.execute(select(*columns).where(outbox.c.key.in_({key for key, _ in latest})))
    known = {(row[0], row[1]): row for row in rows.all()}
    new = await _without_recapped_plays(connection, [entry for name, entry in latest.items() if name not in known])
    changed = [
        (row, latest[name]) for name, row in known.items() if name in latest and latest[name].digest != row.digest
    ]
    if new:
        fresh = {"state": State.WAITING, "created_at": now, "changed": False}
        await connection.execute(insert(outbox), [entry._asdict() | fresh for entry in new])
    if changed:
        await _correct(connection, changed)
    return bool(new or changed)


async def _without_recapped_plays(connection: AsyncConnection, entries: list[Entry]) -> list[Entry]:
    """A recap stands for all its group's plays, which is what lets their rows be pruned."""
    groups = {entry.group_key for entry in entries if entry.kind == Kind.PLAY}
    if not groups:
        return entries
    rows = await connection.execute(
        select(outbox.c.group_key, outbox.c.channel_id).where(
            outbox.c.group_key.in_(groups), outbox.c.kind == Kind.RECAP
        )
    )
    recapped = set(map(tuple, rows.all()))
    return [
        entry for entry in entries if entry.kind != Kind.PLAY or (entry.group_key, entry.channel_id) not in recapped
    ]


async def _correct(connection: AsyncConnection, changed: list[tuple[Row[*tuple[Any, ...]], Entry]]) -> None:
    contents, edits = [], []
    for row, entry in changed:
        shows_card = row.carrier_id is None and row.state in (State.WAITING, State.SENDING, State.SENT)
        card = entry.card if shows_card else None
        contents.append({"row": row.id, "card": card, "digest": entry.digest, "summary": entry.summary})
        if (shows_card and row.state != State.WAITING) or (row.carrier_id and row.summary != entry.summary):
            edits.append({"row": row.carrier_id or row.id, "due_at": entry.due_at, "changed": True})
    by_id = update(outbox).where(outbox.c.id == bindparam("row"))
    await connection.execute(by_id, contents)
    if edits:
        await connection.execute(by_id.where(outbox.c.state != State.DROPPED), edits)


async def waiting_entries(connection: AsyncConnection) -> list[Entry]:
    rows = await connection.execute(
        select(*outbox.c[Entry._fields]).where(outbox.c.state == State.WAITING).order_by(outbox.c.id)
    )
    return [Entry(*row) for row in rows]


async def drop_waiting(connection: AsyncConnection, channel_id: int, group_prefix: str) -> None:
    """Give up a channel's unsent posts in the groups that begin so, as when it stops following."""
    await connection.execute(
        update(outbox)
        .where(outbox.c.channel_id == channel_id, outbox.c.due_at.is_not(None), outbox.c.state == State.WAITING)
        .where(outbox.c.group_key.startswith(group_prefix, autoescape=True))
        .values(state=State.DROPPED, **NOTHING_TO_DO)
    )


async def drop_stale_in_paused_channels(connection: AsyncConnection, before: float) -> None:
    """Spare a channel that comes back after weeks a heap of old news."""
    await connection.execute(
        update(outbox)
        .where(outbox.c.channel_id.in_(select(paused_channels.c.channel_id)))
        .where(outbox.c.due_at.is_not(None), outbox.c.state != State.SENT, outbox.c.created_at < before)
        .values(state=State.DROPPED, **NOTHING_TO_DO)
    )


async def prunable_ids(connection: AsyncConnection, before: float, after_id: int, limit: int) -> Sequence[int]:
    """Return the finished plays of groups recapped before a moment. The recap's row keeps them from coming back."""
    recap, carrier = outbox.alias("recap"), outbox.alias("carrier")
    recapped = exists().where(
        recap.c.group_key == outbox.c.group_key,
        recap.c.kind == Kind.RECAP,
        recap.c.channel_id == outbox.c.channel_id,
        recap.c.created_at < before,
        recap.c.due_at.is_(None),
    )
    being_carried = exists().where(carrier.c.id == outbox.c.carrier_id, carrier.c.due_at.is_not(None))
    finished = outbox.c.kind.in_([Kind.PLAY, Kind.OPENER]) & outbox.c.due_at.is_(None) & ~being_carried
    query = select(outbox.c.id).where(outbox.c.id > after_id, finished, recapped).order_by(outbox.c.id).limit(limit)
    return (await connection.scalars(query)).all()


async def delete_entries(connection: AsyncConnection, ids: Sequence[int]) -> None:
    await connection.execute(delete(outbox).where(outbox.c.id.in_(ids)))
