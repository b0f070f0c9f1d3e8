"""Small named facts about the installation."""

from functools import cache

from sqlalchemy import Select, bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import upsert
from storage.tables.base import notes


async def read_note(connection: AsyncConnection, name: str) -> str | None:
    value: str | None = await connection.scalar(_note(), {"name": name})
    return value


async def write_note(connection: AsyncConnection, name: str, value: str) -> None:
    await upsert(connection, notes, [{"name": name, "value": value}])


@cache
def _note() -> Select[str]:
    return select(notes.c.value).where(notes.c.name == bindparam("name"))
