"""Every figure of docs/accuracy.md, and its plot. Each season is forecast with parameters fitted before it.

python -m benchmarks.accuracy --data HISTORY --scorer score.py [--keep FOLDER] [--parts rivals ranges inputs]
"""

import argparse
import gc
import importlib.util
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path

import msgspec
import pandas as pd

from benchmarks.ranges import coverage, draw, home_run_levels, rate_levels
from bot.backtest.archive import Archive
from bot.backtest.fit import fit_house
from bot.backtest.forecast import forecast_players
from bot.backtest.tables import read_table
from core.house.model import House
from core.house.parameters import HouseParameters
from core.outcomes import Role
from core.people import Level

SEASONS = (2021, 2022, 2023)
STANDARD_DAYS = ((4, 15), (5, 1), (6, 1), (7, 1), (8, 1))
LAST_RIVAL_DAY = "2019-08-02"
PLOT = Path(__file__).parents[1] / "docs" / "images" / "calibration.png"


def _without_grounders(item):
    return item.line._replace(ground_outs=0, air_outs=0)


WITHHELD = {
    "nothing": lambda facts: facts,
    "this season's results": lambda facts: replace(facts, games=()),
    "earlier seasons": lambda facts: replace(facts, past=(), statcast=()),
    "minor-league lines": lambda facts: replace(facts, past=tuple(p for p in facts.past if p.level is Level.MAJORS)),
    "earlier Statcast": lambda facts: replace(facts, statcast=()),
    "age": lambda facts: replace(facts, player=msgspec.structs.replace(facts.player, birth_date=None)),
    "parks": lambda facts: replace(
        facts,
        player=msgspec.structs.replace(facts.player, team_id=None),
        past=tuple(msgspec.structs.replace(past, team_id=None) for past in facts.past),
        games=tuple(msgspec.structs.replace(game, home_id=None) for game in facts.games),
    ),
    "ground balls": lambda facts: replace(
        facts,
        past=tuple(msgspec.structs.replace(past, line=_without_grounders(past)) for past in facts.past),
        games=tuple(msgspec.structs.replace(game, line=_without_grounders(game)) for game in facts.games),
    ),
}


class Withholding:
    """An archive that keeps one kind of fact from the model."""

    def __init__(self, archive, change):
        self.data, self.league = archive.data, archive.league
        self.players = lambda role, day: [change(facts) for facts in archive.players(role, day)]


class Study:
    def __init__(self, data, scorer, keep):
        self.archive, self.keep = Archive(data), keep
        self.house = cache(self._house)
        spec = importlib.util.spec_from_file_location("scorer", scorer)
        self.scorer = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.scorer)
        self.scorer.read = cache(self.scorer.read)
        self.days = [date(year, *day) for year in SEASONS for day in STANDARD_DAYS]

    def _house(self, year):
        path = self.keep and self.keep / f"house-{year}.json"
        if path and path.exists():
            return House(msgspec.json.decode(path.read_bytes(), type=HouseParameters))
        parameters = fit_house(self.archive, year)
        if path:
            path.write_bytes(msgspec.json.encode(parameters))
        return House(parameters)

    def score(self, role, days, archive=None):
        rows = [forecast_players(archive or self.archive, self.house(day.year), role, [day]) for day in days]
        return self.scorer.score_players(f"{role}s", pd.concat(rows, ignore_index=True), self.archive.data)

    def rivals(self):
        for role in Role:
            for name, table in self.score(role, self.days).items():
                yield f"{role}s, {name}", table
        published = read_table(self.archive.data, "published_hitters")
        theirs = published.query("kind == 'ros' and season == 2019 and as_of <= @LAST_RIVAL_DAY").as_of
        yield "hitters, 2019", self.score(Role.HITTER, sorted(set(map(date.fromisoformat, theirs))))["rates"]

    def ranges(self):
        rates = pd.concat(rate_levels(self.archive, self.house(day.year), r, day) for r in Role for day in self.days)
        homers = pd.concat(home_run_levels(self.archive, self.house(day.year), day) for day in self.days)
        draw(homers, rates, PLOT)
        for keys in (["role", "stat"], ["role", "month"], ["role", "career"]):
            yield f"rates by {keys[1]}", coverage(rates, keys)
        yield "home runs by month", coverage(homers, ["month"])

    def inputs(self):
        for role in Role:
            errors = {}
            for name, change in WITHHELD.items():
                rates = self.score(role, self.days, Withholding(self.archive, change))["rates"]
                errors[name] = rates[rates.vs == "marcel"].set_index("stat").error
            yield f"{role}s, error with an input withheld", pd.DataFrame(errors).T.reset_index()


def main():
    parts = ("rivals", "ranges", "inputs")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--scorer", type=Path, required=True, help="the score.py that comes with the history folder")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep, and from which to reuse, the fits")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    gc.set_threshold(100_000)  # Millions of small lines are made, and none is garbage.
    study = Study(arguments.data, arguments.scorer, arguments.keep)
    for part in arguments.parts:
        for title, table in getattr(study, part)():
            print(title, table.to_string(index=False, float_format="%.4f"), sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
