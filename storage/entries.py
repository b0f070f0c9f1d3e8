"""Typed results. Every query names the server, so that none can reach another's."""

from collections.abc import Collection
from functools import cache
from typing import Any

import msgspec
from sqlalchemy import Row, Select, bindparam, delete, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from core.ledger import Entry, Reach
from core.outcomes import Line, Outcome, Role
from storage.database import upsert
from storage.tables.fans import entries, recorder_roles


async def add_entry(connection: AsyncConnection, entry: Entry, *, counted: bool) -> Entry:
    result = await connection.execute(insert(entries).returning(entries.c.id), _values(entry) | {"counted": counted})
    return msgspec.structs.replace(entry, id=result.scalar_one())


async def remove_entry(connection: AsyncConnection, entry: Entry) -> None:
    await connection.execute(delete(entries).where(entries.c.scope_id == entry.scope_id, entries.c.id == entry.id))


async def find_entry(connection: AsyncConnection, scope_id: int, entry_id: int, *, counted: bool) -> Entry | None:
    query = select(entries).where(entries.c.scope_id == scope_id, entries.c.id == entry_id)
    row = (await connection.execute(query.where(entries.c.counted == counted))).first()
    return _entry(row) if row else None


async def season_entries(
    connection: AsyncConnection, scope_id: int, player_ids: Collection[int], season: int
) -> list[Entry]:
    values = {"scope": scope_id, "players": list(player_ids), "season": season}
    return [_entry(row) for row in await connection.execute(_season_entries(), values)]


async def newest_entries(
    connection: AsyncConnection,
    scope_id: int,
    *,
    player_id: int | None = None,
    user_id: int | None = None,
    offset: int = 0,
    limit: int = 1,
) -> tuple[list[Entry], int]:
    """Return some of a server's entries, newest first, and how many there are in all."""
    wanted = [entries.c.scope_id == scope_id, entries.c.counted]
    wanted += [entries.c.player_id == player_id] if player_id else []
    wanted += [entries.c.user_id == user_id] if user_id else []
    rows = await connection.execute(
        select(entries).where(*wanted).order_by(entries.c.id.desc()).offset(offset).limit(limit)
    )
    return [_entry(row) for row in rows], await connection.scalar(select(func.count()).where(*wanted)) or 0


async def recorder_role(connection: AsyncConnection, scope_id: int) -> int | None:
    query = select(recorder_roles.c.role_id).where(recorder_roles.c.scope_id == scope_id)
    role_id: int | None = await connection.scalar(query)
    return role_id


async def set_recorder_role(connection: AsyncConnection, scope_id: int, role_id: int | None) -> None:
    if role_id is None:
        await connection.execute(delete(recorder_roles).where(recorder_roles.c.scope_id == scope_id))
    else:
        await upsert(connection, recorder_roles, [{"scope_id": scope_id, "role_id": role_id}])


@cache
def _season_entries() -> Select[*tuple[Any, ...]]:
    return select(entries).where(
        entries.c.scope_id == bindparam("scope"),
        entries.c.player_id.in_(bindparam("players")),
        entries.c.season == bindparam("season"),
        entries.c.counted,
    )


def _values(entry: Entry) -> dict[str, Any]:
    values = msgspec.structs.asdict(entry) | entry.line._asdict()
    del values["id"], values["line"]
    return values | {"outcomes": msgspec.json.encode(entry.outcomes).decode()}


def _entry(row: Row[*tuple[Any, ...]]) -> Entry:
    entry_id, scope_id, user_id, player_id, role, season, day, number, reach, outcomes, at, follows, _, *counts = row
    played = msgspec.json.decode(outcomes, type=tuple[Outcome, ...])
    line = Line(*counts)
    return Entry(
        scope_id, user_id, player_id, Role(role), season, day, number, Reach(reach), line, played, at, follows, entry_id
    )
