"""What has really changed in how a player pitches or swings: things that a fan can watch for."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from math import nan, sqrt
from typing import NamedTuple

from core.house.facts import Appearance, PlayerFacts
from core.house.measures import PITCH_COUNTS, PREFIXES, Boards, pitch_speed
from core.house.speed import NOTABLE_MPH, SURE, outings, pooled
from core.outcomes import Line, Role

HARD_HIT_MPH = 95
_LATELY = {Role.HITTER: 15, Role.PITCHER: 3}  # Games.
_FEWEST_TRIALS = 30
_MOST_OF_A_SEASON = 2 / 3  # A new bot has only the latest games' pitches, which must not pass for the season's.
_MIX_MPH = 1.0  # How far the change in all his pitches may stray from his fastball's, for the two to agree.
_OUTSIDE_SHARE = 0.5  # The share of pitches that miss the zone.


class Habit(Enum):
    FASTBALL = auto()  # In mph. The rest are shares.
    CHASING = auto()  # Of pitches outside the zone.
    WHIFFS = auto()  # Of swings.
    HARD_CONTACT = auto()  # Of tracked balls.


class Change(NamedTuple):
    habit: Habit
    before: float
    now: float
    games: int | None  # His last so many games against this season's others, or None for this season against last.


class _Estimate(NamedTuple):
    value: float
    variance: float


_UNKNOWN = _Estimate(nan, nan)
# The least that is worth telling.
_NOTABLE = {Habit.FASTBALL: NOTABLE_MPH, Habit.CHASING: 0.05, Habit.WHIFFS: 0.05, Habit.HARD_CONTACT: 0.08}


def changes(facts: PlayerFacts, games: int | None = None) -> list[Change]:
    """Return each habit's change, if it is both large and well beyond chance.

    His last `games` are set against this season's others. Failing that, this season is set against the last.
    """
    played = [game for game in facts.games if game.line.pa]
    games = min(games or _LATELY[facts.role], len(played))
    season, last_season = _habits(played, facts.role), _last_season(facts, played)
    earlier, lately = _habits(played[:-games], facts.role), _habits(played[-games:], facts.role)
    tracked = sum(bool(game.line.pitches or game.fastballs or game.outside or game.batted_balls) for game in played)
    if tracked < _MOST_OF_A_SEASON * len(played):
        season = dict.fromkeys(season, _UNKNOWN)
    found = []
    for habit in season:
        for before, now, span in ((earlier[habit], lately[habit], games), (last_season[habit], season[habit], None)):
            if abs(now.value - before.value) >= max(SURE * sqrt(before.variance + now.variance), _NOTABLE[habit]):
                found.append(Change(habit, before.value, now.value, span))
                break
    return found


def _share(successes: float, tries: float) -> _Estimate:
    if not tries >= _FEWEST_TRIALS:
        return _UNKNOWN
    smoothed = (successes + 2) / (tries + 4)
    return _Estimate(successes / tries, smoothed * (1 - smoothed) / tries)


def _whiffs(counts: Mapping[str, float]) -> _Estimate:
    missed = counts["whiffs"] + counts["foul_tips"]
    return _share(missed, missed + counts["fouls"] + counts["in_play"])


def _habits(games: Sequence[Appearance], role: Role) -> dict[Habit, _Estimate]:
    whiffs = _whiffs(Line.total(game.line for game in games)._asdict())
    if role is Role.PITCHER:
        thrown = outings(games)
        return {Habit.FASTBALL: _Estimate(*pooled(thrown)) if thrown else _UNKNOWN, Habit.WHIFFS: whiffs}
    speeds = [speed for game in games for speed, _ in game.batted_balls]
    return {
        Habit.CHASING: _share(sum(game.chases for game in games), sum(game.outside for game in games)),
        Habit.WHIFFS: whiffs,
        Habit.HARD_CONTACT: _share(sum(speed >= HARD_HIT_MPH for speed in speeds), len(speeds)),
    }


def _last_season(facts: PlayerFacts, games: Sequence[Appearance]) -> dict[Habit, _Estimate]:
    row = next((row.measures for row in facts.statcast if games and row.season == games[-1].day.year - 1), {})
    counts = {field: row.get(PREFIXES[facts.role] + name, nan) for field, name in PITCH_COUNTS.items()}
    outside, balls = _OUTSIDE_SHARE * sum(counts.values()), row.get("attempts", nan)
    return {
        Habit.FASTBALL: _last_fastball(row, games),
        Habit.CHASING: _share(row.get("oz_swing_percent", nan) / 100 * outside, outside),
        Habit.WHIFFS: _whiffs(counts),
        Habit.HARD_CONTACT: _share(row.get("ev95plus", nan), balls),
    }


def _last_fastball(row: Mapping[str, float], games: Sequence[Appearance]) -> _Estimate:
    """Savant counts cutters as fastballs, and the feed's figure does not. So all his pitches must tell the same."""
    timed, speed = (
        [(game.line.pitches, game.pitch_speed) for game in games if game.pitch_speed],
        row.get("fastball_avg_speed", nan),
    )
    if not timed or not outings(games):
        return _UNKNOWN
    by_fastball, by_all = pooled(outings(games))[0] - speed, pooled(timed)[0] - pitch_speed(Boards([row]))[0]
    return _Estimate(speed, 0.0) if abs(by_fastball - by_all) <= _MIX_MPH else _UNKNOWN
