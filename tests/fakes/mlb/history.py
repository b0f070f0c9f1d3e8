"""The history folder, read into the API's vocabulary."""

import csv
import gzip
import zlib
from collections import Counter, defaultdict
from datetime import date
from functools import cache
from typing import NamedTuple

import pandas as pd

from bot.backtest.tables import TEAM_IDS
from tests.fakes.mlb.seasons import PlayedSeason

_SPORTS = {"AAA": 11, "AA": 12, "A+": 13, "A": 14, "A-": 15, "Rk": 16, "R": 16}
_SHARED = {"gamesPlayed": "g", "hits": "h", "homeRuns": "hr", "baseOnBalls": "bb", "intentionalWalks": "ibb"}
_SHARED |= {"strikeOuts": "so", "hitByPitch": "hbp", "sacFlies": "sf", "sacBunts": "sh", "runs": "r"}
_HITTERS = {"rbi": "rbi", "stolenBases": "sb", "caughtStealing": "cs"}
_PITCHERS = {"earnedRuns": "er", "wins": "w", "losses": "l", "saves": "sv"}
_PROJECTED = _SHARED | _HITTERS | _PITCHERS | {"plateAppearances": "pa", "atBats": "ab", "gamesStarted": "gs"}
_PROJECTED |= {"doubles": "double", "triples": "triple"}
_PITCHES = {"balls": "ball", "called_strikes": "called_strike", "whiffs": "swinging_strike", "foul_tips": "foul_tip"}
_PITCHES |= {"fouls": "foul", "in_play": "hit_into_play"}
_FILES = {
    ("hitting", False): "batting_seasons",
    ("pitching", False): "pitching_seasons",
    ("hitting", True): "minor_league_batting",
    ("pitching", True): "minor_league_pitching",
}


class Injury(NamedTuple):
    player: int
    team: int
    start: str
    end: str  # The day on which he is activated.
    row: dict

    @property
    def days(self):
        """Which list he is on, which most rows give only by the day on which he could come off it."""
        if self.row["list_days"]:
            return int(float(self.row["list_days"]))
        due = (date.fromisoformat(self.row["eligible"] or self.end) - date.fromisoformat(self.start)).days
        return next((days for days in (60, 15, 10) if due >= days), 7)


class _Table:
    """A file whose rows are parsed only when asked for."""

    def __init__(self, path):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            self.header, *self.lines = file.read().splitlines()
        self._indexes = {}

    def where(self, column, value):
        if column not in self._indexes:
            index = self._indexes[column] = defaultdict(list)
            for line in self.lines:
                index[line.split(",", column + 1)[column]].append(line)
        return csv.DictReader([self.header.lower(), *self._indexes[column].get(str(value), ())])


class History:
    def __init__(self, folder):
        self.folder = folder
        self._table = cache(lambda name: _Table(folder / f"{name}.csv.gz"))
        # Every server in a test process asks the same things.
        self.person, self.career, self.season = cache(self._person), cache(self._career), cache(self._season)
        self.projected, self.custom = cache(self._projected), cache(self._custom)
        self._played = cache(lambda year: PlayedSeason(folder, year))
        with (folder / "calendar.csv").open() as file:
            self.calendar = {int(row["season"]): (row["first_day"], row["last_day"]) for row in csv.DictReader(file)}

    def games(self, year, teams=None):
        """Return a season's games, new each time so that a test may change them."""
        return self._played(year).games(teams)

    def leaderboard(self, name, year):
        return list(self._table(f"statcast/{name}").where(0, year))

    def _rows(self, name):
        for path in sorted((self.folder / name).glob("*.csv.gz")):
            with gzip.open(path, "rt") as file:
                yield from csv.DictReader(file)

    def injuries(self, year, teams=None):
        """Return a season's stays on the injured list, of all clubs or only some."""
        stays = (
            Injury(int(row["mlbam_id"]), TEAM_IDS.get(row["team"], 0), row["start"], row["end"] or f"{year}-11-15", row)
            for row in self._rows("injured_list")
            if row["season"] == str(year) and row["mlbam_id"] and row["start"]
        )
        return [stay for stay in stays if stay.team and (teams is None or stay.team in teams)]

    def _projected(self, system, year, group):
        table = f"published_{'hitter' if group == 'hitting' else 'pitcher'}_lines"
        lines = {}
        for path in sorted((self.folder / table).glob("*.csv.gz")):
            for row in self._table(f"{table}/{path.name.removesuffix('.csv.gz')}").where(0, system):
                if (row["season"], row["kind"]) == (str(year), "preseason") and row["mlbam_id"]:
                    stat = {column: round(float(row[name])) for column, name in _PROJECTED.items() if row.get(name)}
                    pitching = {"outs": round(3 * float(row["ip"])), "era": row["era"]} if row.get("ip") else {}
                    lines[int(float(row["mlbam_id"]))] = stat | pitching
        return lines

    def _custom(self, side, year):
        """Return the rows of Savant's custom leaderboard. Its pitch counts are the game lines'."""
        counts = {}
        if (self.folder / f"{side}_games" / f"{year}.csv.gz").exists():
            table = pd.read_csv(self.folder / f"{side}_games" / f"{year}.csv.gz", usecols=[f"{side}_id", *_PITCHES])
            sums = table.groupby(f"{side}_id").sum().rename(columns=_PITCHES).add_prefix(f"{side[0]}_")
            counts |= sums.to_dict("index")
        rows = {player: {"mlbam_id": player, **row} for player, row in counts.items()}
        for name in (f"{side}_seasons", *["sprint_speed"] * (side == "batter")):
            for row in self._rows(f"statcast/{name}"):
                if row["season"] == str(year):
                    rows.setdefault(int(row["mlbam_id"]), {}).update(row)
        return list(rows.values()) or [{"mlbam_id": 1}]

    def _person(self, player):
        for row in self._table("people").where(0, player):
            name = " ".join(filter(None, (row["first"], row["last"], row["suffix"])))
            position = "TWP" if player == 660271 else row["primary_position"]
            return person_json(player, name, position, row["birth_date"] or None) | {
                "mlbDebutDate": row["debut"] or None
            }
        for group, position in (("hitting", "OF"), ("pitching", "P")):
            for row in self._table(_FILES[group, True]).where(0, player):
                return person_json(player, row["name"], position, f"{int(row['season']) - int(row['age'] or 21)}-01-15")
        return None

    def named(self, text):
        """Return the ids of major and minor leaguers whose names hold the text."""
        tables = ("people", _FILES["hitting", True], _FILES["pitching", True])
        lines = (line for name in tables for line in self._table(name).lines if text in line.replace(",", " ").lower())
        return {int(line.partition(",")[0]) for line in lines}

    def _career(self, player, group, minors):
        return _stints(self._table(_FILES[group, minors]).where(0, player), group, minors)

    def _season(self, year, group):
        return _stints(self._table(_FILES[group, False]).where(2, year), group, False)


