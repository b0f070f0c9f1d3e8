"""Putting posts into the outbox, looking at it, and clearing it out. `outbox_claims` takes them out to send."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Row, bindparam, delete, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.tables.outbox import Kind, State, outbox, paused_channels

AT_ONCE = 0.0  # A due time that no jump of the clock can put in the future.
NOTHING_TO_DO = {"due_at": None, "card": None}
GIVE_WAY_TO_RECAP = (Kind.PLAY, Kind.LIVE)
_SHOWN = (State.WAITING, State.SENDING, State.SENT)
_UPDATE_ROW = update(outbox).where(outbox.c.id == bindparam("row"))
_DELETE_VERSIONS = delete(outbox).filter_by(
    group_key=bindparam("group"), kind=Kind.VERSION, channel_id=bindparam("channel")
)


class StoredPost(NamedTuple):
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


async def add_posts(connection: AsyncConnection, posts: Sequence[StoredPost], now: float) -> bool:
    """Add the new posts and correct the changed ones. Return whether there were any of either."""
    latest = {(post.key, post.channel_id): post for post in posts}
    columns = outbox.c["key", "channel_id", "id", "state", "digest", "summary", "carrier_id", "message_id"]
    rows = await connection.execute(select(*columns).where(outbox.c.key.in_({key for key, _ in latest})))
    known = {(row[0], row[1]): row for row in rows.all()}
    new = await _without_recapped_plays(connection, [post for name, post in latest.items() if name not in known])
    changed = [
        (row, latest[name]) for name, row in known.items() if name in latest and latest[name].digest != row.digest
    ]
    live = [(row, post) for row, post in changed if post.kind == Kind.LIVE and _can_be_edited(row)]
    changed = [(row, post) for row, post in changed if post.kind != Kind.LIVE]
    # A delayed version waits in a row of its own, so that it neither shows early nor puts off the one before it.
    if delayed := [(row, post) for row, post in live if post.due_at > now]:
        await connection.execute(_UPDATE_ROW, [{"row": row.id, "digest": post.digest} for row, post in delayed])
        new += [post._replace(key=secrets.token_hex(16), kind=Kind.VERSION) for _, post in delayed]
    if current := [(row, post._replace(due_at=AT_ONCE)) for row, post in live if post.due_at <= now]:
        cards = [{"group": post.group_key, "channel": post.channel_id} for _, post in current]
        await connection.execute(_DELETE_VERSIONS, cards)
        changed += current
    if new:
        fresh = {"state": State.WAITING, "created_at": now, "changed": False}
        await connection.execute(insert(outbox), [post._asdict() | fresh for post in new])
    if changed:
        await _correct(connection, changed)
    return bool(new or changed)


def _can_be_edited(row: Row[*tuple[Any, ...]]) -> bool:
    deleted = row.state == State.SENT and row.message_id is None
    return row.state in _SHOWN and not deleted


async def _without_recapped_plays(connection: AsyncConnection, posts: list[StoredPost]) -> list[StoredPost]:
    """A recap stands for all its group's plays, which is what lets their rows be pruned."""
    groups = {post.group_key for post in posts if post.kind in GIVE_WAY_TO_RECAP}
    if not groups:
        return posts
    rows = await connection.execute(
        select(outbox.c.group_key, outbox.c.channel_id).where(
            outbox.c.group_key.in_(groups), outbox.c.kind == Kind.RECAP
        )
    )
    recapped = set(map(tuple, rows.all()))
    return [
        post
        for post in posts
        if post.kind not in GIVE_WAY_TO_RECAP or (post.group_key, post.channel_id) not in recapped
    ]


async def _correct(connection: AsyncConnection, changed: list[tuple[Row[*tuple[Any, ...]], StoredPost]]) -> None:
    contents, edits = [], []
    for row, post in changed:
        shows_card = row.carrier_id is None and row.state in _SHOWN
        card = post.card if shows_card else None
        contents.append({"row": row.id, "card": card, "digest": post.digest, "summary": post.summary})
        if (shows_card and (row.state != State.WAITING or post.kind == Kind.LIVE)) or (
            row.carrier_id and row.summary != post.summary
        ):
            edits.append({"row": row.carrier_id or row.id, "due_at": post.due_at, "changed": True})
    await connection.execute(_UPDATE_ROW, contents)
    if edits:
        await connection.execute(_UPDATE_ROW.where(outbox.c.state != State.DROPPED), edits)


async def waiting_posts(connection: AsyncConnection) -> list[StoredPost]:
    rows = await connection.execute(
        select(*outbox.c[StoredPost._fields])
        .where(outbox.c.state == State.WAITING, outbox.c.kind != Kind.VERSION)
        .order_by(outbox.c.id)
    )
    return [StoredPost(*row) for row in rows]


async def overdue_in(connection: AsyncConnection, scope_id: int, before: float) -> dict[int, int]:
    """Count, for each of a server's channels, the new posts that were due before a moment and have not arrived."""
    rows = await connection.execute(
        select(outbox.c.channel_id, func.count())
        .where(outbox.c.scope_id == scope_id, outbox.c.due_at < before, outbox.c.created_at < before)
        .where(outbox.c.state != State.SENT, outbox.c.kind != Kind.VERSION)
        .group_by(outbox.c.channel_id)
    )
    return dict(rows.all())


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
    finished = outbox.c.kind.not_in([Kind.RECAP, Kind.NOTICE]) & outbox.c.due_at.is_(None) & ~being_carried
    query = select(outbox.c.id).where(outbox.c.id > after_id, finished, recapped).order_by(outbox.c.id).limit(limit)
    return (await connection.scalars(query)).all()


async def delete_posts(connection: AsyncConnection, ids: Sequence[int]) -> None:
    await connection.execute(delete(outbox).where(outbox.c.id.in_(ids)))
