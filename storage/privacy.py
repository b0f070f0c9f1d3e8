"""Everything stored about one user or one server, found by column name so that no new table is missed."""

import hashlib
import re
from functools import cache
from typing import Any

from msgspec import msgpack
from sqlalchemy import Row, Select, bindparam, delete, func, select, union, update
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.contests import withdraw
from storage.custom_players import players_of_scope, remove_player
from storage.database import upsert
from storage.tables import whole_schema
from storage.tables.contest import fan_names
from storage.tables.fans import entries
from storage.tables.outbox import outbox
from storage.tables.privacy import deletions

_NOBODY = "a former member"
_UNSENT = "unsent_posts"


def sections_of_export() -> list[str]:
    return [*(str(table.name) for table in whole_schema().sorted_tables if "user_id" in table.c), _UNSENT]


async def user_rows(
    connection: AsyncConnection, section: str, user_id: int, offset: int, limit: int
) -> list[dict[str, Any]]:
    if section == _UNSENT:
        return [
            {"channel_id": post.channel_id, "key": post.key, "line": line}
            for post, name in await _posts_naming(connection, user_id)
            for holder, key in _texts({"summary": post.summary, **msgpack.decode(post.card)})
            for line in holder[key].splitlines()
            if name.search(line)
        ][offset : offset + limit]
    rows = await connection.execute(_rows_of_user(section), {"user": user_id, "offset": offset, "limit": limit})
    names = list(map(str, rows.keys()))
    return [dict(zip(names, row, strict=True)) for row in rows]


@cache
def _rows_of_user(name: str) -> Select[*tuple[Any, ...]]:
    table = whole_schema().tables[name]
    query = select(table).where(table.c.user_id == bindparam("user")).order_by(*table.primary_key)
    return query.offset(bindparam("offset")).limit(bindparam("limit"))


async def forget_user(connection: AsyncConnection, user_id: int) -> None:
    """Delete what is the user's. What they only added to a server stays, without their name."""
    await withdraw(connection, user_id, hash_of(user_id))
    naming = await _posts_naming(connection, user_id)
    for table in reversed(whole_schema().sorted_tables):
        if "user_id" in table.c:
            change = update(table).values(user_id=None) if table.c.user_id.nullable else delete(table)
            await connection.execute(change.where(table.c.user_id == user_id))
    for post, name in naming:
        card = {"summary": post.summary, **msgpack.decode(post.card)}
        for holder, key in _texts(card):
            holder[key] = name.sub(_NOBODY, holder[key])
        summary = card.pop("summary")
        await connection.execute(
            update(outbox).filter_by(id=post.id).values(card=msgpack.encode(card), summary=summary)
        )


async def note_deletion(connection: AsyncConnection, user_id: int, now: float) -> None:
    await upsert(connection, deletions, [{"user_hash": hash_of(user_id), "deleted_at": now}])


async def latest_deletion(connection: AsyncConnection) -> float | None:
    latest: float | None = await connection.scalar(select(func.max(deletions.c.deleted_at)))
    return latest


async def repeat_deletions(connection: AsyncConnection, since: float) -> None:
    """Forget again the users who asked for it after a backup that has just been restored."""
    asked = set(await connection.scalars(select(deletions.c.user_hash).where(deletions.c.deleted_at >= since)))
    users = union(*(select(table.c.user_id) for table in whole_schema().sorted_tables if "user_id" in table.c))
    for user_id in (await connection.scalars(users)).all():
        if hash_of(user_id) in asked:
            await forget_user(connection, user_id)


async def prune_deletions(connection: AsyncConnection, before: float) -> None:
    await connection.execute(delete(deletions).where(deletions.c.deleted_at < before))


async def prune_held_entries(connection: AsyncConnection, before: float) -> None:
    """Delete the possible duplicates whose authors never said whether they count."""
    await connection.execute(delete(entries).where(~entries.c.counted, entries.c.entered_at < before))


async def forget_scope(connection: AsyncConnection, scope_id: int) -> None:
    for player in await players_of_scope(connection, scope_id):
        await remove_player(connection, player)
    for table in reversed(whole_schema().sorted_tables):
        if "scope_id" in table.c:
            await connection.execute(delete(table).where(table.c.scope_id == scope_id))


def hash_of(user_id: int) -> str:
    return hashlib.sha256(f"smallsample:{user_id}".encode()).hexdigest()


async def _posts_naming(
    connection: AsyncConnection, user_id: int
) -> list[tuple[Row[*tuple[Any, ...]], re.Pattern[str]]]:
    """Return the unsent posts that may name a user, each with how. A display name counts only in its own server."""
    rows = await connection.execute(select(*fan_names.c["scope_id", "name"]).filter_by(user_id=user_id))
    names = {row.scope_id: row.name for row in rows}
    columns = outbox.c["id", "scope_id", "channel_id", "key", "card", "summary"]
    unsent = await connection.execute(select(*columns).where(outbox.c.due_at.is_not(None), outbox.c.card.is_not(None)))
    mention, found = f"<@{user_id}>", []
    for post in unsent:
        if (name := names.get(post.scope_id)) and name.encode() in post.card:
            found.append((post, re.compile(f"{mention}|{re.escape(name)}")))
        elif mention.encode() in post.card:
            found.append((post, re.compile(mention)))
    return found


def _texts(card: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
    """Say where a stored card's words are. Its ids and its chart must stay as they are, to be read back."""
    fields = [(field, key) for field in card.get("fields", ()) for key in ("name", "value")]
    return [*((card, key) for key in ("summary", "title", "text", "footer") if key in card), *fields]
