import os
import shutil
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory
from typer.testing import CliRunner

from bot.cli.main import build_cli
from bot.clock import SetClock
from bot.runtime.app import open_app
from bot.runtime.backups import Backups
from bot.settings import Settings
from core.errors import Refusal
from storage import migrate
from storage.backup import opened
from storage.restore import restore
from tests.storage.saved_versions import SAVED_AT, contents, fill, load, saved_versions

DAY = 86_400
NEXT_MIGRATION = """
import sqlalchemy
from alembic import op
revision, down_revision = "9000", "{head}"
def upgrade():
    op.add_column("teams", sqlalchemy.Column("mascot", sqlalchemy.String))
"""


def names(folder):
    return sorted(path.name for path in folder.iterdir())


async def test_a_week_of_daily_backups_is_kept_however_often_the_bot_starts(tmp_path, migrated_file):
    settings, clock = Settings.scratch(tmp_path), SetClock(datetime(2015, 4, 1, 12, tzinfo=UTC))
    folder = settings.backup_dir
    async with opened(shutil.copy(migrated_file, tmp_path / "live.db")) as database:
        by_hand = await Backups(settings, database, clock).on_request(None)
        old, recent = folder / "before-restore-old.db", folder / "before-upgrade-from-0001.db"
        (folder / ".partial-daily-2015-03-31.db-x").mkdir()
        for path, days in ((old, 31), (recent, 29), (by_hand, 999)):
            path.touch()
            os.utime(path, (time.time() - days * DAY,) * 2)
        for _day in range(9):
            for _start in range(10):
                await Backups(settings, database, clock).daily()
                clock.advance(60)
            clock.advance(DAY - 600)
    assert names(folder) == [by_hand.name, recent.name, *(f"daily-2015-04-0{day}.db" for day in range(3, 10))]


async def test_an_upgrade_is_preceded_by_a_backup_that_the_new_version_restores(database_url, tmp_path, monkeypatch):
    async with opened(database_url) as database:
        await fill(database, tmp_path)
    before = await contents(database_url, leaving_out=["notes"])
    head = ScriptDirectory.from_config(migrate.alembic_config()).get_current_head()
    shutil.copytree(Path(migrate.__file__).parent / "migrations", tmp_path / "next" / "migrations")
    (tmp_path / "next/migrations/versions/9000.py").write_text(NEXT_MIGRATION.format(head=head))
    monkeypatch.setattr(migrate, "__file__", str(tmp_path / "next" / "migrate.py"))

    settings = Settings(_env_file=None, data_dir=tmp_path, database_url=database_url)
    async with open_app(settings, SetClock(SAVED_AT), offline=True) as app:
        (saved,) = settings.backup_dir.iterdir()
        assert saved.name == f"before-upgrade-from-{head}.db"
        backups = Backups(settings, app.db, app.clock)
        await restore(app.db, saved, SAVED_AT, workspace=tmp_path, back_up=backups.before_restore)
        assert await contents(saved, leaving_out=["notes"], as_stored=True) == before
        before["teams"] = [team | {"mascot": None} for team in before["teams"]]
        assert await contents(database_url, leaving_out=["notes"], as_stored=True) == before

        assert not app.directory.restored.is_set()
        await app.directory.refresh()
        assert app.directory.restored.is_set()


def test_the_commands(tmp_path, monkeypatch):
    def run(*arguments):
        return CliRunner().invoke(build_cli(), list(map(str, arguments)), catch_exceptions=False).stdout

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SMALLSAMPLE_DATA_DIR", str(tmp_path))
    monkeypatch.delenv("SMALLSAMPLE_DATABASE_URL", raising=False)
    for arguments, words in ((["backup"], "no Small Sample database"), (["restore"], "no backup")):
        with pytest.raises(Refusal, match=words):
            run(*arguments)
    assert names(tmp_path) == []

    file = load(saved_versions()[-1], tmp_path / "smallsample.db")
    saved = Path(run("backup").removeprefix("Saved ").strip())
    assert str(saved) in run("restore")
    assert "What was there before is in" in run("restore", saved.name)
    refusals = {
        ("backup", file): "exists already",
        ("backup", file / "inside.db"): "No backup was made",
        ("restore", file): "database itself",
        ("db", "copy"): "SQLite to PostgreSQL",
        ("db", "copy", "elsewhere.db"): "should look like",
    }
    for arguments, words in refusals.items():
        with pytest.raises(Refusal, match=words):
            run(*arguments)


def test_the_manual_has_every_setting():
    page = (Path(__file__).parents[3] / "docs/operating.md").read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if f"{name.upper()}`" not in page] == []
