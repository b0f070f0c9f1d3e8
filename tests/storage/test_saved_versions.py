"""A released version's file is never made again: every later version must open it as it is."""

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from bot.clock import SetClock
from bot.features.privacy.export import Bookmark
from bot.ui.caller import Caller
from storage.migrate import alembic_config, revisions
from storage.tables import whole_schema
from tests.server import Server
from tests.storage.saved_versions import OWN_PLAYER, SAVED_AT, contents, load, saved_versions

REMAKE = "Run `python -m tests.storage.make_version`."


def test_this_version_is_saved():
    assert saved_versions()[-1].stem == ScriptDirectory.from_config(alembic_config()).get_current_head(), REMAKE


def test_each_migration_is_named_for_its_revision():
    newest_first = ScriptDirectory.from_config(alembic_config()).walk_revisions()
    assert revisions() == [script.revision for script in newest_first][::-1]


@pytest.mark.parametrize("dump", saved_versions(), ids=lambda dump: dump.stem)
async def test_a_saved_database_opens_whole(dump, tmp_path, monkeypatch):
    monkeypatch.setenv("SMALLSAMPLE_DATA_DIR", str(tmp_path))
    file = load(dump, tmp_path / "saved.db")
    before = await contents(file, as_stored=True)
    assert all(before.values())
    user_id, scope_id = before["custom_players"][0]["user_id"], before["custom_players"][0]["scope_id"]

    async with Server.running(f"sqlite:///{file}", clock=SetClock(SAVED_AT)) as server:
        async with server.app.db.read() as connection:
            drift = await connection.run_sync(lambda c: compare_metadata(MigrationContext.configure(c), whole_schema()))
        assert not drift, REMAKE
        after = await contents(file, as_stored=True)
        for table, rows in before.items():
            kept = [{name: row[name] for name in rows[0]} for row in after[table]]
            assert sorted(kept, key=repr) == rows, table

        caller = Caller(user_id, scope_id)
        monkeypatch.setattr("bot.ui.topic.caller_of", lambda _: caller)
        fan = server.fan()
        # Two home runs in five turns at 8 or 16 in 640; one in one at 10 or 30 in 600.
        likelihoods = [(rate / 640) ** 2 * (1 - rate / 640) ** 3 for rate in (8, 16)]
        for player, chance in ((OWN_PLAYER, likelihoods[1] / sum(likelihoods)), ("Lee Leadoff", 30 / (10 + 30))):
            assert f"{chance:.0%}" in (await fan.slash("project", player=player, stat="hr")).text
        (points,) = (place["points"] for place in before["contest_places"] if place["user_id"] == user_id)
        assert f"{abs(points):.1f}**" in (await fan.slash("leaderboard")).text
        for command, words in (("follow list", "Red Sox"), ("prospect list", "Pat Prospect"), ("pa list", "#1")):
            assert words in (await fan.slash(command)).text
        assert b"Pat Prospect" in (await server.app.user_data.export_data(caller, Bookmark())).file[1]
