"""The cost of a posterior and a season projection after each of 2023's plate appearances.

It reads the history folder that the tests use, or the one under SMALLSAMPLE_TEST_DATA.
"""

import os
import time
from collections import defaultdict
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from scipy import stats

from benchmarks.figures import figure
from bot.backtest.archive import Archive
from bot.backtest.tables import TEAM_IDS, outcome_columns, read_table
from bot.parameters import load_parameters
from core.house.facts import Appearance
from core.house.model import House
from core.outcomes import EMPTY, Line, Role
from core.projection import count_spreads
from core.stats import STATS

DATA = Path(os.environ.get("SMALLSAMPLE_TEST_DATA", Path(__file__).parents[2] / "shared" / "data")) / "history"
YEAR = 2023
PLAIN_A_DAY = 12  # The baseline runs between the days' batches, so that both meet the same load.


def plain_update(home_runs, pa, left):
    """A beta interval, and a beta-binomial season total over 32 playing times."""
    alpha, beta = 10 + home_runs, 310 + pa - home_runs
    interval = stats.beta.ppf([0.1, 0.9], alpha, beta)
    times = np.linspace(0, left, 32).round()
    below = stats.betabinom.pmf(np.arange(80), times[:, None], alpha, beta).mean(axis=0).cumsum()
    return interval, np.searchsorted(below, [0.1, 0.5, 0.9])


def days_of_facts(archive):
    """Yield each day's league, and its hitters with their totals through yesterday and then each of the day's turns."""
    plays = read_table(archive.data, f"plate_appearances/{YEAR}")
    plays["line"] = [Line(*counts) for counts in outcome_columns(plays.outcome).to_numpy().tolist()]
    known = {facts.player.id: facts for facts in archive.players(Role.HITTER, date(YEAR, 12, 31))}
    totals = defaultdict(lambda: EMPTY)
    for text, rows in plays.groupby("date"):
        day, turns = date.fromisoformat(text), defaultdict(list)
        for batter, line, home in zip(rows.batter_id, rows.line, rows.home_team, strict=True):
            turns[batter].append(Appearance(day, line._replace(games=int(not turns[batter])), TEAM_IDS[home]))
        players = [
            replace(known[batter], games=(Appearance(day - timedelta(1), totals[batter]), *own), team_games_left=None)
            for batter, own in turns.items()
        ]
        yield archive.league(day), players
        totals.update({facts.player.id: Line.total(game.line for game in facts.games) for facts in players})


def measure():
    if not DATA.is_dir():
        raise SystemExit(f"There is no history folder at {DATA}.")
    house, stat = House(load_parameters().house, load_parameters().totals), STATS["hr"]
    model = house.models[Role.HITTER]
    batched = single = plain = 0.0
    updates = samples = 0
    for league, players in days_of_facts(Archive(DATA)):
        started = time.process_time()
        moments = model.reader.moments(players, league)
        spreads = count_spreads(model.assess(moments.rows(np.flatnonzero(moments.tally.today))).counts(stat))
        batched += time.process_time() - started
        updates += len(spreads)
        for facts in players[:PLAIN_A_DAY]:
            line, started = facts.games[0].line, time.process_time()
            plain_update(line.hr, line.pa, max(700 - line.pa, 31))
            between = time.process_time()
            _ = house.outlooks([facts], league)[0].project(stat).final.spread
            plain, single, samples = plain + between - started, single + time.process_time() - between, samples + 1
    baseline = 1e6 * plain / samples
    return [
        figure("Update and projection, a day's games batched", 1e6 * batched / updates, baseline, "µs", 0.1, n=updates),
        figure("Update and projection, one player alone, from his history up", 1e6 * single / samples, baseline, "µs"),
    ]


if __name__ == "__main__":
    print(*measure(), sep="\n")
