"""Do win probabilities come true as often as stated, and how far are they from MLB's own?

python -m benchmarks.win_probability --data DIR [--mlb SAVED_WIN_PROBABILITY.json.gz]
"""

import argparse
import gzip
import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from bot.backtest.fit_win_probability import fit_win_probability, read_states
from bot.backtest.tables import seasons_in
from core.games import Situation
from core.win_probability import HOME_ADVANTAGE, Rules, WinProbability


def situation_of(inning, top, outs, bases, lead):
    return Situation(inning, top, outs, (bases & 1, bases & 2, bases & 4), max(-lead, 0), max(lead, 0))


def stated(parameters, states, openings):
    """Give the chance before every event. `openings` holds the first-pitch chances that are known, by game."""
    model = cache(lambda innings, opening: WinProbability(parameters, Rules(innings), opening))
    chance = cache(lambda innings, opening, *situation: model(innings, opening).at(situation_of(*situation)))
    rows = states.assign(opening=states.game_id.map(openings).fillna(HOME_ADVANTAGE).round(2))
    return [
        chance(*row)
        for row in rows[["innings", "opening", "inning", "top", "outs", "bases", "lead"]].itertuples(index=False)
    ]


def deciles(states):
    bands = states.groupby(np.minimum(states.stated * 10 // 1, 9))
    table = bands.agg(events=("stated", "size"), stated=("stated", "mean"), happened=("home_won", "mean"))
    return table.assign(miss=table.stated - table.happened)


def against_mlb(parameters, path):
    """Return ours less MLB's after each play. MLB's figure treats the sides as even."""
    model, gaps = WinProbability(parameters, Rules(), 0.5), []
    for play in json.loads(gzip.decompress(path.read_bytes())):
        on = [f"postOn{base}" in play["matchup"] for base in ("First", "Second", "Third")]
        about, lead = play["about"], play["result"]["homeScore"] - play["result"]["awayScore"]
        after = situation_of(
            about["inning"], about["isTopInning"], play["count"]["outs"], int(np.dot(on, (1, 2, 4))), lead
        )
        gaps.append(model.at(after) - play["homeTeamWinProbability"] / 100)
    return np.array(gaps)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the history folder")
    parser.add_argument("--before", type=int, default=2021, help="fit before this season, and test from it on")
    parser.add_argument("--games", type=Path, help="first-pitch chances from `smallsample forecast games`")
    parser.add_argument("--mlb", type=Path, help="a saved answer of /api/v1/game/GAMEPK/winProbability")
    arguments = parser.parse_args()
    parameters = fit_win_probability(arguments.data, arguments.before)
    years = [year for year in seasons_in(arguments.data / "events") if year >= arguments.before]
    openings = pd.read_csv(arguments.games, index_col="game_id").home_win_prob if arguments.games else {}
    states = read_states(arguments.data, years)
    states["stated"] = stated(parameters, states, openings)
    print(deciles(states).round(3))
    for name, part in {
        "All": states,
        "Extra innings": states[states.inning > states.innings],
        "Seven-inning games": states[states.innings == 7],
    }.items():
        brier, worst = ((part.stated - part.home_won) ** 2).mean(), deciles(part).miss.abs().max()
        print(f"{name}: {part.game_id.nunique():,} games, Brier score {brier:.4f}, worst decile off by {worst:.1%}")
    if arguments.mlb:
        gaps = np.abs(against_mlb(parameters, arguments.mlb))
        print(f"Against MLB's on {len(gaps)} plays: {gaps.mean():.1%} apart on average, {gaps.max():.1%} at most")


if __name__ == "__main__":
    main()
