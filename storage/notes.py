"""Small named facts about the installation."""

from functools import cache

from sqlalchemy import Select, bindparam, delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import upsert
from storage.tables.base import notes

_WARNING = "warning:"


async def read_note(connection: AsyncConnection, name: str) -> str | None:
    value: str | None = await connection.scalar(_note(), {"name": name})
    return value


async def write_note(connection: AsyncConnection, name: str, value: str) -> None:
    await upsert(connection, notes, [{"name": name, "value": value}])


async def set_warning(connection: AsyncConnection, subject: str, text: str | None) -> None:
    """Keep or clear a sentence about a fault that only the operator can mend. Any fan may read it."""
    if text:
        await write_note(connection, _WARNING + subject, text)
    else:
        await connection.execute(delete(notes).filter_by(name=_WARNING + subject))


async def operator_warnings(connection: AsyncConnection) -> list[str]:
    query = select(notes.c.value).where(notes.c.name.startswith(_WARNING)).order_by(notes.c.name)
    return list(await connection.scalars(query))


@cache
def _note() -> Select[str]:
    return select(notes.c.value).where(notes.c.name == bindparam("name"))
