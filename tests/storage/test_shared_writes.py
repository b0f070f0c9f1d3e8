import asyncio

from sqlalchemy import select

from storage.notes import write_note
from storage.shared_writes import SharedWrites
from storage.tables.base import notes


async def test_exactly_the_writes_that_returned_are_stored(database):
    async def write(connection, numbers):
        for number in numbers:
            await write_note(connection, str(number), "")
        return [100 // (number - 12) for number in numbers]

    async def write_too(connection, numbers):
        return await write(connection, numbers)

    writes = SharedWrites(database)
    commits = (writes.commit(write if number % 3 else write_too, number) for number in range(60))
    outcomes = await asyncio.gather(*commits, return_exceptions=True)
    returned = {number: outcome for number, outcome in enumerate(outcomes) if isinstance(outcome, int)}
    async with database.read() as connection:
        assert set(map(int, await connection.scalars(select(notes.c.name)))) == returned.keys()
    assert all(outcome == 100 // (number - 12) for number, outcome in returned.items())
    assert 60 - len(returned) == 24
