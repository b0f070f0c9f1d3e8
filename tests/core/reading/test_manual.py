"""Every example in docs/typing.md reads as the page says."""

import re
from datetime import date
from pathlib import Path

import pytest

from bot.ui.words import box_line
from core.outcomes import Role
from core.reading.beliefs import SoFar, format_belief, parse_belief
from core.reading.club_marks import parse_club_mark
from core.reading.dates import parse_day
from core.reading.marks import CareerMark, JointMark, Title, parse_goal
from core.reading.results import parse_results
from core.reading.stats import format_value, parse_stat
from core.reading.stretches import parse_stretch
from core.stats import CLUB_STATS, Style

PAGE = Path(__file__).parents[3] / "docs" / "typing.md"


def belief(text, name):
    stat = CLUB_STATS[name.split()[-1]] if "club" in name else parse_stat(name)
    return format_belief(parse_belief(text, stat, SoFar(banked=0, games_left=162)), stat)


def results(text):
    line = parse_results(text).line
    return box_line(line, Role.PITCHER if line.outs_recorded else Role.HITTER)


def described(goal):
    match goal:
        case JointMark(marks):
            return " and ".join(map(described, marks))
        case CareerMark(mark):
            return f"career {described(mark)}"
        case Title(stat, league):
            return f"{league or ''} {stat.label} title".strip()
    stat, threshold, at_least = goal
    if stat.style is Style.CHANCE:
        return f"{stat.label}: {'yes' if at_least else 'no'}"
    return f"{stat.label} at {'least' if at_least else 'most'} {format_value(threshold, stat)}"


def stretch(text):
    return "{}-{}".format(*parse_stretch(text, series_games=3, games_left=20))


def day(text):
    return str(parse_day(text, date(2015, 4, 7)))


@pytest.mark.parametrize(
    ("heading", "read"),
    [
        ("Beliefs", belief),
        ("Results", results),
        ("Marks", lambda text: described(parse_goal(text))),
        ("A club's marks", lambda text: described(parse_club_mark(text))),
        ("A club's games", stretch),
        ("Dates", day),
    ],
)
def test_examples(heading, read):
    section = PAGE.read_text(encoding="utf-8").split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("|") and "`" in line]
    assert rows
    for *context, typed, meaning in rows:
        for text in re.findall("`(.+?)`", typed):
            assert read(text, *context) == meaning, text
