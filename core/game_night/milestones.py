"""Round numbers, firsts and records, in a game, a season and a career."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from core.game_night.ranks import Rank
from core.outcomes import Line, Role

_SMALL, _NOTABLE, _BIG, _HISTORIC = Rank
_HITTER, _PITCHER = Role.HITTER, Role.PITCHER


class Span(Enum):
    GAME = auto()
    SEASON = auto()
    CAREER = auto()


class SeasonRecord(NamedTuple):
    total: int
    league: str  # "AL", or "" for both.
    holder: str
    year: int


class Milestone(NamedTuple):
    span: Span
    counted: str  # An attribute of `Line`, or "cycle", or "hr_and_sb" for a 30-30 season.
    number: int
    rank: Rank
    record: SeasonRecord | None = None  # The one that it ties or breaks.


def _every(step: int, *bands: tuple[int, Rank], last: int) -> dict[int, Rank]:
    """Return every `step`th number from the first band's, each with the rank of the band that it is in."""
    return {number: rank for start, rank in bands for number in range(start, last + 1, step)}


_LADDERS: Mapping[tuple[Span, Role], Mapping[str, Mapping[int, Rank]]] = {
    (Span.GAME, _HITTER): {
        "hr": {2: _NOTABLE, 3: _BIG, 4: _HISTORIC, 5: _HISTORIC},
        "hits": {4: _SMALL, 5: _NOTABLE, 6: _BIG, 7: _HISTORIC},
        "rbi": {7: _NOTABLE, 10: _BIG},
        "sb": {3: _SMALL, 4: _NOTABLE, 5: _BIG},
    },
    (Span.GAME, _PITCHER): {"so": {10: _NOTABLE, 15: _BIG, 18: _BIG, 20: _HISTORIC, 21: _HISTORIC}},
    (Span.SEASON, _HITTER): {
        "hr": _every(10, (10, _SMALL), (30, _NOTABLE), (40, _BIG), last=50) | _every(1, (60, _HISTORIC), last=99),
        "hits": _every(50, (100, _SMALL), (200, _BIG), last=250),
        "double": _every(10, (40, _SMALL), (50, _NOTABLE), (60, _BIG), last=70),
        "rbi": _every(25, (100, _NOTABLE), (150, _BIG), last=200),
        "runs": _every(25, (100, _SMALL), (125, _NOTABLE), (150, _BIG), last=200),
        "sb": _every(10, (20, _SMALL), (40, _NOTABLE), (60, _BIG), (100, _HISTORIC), last=140),
        "hr_and_sb": {20: _NOTABLE, 30: _BIG, 40: _HISTORIC, 50: _HISTORIC, 60: _HISTORIC},
    },
    (Span.SEASON, _PITCHER): {
        "so": _every(50, (100, _SMALL), (200, _NOTABLE), (300, _BIG), last=400),
        "outs_recorded": {600: _NOTABLE},
        "wins": _every(5, (10, _SMALL), (15, _NOTABLE), (20, _BIG), last=30),
        "saves": _every(10, (20, _SMALL), (30, _NOTABLE), (50, _BIG), last=70),
    },
    (Span.CAREER, _HITTER): {
        "hr": {1: _NOTABLE} | _every(100, (100, _NOTABLE), (300, _BIG), (500, _HISTORIC), last=800),
        "hits": {1: _NOTABLE}
        | _every(500, (500, _SMALL), (1000, _NOTABLE), (2000, _BIG), (3000, _HISTORIC), last=4500),
        "double": _every(100, (300, _SMALL), (400, _NOTABLE), (600, _BIG), last=800),
        "rbi": _every(500, (500, _SMALL), (1000, _NOTABLE), (1500, _BIG), (2000, _HISTORIC), last=2500),
        "runs": _every(500, (500, _SMALL), (1000, _NOTABLE), (1500, _BIG), (2000, _HISTORIC), last=2500),
        "sb": _every(100, (100, _SMALL), (200, _NOTABLE), (500, _BIG), last=1500),
    },
    (Span.CAREER, _PITCHER): {
        "so": {1: _SMALL} | _every(500, (500, _SMALL), (1000, _NOTABLE), (2000, _BIG), (3000, _HISTORIC), last=6000),
        "outs_recorded": _every(3000, (3000, _SMALL), (6000, _NOTABLE), (9000, _BIG), last=15000),
        "wins": {1: _NOTABLE} | _every(50, (50, _SMALL), (100, _NOTABLE), (200, _BIG), (300, _HISTORIC), last=400),
        "saves": {1: _NOTABLE} | _every(100, (100, _NOTABLE), (300, _BIG), (500, _HISTORIC), last=700),
    },
}
# Since 1901, the newest first.
_RECORDS = {
    (_HITTER, "hr"): (
        SeasonRecord(62, "AL", "Aaron Judge", 2022),
        SeasonRecord(73, "", "Barry Bonds", 2001),
        SeasonRecord(61, "AL", "Roger Maris", 1961),
    ),
    (_HITTER, "hits"): (SeasonRecord(262, "", "Ichiro Suzuki", 2004),),
    (_HITTER, "double"): (SeasonRecord(67, "", "Earl Webb", 1931),),
    (_HITTER, "rbi"): (SeasonRecord(191, "", "Hack Wilson", 1930),),
    (_PITCHER, "saves"): (SeasonRecord(62, "", "Francisco Rodríguez", 2008),),
}
# How many one good game brings.
_ONE_GAME = {
    _HITTER: {"hr": 1, "hits": 2, "double": 1, "rbi": 2, "runs": 1, "sb": 1},
    _PITCHER: {"so": 8, "outs_recorded": 18, "wins": 1},  # A starter's.
}


def count_of(line: Line, count: str) -> int:
    return min(line.hr, line.sb) if count == "hr_and_sb" else int(getattr(line, count))


def reached(span: Span, role: Role, before: Line, after: Line) -> list[Milestone]:
    """Return the highest milestone of each count that lies after one line and within the other."""
    found = []
    for count, ladder in _LADDERS[span, role].items():
        passed = range(count_of(after, count), count_of(before, count), -1)
        if number := next((number for number in passed if number in ladder), None):
            found.append(Milestone(span, count, number, ladder[number]))
    if span is Span.GAME and role is _HITTER and _has_cycle(after) and not _has_cycle(before):
        found.append(Milestone(span, "cycle", 1, _BIG))
    return found


def records_reached(role: Role, before: Line, after: Line, league: str, year: int) -> Iterator[Milestone]:
    """Yield each season record that is tied or first broken between two lines."""
    for (whose, count), records in _RECORDS.items():
        old, new = count_of(before, count), count_of(after, count)
        standing = {each.league: each for each in reversed(records) if each.year < year and each.league in ("", league)}
        for record in standing.values():
            if whose is role and old < new and old <= record.total <= new:
                yield Milestone(Span.SEASON, count, new, _HISTORIC, record)


def in_reach(span: Span, role: Role, line: Line) -> Iterator[tuple[Milestone, int]]:
    """Yield the milestones that one good game would bring, each with how many he needs."""
    for count, ladder in _LADDERS[span, role].items():
        for needed in range(1, _ONE_GAME[role].get(count, 0) + 1):
            if (number := count_of(line, count) + needed) in ladder and number > 1:
                yield Milestone(span, count, number, ladder[number]), needed
                break


def _has_cycle(line: Line) -> bool:
    return all((line.single, line.double, line.triple, line.hr))
