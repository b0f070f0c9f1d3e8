import asyncio
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import delete, insert, update

from core.errors import Refusal
from storage import backup as backup_module
from storage import restore as restore_module
from storage.backup import opened, write_backup
from storage.custom_players import add_player
from storage.migrate import migrate
from storage.notes import write_note
from storage.peers import join_peers
from storage.privacy import forget_user, note_deletion
from storage.restore import move, restore
from storage.restore_gap import read_gap
from storage.tables.fans import custom_players, priors, recorder_roles, spoiler_delays
from storage.tables.outbox import State, outbox
from tests.storage.saved_versions import SAVED_AT, contents, load_latest

LATER = SAVED_AT + timedelta(hours=5)


async def rows(source):
    """Everything but the notes, to which a backup and a restore each add one."""
    return await contents(source, leaving_out=["notes"])


@pytest.fixture
def saved(tmp_path):
    return load_latest(tmp_path / "saved.db")


@pytest.fixture
def put_back(tmp_path):
    async def put_back(database, path):
        async def back_up():
            await write_backup(database, tmp_path / "safety.db", LATER)
            return tmp_path / "safety.db"

        return await restore(database, path, LATER, workspace=tmp_path / "work", back_up=back_up)

    return put_back


async def next_player_id(database):
    async with database.write() as connection:
        return -(await add_player(connection, 1, 1, "New", "OF", 600)).id


def alter(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute(statement)


def damage(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 3 : len(data) // 2] = b"\xff" * (len(data) // 2 - len(data) // 3)
    file.write_bytes(data)


async def test_a_backup_is_one_private_file_and_restores_every_row(live, database_url, saved, put_back, tmp_path):
    path = tmp_path / "out" / "it's a 100% backup?.db"
    await write_backup(live, path, SAVED_AT)
    assert (list(path.parent.iterdir()), path.stat().st_mode & 0o777) == ([path], 0o600)

    async with live.write() as connection:
        await connection.execute(delete(priors))
    given_out, changed, untouched = await next_player_id(live), await rows(database_url), path.read_bytes()
    done = await put_back(live, path)
    assert await rows(database_url) == await rows(saved)
    assert (done.taken_at, await rows(done.previous)) == (SAVED_AT, changed)
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], untouched)
    assert await next_player_id(live) == given_out + 1


async def test_a_backup_is_of_one_moment_while_writers_carry_on(live, database_url, tmp_path):
    async def write_pairs():
        async with opened(database_url) as other:
            for number in range(1, 10**6):
                async with other.write() as connection:
                    await connection.execute(insert(recorder_roles).values(scope_id=number, role_id=1))
                    await connection.execute(insert(spoiler_delays).values(channel_id=number, scope_id=1, seconds=1))
                under_way.set()

    under_way = asyncio.Event()
    writer = asyncio.create_task(write_pairs())
    await under_way.wait()
    await write_backup(live, tmp_path / "b.db", SAVED_AT)
    writer.cancel()
    await asyncio.wait([writer])
    found = await rows(tmp_path / "b.db")
    assert len(found["recorder_roles"]) == len(found["spoiler_delays"]) > 1


async def test_a_backup_that_fails_leaves_the_earlier_file(saved, tmp_path, monkeypatch):
    path = tmp_path / "out" / "b.db"
    async with opened(saved) as database:
        await write_backup(database, path, SAVED_AT)
        earlier = path.read_bytes()
        monkeypatch.setattr(backup_module, "is_damaged", lambda _: True)
        with pytest.raises(Refusal, match="not kept"):
            await write_backup(database, path, LATER)
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], earlier)


