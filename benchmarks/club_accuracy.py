"""Score forecasts of games and of clubs' seasons out of sample, and draw their calibration.

python -m benchmarks.club_accuracy --scorer score_season.py --keep FOLDER

Parameters and forecasts are kept in FOLDER, and made only if they are not there.
"""

import argparse
import subprocess
import sys
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bot.backtest.archive import Archive
from bot.backtest.jobs import FitJob, ForecastJob
from bot.backtest.registry import KINDS, SECTIONS
from bot.parameters import ParameterFile
from core.errors import Refusal
from tests.conftest import SHARED_DATA

DATA = SHARED_DATA / "history"
GAME_SEASONS = (2019, 2021, 2022)
TEAM_SEASONS = (2016, 2017, 2018, 2019, 2021, 2022)
STANDARD_DAYS = ((4, 15), (5, 1), (6, 1), (7, 1), (8, 1))


def fitted(archive, keep, before):
    path = keep / f"before-{before}.json"
    parameters = ParameterFile.read(path) if path.exists() else ParameterFile()
    for name in ("house", "totals", "clubs"):
        try:
            parameters.get(name, dict)
        except Refusal:
            parameters.put(name, SECTIONS[name](FitJob(archive, before, parameters, lambda steps, _: steps)))
            parameters.write(path)
    return parameters


def forecast(archive, keep, kind, year, fits):
    path = keep / f"{kind}-{year}.csv"
    if not path.exists():
        parameters = fitted(archive, keep, max(before for before in fits if before <= year))
        when = ([date(year, *day) for day in STANDARD_DAYS], ()) if kind == "teams" else ((), [year])
        KINDS[kind](ForecastJob(archive, parameters, *when, print)).to_csv(path, index=False)
    return pd.read_csv(path)


def draw_calibration(games, teams, path):
    played = pd.concat(pd.read_csv(DATA / f"games/{year}.csv.gz") for year in GAME_SEASONS)
    games = games.merge(played)
    ends = pd.concat(map(pd.read_csv, (DATA / "team_seasons").glob("*.csv.gz")))
    teams = teams.assign(season=teams.as_of.str[:4].astype(int)).merge(ends, on=["season", "team"])
    panels = {
        "The home club wins": (games.home_win_prob, games.home_score > games.away_score, np.linspace(0.2, 0.85, 14)),
        "A club makes the playoffs": (teams.make_playoffs, teams.made_playoffs, np.linspace(0, 1, 9)),
    }
    figure = Figure((8, 3.9), layout="constrained")
    for axes, (title, (said, happened, edges)) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        bins = pd.DataFrame({"said": said, "happened": happened}).groupby(np.digitize(said, edges[1:-1]))
        means, sizes = bins.mean()[bins.size() >= 20], bins.size()[bins.size() >= 20]
        axes.plot(edges, edges, color="0.7", linewidth=1)
        axes.errorbar(means.said, means.happened, np.sqrt(means.said * (1 - means.said) / sizes), fmt="o")
        axes.set(title=title, xlabel="Chance given", ylabel="How often it happened")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:.0%}")
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scorer", type=Path, required=True)
    parser.add_argument("--keep", type=Path, required=True)
    parser.add_argument("--fits", type=int, nargs="+", default=TEAM_SEASONS, help="the years to fit before")
    parser.add_argument("--plot", type=Path, default=Path("docs/images/club_calibration.png"))
    arguments, archive, found = parser.parse_args(), Archive(DATA), {}
    for kind, years in (("games", GAME_SEASONS), ("teams", TEAM_SEASONS)):
        found[kind] = pd.concat(forecast(archive, arguments.keep, kind, year, arguments.fits) for year in years)
        found[kind].to_csv(path := arguments.keep / f"{kind}.csv", index=False)
        subprocess.run([sys.executable, arguments.scorer, kind, path, "--data", DATA], check=True)
    draw_calibration(found["games"], found["teams"], arguments.plot)


if __name__ == "__main__":
    main()
