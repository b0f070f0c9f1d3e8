import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from bot.cli.main import build_cli


def update(*arguments):
    return CliRunner().invoke(build_cli(), ["update", *arguments], catch_exceptions=False).stdout


def test_the_article_s_example():
    arguments = ("--prior", "8 or 16", "--stat", "hr", "--season-pa", "640", "--outcomes", "HR, out, HR, 1B, K")
    answer = json.loads(update(*arguments, "--json"))
    assert [(s["value"], round(s["probability"], 3)) for s in answer["scenarios"]] == [(8, 0.206), (16, 0.794)]
    assert answer["talent"]["mean"] == pytest.approx(14.35, abs=0.005)
    assert answer["season"] == pytest.approx({"mean": 16.24, "p10": 9, "p50": 16, "p90": 22}, abs=0.005)
    assert "79.4%" in update(*arguments)


def test_a_whole_season_as_totals():
    answer = json.loads(update("--prior", "8 or 16", "--season-pa", "640", "--outcomes", "425 PA, 12 HR", "--json"))
    assert answer["scenarios"][1]["probability"] == pytest.approx(0.955, abs=5e-4)


@pytest.mark.parametrize(
    "arguments", [["--prior", "banana"], ["--prior", "8", "--season-pa", "0"], ["--prior", "8", "--season-pa", "x"], []]
)
def test_bad_input_is_one_line_and_a_failure(arguments):
    run = subprocess.run([sys.executable, "-m", "bot", "update", *arguments], capture_output=True, text=True)
    assert run.returncode != 0
    assert (run.stdout, len(run.stderr.splitlines())) == ("", 1)
