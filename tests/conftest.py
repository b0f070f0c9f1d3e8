import asyncio
import os
import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import settings
from sqlalchemy import make_url

from storage.database import Database
from storage.migrate import migrate

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

SHARED_DATA = Path(os.environ.get("SMALLSAMPLE_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
POSTGRES_URL = os.environ.get("SMALLSAMPLE_TEST_POSTGRES_URL")


@pytest.fixture(scope="session")
def shared_data():
    """The third-party recordings and history, which the project may not redistribute."""
    if not SHARED_DATA.is_dir():
        if os.environ.get("CI"):
            pytest.fail(f"CI must have the reference data at {SHARED_DATA}")
        pytest.skip(f"the third-party reference data is not at {SHARED_DATA}")
    return SHARED_DATA


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'smallsample.db'}"


@pytest.fixture
async def postgres_url():
    """A new, empty database on the test server."""
    if not POSTGRES_URL:
        pytest.skip("SMALLSAMPLE_TEST_POSTGRES_URL names no PostgreSQL server")
    name = f"test_{uuid.uuid4().hex}"
    server = Database(POSTGRES_URL)
    async with server.read() as connection:
        await connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield make_url(POSTGRES_URL).set(database=name).render_as_string(hide_password=False)
        await connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    await server.close()


@pytest.fixture(params=["sqlite", "postgres"] if POSTGRES_URL else ["sqlite"])
def database_url(request):
    """Each kind of database in turn."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
async def database(database_url):
    database = Database(database_url)
    await migrate(database)
    yield database
    await database.close()


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """An empty SQLite database, to copy instead of migrating again."""
    path = tmp_path_factory.mktemp("template") / "empty.db"

    async def create():
        database = Database(f"sqlite:///{path}")
        await migrate(database)
        await database.close()

    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, create()).result()
    return path


@pytest.fixture
async def server(sqlite_url, migrated_file):
    """The bot in a simulated Discord server on Opening Day 2015, with no feed. It knows Pedroia and Porcello."""
    from tests.server import Server, add_red_sox

    shutil.copy(migrated_file, make_url(sqlite_url).database)
    async with Server.running(sqlite_url) as server:
        await add_red_sox(server)
        yield server
