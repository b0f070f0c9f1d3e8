"""Taking a channel's next post out of the outbox, and recording what became of it.

Everything that decides what a message holds (merging, superseding, its thread) is committed before it is sent.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import Float, Row, and_, bindparam, case, delete, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.outbox import AT_ONCE, GIVE_WAY_TO_RECAP, NOTHING_TO_DO
from storage.pauses import unpause
from storage.restore_gap import RESTORED_NOTE
from storage.tables.base import notes
from storage.tables.outbox import Kind, State, outbox, paused_channels

MOST_MERGED = 12
PILE_UP = 4  # Plays waiting in one channel that count as being behind.
_LONGEST_DELAY = 86_400  # A later due time was set by a clock that has since jumped back.

_HAS_PAUSE = exists().where(paused_channels.c.channel_id == outbox.c.channel_id)
_IS_PAUSED = _HAS_PAUSE.where(
    paused_channels.c.retry_at.is_(None) | (paused_channels.c.retry_at >= bindparam("after_now")),
)
_IS_DUE = and_(
    outbox.c.due_at.is_not(None), ~outbox.c.due_at.between(bindparam("after_now"), bindparam("horizon")), ~_IS_PAUSED
)
_IS_EDIT = ((outbox.c.state == State.SENT) | (outbox.c.kind == Kind.VERSION)).label("is_edit")
_SINCE = case((_IS_EDIT, bindparam("edits_since", type_=Float)), else_=bindparam("posts_since", type_=Float))
_DUE_LANES = (
    select(outbox.c.channel_id, outbox.c.scope_id, _IS_EDIT)
    .where(_IS_DUE, (outbox.c.created_at >= _SINCE) | (outbox.c.due_at >= _SINCE))
    .distinct()
)
_NEXT_DUE = select(func.min(outbox.c.due_at)).where(outbox.c.due_at >= bindparam("after_now"))
_DUE_ROWS = select(
    *outbox.c["id", "channel_id", "scope_id", "group_key", "kind", "state", "thread_name", "summary"],
    _IS_EDIT,
    _HAS_PAUSE.label("paused"),
    exists().where(notes.c.name == RESTORED_NOTE).label("restored"),
).where(outbox.c.channel_id.in_(bindparam("channels")), _IS_DUE)
_UPDATE_ROW = update(outbox).where(outbox.c.id == bindparam("row"))
_ROWS = select(outbox).where(outbox.c.id.in_(bindparam("rows")))
_CHANGED = select(outbox.c.id).where(outbox.c.id.in_(bindparam("rows")), outbox.c.changed)
_MARK_SENT = _UPDATE_ROW.values(
    state=State.SENT,
    due_at=case((outbox.c.changed, outbox.c.due_at)),
    card=case((outbox.c.changed, outbox.c.card)),
)


_Row = Row[*tuple[Any, ...]]
_Change = dict[str, Any]  # The id of a `row`, and new values for its columns.


class ChannelLane(NamedTuple):
    """A channel's new posts, or its edits. The two never wait for each other."""

    channel_id: int
    scope_id: int
    edits: bool


@dataclass(frozen=True)
class Claim:
    """One message to send, settle or edit."""

    id: int
    key: str
    channel_id: int
    group_key: str
    kind: str
    state: str  # As it was found: WAITING is a first attempt, SENDING a doubtful one, SENT an edit.
    card: bytes | None  # None for an opener or a merged message, which are made from `summaries`.
    summaries: Sequence[str]
    sent_to: int
    tried_at: float
    message_id: int | None
    paused: bool  # Whether this is a try at a paused channel.
    restored: bool  # Whether the database came from a backup, and so may not know what was sent.
    more: bool  # Whether the lane has anything else due.


def _moment(now: float) -> dict[str, float]:
    return {"after_now": now + 1e-3, "horizon": now + _LONGEST_DELAY}


async def due_lanes(
    connection: AsyncConnection, now: float, posts_since: float, edits_since: float
) -> list[ChannelLane]:
    """Return the lanes that have a row due which was made, or came due, since a moment. Since 0 is all of them."""
    rows = await connection.execute(_DUE_LANES, _moment(now) | {"posts_since": posts_since, "edits_since": edits_since})
    return list(map(ChannelLane._make, rows.all()))


