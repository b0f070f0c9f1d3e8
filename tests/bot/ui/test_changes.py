from datetime import date, timedelta

import numpy as np
import pytest

from bot.ui.changes import change_fields
from core.house.changes import Habit, changes
from core.house.facts import Appearance, PlayerFacts
from core.outcomes import Line, Role
from core.people import Player, StatcastSeason

START = Line(so=6, out=18, balls=32, called_strikes=15, whiffs=10, fouls=16, in_play=18)
GAME = Line(so=1, out=3, balls=6, called_strikes=3, whiffs=2, fouls=3, in_play=3)


def player(role, games, **last_season):
    log = tuple(Appearance(date(2026, 4, 1) + timedelta(n), **game) for n, game in enumerate(games))
    return PlayerFacts(Player(1, "A"), role, statcast=(StatcastSeason(1, 2025, last_season),), games=log)


def starts(count, fastball, every_pitch):
    return [{"line": START, "fastballs": 50, "fastball_speed": fastball, "pitch_speed": every_pitch}] * count


def games(count, chases):
    return [{"line": GAME, "outside": 8, "chases": chases}] * count


def told(facts, last=None):
    return "".join(field.value for field in change_fields(changes(facts, last), facts.role))


LAST_YEAR = {
    "fastball_avg_speed": 93.0,
    "n_fastball_formatted": 60,
    "breaking_avg_speed": 83.0,
    "n_breaking_formatted": 40,
}


def test_a_fastball_is_set_against_last_season_and_against_earlier_starts():
    faster = player(Role.PITCHER, starts(5, 94.8, 90.8), **LAST_YEAR)
    assert told(faster) == "**His fastball is up 1.8 mph:** 94.8 this season, from 93.0 last season."
    fading = player(Role.PITCHER, starts(8, 93.0, 89.0) + starts(3, 91.0, 87.0), **LAST_YEAR)
    assert told(fading) == "**His fastball is down 2.0 mph:** 91.0 in his last 3 games, from 93.0 before."
    assert not told(player(Role.PITCHER, starts(5, 94.2, 90.2), **LAST_YEAR))


def test_the_cutters_in_savants_figure_do_not_pass_for_a_faster_fastball():
    assert not told(player(Role.PITCHER, starts(5, 95.5, 89.0), **LAST_YEAR))


def test_a_hitter_who_has_stopped_chasing_is_noticed_once_there_is_enough_of_it():
    pitches = {"b_ball": 900, "b_called_strike": 400, "b_swinging_strike": 300, "b_foul": 450, "b_hit_into_play": 450}
    last_year = pitches | {"b_foul_tip": 0, "oz_swing_percent": 36}
    [change] = changes(player(Role.HITTER, games(30, 2), **last_year))
    assert change == (Habit.CHASING, pytest.approx(0.36), 0.25, None)
    assert not changes(player(Role.HITTER, games(6, 2), **last_year))
    assert told(player(Role.HITTER, games(40, 3) + games(10, 1)), 10) == (
        "**He is chasing less:** 12% of pitches outside the zone in his last 10 games, from 38% before."
    )


def test_a_new_bots_week_of_pitches_does_not_pass_for_the_season():
    last_year = {"b_swinging_strike": 100, "b_foul_tip": 0, "b_foul": 450, "b_hit_into_play": 450}
    assert "missing more" in told(player(Role.HITTER, games(12, 2), **last_year))
    assert not told(player(Role.HITTER, [{"line": Line(so=1, out=3)}] * 70 + games(12, 2), **last_year))


@pytest.mark.parametrize("role", Role)
def test_nothing_is_said_without_tracking(role):
    assert not changes(player(role, []))
    assert not changes(player(role, [{"line": Line(so=2, out=2)}] * 40))


def test_an_unchanged_hitter_is_seldom_said_to_have_changed():
    seasons = np.random.default_rng(0).binomial(8, 0.3, (300, 50)).tolist()
    alarms = sum(bool(changes(player(Role.HITTER, [games(1, n)[0] for n in season]))) for season in seasons)
    assert alarms < 12
