"""The cost of a followed hitter's posterior and season projection after his next plate appearance.

It runs what a post runs, `Performance.shift`, on real games from the middle of 2023. It reads the history folder that
the tests use, or the one under SMALLSAMPLE_TEST_DATA.
"""

import gc
import os
import time
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
from scipy import stats

from benchmarks.figures import figure
from bot.backtest.archive import Archive
from bot.clock import SystemClock
from bot.features.following.game.performances import Performance, SeasonSoFar
from bot.parameters import load_parameters
from bot.seasons.directory import Directory
from bot.seasons.record_book import RecordBook
from bot.seasons.records import Record
from core.game_lines import Credit, GameLine, credited
from core.house.model import House
from core.outcomes import OUTCOME_COUNT, Outcome, Role
from core.outlook import project_all
from core.stats import STATS

DATA = Path(os.environ.get("SMALLSAMPLE_TEST_DATA", Path(__file__).parents[2] / "shared" / "data")) / "history"
DAY = date(2023, 7, 1)
HITTERS = 120
STAT = STATS["hr"]


def plain_update(home_runs, pa, left):
    """A beta interval, and a beta-binomial season total over 32 playing times."""
    alpha, beta = 10 + home_runs, 310 + pa - home_runs
    interval = stats.beta.ppf([0.1, 0.9], alpha, beta)
    times = np.linspace(0, left, 32).round()
    below = stats.betabinom.pmf(np.arange(80), times[:, None], alpha, beta).mean(axis=0).cumsum()
    return interval, np.searchsorted(below, [0.1, 0.5, 0.9])


def game_line(facts, number, game, turns=None):
    """Store a game as the feed would, with a credit for each turn, or for only the first few."""
    outcomes = [Outcome(place) for place in range(OUTCOME_COUNT) for _ in range(game.line[place])][:turns]
    balls = iter(game.batted_balls)
    credits = []
    for index, outcome in enumerate(outcomes):
        speed, angle = next(balls, (None, None)) if outcome >= Outcome.SINGLE else (None, None)
        credits.append(Credit(index=index, outcome=outcome, ended_at=0.0, seen_at=0.0, speed=speed, angle=angle))
    line = game.line if turns is None else credited(credits)._replace(games=1)
    about = (number, facts.player.id, facts.role, DAY.year, game.day, 1, line, turns is None)
    return GameLine(*about, home_id=game.home_id, credits=tuple(credits))


def followed(archive):
    """Yield the season of each of the day's busiest hitters, and his game after each of its turns."""
    league, playing = archive.league(DAY), archive.players(Role.HITTER, date.fromordinal(DAY.toordinal() + 1))
    playing = [facts for facts in playing if facts.games and facts.games[-1].day == DAY]
    for facts in sorted(playing, key=lambda facts: -len(facts.games))[:HITTERS]:
        *earlier, today = facts.games
        official = tuple(game_line(facts, number, game) for number, game in enumerate(earlier, 1))
        record = Record(
            facts.player, facts.role, league, facts.past, facts.statcast, official, (), 81, (), facts.published
        )
        turns = [game_line(facts, len(earlier) + 1, today, count + 1) for count in range(today.line.pa)]
        yield SeasonSoFar(record, None, True, ""), turns


def measure():
    if not DATA.is_dir():
        raise SystemExit(f"There is no history folder at {DATA}.")
    parameters, clock = load_parameters(), SystemClock()
    house = House(parameters.house, parameters.totals)
    book, games = RecordBook(clock, house, Directory(clock, None)), list(followed(Archive(DATA)))
    first, later, plain = [], [], []
    gc.collect()
    gc.freeze()  # As the bot does. One full collection of the history would outweigh all the updates.
    for season, turns in games:
        line = season.record.line
        for before, after in zip([None, *turns], turns, strict=False):
            started = time.process_time()
            plain_update(line.hr, line.pa, 700 - line.pa)
            between = time.process_time()
            _ = Performance(season.record.player, Role.HITTER, before, after, season, book).shift(STAT).after.expected
            plain.append(between - started)
            (later if before else first).append(time.process_time() - between)
    league, started = replace(games[0][0].record.league), time.process_time()  # A copy has nobody's morning kept.
    project_all(STAT, house.outlooks([replace(season.record.facts) for season, _ in games], league))
    batched, baseline = (time.process_time() - started) / len(games), 1e6 * np.mean(plain)
    return [
        figure("A followed hitter's next plate appearance, as posts do it", 1e6 * np.mean(later), baseline, "µs", 0.5),
        figure("His first of the day, from his history up", 1e6 * np.mean(first), baseline, "µs"),
        figure("A hitter from his history up, in a batch as /leaders does it", 1e6 * batched, baseline, "µs"),
    ]


if __name__ == "__main__":
    print(*measure(), sep="\n")
