"""What `fit` and `forecast` do for every section and kind."""

import json

import pytest
from typer.testing import CliRunner

from bot.backtest.registry import SECTIONS
from bot.cli.main import build_cli
from bot.parameters import SHIPPED, Parameters
from core.errors import Refusal


def run(*arguments):
    return CliRunner().invoke(build_cli(), list(map(str, arguments)), catch_exceptions=False)


def test_fit_makes_every_section_that_the_bot_needs():
    assert set(SECTIONS) == set(Parameters.__struct_fields__)


def test_only_refits_one_section_and_keeps_the_others(tmp_path, monkeypatch):
    out = tmp_path / "out.json"
    out.write_bytes(SHIPPED.read_bytes())
    monkeypatch.setitem(SECTIONS, "prospects", lambda job: {"before": job.before, "third": 1 / 3})
    run("fit", "--data", tmp_path, "--out", out, "--only", "prospects", "--before", 2020)
    expected = json.loads(SHIPPED.read_bytes()) | {"prospects": {"before": 2020, "third": 0.333333}}
    assert json.loads(out.read_bytes()) == expected

    with pytest.raises(Refusal, match="nothing to fit"):
        run("fit", "--data", tmp_path, "--out", out, "--only", "house")
    assert json.loads(out.read_bytes()) == expected
    with pytest.raises(Refusal, match="from another version"):
        run("forecast", "prospects", "--data", tmp_path, "--params", out, "--out", tmp_path / "out.csv")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("fit", "--only", "houses"), "no section called `houses`"),
        (("forecast", "batters"), "no forecast called `batters`"),
        (("forecast", "hitters", "--season", 2023), "Give `--as-of`"),
    ],
)
def test_a_wrong_name_or_option_is_refused(tmp_path, arguments, words):
    with pytest.raises(Refusal, match=words):
        run(*arguments, "--data", tmp_path, "--out", tmp_path / "out")
