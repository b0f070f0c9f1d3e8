"""Whether a prior on a total means what the fan said, over real seasons.

    python -m benchmarks.priors_on_totals --data DIR [--params FILE] [--without-published]

Every player who played, or whom the house expected to, gets Opening Day priors from several kinds of fan. They are
scored as the contest scores them, and their projections are read on the first of each month.
"""

import argparse
from datetime import date
from math import log
from pathlib import Path

import numpy as np
import pandas as pd

from bot.backtest.archive import Archive
from bot.parameters import ParameterFile, load_parameters
from core.contest.scoring import MAX_LIVE_CALLS, POINTS_PER_DOUBLING
from core.contest.totals import TotalStakes
from core.errors import Refusal
from core.guesses import Guess, GuessShape
from core.house.model import House
from core.house.parameters import HouseParameters
from core.house.totals.parameters import TotalsParameters
from core.outcomes import Line, Role
from core.outlook import project_all
from core.projection import Forecast
from core.reweighting import check_possible, reweigh, weigh
from core.stats import STATS

KEYS = {Role.HITTER: ("hr", "hits", "rbi", "sb", "pa"), Role.PITCHER: ("p_so", "w", "sv", "ip")}
MONTHS = (5, 6, 7, 8, 9)
FEWEST_PA = 100  # That he had, or was expected to have.
ROOKIE_PA = 130  # In the majors before the season.
FANS = {
    "exact": lambda house, total: total,
    "halfway": lambda house, total: (house + total) / 2,
    "half the house": lambda house, total: house / 2,
    "double the house": lambda house, total: house * 2,
}


def seasons(archive, house, year):
    """Yield each player's kind, whether he was expected to play, his real total, and
    the house's forecasts on Opening Day and month by month."""
    days = [archive.season(year).first_day, *(date(year, month, 1) for month in MONTHS)]
    for role, keys in KEYS.items():
        ended = {facts.player.id: facts for facts in archive.players(role, date(year, 12, 31))}
        lines = {id_: Line.total(game.line for game in facts.games) for id_, facts in ended.items()}
        played = [id_ for id_, line in lines.items() if line.pa >= FEWEST_PA]
        opening = [facts for facts in archive.players(role, days[0], played) if role in facts.player.roles]
        views = dict(zip((f.player.id for f in opening), house.outlooks(opening, archive.league(days[0])), strict=True))
        ids = sorted(id_ for id_, view in views.items() if id_ in played or view.time.mean >= FEWEST_PA)
        outlooks = [[views[id_] for id_ in ids]]
        for day in days[1:]:
            known = {facts.player.id: facts for facts in archive.players(role, day, ids)}
            outlooks.append(house.outlooks([known[id_] for id_ in ids], archive.league(day)))
        career = {f.player.id: sum(past.line.pa for past in f.past if past.level == 1) for f in opening}
        for stat in map(STATS.get, keys):
            for id_, *path in zip(ids, *(project_all(stat, each) for each in outlooks), strict=True):
                line = lines.get(id_, Line())
                lost_time = line.pa < views[id_].time.mean / 2
                kind = "rookie" if career[id_] < ROOKIE_PA else "hurt or benched" if lost_time else "other"
                expected = views[id_].time.mean >= FEWEST_PA
                yield (
                    kind,
                    expected,
                    stat.of(line),
                    [Forecast.of_total(stat, p.so_far, p.totals.pmf, p.most) for p in path],
                )


def judge(kind, expected, total, path):
    """Yield a row for each fan. One with no foresight cannot pick a player for having gone on to play."""
    house, stat = path[0], path[0].stat
    for fan, say in FANS.items():
        if not expected and fan.endswith("the house"):
            continue
        number = round(say(house.expected, total))
        guesses = (Guess(GuessShape.ABOUT, number),)
        row = {"fan": fan, "kind": kind, "stat": stat.key, "refused": False}
        try:
            check_possible(guesses, house)
        except Refusal:
            yield row | {"refused": True}
            continue
        if abs(number - house.expected) <= 0.5:  # It would not be entered.
            continue
        stakes = TotalStakes.freeze(guesses, weights := weigh(guesses, house), house, 0.0)
        worth = stakes.price(Forecast.of_total(stat, total, [1.0], total), 1.0).worth
        row["points"] = POINTS_PER_DOUBLING * log(worth / (stakes.opening.worth + stakes.forfeit), 2)
        if fan == "exact":
            seen = [(reweigh(weights, now).expected, now.expected) for now in path]
            # How far the projection ever lies outside the stretch between the fan's number and the house's.
            row["stray"] = max(max(own - max(number, now), min(number, now) - own, 0) for own, now in seen)
            row["number"] = number
        yield row


def report(rows):
    table = pd.DataFrame(rows)
    scored = table[~table.refused]
    points = scored.groupby(["fan", "kind"], sort=False).points
    summary = points.agg(calls="size", mean="mean", least="min", gained=lambda each: (each > 0).mean())
    exact, rng = scored[scored.fan == "exact"], np.random.default_rng(0)
    by_fan = {fan: each.points.to_numpy() for fan, each in scored.groupby("fan")}
    contests = pd.DataFrame({fan: rng.choice(each, (2000, MAX_LIVE_CALLS)).sum(axis=1) for fan, each in by_fan.items()})
    strays = exact.groupby("stat", sort=False).stray.describe(percentiles=[0.5, 0.99])[["count", "50%", "99%", "max"]]
    fifteen = exact[(exact.stat == "hr") & (exact.number == 15)].stray
    return "\n\n".join(
        [
            f"Points for one call\n{summary.sort_index().round(2)}",
            f"Share of 2,000 contests of {MAX_LIVE_CALLS} calls each that a fan wins\n"
            f"{contests.idxmax(axis=1).value_counts(normalize=True).to_string()}",
            f"...and in which he beats the house\n{(contests > 0).mean().to_string()}",
            f"How far an exact fan's projection ever strays from both his number and the house's\n{strays.round(1)}",
            f"Of {len(fifteen)} hitters of 15 home runs: at most {fifteen.max():.1f}",
            f"Real totals refused: {table[table.fan == 'exact'].refused.sum()}",
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--params", type=Path)
    parser.add_argument("--years", type=int, nargs="+", default=[2021, 2022, 2023])
    parser.add_argument("--without-published", action="store_true", help="so that the house knows less of rookies")
    arguments = parser.parse_args()
    archive = Archive(arguments.data, {"published"} if arguments.without_published else ())
    if file := arguments.params and ParameterFile.read(arguments.params):
        house = House(file.get("house", HouseParameters), file.get("totals", TotalsParameters))
    else:
        house = House(load_parameters().house, load_parameters().totals)
    found = (season for year in arguments.years for season in seasons(archive, house, year))
    print(report([row for season in found for row in judge(*season)]))


if __name__ == "__main__":
    main()
