"""Real games from the history folder, as they were played. Only their ids and times of day are invented."""

import copy
import csv
import gzip
from collections import defaultdict
from datetime import date, timedelta
from functools import cache

from bot.backtest.tables import TEAM_IDS
from tests.fakes.mlb.clubs import WEST_COAST
from tests.fakes.mlb.games import FakeGame, evening
from tests.fakes.mlb.plays import LAST_EVENT, Action, FakePlay, Leg

_EVENTS = {
    "out": "field_out",
    "reached_on_error": "field_error",
    "intentional_walk": "intent_walk",
    "catcher_interference": "catcher_interf",
    "defensive_indifference": "defensive_indiff",
    "foul_error": "error",
}
_DECISIONS = {"w": "wins", "l": "losses", "sv": "saves", "hold": "holds"}
_HITS = ("single", "double", "triple", "home_run")
_BASE_NAMES = {1: "1b", 2: "2b", 3: "3b", 4: "home"}
_SEVEN_INNING_DOUBLEHEADERS = (2020, 2021)


class _ByGame:
    """A season's file, whose rows are parsed only for the games asked for."""

    def __init__(self, path):
        self.header, self.lines = "", defaultdict(list)
        if path.exists():
            self.header, *lines = gzip.decompress(path.read_bytes()).decode().splitlines()
            for line in lines:
                self.lines[line.partition(",")[0]].append(line)

    def of(self, game_id):
        return list(csv.DictReader(self.lines.get(game_id, ()), self.header.split(",")))


class PlayedSeason:
    def __init__(self, folder, year):
        self._year = year
        self._file = cache(lambda name: _ByGame(folder / name / f"{year}.csv.gz"))
        self._played = cache(self._read)

    def games(self, teams=None):
        """Return its games, or only some clubs', new each time so that a test may change them."""
        games = []
        for count, game_id in enumerate(self._file("plate_appearances").lines, 1):
            [row] = self._file("games").of(game_id)
            away, home = TEAM_IDS[row["away_team"]], TEAM_IDS[row["home_team"]]
            if teams is None or away in teams or home in teams:
                plays, lineups, decisions = self._played(game_id)
                day, number = date.fromisoformat(row["date"]), int(row["game_number"])
                start = evening(day) + timedelta(hours=-7 if number == 1 else 3 if home in WEST_COAST else 0)
                short = number and self._year in _SEVEN_INNING_DOUBLEHEADERS and int(row["innings"]) != 9
                games.append(
                    FakeGame(
                        *(self._year * 10_000 + count, day, away, home, list(map(copy.copy, plays)), start),
                        number=max(number, 1),
                        innings=7 if short else 9,
                        lineups=dict(lineups),
                        decisions=dict(decisions),
                    )
                )
        return games

    def _read(self, game_id):
        def rows(name):
            return self._file(name).of(game_id)

        plays = _plays(rows("events"))
        kinds = (line.rpartition(",")[2] for line in self._file("plate_appearances").lines[game_id])
        balls = defaultdict(list)
        for ball in rows("statcast/batted_balls_inferred"):
            balls[int(ball["batter_id"]), ball["events"] in _HITS and ball["events"]].append(ball)
        speeds = {int(row["pitcher_id"]): float(row["mean_speed"]) for row in rows("statcast/pitcher_game_speed")}
        for play in plays:
            play.pitch_speed = speeds.get(play.pitcher)
            if play.rbi is not None:
                play.grounder = next(kinds) == "G"
                if (
                    play.event == "field_out"
                    and (doubled := sum(leg.event == LAST_EVENT and not leg.end for leg in play.legs) - 1) > 0
                ):
                    play.event = "triple_play" if doubled > 1 else "grounded_into_" * play.grounder + "double_play"
            hit = balls[play.batter, play.event in _HITS and play.event]
            if hit and play.pitches.endswith("X") and play.event != "sac_bunt":
                ball = hit.pop(0)
                play.contact = (
                    (float(ball["launch_speed"]), float(ball["launch_angle"])) if ball["launch_speed"] else None
                )
        lineups = defaultdict(list)
        for row in sorted(rows("batter_games"), key=lambda row: row["slot"]):
            if row["start_position"] and row["slot"] != "0":
                lineups[TEAM_IDS[row["team"]]].append(int(row["batter_id"]))
        decisions = {
            (TEAM_IDS[row["team"]], int(row["pitcher_id"])): earned
            for row in rows("pitcher_games")
            if (earned := [column for name, column in _DECISIONS.items() if row[name] == "1"])
        }
        return plays, lineups, decisions


