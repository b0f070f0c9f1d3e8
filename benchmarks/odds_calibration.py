"""Do the odds that `/odds` states for home-run marks come true as often as stated?

python -m benchmarks.odds_calibration --data DIR
"""

import argparse
from datetime import date
from pathlib import Path

import pandas as pd

from bot.backtest.archive import Archive
from bot.backtest.fit import fit_house
from core.house.model import House
from core.odds import chance_of
from core.outcomes import Role
from core.reading.marks import Mark
from core.stats import STATS

MARKS = (10, 15, 20, 25, 30, 35, 40, 45, 50)
MONTHS = (5, 6, 7, 8, 9)
EDGES = (0, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 1)


def stated_odds(archive, house, years, months=MONTHS):
    """Ask about every open mark on Opening Day and the first of each month, for everyone who has lately played."""
    rows = []
    for year in years:
        finals = archive.stints(Role.HITTER, year).groupby("player_id").hr.sum()
        for day in (archive.season(year).first_day, *(date(year, month, 1) for month in months)):
            players = [facts for facts in archive.players(Role.HITTER, day) if _on_a_club(facts, year)]
            for facts, outlook in zip(players, house.outlooks(players, archive.league(day)), strict=True):
                projection, final = outlook.project(STATS["hr"]), finals.get(facts.player.id, 0)
                rows += [
                    (year, max(day.month, 4), chance_of(Mark(STATS["hr"], mark, True), projection), final >= mark)
                    for mark in MARKS
                    if mark > outlook.banked.hr
                ]
    return pd.DataFrame(rows, columns=["year", "month", "stated", "happened"])


def calibration(odds, edges=EDGES):
    bands = odds.groupby(pd.cut(odds.stated, edges, include_lowest=True), observed=True)
    return bands.agg(questions=("stated", "size"), stated=("stated", "mean"), happened=("happened", "mean"))


def _on_a_club(facts, year):
    """A hitter who has batted this season or last. Nothing later decides who is asked about."""
    return facts.player.position != "P" and bool(facts.games or any(line.season == year - 1 for line in facts.past))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the history folder")
    parser.add_argument("--before", type=int, default=2021, help="fit before this season, and test from it on")
    arguments = parser.parse_args()
    archive = Archive(arguments.data)
    house = House(fit_house(archive, arguments.before))
    odds = stated_odds(archive, house, [year for year in archive.played_seasons if year >= arguments.before])
    print(calibration(odds).round(4))
    for name in ("year", "month"):
        print(odds.groupby(name)[["stated", "happened"]].sum().round())


if __name__ == "__main__":
    main()
