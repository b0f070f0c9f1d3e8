"""Every example in docs/typing.md reads as the page says."""

import re
from datetime import date
from pathlib import Path

import pytest

from bot.ui.words import box_line
from core.outcomes import Role
from core.reading.beliefs import format_belief, parse_belief
from core.reading.dates import parse_day
from core.reading.marks import parse_mark
from core.reading.results import parse_results
from core.reading.stats import format_value, parse_stat

PAGE = Path(__file__).parents[3] / "docs" / "typing.md"


def belief(text, stat):
    return format_belief(parse_belief(text, parse_stat(stat)), parse_stat(stat))


def results(text):
    line = parse_results(text).line
    return box_line(line, Role.PITCHER if line.outs_recorded else Role.HITTER)


def mark(text):
    stat, threshold, at_least = parse_mark(text)
    return f"{stat.label} at {'least' if at_least else 'most'} {format_value(threshold, stat)}"


def day(text):
    return str(parse_day(text, date(2015, 4, 7)))


@pytest.mark.parametrize(
    ("heading", "read"), [("Beliefs", belief), ("Results", results), ("Marks", mark), ("Dates", day)]
)
def test_examples(heading, read):
    section = PAGE.read_text(encoding="utf-8").split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("|") and "`" in line]
    assert rows
    for *context, typed, meaning in rows:
        for text in re.findall("`(.+?)`", typed):
            assert read(text, *context) == meaning, text
