from typer.testing import CliRunner

from bot.cli.main import build_cli


def test_a_closing_slash_means_a_folder_even_a_new_one(migrated_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = {"SMALLSAMPLE_DATA_DIR": str(tmp_path), "SMALLSAMPLE_DATABASE_URL": f"sqlite:///{migrated_file}"}
    CliRunner().invoke(build_cli(), ["backup", "nightly/"], env=settings, catch_exceptions=False)
    assert len(list(tmp_path.glob("nightly/backup-*.db"))) == 1