def _plays(rows):
    """Gather a game's events into one play for each batter, as a feed has them."""
    plays, start = [], 0
    for place, row in enumerate(rows):
        half = (row["inning"], row["home_batting"])
        following = rows[place + 1] if place + 1 < len(rows) else None
        if row["ends_turn"] == "1" or not following or (following["inning"], following["home_batting"]) != half:
            earlier = rows[start - 1] if start else None
            same_half = earlier and (earlier["inning"], earlier["home_batting"]) == half
            plays.append(_play(rows[start : place + 1], earlier if same_half else None))
            start = place + 1
    return plays


def _play(rows, earlier):
    last, actions, legs, on_mound = rows[-1], [], [], None
    pitches = last["pitches"]
    for row in rows:
        thrown, pitcher = min(len(row["pitches"]), len(pitches)), int(row["pitcher_id"])
        since = actions[-1].after_pitches if actions else 0
        if on_mound not in (None, pitcher):
            actions.append(Action(since, "pitching_substitution", pitcher))
        for base, (expected, there) in enumerate(zip(_left_on(earlier), _on_base(row), strict=True), 1):
            if there and there != expected:
                actions.append(Action(since, "offensive_substitution" if expected else "runner_placed", there, base))
        event = LAST_EVENT
        if row is not last:
            thrown = max(thrown, since)
            event = thrown + len(actions)
            actions.append(Action(thrown, _code(row), pitcher=pitcher, outs=int(row["outs_made"])))
        legs += _legs(row, event)
        earlier, on_mound = row, pitcher
    top, score = last["home_batting"] == "0", [int(last["away_score"]), int(last["home_score"])]
    score[not top] += sum(leg.end >= 4 for leg in legs if leg.event == LAST_EVENT)
    return FakePlay(
        *(int(last["batter_id"]), on_mound, _code(last), int(last["inning"]), top),
        *(sum(int(row["outs_made"]) for row in rows), *score),
        runners=tuple(legs),
        rbi=int(last["rbi"]) if last["ends_turn"] == "1" else None,
        pitches=pitches.replace("Y", "X"),
        actions=tuple(actions),
        on_base=_on_base(rows[0]),
    )


def _on_base(row):
    return tuple(int(row[f"runner{base}_id"] or 0) for base in (1, 2, 3))


def _left_on(row):
    if row is None:
        return (0, 0, 0)
    ends = {row[f"runner{base}_to"]: runner for base, runner in enumerate(_on_base(row), 1)}
    ends[row["batter_to"]] = int(row["batter_id"])
    return tuple(ends.get(base, 0) for base in "123")


def _code(row):
    event, bases = row["event"], row["stole_from"] if row["event"] == "stolen_base" else row["caught_from"]
    if event in ("stolen_base", "caught_stealing", "pickoff") and bases:
        return f"{'pickoff_caught_stealing' if event == 'pickoff' else event}_{_BASE_NAMES[int(max(bases)) + 1]}"
    return _EVENTS.get(event, event)


def _legs(row, event):
    for base, runner in reversed(list(enumerate(_on_base(row), 1))):
        stole, caught, end = (
            str(base) in row["stole_from"],
            str(base) in row["caught_from"],
            int(row[f"runner{base}_to"]),
        )
        if runner and (end != base or caught):
            reason = "r_stolen_base_" if stole else "r_caught_stealing_" if caught else None
            charged = int(row[f"runner{base}_pitcher_id"] or row["pitcher_id"])
            yield Leg(runner, base, end, reason and reason + _BASE_NAMES[base + 1], charged, event)
    if row["ends_turn"] == "1":
        yield Leg(int(row["batter_id"]), 0, int(row["batter_to"]))
