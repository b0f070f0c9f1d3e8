"""The house on invented players, with the shipped parameters."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from bot.parameters import load_parameters
from core.house.facts import Appearance, LeagueFacts, PlayerFacts
from core.house.model import House
from core.outcomes import Line, Outcome, Role
from core.people import Level, Player, RosterStatus, Season, SeasonLine, StatcastSeason
from core.stats import STATS

PARAMETERS = load_parameters().house
HOUSE = House(PARAMETERS, load_parameters().totals)
SEASON = Season(2024, date(2024, 3, 28), date(2024, 9, 29))
TODAY = date(2024, 6, 1)
LAST_YEAR = PARAMETERS.league.seasons[2023]
LEAGUE = LeagueFacts(SEASON, TODAY, PARAMETERS.league.seasons, Line(*(count // 3 for count in LAST_YEAR)))
ROCKIES, GIANTS = 115, 137
HR, WOBA = STATS["hr"], STATS["woba"]
GAMES = (Line(so=1, single=1, out=2), Line(so=1, bb=1, out=2), Line(so=1, double=1, out=2), Line(single=1, out=3))


def season(hr=20, so=130):
    return Line(so, 55, 2, 6, 95, 30, 2, hr, 436 - hr - so, 4, games=150)


def hitter(hr=20, so=130, games=55, **changes):
    player = Player(1, "A Regular", "2B", birth_date=date(1996, 5, 1))
    past = tuple(SeasonLine(1, Role.HITTER, year, season(hr, so)) for year in (2021, 2022, 2023))
    log = tuple(
        Appearance(TODAY - timedelta(round(1.15 * (games - n))), GAMES[n % 4]._replace(games=1, hr=int(n % 8 == 0)))
        for n in range(games)
    )
    return PlayerFacts(structs.replace(player, **changes), Role.HITTER, past, games=log)


def pitcher(games, starts, line, rest):
    past = tuple(
        SeasonLine(2, Role.PITCHER, year, Line.total([line] * games)._replace(games=games, starts=starts))
        for year in (2022, 2023)
    )
    outing = line._replace(games=1, starts=int(starts > 0))
    log = tuple(Appearance(TODAY - timedelta(ago), outing) for ago in range(61, 0, -rest))
    return PlayerFacts(Player(2, "A Pitcher", "P", birth_date=date(1996, 5, 1)), Role.PITCHER, past, games=log)


STARTER = pitcher(30, 30, Line(so=6, bb=2, single=4, hr=1, out=11), rest=6)
RELIEVER = pitcher(60, 0, Line(so=1, single=1, out=2), rest=3)


def outlook(facts, league=LEAGUE):
    return HOUSE.outlooks([facts], league)[0]


def talent(facts, stat=HR, league=LEAGUE):
    return outlook(facts, league).hump(stat).mean


def after(facts, outcome, *balls):
    return replace(facts, games=(*facts.games, Appearance(TODAY, Line.of([outcome]), batted_balls=balls)))


def assert_same(ours, theirs):
    assert ours.banked == theirs.banked
    for left, right in zip(
        (ours.mix, ours.covariance, *ours.time), (theirs.mix, theirs.covariance, *theirs.time), strict=True
    ):
        np.testing.assert_allclose(left, right, rtol=1e-7, atol=1e-12)


hitters = st.builds(hitter, hr=st.integers(0, 60), so=st.integers(30, 220), games=st.integers(0, 55))
hitters |= hitters.map(lambda facts: replace(facts, past=()))


@given(hitters)
def test_every_result_moves_a_hitter_a_little_and_the_way_that_a_fan_expects(facts):
    expected = {
        Outcome.HOME_RUN: {"hr": 1, "woba": 1, "slg": 1},
        Outcome.STRIKEOUT: {"hr": -1, "woba": -1, "avg": -1, "obp": -1, "k": 1},
        Outcome.WALK: {"bb": 1, "obp": 1, "woba": 1},
        Outcome.SINGLE: {"avg": 1, "obp": 1, "k": -1},
        Outcome.DOUBLE: {"avg": 1, "slg": 1, "woba": 1},
    }
    before, *afters = HOUSE.outlooks([facts, *(after(facts, outcome) for outcome in expected)], LEAGUE)
    for (outcome, directions), then in zip(expected.items(), afters, strict=True):
        for key, direction in directions.items():
            move = (then.hump(STATS[key]).mean - before.hump(STATS[key]).mean) / before.hump(STATS[key]).sd
            assert 0 < direction * move < 1, (outcome, key)


@given(hitters)
def test_an_out_in_play_is_at_best_no_news(facts):
    # It is not a strikeout, which for a newcomer can be worth as much as the out costs.
    before, then = HOUSE.outlooks([facts, after(facts, Outcome.OUT)], LEAGUE)
    for stat in (HR, WOBA, STATS["obp"]):
        assert then.hump(stat).mean - before.hump(stat).mean < 0.015 * before.hump(stat).sd


@given(hitters, st.floats(80, 118), st.floats(10, 50))
def test_no_home_run_is_too_cheap_to_be_good_news(facts, speed, angle):
    assert talent(after(facts, Outcome.HOME_RUN, (speed, angle))) > talent(facts)


@pytest.mark.parametrize("facts", [STARTER, RELIEVER])
def test_a_pitchers_fip_follows_what_he_allows(facts):
    fip = STATS["fip"]
    changes = {outcome: talent(after(facts, outcome), fip) - talent(facts, fip) for outcome in Outcome}
    assert changes[Outcome.STRIKEOUT] < 0 < changes[Outcome.WALK] < changes[Outcome.HOME_RUN] < 0.1


def test_a_scorched_lineout_counts_for_something():
    facts = hitter()
    hard, soft = (talent(after(facts, Outcome.OUT, ball), WOBA) for ball in ((110.0, 15.0), (65.0, 55.0)))
    assert soft < talent(facts, WOBA) < hard
    assert talent(after(facts, Outcome.OUT)) < talent(facts)


def test_a_batch_and_a_path_agree_with_one_outlook_at_a_time():
    facts = after(after(hitter(), Outcome.HOME_RUN, (104.0, 27.0)), Outcome.OUT)
    players = [STARTER, facts, hitter(games=0), RELIEVER]
    for batched, one in zip(HOUSE.outlooks(players, LEAGUE), players, strict=True):
        assert_same(batched, outlook(one, replace(LEAGUE)))  # A copy of the league has nothing kept.
    path = HOUSE.path(facts, LEAGUE, range(len(facts.games) + 1))
    assert len(path) == len(facts.games) + 1
    for back in (0, 1, 2):
        assert_same(path[-1 - back], outlook(replace(facts, games=facts.games[: len(facts.games) - back])))


def test_a_total_gives_nearly_what_its_games_give():
    facts = hitter()
    total = replace(facts, games=(Appearance(facts.games[-1].day, outlook(facts).banked),))
    assert talent(total, WOBA) == pytest.approx(talent(facts, WOBA), abs=0.001)
    assert outlook(total).time.mean == pytest.approx(outlook(facts).time.mean, rel=0.06)


def test_the_explanation_runs_from_the_league_to_the_projection():
    facts = after(hitter(hr=40, team_id=ROCKIES, birth_date=date(1987, 1, 1)), Outcome.OUT, (112.0, 28.0))
    steps = HOUSE.explain(facts, LEAGUE, HR)
    moves = {step.name: round(step.value - before.value, 12) for before, step in pairwise(steps)}
    assert steps[0].value == pytest.approx(LAST_YEAR.hr / LAST_YEAR.pa, rel=0.08)
    directions = {"history": 1, "age": -1, "park": 1, "published": 0, "results": -1, "pitches": 0, "contact": 1}
    assert {name: np.sign(move) for name, move in moves.items()} == directions
    assert_same(steps[-1].outlook, outlook(facts))


def test_a_player_with_no_facts_is_league_average_and_uncertain():
    nobody = outlook(PlayerFacts(Player(9, "Nobody"), Role.HITTER), LeagueFacts(SEASON, SEASON.first_day))
    assert nobody.hump(WOBA).mean == pytest.approx(WOBA.of(LAST_YEAR), abs=0.006)
    assert nobody.hump(WOBA).sd > 1.5 * outlook(hitter()).hump(WOBA).sd
    assert 450 < nobody.time.mean < 600


def test_a_softball_player_is_believed_and_keeps_his_own_season():
    games = tuple(Appearance(TODAY - timedelta(7 * n), Line(single=3, out=2, games=1)) for n in range(30, 0, -1))
    view = outlook(PlayerFacts(Player(-1, "Pat", season_pa=200), Role.HITTER, games=games))
    assert 0.45 < view.hump(STATS["avg"]).mean < 0.6
    assert view.time.mean == 50


def test_this_seasons_minor_league_line_follows_a_call_up_but_his_major_league_row_is_not_history():
    rookie = replace(hitter(games=0), past=())

    def with_line(level, hr):
        return talent(replace(rookie, past=(SeasonLine(1, Role.HITTER, 2024, season(hr), level),)))

    assert with_line(Level.TRIPLE_A, 40) > 1.5 * with_line(Level.TRIPLE_A, 4)
    assert with_line(Level.MAJORS, 40) == talent(rookie)


def test_only_earlier_seasons_statcast_counts_and_gaps_in_it_do_no_harm():
    def with_speed(year, mph):
        measures = {"attempts": 400, "max_hit_speed": 112 + mph, "ev50": 100 + mph, "fbld": 93 + mph}
        row = StatcastSeason(1, year, measures | {"gb": float("nan")})
        return talent(replace(hitter(), statcast=(row,)))

    assert with_speed(2023, 3) > with_speed(2023, -3)
    assert with_speed(2024, 3) == talent(hitter())


def test_a_park_helps_his_future_and_discounts_his_past():
    average = STATS["avg"]
    assert talent(hitter(team_id=ROCKIES), average) > talent(hitter(team_id=GIANTS), average)
    facts = hitter()
    left_denver = replace(facts, past=tuple(structs.replace(line, team_id=ROCKIES) for line in facts.past))
    assert talent(left_denver, average) < talent(facts, average)


def test_a_livelier_ball_is_learnt_as_the_season_goes():
    def with_league(share):
        so_far = Line(*(round(count * share) for count in LAST_YEAR))
        lively = replace(LEAGUE, so_far=so_far._replace(hr=round(1.2 * so_far.hr)))
        return talent(hitter(games=0), league=lively) / talent(hitter(games=0), league=replace(LEAGUE, so_far=so_far))

    assert 1 < with_league(0.006) < 1.03 < 1.15 < with_league(0.33) < 1.2


def test_playing_time_follows_role_use_and_roster_status():
    assert 380 < outlook(STARTER).time.mean < 500
    assert 90 < outlook(RELIEVER).time.mean < 180
    missing = replace(hitter(), games=hitter().games[:-20])
    assert outlook(missing).time.mean < 0.75 * outlook(hitter()).time.mean
    order = ["active", "short_injury", "minors", "long_injury", "inactive"]
    players = [replace(missing, player=hitter(status=RosterStatus(status)).player) for status in order]
    means = [view.time.mean for view in HOUSE.outlooks(players, LEAGUE)]
    assert means[0] > means[1] > means[2] > max(means[3:])
    assert means[0] == pytest.approx(outlook(hitter()).time.mean, rel=0.12)


def test_a_player_in_todays_game_is_active_whatever_the_morning_roster_said():
    called_up = after(replace(hitter(games=0, status=RosterStatus.MINORS), past=()), Outcome.OUT)
    assert outlook(called_up).time.weights[0] < 0.1


def test_a_week_of_which_nothing_is_known_is_not_an_absence():
    facts, later = replace(hitter(), team_games_left=90), replace(LEAGUE, as_of=TODAY + timedelta(7))
    silent = replace(later, known_through=TODAY - timedelta(1))
    assert outlook(facts, later).time.mean < 0.9 * outlook(facts).time.mean
    assert outlook(facts, silent).time.mean == pytest.approx(outlook(facts).time.mean, rel=0.001)
    assert_same(HOUSE.path(facts, silent, [len(facts.games)])[0], outlook(facts, silent))


def test_without_a_feed_an_empty_record_is_not_an_absence():
    assert outlook(hitter(games=0), replace(LEAGUE, so_far=Line())).time.mean > 1.5 * outlook(hitter(games=0)).time.mean


@given(st.dates(date(2024, 1, 1), date(2024, 12, 31)), st.tuples(*[st.integers(0, 80)] * 12), st.sampled_from(Role))
def test_any_line_on_any_day_gives_a_proper_outlook(day, counts, role):
    facts = PlayerFacts(Player(1, "Anyone"), role, games=(Appearance(day, Line(*counts)),))
    for view in HOUSE.path(facts, replace(LEAGUE, as_of=day), [0, 1]):
        assert view.mix.sum() == pytest.approx(1)
        assert view.time.weights.sum() == pytest.approx(1)
        assert np.linalg.eigvalsh(view.covariance).min() > -1e-12
    assert (view.time.mean == 0) or day <= SEASON.last_day
