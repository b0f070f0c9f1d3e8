"""What pitches, contact, Savant's seasons and published lines add, with the shipped parameters."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from core.house.facts import Appearance
from core.house.published import league_lines
from core.outcomes import Line, Role
from core.people import SeasonLine, StatcastSeason
from core.published import PublishedLine, Publisher
from core.stats import STATS
from tests.core.house.test_model import HOUSE, HR, LEAGUE, RELIEVER, STARTER, TODAY, WOBA, hitter, hitters, talent

P_K, P_BB = STATS["p_k"], STATS["p_bb"]
PITCHES = {"balls": 33, "called_strikes": 15, "whiffs": 10, "foul_tips": 1, "fouls": 16, "in_play": 16}
LAST_YEAR = StatcastSeason(2, 2023, {"fastball_avg_speed": 90.0, "n_fastball_formatted": 100}, Role.PITCHER)


def in_games(facts, counts=None, **changes):
    games = (structs.replace(game, line=game.line._replace(**counts or {}), **changes) for game in facts.games)
    return replace(facts, games=tuple(games))


def test_whiffs_and_balls_move_a_pitcher_whose_results_are_the_same():
    usual = in_games(STARTER, PITCHES)
    assert talent(in_games(STARTER, PITCHES | {"whiffs": 14, "fouls": 12}), P_K) > talent(usual, P_K) + 0.003
    assert talent(in_games(STARTER, PITCHES | {"balls": 39}), P_BB) > talent(usual, P_BB) + 0.003


def test_a_pitcher_who_throws_harder_than_last_year_is_expected_to_strike_out_more():
    facts = replace(STARTER, statcast=(LAST_YEAR,))
    slower, same, faster = (talent(in_games(facts, PITCHES, pitch_speed=mph), P_K) for mph in (88.0, 90.0, 92.0))
    assert slower + 0.002 < same < faster - 0.002


def test_a_starter_moved_to_the_bullpen_is_expected_to_strike_out_more():
    moved = replace(STARTER, games=(*STARTER.games[:8], *in_games(STARTER, {"starts": 0}).games[8:]))
    assert talent(moved, P_K) > talent(STARTER, P_K)
    assert talent(in_games(RELIEVER, {"starts": 1}), P_K) < talent(RELIEVER, P_K)


def test_a_season_of_hard_contact_is_worth_more_than_the_same_results_hit_softly():
    hard, soft = ([(speed, 25.0), (speed - 10, 8.0), (80.0, -10.0)] for speed in (100.0, 90.0))
    assert (
        talent(in_games(hitter(), batted_balls=hard), WOBA) > talent(in_games(hitter(), batted_balls=soft), WOBA) + 0.01
    )


@given(hitters, st.integers(0, 3), st.integers(0, 3))
def test_no_strikeout_is_good_news_however_it_came(facts, whiffs, balls):
    facts = in_games(facts, {"balls": 6, "called_strikes": 3, "whiffs": 2, "fouls": 3, "in_play": 3})
    strikeout = Line(so=1, games=1, whiffs=whiffs, called_strikes=3 - whiffs, balls=balls)
    after = replace(facts, games=(*facts.games, Appearance(TODAY, strikeout)))
    for stat in (HR, WOBA, STATS["avg"]):
        assert talent(after, stat) < talent(facts, stat)


def steamer(player_id, hr):
    return PublishedLine(player_id, Role.HITTER, 2024, Publisher.STEAMER, 150, 140, hr, 55, 130, 620, 555, 28, 2, 6)


def league_of(hr):
    last_season = [SeasonLine(player_id, Role.HITTER, 2023, Line(out=600)) for player_id in range(10, 110)]
    lines = [steamer(player_id, hr) for player_id in range(10, 110)]
    return replace(LEAGUE, published=league_lines([*lines, steamer(999, 100)], last_season))


def test_a_published_line_pulls_part_of_the_way_and_is_read_against_its_own_league():
    def with_line(hr, league):
        return 620 * talent(replace(hitter(games=0), published=(steamer(1, hr),)), HR, league)

    assert 1 < with_line(35, league_of(20)) - with_line(15, league_of(20)) < 15
    assert with_line(30, league_of(30)) == pytest.approx(with_line(20, league_of(20)), abs=0.2)
    assert with_line(35, LEAGUE) == 620 * talent(hitter(games=0))


def test_the_next_play_is_never_answered_from_another_morning():
    today = Appearance(TODAY, Line(hr=1, games=1, in_play=1), batted_balls=((108.0, 26.0),))
    facts = replace(hitter(), games=(*hitter().games, today))
    others = [
        facts,
        replace(facts, games=(*in_games(hitter(), {"hr": 1}).games, today)),
        replace(facts, past=facts.past[:1]),
        replace(facts, player=structs.replace(facts.player, team_id=115)),
    ]
    for league in (LEAGUE, replace(LEAGUE, so_far=LEAGUE.so_far._replace(hr=3000))):
        alone = [HOUSE.talent.assess([each], league).mixes[0] for each in others]
        np.testing.assert_allclose(alone, HOUSE.talent.assess(others, league).mixes, rtol=1e-7)