async def next_due_time(connection: AsyncConnection, now: float) -> float | None:
    due: float | None = await connection.scalar(_NEXT_DUE, _moment(now))
    return due


class _Choice(NamedTuple):
    """What a lane will send."""

    row_id: int
    head: _Row  # The first that is due. It may have to wait for its thread's opener.
    batch: Sequence[_Row]  # Those that the message shows.
    more: bool


async def claim_next(
    connection: AsyncConnection, lanes: Sequence[tuple[ChannelLane, bool]], *, now: float, discord_now: float
) -> list[Claim | None]:
    """Claim each lane's most pressing message, given whether it is behind. The caller must hold the lanes (`peers`)."""
    due = await _due_rows(connection, [lane.channel_id for lane, _ in lanes], now)
    changes: list[_Change] = []
    choices = [
        await _choose(connection, due[lane.channel_id, lane.edits], changes, now, discord_now, behind=behind)
        for lane, behind in lanes
    ]
    for _, alike in groupby(sorted(changes, key=list), key=list):
        await connection.execute(_UPDATE_ROW, list(alike))
    ids = [choice.row_id for choice in choices if choice]
    rows = {row.id: row for row in await connection.execute(_ROWS, {"rows": ids})} if ids else {}
    return [await _claim(connection, rows[choice.row_id], choice) if choice else None for choice in choices]


async def _due_rows(
    connection: AsyncConnection, channel_ids: Sequence[int], now: float
) -> Mapping[tuple[int, bool], list[_Row]]:
    """Return what is due, by channel and whether it is an edit, once live cards have their latest versions."""
    values = {"channels": channel_ids} | _moment(now)
    rows = (await connection.execute(_DUE_ROWS, values)).all()
    if newest := {(row.channel_id, row.group_key): row.id for row in sorted(rows) if row.kind == Kind.VERSION}:
        for (channel_id, group_key), version_id in newest.items():
            await _apply_version(connection, channel_id, group_key, version_id)
        rows = (await connection.execute(_DUE_ROWS, values)).all()
    due = defaultdict(list)
    for row in rows:
        due[row.channel_id, row.is_edit].append(row)
    return due


async def _choose(
    connection: AsyncConnection,
    due: Sequence[_Row],
    changes: list[_Change],
    now: float,
    discord_now: float,
    *,
    behind: bool,
) -> _Choice | None:
    """Choose among one lane's rows, and add to `changes` what must be stored before it is sent."""
    stale = _superseded(due)
    changes += [{"row": row_id, "state": State.SUPERSEDED} | NOTHING_TO_DO for row_id in stale]
    due = sorted((row for row in due if row.id not in stale), key=lambda row: (row.state != State.SENDING, row.id))
    if not due:
        return None
    head, batch = due[0], due[:1]
    change: _Change = {"row": head.id, "changed": False}
    if head.state == State.WAITING:
        change |= {"state": State.SENDING, "tried_at": discord_now, "sent_to": head.channel_id}
        opener = await _opener(connection, head, now) if head.thread_name else None
        if opener and opener.state == State.WAITING:
            change["row"], batch = opener.id, []
        else:
            change["sent_to"] = (opener and opener.message_id) or head.channel_id
            batch = _batch(due, behind)
            if len(batch) > 1:
                change |= {"carrier_id": head.id, "card": None}
                merged = {"state": State.MERGED, "carrier_id": head.id} | NOTHING_TO_DO
                changes += [{"row": row.id} | merged for row in batch[1:]]
    # A doubtful send keeps its `changed` mark, because Discord may hold the version from before.
    if head.state != State.SENDING:
        changes.append(change)
    return _Choice(change["row"], head, batch, len(due) > len(batch))


async def _claim(connection: AsyncConnection, row: _Row, choice: _Choice) -> Claim:
    summaries: Sequence[str] = [each.summary for each in choice.batch or [row]]
    if row.carrier_id and len(choice.batch) == 1:  # It was merged for an earlier attempt.
        summaries = await _merged_summaries(connection, row.id)
    return Claim(
        id=row.id,
        key=row.key,
        channel_id=row.channel_id,
        group_key=row.group_key,
        kind=row.kind,
        state=choice.head.state,
        card=row.card,
        summaries=summaries,
        sent_to=row.sent_to,
        tried_at=row.tried_at,
        message_id=row.message_id,
        paused=choice.head.paused,
        restored=choice.head.restored,
        more=choice.more,
    )