async def test_a_restore_that_fails_at_its_last_step_changes_nothing(live, database_url, saved, put_back, monkeypatch):
    async def disk_full(_connection):
        raise OSError("No space left on device")

    async with live.write() as connection:
        await connection.execute(delete(priors))
    before = await contents(database_url)
    monkeypatch.setattr(restore_module, "mark_changed", disk_full)
    with pytest.raises(OSError, match="No space"):
        await put_back(live, saved)
    assert await contents(database_url) == before


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda file: file.unlink(), "no file"),
        (lambda file: file.write_text("player,belief\n" * 50), "not a Small Sample backup"),
        (lambda file: file.write_bytes(b""), "not a Small Sample backup"),
        (lambda file: file.write_bytes(file.read_bytes()[:50_000]), "damaged"),
        (damage, "damaged"),
        (lambda file: alter(file, "DROP TABLE alembic_version"), "not a Small Sample backup"),
        (lambda file: alter(file, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
    ],
)
async def test_a_file_that_is_no_good_backup_is_refused(saved, put_back, tmp_path, spoil, words):
    file = shutil.copy(saved, tmp_path / "live.db")
    before = file.read_bytes()
    spoil(saved)
    async with opened(file) as database:
        with pytest.raises(Refusal, match=words):
            await put_back(database, saved)
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    "mishap",
    [
        damage,
        lambda file: file.write_bytes(b"junk" * 5000),
        lambda file: alter(file, "UPDATE alembic_version SET version_num = '9999'"),
        lambda file: shutil.rmtree(file.parent),
    ],
)
async def test_a_database_that_cannot_be_used_is_set_aside(saved, put_back, tmp_path, mishap):
    (tmp_path / "data").mkdir()
    file = shutil.copy(saved, tmp_path / "data" / "live.db")
    mishap(file)
    existed = file.exists()
    async with opened(file) as database:
        if existed:
            async with join_peers(database):
                with pytest.raises(Refusal, match="already running"):
                    await put_back(database, saved)
        done = await put_back(database, saved)
        assert await rows(file) == await rows(saved)
        assert bool(done.previous and done.previous.stat().st_size) == existed
        assert await next_player_id(database) > 100_000  # Old buttons may carry any id up to there.


async def test_restoring_into_a_new_database(database_url, saved, put_back):
    async with opened(database_url) as database:
        assert (await put_back(database, saved)).previous is None
        assert await rows(database_url) == await rows(saved)
        async with database.write() as connection:
            post = (await rows(saved))["outbox"][0] | {"key": "new"}
            await connection.execute(insert(outbox), {name: post[name] for name in post if name != "id"})


async def test_a_restore_takes_back_neither_a_post_nor_a_deletion(live, database_url, put_back, tmp_path):
    await write_backup(live, tmp_path / "b.db", SAVED_AT)
    user_id = (await rows(database_url))["custom_players"][0]["user_id"]
    async with live.write() as connection:
        await connection.execute(update(outbox).values(state=State.SENT, due_at=None, card=None))
        await forget_user(connection, user_id)
        await note_deletion(connection, user_id, SAVED_AT.timestamp() + 60)
    before = await rows(database_url)
    await put_back(live, tmp_path / "b.db")
    assert await rows(database_url) == before
    async with live.read() as connection:
        assert await read_gap(connection, LATER.timestamp()) == (SAVED_AT.timestamp(), LATER.timestamp())


async def test_another_program_s_database_is_left_alone(database_url, saved, put_back):
    async with opened(database_url) as database:
        async with database.write() as connection:
            await connection.exec_driver_sql("CREATE TABLE invoices (id INTEGER)")
        for attempt in (put_back(database, saved), migrate(database)):
            with pytest.raises(Refusal, match="another program"):
                await attempt
    assert await contents(database_url, as_stored=True) == {"invoices": []}


async def test_an_installation_moves_to_postgres_whole(saved, postgres_url, tmp_path):
    async with opened(saved) as source, opened(postgres_url) as target:
        given_out = await next_player_id(source)
        async with source.write() as connection:
            await connection.execute(delete(custom_players).filter_by(id=given_out))
        async with join_peers(source):
            with pytest.raises(Refusal, match="already running"):
                await move(source, target, workspace=tmp_path)
        assert await contents(postgres_url, as_stored=True) == {}

        copied, original = await move(source, target, workspace=tmp_path), await contents(saved)
        assert (await contents(postgres_url), copied) == (original, sum(map(len, original.values())))
        assert await next_player_id(target) == given_out + 1

        async with target.write() as connection:
            await write_note(connection, "in use", "yes")
        before = await contents(postgres_url)
        with pytest.raises(Refusal, match="not empty"):
            await move(source, target, workspace=tmp_path)
        assert await contents(postgres_url) == before
