"""Typed results. Every query names the server, so that none can reach another's."""

from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Integer, Row, Select, bindparam, delete, func, insert, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from core.ledger import Entry, Reach
from core.outcomes import Line, Outcome, Role
from storage.database import upsert
from storage.quotas import check_quota
from storage.tables.fans import entries, recorder_roles

# Every tap runs these, and building a statement costs more than running it.
_HERE = entries.c.scope_id == bindparam("scope")
_ADD = insert(entries).returning(entries.c.id)
_REMOVE = delete(entries).where(_HERE, entries.c.id == bindparam("entry"))
_OF_SEASON = select(entries).where(
    _HERE, entries.c.player_id.in_(bindparam("players")), entries.c.season == bindparam("season"), entries.c.counted
)
_RECORDER_ROLE = select(recorder_roles.c.role_id).where(recorder_roles.c.scope_id == bindparam("scope"))


class Visibility(NamedTuple):
    """A channel sees what was typed in it and, of what was typed elsewhere, all up to a moment."""

    channel_id: int
    until: float


async def add_entry(connection: AsyncConnection, entry: Entry, *, counted: bool) -> Entry:
    result = await connection.execute(_ADD, _values(entry) | {"counted": counted})
    await check_quota(connection, entries, entry.user_id, entry.season)
    return msgspec.structs.replace(entry, id=result.scalar_one())


async def remove_entry(connection: AsyncConnection, entry: Entry) -> None:
    await connection.execute(_REMOVE, {"scope": entry.scope_id, "entry": entry.id})


async def find_entry(connection: AsyncConnection, scope_id: int, entry_id: int, *, counted: bool) -> Entry | None:
    query = select(entries).where(entries.c.scope_id == scope_id, entries.c.id == entry_id)
    row = (await connection.execute(query.where(entries.c.counted == counted))).first()
    return _entry(row) if row else None


async def season_entries(
    connection: AsyncConnection, scope_id: int, player_ids: Collection[int], season: int
) -> list[Entry]:
    values = {"scope": scope_id, "players": list(player_ids), "season": season}
    return [_entry(row) for row in await connection.execute(_OF_SEASON, values)]


async def newest_entries(
    connection: AsyncConnection,
    scope_id: int,
    view: Visibility,
    *,
    player_id: int | None = None,
    user_id: int | None = None,
    offset: int = 0,
    limit: int = 1,
) -> list[Entry]:
    whose = _whose(scope_id, player_id, user_id)
    values = whose | view._asdict() | {"offset": offset, "limit": limit}
    return [_entry(row) for row in await connection.execute(_newest(*whose), values)]


async def count_entries(connection: AsyncConnection, scope_id: int, view: Visibility, player_id: int | None) -> int:
    whose = _whose(scope_id, player_id)
    return await connection.scalar(select(func.count()).where(*_counted(*whose)), whose | view._asdict()) or 0


async def recorder_role(connection: AsyncConnection, scope_id: int) -> int | None:
    role_id: int | None = await connection.scalar(_RECORDER_ROLE, {"scope": scope_id})
    return role_id


async def set_recorder_role(connection: AsyncConnection, scope_id: int, role_id: int | None) -> None:
    if role_id is None:
        await connection.execute(delete(recorder_roles).where(recorder_roles.c.scope_id == scope_id))
    else:
        await upsert(connection, recorder_roles, [{"scope_id": scope_id, "role_id": role_id}])


def _whose(scope_id: int, player_id: int | None, user_id: int | None = None) -> dict[str, float]:
    wanted = {"scope_id": scope_id, "player_id": player_id, "user_id": user_id}
    return {name: value for name, value in wanted.items() if value is not None}


def _counted(*columns: str) -> list[ColumnElement[bool]]:
    """Its parameters are these columns, and a `Visibility`'s fields."""
    is_seen = or_(entries.c.channel_id == bindparam("channel_id"), entries.c.entered_at <= bindparam("until"))
    return [entries.c.counted, is_seen, *(entries.c[name] == bindparam(name) for name in columns)]


@cache
def _newest(*columns: str) -> Select[*tuple[Any, ...]]:
    query = select(entries).where(*_counted(*columns)).order_by(entries.c.id.desc())
    return query.offset(bindparam("offset", type_=Integer)).limit(bindparam("limit", type_=Integer))


def _values(entry: Entry) -> dict[str, Any]:
    values = msgspec.structs.asdict(entry) | entry.line._asdict()
    del values["id"], values["line"]
    return values | {"outcomes": msgspec.json.encode(entry.outcomes).decode()}


def _entry(row: Row[*tuple[Any, ...]]) -> Entry:
    entry_id, scope_id, user_id, player_id, role, season, day, number, reach, outcomes, at, follows, _, *rest = row
    played = msgspec.json.decode(outcomes, type=tuple[Outcome, ...])
    line, about = Line(*rest[1:]), (scope_id, user_id, player_id, Role(role), season, day, number)
    return Entry(*about, Reach(reach), line, played, at, follows, entry_id, row.channel_id)