async def _apply_version(connection: AsyncConnection, channel_id: int, group_key: str, version_id: int) -> None:
    """Make a version the live card's contents, and forget it and those before it."""
    group = (outbox.c.group_key == group_key, outbox.c.channel_id == channel_id)
    used = delete(outbox).where(*group, outbox.c.kind == Kind.VERSION, outbox.c.id <= version_id)
    _, card, summary = max(await connection.execute(used.returning(*outbox.c["id", "card", "summary"])))
    await connection.execute(
        update(outbox)
        .where(*group, outbox.c.kind == Kind.LIVE, outbox.c.state.not_in([State.DROPPED, State.SUPERSEDED]))
        .values(card=card, summary=summary, due_at=AT_ONCE, changed=True)
    )


def _is_waiting_play(row: _Row) -> bool:
    return bool(row.kind == Kind.PLAY and row.state == State.WAITING)


def _superseded(due: Sequence[_Row]) -> set[int]:
    """Let each recap that is due replace its plays. Until then, those under a spoiler delay go out as usual."""
    recapped = {row.group_key for row in due if row.kind == Kind.RECAP and row.state == State.WAITING}
    unsent = (row for row in due if row.kind in GIVE_WAY_TO_RECAP and row.state == State.WAITING)
    return {row.id for row in unsent if row.group_key in recapped}


def _batch(due: list[_Row], behind: bool) -> list[_Row]:
    """Return the rows to show in one message, which begin with the first that is due."""
    head = due[0]
    plays = [
        row
        for row in due
        if _is_waiting_play(row) and (row.group_key, row.thread_name) == (head.group_key, head.thread_name)
    ]
    return plays[:MOST_MERGED] if _is_waiting_play(head) and (behind or len(plays) >= PILE_UP) else [head]


async def _merged_summaries(connection: AsyncConnection, carrier_id: int) -> Sequence[str]:
    query = select(outbox.c.summary).where(outbox.c.carrier_id == carrier_id).order_by(outbox.c.id)
    return (await connection.scalars(query)).all()


def _opener_key(group_key: str) -> str:
    return f"{group_key}:thread"


async def _opener(connection: AsyncConnection, post: _Row, now: float) -> _Row:
    """Return the row of the message that the post's thread hangs from, adding it if this is the first."""
    name = {"key": _opener_key(post.group_key), "channel_id": post.channel_id}
    found = (await connection.execute(select(outbox).filter_by(**name))).first()
    if found:
        return found
    opener = insert(outbox).values(
        **name,
        scope_id=post.scope_id,
        group_key=post.group_key,
        kind=Kind.OPENER,
        state=State.WAITING,
        digest="",
        summary=post.thread_name,
        created_at=now,
        due_at=AT_ONCE,
        changed=False,
    )
    return (await connection.execute(opener.returning(outbox))).one()


async def mark_tried(connection: AsyncConnection, claim: Claim, sent_to: int, discord_now: float) -> None:
    """Record where and when to look for the attempt that is about to be made."""
    await connection.execute(_UPDATE_ROW, {"row": claim.id, "sent_to": sent_to, "tried_at": discord_now})


async def forget_thread(connection: AsyncConnection, claim: Claim) -> None:
    """Send the rest of the claim's group to the channel itself."""
    await connection.execute(
        update(outbox).filter_by(key=_opener_key(claim.group_key), channel_id=claim.channel_id).values(message_id=None)
    )


async def mark_sent(connection: AsyncConnection, sent: Sequence[tuple[Claim, int | None]]) -> list[bool]:
    """Record the ids of the messages that Discord has. Return for each whether a correction came meanwhile."""
    for claim, _ in sent:
        if claim.paused:
            await unpause(connection, claim.channel_id)
    await connection.execute(_MARK_SENT, [{"row": claim.id, "message_id": message_id} for claim, message_id in sent])
    changed = set(await connection.scalars(_CHANGED, {"rows": [claim.id for claim, _ in sent]}))
    return [claim.id in changed for claim, _ in sent]


async def mark_dropped(connection: AsyncConnection, claim: Claim) -> None:
    await connection.execute(_UPDATE_ROW, {"row": claim.id, "state": State.DROPPED} | NOTHING_TO_DO)
