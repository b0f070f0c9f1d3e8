import pytest

from core.game_night.milestones import Span, in_reach, reached, records_reached
from core.game_night.ranks import Rank
from core.outcomes import Line, Role

HITTER, PITCHER = Role


@pytest.mark.parametrize(
    ("span", "role", "before", "added", "expected"),
    [
        (Span.SEASON, HITTER, Line(hr=9), Line(hr=1), [("hr", 10, Rank.SMALL)]),
        (Span.SEASON, HITTER, Line(hr=10), Line(single=1), []),
        (Span.SEASON, HITTER, Line(hr=61), Line(hr=1), [("hr", 62, Rank.HISTORIC)]),
        (Span.SEASON, HITTER, Line(rbi=98), Line(rbi=4), [("rbi", 100, Rank.NOTABLE)]),
        (Span.SEASON, HITTER, Line(hr=33, sb=29), Line(sb=1), [("sb", 30, Rank.SMALL), ("hr_and_sb", 30, Rank.BIG)]),
        (Span.SEASON, PITCHER, Line(wins=19), Line(wins=1), [("wins", 20, Rank.BIG)]),
        (Span.CAREER, HITTER, Line(single=2999), Line(single=1), [("hits", 3000, Rank.HISTORIC)]),
        (Span.CAREER, HITTER, Line(so=4), Line(double=1), [("hits", 1, Rank.NOTABLE)]),
        (Span.CAREER, PITCHER, Line(saves=399), Line(saves=1), [("saves", 400, Rank.BIG)]),
        (Span.GAME, HITTER, Line(1, single=1, double=1, hr=1), Line(triple=1), [("hits", 4, 1), ("cycle", 1, 3)]),
        (Span.GAME, PITCHER, Line(so=10), Line(out=1), []),
    ],
)
def test_what_is_reached(span, role, before, added, expected):
    assert [each[1:4] for each in reached(span, role, before, before.plus(added))] == expected


@pytest.mark.parametrize(
    ("homers", "league", "year", "holders"),
    [
        (61, "AL", 2022, ["Roger Maris"]),
        (62, "AL", 2022, ["Roger Maris"]),
        (63, "AL", 2022, []),
        (61, "AL", 2026, []),
        (63, "AL", 2026, ["Aaron Judge"]),
        (62, "NL", 2026, []),
        (73, "NL", 2026, ["Barry Bonds"]),
    ],
)
def test_the_record_that_stood_is_tied_and_broken_once(homers, league, year, holders):
    found = records_reached(HITTER, Line(hr=homers - 1), Line(hr=homers), league, year)
    assert [each.record.holder for each in found] == holders


def test_a_mark_is_in_reach_if_one_good_game_would_bring_it():
    found = in_reach(Span.SEASON, HITTER, Line(hr=38, single=160, rbi=99))
    assert [(each.counted, each.number, needed) for each, needed in found] == [("hits", 200, 2), ("rbi", 100, 1)]
