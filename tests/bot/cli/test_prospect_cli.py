import json

import pytest
from typer.testing import CliRunner

from bot.cli.main import build_cli
from core.errors import Refusal

LAROCHE = "--rank 22 --woba .349 --pa 1056 --method classic"


def prospect(arguments):
    return CliRunner().invoke(build_cli(), ["prospect", *arguments.split()], catch_exceptions=False).stdout


def test_andy_laroche():
    answer = json.loads(prospect(f"{LAROCHE} --money-year 2008 --json"))
    expected = {"bust": 0.010, "contributor": 0.274, "everyday": 0.704, "star": 0.011}
    assert answer["odds"] == pytest.approx(expected, abs=0.0006)
    assert round(answer["surplus_value"] / 1e6) == 41
    assert "369" in prospect("--rank 31 --rank 14 --rank 22 --war 4.2 --pa 1056 --method classic")


def test_the_operators_money_replaces_the_published(monkeypatch):
    usual = json.loads(prospect(f"{LAROCHE} --json"))["surplus_value"]
    monkeypatch.setenv("SMALLSAMPLE_DOLLARS_PER_WIN", "22460000")
    monkeypatch.setenv("SMALLSAMPLE_MINIMUM_SALARY", "1560000")
    assert json.loads(prospect(f"{LAROCHE} --json"))["surplus_value"] == pytest.approx(2 * usual)
    assert "operator" in prospect(f"{LAROCHE} --show-money")


def test_a_rank_alone_says_that_there_is_no_line():
    assert "no minor-league line" in prospect("--rank 22")


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "--rank 0",
        "--fv 52",
        "--rank 22 --woba .349",
        "--rank 22 --level AAAA --woba .349 --pa 100",
        "--rank 22 --position SS",
        "--rank 22 --odds 25 25 25 25",
        "--rank 22 --money-year 1999",
        "--rank 22 --level AA --pa 100 --strikeouts 20 --method classic",
        f"{LAROCHE} --role pitcher --position SS",
    ],
)
def test_bad_input_is_refused(arguments):
    with pytest.raises(Refusal):
        prospect(arguments)
