"""Playing time and counts, on made-up players whose seasons a fan could judge."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from bot.parameters import load_parameters
from core.house.facts import Appearance, ClubRuns, LeagueFacts, PlayerFacts
from core.house.model import House
from core.house.totals.playing_time import SHARES, cut_paces, paces
from core.house.totals.work import Work
from core.house.totals.workload import VIEWS, read
from core.outcomes import Line, Role
from core.people import Player, RosterStatus, Season, SeasonLine
from core.published import PublishedLine, Publisher
from core.stats import STATS

PARAMETERS = load_parameters()
HOUSE = House(PARAMETERS.house, PARAMETERS.totals)
SEASON = Season(2024, date(2024, 3, 28), date(2024, 9, 29))
TODAY, CLUB = date(2024, 6, 1), 111
LEAGUE_YEAR = Line(41800, 15300, 470, 2100, 26000, 8200, 710, 5870, 81700, 1230, 430, runs=22400, rbi=21500, sb=3500)
SPRING = LeagueFacts(SEASON, SEASON.first_day, dict.fromkeys(range(2018, 2024), LEAGUE_YEAR))
JUNE = replace(SPRING, as_of=TODAY, so_far=Line(*(count // 3 for count in LEAGUE_YEAR)))
BATTING = Line(130, 55, 2, 6, 95, 30, 2, 20, 286, 4, games=150, runs=78, rbi=76, sb=8, cs=3)
GAMES = (
    Line(so=1, single=1, out=2, runs=1),
    Line(so=1, bb=1, out=2),
    Line(so=1, double=1, out=2, rbi=2, runs=1),
    Line(out=4),
)
START = Line(so=6, bb=2, single=4, hr=1, out=11, outs_recorded=17, games=1, starts=1, runs=3, earned_runs=3)
INNING = Line(so=1, single=1, out=2, outs_recorded=3, games=1)


def hitter(slot=None, past=BATTING, status=RosterStatus.ACTIVE, games=GAMES):
    log = tuple(
        Appearance(TODAY - timedelta(round(1.15 * (55 - n))), games[n % len(games)]._replace(games=1), slot=slot)
        for n in range(55)
    )
    player = Player(1, "A Regular", "2B", CLUB, birth_date=date(1996, 5, 1), status=status)
    return PlayerFacts(player, Role.HITTER, tuple(SeasonLine(1, Role.HITTER, y, past) for y in (2022, 2023)), games=log)


def pitcher(outings, rest):
    year = Line.total(outings * (180 // rest // len(outings)))
    days = range(1 + 60 // rest * rest, 0, -rest)
    log = tuple(Appearance(TODAY - timedelta(ago), outings[n % len(outings)]) for n, ago in enumerate(days))
    player = Player(2, "A Pitcher", "P", CLUB, birth_date=date(1996, 5, 1), status=RosterStatus.ACTIVE)
    return PlayerFacts(player, Role.PITCHER, (SeasonLine(2, Role.PITCHER, 2023, year),), games=log)


STARTER = pitcher([START, START._replace(wins=1), START], rest=5)


def rest(facts, key, league=JUNE):
    return HOUSE.outlooks([facts], league)[0].project(STATS[key]).rest.expected


def per_pa(facts, key, league=JUNE):
    return HOUSE.outlooks([facts], league)[0].hump(STATS[key]).mean


def test_a_signing_from_abroad_plays_if_steamer_gives_him_a_job():
    def signing(publisher):
        line = PublishedLine(3, Role.HITTER, 2024, publisher, 135, 140, 17, 55, 80, 560, 495, 28, 1, 5, 72, 74, 4)
        return PlayerFacts(Player(3, "A Signing", "LF"), Role.HITTER, published=(line,))

    league = replace(SPRING, publishers=frozenset(Publisher))
    assert 350 < rest(signing(Publisher.STEAMER), "pa", league) < 560
    assert rest(signing(Publisher.ZIPS), "pa", league) < 100


def test_having_no_line_is_news_only_when_everyone_else_has_one():
    veteran = replace(hitter(status=RosterStatus.UNKNOWN), games=())
    assert 430 < rest(veteran, "pa", SPRING) < 620
    assert rest(veteran, "pa", replace(SPRING, publishers=frozenset(Publisher))) < 300


@pytest.mark.parametrize("status", ["short_injury", "long_injury", "minors", "inactive"])
def test_a_status_costs_him_the_share_that_the_outlook_states(status):
    active, out = HOUSE.outlooks([hitter(), hitter(status=RosterStatus(status))], JUNE)
    assert active.available == 1
    assert 0.15 < out.available < 0.85
    assert out.time.mean == pytest.approx(out.available * active.time.mean, rel=0.02)


def test_an_absence_keeps_the_mean_of_every_share_of_every_pace():
    for role in Role:
        np.testing.assert_allclose(cut_paces(role) @ paces(role), np.outer(SHARES, paces(role)), atol=1e-12)


def test_a_starters_innings_hold_still_through_his_days_of_rest():
    def final(days):
        facts = replace(STARTER, team_games_left=104 - round(days * 162 / 186))
        return HOUSE.outlooks([facts], replace(JUNE, as_of=TODAY + timedelta(days)))[0].project(STATS["ip"]).expected

    assert np.ptp([final(days) for days in range(5)]) < 1.5


def test_a_starter_has_batters_left_in_his_last_game_and_none_after_it():
    def left(games, *tonight):
        facts = replace(STARTER, games=(*STARTER.games, *tonight), team_games_left=games)
        return HOUSE.outlooks([facts], replace(JUNE, as_of=TODAY + timedelta(4)))[0].time.mean

    assert left(1, Appearance(TODAY + timedelta(4), INNING._replace(starts=1), live=True)) > 12
    assert left(1, Appearance(TODAY + timedelta(4), START, live=True)) >= 1
    assert left(1, Appearance(TODAY + timedelta(4), START)) < 0.5
    assert left(0) == 0


def test_a_two_way_player_who_only_hits_is_not_taken_for_an_active_pitcher():
    resting = replace(STARTER, games=())
    two_way = replace(resting, player=structs.replace(resting.player, position="TWP"))
    assert rest(two_way, "ip") < 0.6 * rest(resting, "ip")


def test_the_leadoff_man_scores_and_the_cleanup_man_drives_him_in():
    first, fourth, ninth = (hitter(slot) for slot in (1, 4, 9))
    assert per_pa(first, "r") > 1.04 * per_pa(fourth, "r")
    assert per_pa(fourth, "rbi") > 1.1 * per_pa(first, "rbi")
    assert rest(first, "pa") > rest(ninth, "pa")


def test_a_good_club_brings_runs_and_wins():
    def with_club(scored, allowed):
        return replace(JUNE, clubs={CLUB: ClubRuns(58, scored, allowed), 147: ClubRuns(58, allowed, scored)})

    for facts, key in ((hitter(), "rbi"), (hitter(), "r"), (STARTER, "w")):
        assert per_pa(facts, key, with_club(320, 220)) > 1.02 * per_pa(facts, key, with_club(220, 320))


def test_steals_follow_his_own_rate_and_a_change_of_rules():
    thief = hitter(past=BATTING._replace(sb=45, cs=9), games=(GAMES[0]._replace(sb=1), *GAMES[1:]))
    assert 15 < rest(thief, "sb") < 30
    assert rest(hitter(), "sb") < 5
    # The same steals, in a league that used to run half as often.
    older = replace(JUNE, past=dict.fromkeys(JUNE.past, LEAGUE_YEAR._replace(sb=1750)))
    assert per_pa(hitter(), "sb", older) > 1.15 * per_pa(hitter(), "sb")


def test_saves_go_to_whoever_has_the_ninth_now():
    closer, setup = pitcher([INNING._replace(saves=1), INNING], 3), pitcher([INNING._replace(holds=1), INNING], 3)
    promoted = replace(setup, games=(*setup.games[:-8], *closer.games[-8:]))
    saves = [rest(facts, "sv") for facts in (closer, promoted, setup, STARTER)]
    assert saves == sorted(saves, reverse=True)
    assert saves[0] > 12 > 5 > saves[2] > 0.3 > saves[3]


def test_earned_runs_beyond_his_components_count_for_only_a_little():
    unlucky = replace(
        STARTER, games=tuple(structs.replace(g, line=g.line._replace(earned_runs=5)) for g in STARTER.games)
    )
    assert 1 < per_pa(unlucky, "era") / per_pa(STARTER, "era") < 1.12
    assert 0.3 < HOUSE.outlooks([STARTER], JUNE)[0].hump(STATS["era"]).sd < 0.8


def test_seasons_stored_without_their_runs_are_not_read_as_seasons_without_runs():
    blank = hitter(past=BATTING._replace(runs=0, rbi=0, sb=0, cs=0))
    assert per_pa(blank, "r") == pytest.approx(per_pa(hitter(), "r"), rel=0.05)


def test_faded_sums_match_a_sum_done_by_hand():
    days = (30, 29, 9, 8)  # Ago. The gap of twenty days is an absence, and counts as three.
    games = tuple(Appearance(TODAY - timedelta(ago), Line(out=n + 1, games=1)) for n, ago in enumerate(days))
    pa = Work.of(read([replace(hitter(), games=games)], JUNE).latest[0]).pa
    np.testing.assert_allclose(pa, [np.exp(-np.array([5, 4, 1, 0]) / scale) @ [1, 2, 3, 4] for scale in VIEWS.values()])


def test_a_batch_and_a_path_give_the_counts_of_one_outlook_at_a_time():
    players = [hitter(1), STARTER, hitter(status=RosterStatus.MINORS), replace(STARTER, games=())]
    for facts, together in zip(players, HOUSE.outlooks(players, JUNE), strict=True):
        for other in (HOUSE.outlooks([facts], JUNE)[0], HOUSE.path(facts, JUNE, [0, len(facts.games)])[1]):
            np.testing.assert_allclose(other.time, together.time, atol=1e-9)
            for key, rate in together.rates.items():
                np.testing.assert_allclose(other.rates[key].humps, rate.humps, atol=1e-9)


@given(
    st.dates(date(2024, 1, 1), date(2024, 12, 31)),
    st.tuples(*[st.integers(0, 60)] * 26),
    st.sampled_from(Role),
    st.sampled_from(RosterStatus),
)
def test_any_line_on_any_day_gives_proper_counts(day, counts, role, status):
    facts = PlayerFacts(Player(1, "Anyone", status=status), role, games=(Appearance(day, Line(*counts)),))
    [view] = HOUSE.outlooks([facts], replace(JUNE, as_of=day + timedelta(1)))
    for key in ("r", "rbi", "sb") if role is Role.HITTER else ("era", "w", "sv"):
        assert 0 < view.hump(STATS[key]).mean < STATS[key].ceiling
        assert np.isfinite(view.project(STATS[key]).final.spread).all()
