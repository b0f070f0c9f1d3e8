"""Every figure of docs/accuracy.md, and its plot. Each season is forecast with parameters fitted before it.

python -m benchmarks.accuracy --data HISTORY --scorer score.py [--keep FOLDER] [--parts rivals inputs ranges]
"""

import argparse
import gc
import importlib.util
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path

import pandas as pd
from msgspec import structs

from benchmarks.ranges import coverage, draw, home_run_levels, rate_levels
from bot.backtest.archive import Archive
from bot.backtest.forecast import forecast_players, rate_rows
from bot.backtest.jobs import FitJob
from bot.backtest.registry import SECTIONS
from bot.backtest.tables import read_table
from bot.parameters import ParameterFile
from core.errors import Refusal
from core.house.measures import PITCH_COUNTS
from core.house.model import House
from core.house.parameters import HouseParameters
from core.house.talent_model import TalentModel
from core.house.totals.parameters import TotalsParameters
from core.outcomes import Role
from core.people import Level

SEASONS = (2021, 2022, 2023)
STANDARD_DAYS = ((4, 15), (5, 1), (6, 1), (7, 1), (8, 1))
LAST_RIVAL_DAY = "2019-08-02"
PLOT = Path(__file__).parents[1] / "docs" / "images" / "calibration.png"
NO_PITCHES = dict.fromkeys(PITCH_COUNTS, 0)


def in_games(facts, **changes):
    return replace(facts, games=tuple(structs.replace(game, **changes) for game in facts.games))


def without_pitches(facts):
    games = (structs.replace(game, line=game.line._replace(**NO_PITCHES)) for game in facts.games)
    return replace(facts, games=tuple(games))


def results_alone(facts):
    return in_games(without_pitches(replace(facts, published=(), statcast=())), batted_balls=())


WITHHELD = {
    "nothing": lambda facts: facts,
    "Steamer and ZiPS": lambda facts: replace(facts, published=()),
    "Savant's earlier seasons": lambda facts: replace(facts, statcast=()),
    "this season's pitches and speed": without_pitches,
    "this season's contact": lambda facts: in_games(facts, batted_balls=()),
    "all four of those": results_alone,
    "minor-league lines": lambda facts: replace(facts, past=tuple(p for p in facts.past if p.level is Level.MAJORS)),
    "this season altogether": lambda facts: replace(facts, games=()),
}


class Study:
    def __init__(self, data, scorer, keep):
        self.archive, self.keep = Archive(data), keep
        self.section, self.league = cache(self._section), cache(self.archive.league)
        self.talent = cache(lambda year: TalentModel(self.section(year, "house", HouseParameters)))
        self._files = cache(self._file)
        spec = importlib.util.spec_from_file_location("scorer", scorer)
        self.scorer = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.scorer)
        self.scorer.read = cache(self.scorer.read)
        self.days = [date(year, *day) for year in SEASONS for day in STANDARD_DAYS]

    def _file(self, year):
        path = self.keep and self.keep / f"before-{year}.json"
        return ParameterFile.read(path) if path and path.exists() else ParameterFile(), path

    def _section(self, year, name, kind):
        parameters, path = self._files(year)
        try:
            return parameters.get(name, kind)
        except Refusal:
            parameters.put(name, SECTIONS[name](FitJob(self.archive, year, parameters, lambda steps, _: steps)))
        if path:
            parameters.write(path)
        return parameters.get(name, kind)

    def house(self, year):
        return House(self.section(year, "house", HouseParameters), self.section(year, "totals", TotalsParameters))

    def score(self, role, rows):
        return self.scorer.score_players(f"{role}s", pd.concat(rows, ignore_index=True), self.archive.data)

    def rates(self, role, days, change=WITHHELD["nothing"]):
        rows = []
        for day in days:
            players = list(map(change, self.archive.players(role, day)))
            rows.append(rate_rows(players, self.talent(day.year).assess(players, self.league(day)).mixes, day))
        return self.score(role, rows)["rates"]

    def rivals(self):
        for role in Role:
            published = read_table(self.archive.data, f"published_{role}s")
            theirs = published.query("kind == 'ros' and season == 2019 and as_of <= @LAST_RIVAL_DAY").as_of
            yield f"{role}s, 2021-23", self.rates(role, self.days)
            yield f"{role}s, 2019", self.rates(role, sorted(set(map(date.fromisoformat, theirs))))

    def inputs(self):
        for role in Role:
            errors = {}
            for name, change in WITHHELD.items():
                errors[name] = self.rates(role, self.days, change).query("vs == 'marcel'").set_index("stat").error
            yield f"{role}s, error with an input withheld", pd.DataFrame(errors).T.reset_index()

    def ranges(self):
        rates = pd.concat(rate_levels(self.archive, self.house(day.year), r, day) for r in Role for day in self.days)
        homers = pd.concat(home_run_levels(self.archive, self.house(day.year), day) for day in self.days)
        draw(homers, rates, PLOT)
        for keys in (["role", "stat"], ["role", "month"], ["role", "career"]):
            yield f"rates by {keys[1]}", coverage(rates, keys)
        yield "home runs by month", coverage(homers, ["month"])
        rows = [forecast_players(self.archive, self.house(day.year), Role.HITTER, [day]) for day in self.days]
        yield "home runs to come", self.score(Role.HITTER, rows)["home_run_totals"]


def main():
    parts = ("rivals", "inputs", "ranges")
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
