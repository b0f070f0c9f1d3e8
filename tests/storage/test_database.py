import asyncio

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy.exc import DBAPIError

from core.errors import Refusal
from storage.database import Database, after_commit
from storage.migrate import migrate
from storage.notes import read_note, write_note
from storage.tables import whole_schema


async def test_the_migrations_build_exactly_the_declared_tables(database):
    async with database.read() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), whole_schema())
        )
    assert differences == []


async def test_a_failed_transaction_leaves_nothing_and_tells_nobody(database):
    told = []

    async def fail():
        async with database.write() as connection:
            await write_note(connection, "a", "1")
            after_commit(connection, lambda: told.append("failed"))
            raise Refusal("no")

    with pytest.raises(Refusal):
        await fail()
    async with database.write() as connection:
        assert await read_note(connection, "a") is None
        after_commit(connection, lambda: told.append("done"))
    assert told == ["done"]


async def test_writers_take_turns_even_across_engines(database, database_url):
    other = Database(database_url)

    async def add_one(db):
        async with db.write() as connection:
            await write_note(connection, "n", str(int(await read_note(connection, "n") or 0) + 1))

    await asyncio.gather(*(add_one(db) for db in [database, other] * 25))
    await other.close()
    async with database.read() as connection:
        assert await read_note(connection, "n") == "50"


async def test_a_newer_version_s_database_is_left_alone(database):
    async with database.write() as connection:
        await connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refusal, match="newer"):
        await migrate(database)


@pytest.mark.parametrize(
    "parameters",
    [
        "sslmode=prefer&channel_binding=require",
        "sslmode=disable&sslrootcert=system&connect_timeout=10",
        "ssl=false&keepalives=1&keepalives_idle=30&gssencmode=disable&target_session_attrs=read-write",
        "options=-c%20statement_timeout%3D5000&client_encoding=utf8",
    ],
)
async def test_a_hosted_postgres_address_works_as_given(postgres_url, parameters):
    database = Database(f"{postgres_url}?{parameters}&application_name=fans")
    async with database.read() as connection:
        assert (await connection.exec_driver_sql("SHOW application_name")).scalar() == "fans"
    await database.close()


@pytest.mark.parametrize("parameters", ["nonsense=1", "sslmode=sometimes", "sslmode=verify-ca&sslrootcert=/no/file"])
async def test_a_wrong_postgres_parameter_is_no_surprise(postgres_url, parameters):
    database = Database(f"{postgres_url}?{parameters}")
    with pytest.raises((Refusal, DBAPIError, OSError)):
        await migrate(database)
