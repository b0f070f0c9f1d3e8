import pytest

from storage.backup import opened
from tests.storage.saved_versions import fill


@pytest.fixture
async def live(database_url, tmp_path):
    """Each kind of database in turn, with a row in every table."""
    async with opened(database_url) as database:
        await fill(database, tmp_path)
        yield database
