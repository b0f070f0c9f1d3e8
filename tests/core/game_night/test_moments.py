import pytest

from core.game_night.course import Side
from core.game_night.moments import game_rank
from core.game_night.no_hitters import Stage, bids
from core.game_night.ranks import Rank
from core.game_night.story import chance_added, merit, story_of
from core.outcomes import Line, Role
from tests.core.game_night.games import QUIET, steps_of

HIT = "1B K K K "


@pytest.mark.parametrize(
    ("game", "innings", "rank"),
    [
        (HIT * 17 + "WP", 9, Rank.BIG),
        (HIT * 13 + "HR", 7, Rank.BIG),
        (HIT * 13 + "HR", 9, Rank.NOTABLE),
        ("HR " + HIT * 11 + "WP", 9, Rank.NOTABLE),
        ("HR", 9, Rank.SMALL),
        ("slam slam " + HIT * 12 + "HR", 9, None),
        ("HR " + HIT * 18, 9, None),
        ("K", 9, None),
    ],
)
def test_the_last_plays_rank(game, innings, rank):
    assert game_rank(steps_of(game, innings)[-1]) == rank


def test_only_the_last_play_ends_a_game_and_the_chances_add_up():
    steps = steps_of(HIT * 18 + "HR K K K HR HR")
    assert [step.ends_game for step in steps].index(True) == len(steps) - 1
    assert steps[0].chance_before + sum(step.gain(Side.HOME) for step in steps) == pytest.approx(1)
    assert sum(chance_added(steps).values()) == pytest.approx(0)


def news(game, innings=9):
    return [(bid.stage, bid.perfect, bid.outs) for bid in bids(steps_of(game, innings)).values()]


def test_a_perfect_game_is_told_from_the_sixth():
    alive = [(Stage.ALIVE, True, outs) for outs in (18, 21, 24)]
    assert news("HR " + QUIET * 18) == [*alive, (Stage.FINISHED, True, 27)]
    assert news("HR " + QUIET * 11 + "1B K K K " + QUIET * 6) == []


@pytest.mark.parametrize("blemish", ["BB", "E"])
def test_a_walk_or_an_error_ends_only_the_perfect_game(blemish):
    assert news("HR " + QUIET * 13 + f"K {blemish} K K " + QUIET + "K 1B K K") == [
        (Stage.ALIVE, True, 18),
        (Stage.BLEMISHED, True, 19),
        (Stage.ALIVE, False, 21),
        (Stage.BROKEN, False, 22),
    ]


def test_nine_hitless_innings_of_a_tie_are_no_no_hitter_yet():
    assert news("1B " + QUIET * 18)[-1] == (Stage.ALIVE, True, 27)


def test_a_combined_no_hitter_names_every_pitcher():
    story = story_of(steps_of("HR " + QUIET * 15 + "new BB " + QUIET * 3))
    assert (story.no_hitter.pitcher_ids, story.no_hitter.perfect) == ((100, 101), False)


def test_the_story_of_a_comeback():
    story = story_of(steps_of("slam " + HIT * 3 + "HR " + HIT * 14 + "HR HR HR HR"))
    assert (story.winner, story.deficit, story.last_deficit, story.big_inning) == (Side.HOME, 4, 3, (9, 4))
    assert story.decider.is_walk_off
    assert story_of(steps_of(HIT * 18)) is None


def test_a_shutout_outranks_a_homer_and_a_walk_off_outranks_a_quiet_start():
    shutout, quiet = Line(so=9, out=18, single=3, outs_recorded=27), Line(so=4, single=6, runs=2, outs_recorded=18)
    assert merit(Role.PITCHER, shutout, 0.3) > merit(Role.HITTER, Line(hr=1, out=3, rbi=2), 0.15)
    assert merit(Role.HITTER, Line(single=1, out=4, rbi=1), 0.35) > merit(Role.PITCHER, quiet, 0.1)
