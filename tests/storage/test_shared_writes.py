import asyncio
from functools import partial

from sqlalchemy import select

from storage.notes import write_note
from storage.shared_writes import SharedWrites
from storage.tables.base import notes


async def test_exactly_the_writes_that_returned_are_stored(database):
    async def write(number, connection):
        await write_note(connection, str(number), "")
        return 100 // (number - 12)

    writes = SharedWrites(database)
    outcomes = await asyncio.gather(*(writes.commit(partial(write, n)) for n in range(30)), return_exceptions=True)
    returned = {number: outcome for number, outcome in enumerate(outcomes) if isinstance(outcome, int)}
    async with database.read() as connection:
        assert set(map(int, await connection.scalars(select(notes.c.name)))) == returned.keys()
    assert all(outcome == 100 // (number - 12) for number, outcome in returned.items())
    assert 30 - len(returned) == 8
