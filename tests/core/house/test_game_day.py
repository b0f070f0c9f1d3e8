from dataclasses import replace

import pytest
from msgspec import structs

from bot.parameters import load_parameters
from core.house.facts import Appearance
from core.house.model import House
from core.outcomes import Line
from core.stats import STATS
from tests.core.house.test_model import GIANTS, HOUSE, LEAGUE, ROCKIES, TODAY, hitter


def tonight(facts, line):
    return replace(facts, games=(*facts.games, Appearance(TODAY, line._replace(games=1))))


def test_a_play_gets_the_same_numbers_whatever_was_asked_before_it_or_beside_it():
    first, second = Line(out=1), Line(out=1, hr=1, rbi=3, runs=1)
    [earlier], [now] = (HOUSE.outlooks([tonight(hitter(), line)], LEAGUE) for line in (first, second))
    fresh = House(load_parameters().house, load_parameters().totals)
    *_, batched = fresh.outlooks([hitter(id=7), hitter(id=8), tonight(hitter(), second)], LEAGUE)
    assert now.banked == batched.banked
    for key in ("hr", "rbi", "pa", "avg"):
        assert now.project(STATS[key]).expected == pytest.approx(batched.project(STATS[key]).expected)
    assert now.time.mean == pytest.approx(earlier.time.mean - 1, abs=0.1)
    assert now.hump(STATS["hr"]).mean > earlier.hump(STATS["hr"]).mean


def test_the_same_line_is_a_lower_wrc_plus_in_denver_than_in_san_francisco():
    denver, san_francisco = HOUSE.outlooks([hitter(team_id=ROCKIES), hitter(team_id=GIANTS)], LEAGUE)
    assert 1.06 < denver.constants.park < 1.2
    assert san_francisco.project(STATS["wrc_plus"]).so_far - denver.project(STATS["wrc_plus"]).so_far > 8


def test_what_is_kept_of_his_day_is_not_used_once_anything_earlier_differs():
    facts, fresh = tonight(hitter(), Line(out=1)), House(load_parameters().house, load_parameters().totals)
    first, *later = facts.games
    [kept] = HOUSE.outlooks([facts], LEAGUE)
    for changed in (
        replace(facts, games=(structs.replace(first, line=first.line._replace(hr=3)), *later)),
        replace(facts, past=facts.past[1:]),
        replace(facts, team_games_left=20),
        replace(facts, player=structs.replace(facts.player, team_id=ROCKIES)),
    ):
        [alone], [batched, *_] = HOUSE.outlooks([changed], LEAGUE), fresh.outlooks([changed] * 3, LEAGUE)
        assert alone.project(STATS["hr"]).expected == pytest.approx(batched.project(STATS["hr"]).expected)
        assert alone.project(STATS["hr"]).expected != pytest.approx(kept.project(STATS["hr"]).expected)
