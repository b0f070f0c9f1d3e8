"""Rest-of-season totals against the published ones, each season with parameters fitted before it.

python -m benchmarks.totals --data DIR --scorer score_season.py --keep FOLDER
"""

import argparse
import importlib.util
from datetime import date
from functools import cached_property
from pathlib import Path

import pandas as pd

from bot.backtest.archive import Archive
from bot.backtest.forecast_totals import forecast_totals
from bot.backtest.jobs import FitJob
from bot.backtest.registry import SECTIONS
from bot.backtest.tables import read_folder
from bot.parameters import ParameterFile
from core.errors import Refusal
from core.house.model import House
from core.house.parameters import HouseParameters
from core.house.totals.parameters import TotalsParameters
from core.outcomes import Role

SEASONS = (2021, 2022, 2023)
STANDARD_DAYS = ((4, 15), (5, 1), (6, 1), (7, 1), (8, 1))
WITHHELD = ((), ("rosters",), ("published",))


def house_before(archive, year, keep):
    """Return the house as it could have been fitted before a season. Fits are kept in a folder, and reused."""
    path = keep / f"before-{year}.json"
    file, sections = ParameterFile.read(path) if path.exists() else ParameterFile(), []
    for name, kind in (("house", HouseParameters), ("totals", TotalsParameters)):
        try:
            file.get(name, kind)
        except Refusal:
            file.put(name, SECTIONS[name](FitJob(archive, year, file, lambda steps, _: steps)))
            file.write(path)
        sections.append(file.get(name, kind))
    return House(*sections)


class Scored(Archive):
    """Only the players on a rival's depth chart. No other is scored in season, and there are thousands."""

    def players(self, role, as_of, also=()):
        lines = self._rivals[role].query("season == @as_of.year and system != 'zips'")
        listed = set(lines.mlbam_id)
        return [facts for facts in super().players(role, as_of, also) if facts.player.id in listed]

    @cached_property
    def _rivals(self):
        return {role: read_folder(self.data, f"published_{role}_lines") for role in Role}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the history folder")
    parser.add_argument("--scorer", type=Path, required=True, help="the score_season.py that comes with it")
    parser.add_argument("--keep", type=Path, required=True, help="a folder for the fits, which are reused")
    parser.add_argument("--parts", nargs="+", default=["opening", "season", "2019"], help="opening, season or 2019")
    arguments = parser.parse_args()
    spec = importlib.util.spec_from_file_location("scorer", arguments.scorer)
    spec.loader.exec_module(scorer := importlib.util.module_from_spec(spec))
    whole, archive = Archive(arguments.data), Scored(arguments.data)

    def report(title, rival, days, facts=archive):
        rows = [forecast_totals(facts, house_before(whole, day.year, arguments.keep), [day]) for day in days]
        tables = scorer.score_totals(pd.concat(rows, ignore_index=True), arguments.data)
        table = tables["totals"].query("vs == @rival", local_dict={"rival": rival}).merge(tables["ranges"])
        print(f"{title}: mean ratio {table.ratio.mean():.3f}")
        print(table.to_string(index=False, float_format="%.3f"), end="\n\n", flush=True)

    if "opening" in arguments.parts:
        for withheld in WITHHELD:
            title = f"Opening Day, without {' or '.join(withheld)}" if withheld else "Opening Day"
            facts = Archive(arguments.data, withheld) if withheld else whole
            report(title, "atc Opening Day", [archive.season(year).first_day for year in SEASONS], facts)
    if "season" in arguments.parts:
        report("In season", "steamer prorated", [date(year, *day) for year in SEASONS for day in STANDARD_DAYS])
    if "2019" in arguments.parts:
        theirs = read_folder(arguments.data, "published_hitter_lines").query("kind == 'ros' and season == 2019")
        report("2019", "depthcharts rest-of-season", sorted(set(map(date.fromisoformat, theirs.as_of))))


if __name__ == "__main__":
    main()