@cache
def history_at(folder):
    return History(folder)


def person_json(player, name, position, born=None):
    person = {"id": player, "fullName": name, "primaryPosition": {"abbreviation": position}}
    return person | ({"birthDate": born} if born else {})


def _stints(rows, group, minors):
    """Return the columns of each (player, season, sport, team)."""
    stints = defaultdict(Counter)
    for row in rows:
        if not minors:
            key = (int(row["mlbam_id"]), int(row["yearid"]), 1, TEAM_IDS.get(row["teamid"], 0))
        elif row["preferred"] == "1" and row["level"] in _SPORTS:
            club = 1000 + zlib.crc32(f"{row['league']}{row['org']}".encode()) % 9000
            key = (int(row["mlbam_id"]), int(row["season"]), _SPORTS[row["level"]], club)
        else:
            continue
        stints[key].update(_hitting(row) if group == "hitting" else _pitching(row))
    return dict(stints)


def _number(row, *names):
    return next((float(row[name]) for name in names if row.get(name)), 0.0)


def _hitting(row):
    stat = {column: _number(row, name) for column, name in (_SHARED | _HITTERS).items()}
    stat |= {"atBats": _number(row, "ab"), "doubles": _number(row, "2b", "doubles")}
    stat["triples"] = _number(row, "3b", "triples")
    if not row["ab"]:  # Some minor-league rows have only rates.
        pa = _number(row, "pa")
        stat |= {"baseOnBalls": pa * _number(row, "bb_pct"), "strikeOuts": pa * _number(row, "k_pct")}
        at_bats = stat["atBats"] = pa - stat["baseOnBalls"]
        stat["hits"] = at_bats * _number(row, "avg")
        stat["doubles"] = max(at_bats * _number(row, "slg") - stat["hits"] - 3 * stat["homeRuns"], 0)
    return {column: round(count) for column, count in stat.items()}


def _pitching(row):
    stat = {column: _number(row, name) for column, name in (_SHARED | _PITCHERS).items()}
    outs = _number(row, "ipouts", "outs")
    if not row["h"]:
        rates = {"strikeOuts": "k9", "baseOnBalls": "bb9", "homeRuns": "hr9"}
        stat |= {column: _number(row, name) * outs / 27 for column, name in rates.items()}
        stat["hits"] = _number(row, "whip") * outs / 3 - stat["baseOnBalls"]
    free = sum(stat[column] for column in ("baseOnBalls", "hitByPitch", "sacFlies", "sacBunts"))
    faced = _number(row, "bfp", "bf") or outs + stat["hits"] + free
    stat |= {"outs": outs, "gamesStarted": _number(row, "gs"), "battersFaced": faced, "atBats": faced - free}
    stat["doubles"] = (stat["hits"] - stat["homeRuns"]) // 4
    return {column: round(count) for column, count in stat.items()}
