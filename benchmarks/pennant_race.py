"""The cost of simulating a season from mid-April, and of a play's new odds, on 2023's schedule."""

import time
from datetime import date

import numpy as np

from benchmarks.figures import figure
from bot.backtest.archive import Archive
from bot.backtest.club_history import ClubSeason, house_of
from bot.parameters import SHIPPED, ParameterFile, load_parameters
from core.clubs.formats import CLUBS, Prize
from core.clubs.race import Morning
from core.clubs.ratings import add_up
from core.clubs.simulation import SEASONS, Simulation
from tests.conftest import SHARED_DATA

DATA = SHARED_DATA / "history"
APRIL, SEPTEMBER = date(2023, 4, 15), date(2023, 9, 24)


def plain_seasons(morning):
    """Draw every game and count wins. It leaves out the seeding, the tie-breakers and October."""
    random, left, strong = np.random.default_rng(0), morning.schedule.left, morning.strengths
    strength = (strong.mean + random.normal(0, strong.doubt, (SEASONS, len(CLUBS)))).astype(np.float32)
    sides = left.sides.astype(np.float32)
    chances = 1 / (1 + np.exp(-strong.home_field - strength @ sides.T))
    return (random.random(chances.shape, dtype=np.float32) < chances).astype(np.float32) @ sides


def best_ms(work, times=3):
    spent = []
    for _ in range(times):
        started = time.process_time()
        work()
        spent.append(time.process_time() - started)
    return 1000 * min(spent)


def play_ms(morning, chances):
    race, games = morning.race(), list(morning.place)
    plays = [{game: chance} for game in games for chance in chances]
    return best_ms(lambda: [race.given(play).chance(CLUBS[0], Prize.PLAYOFFS) for play in plays], 1) / len(plays)


def measure():
    season = ClubSeason(Archive(DATA), house_of(ParameterFile.read(SHIPPED)), APRIL.year)
    # Who the players are makes no difference to the time.
    april, september = (
        Morning(load_parameters().clubs, day.year, day, season.known_on(day), add_up({}, ()))
        for day in (APRIL, SEPTEMBER)
    )
    ours = best_ms(lambda: Simulation(april.schedule, april.strengths, APRIL.year).endings())
    swings, live = best_ms(april.work_ahead, 1), np.linspace(0.01, 0.99, 40)
    september.work_ahead()
    return [
        figure(
            "20,000 seasons from April 15, through the World Series",
            ours,
            best_ms(lambda: plain_seasons(april)),
            "ms",
            0.25,
        ),
        figure("What each of the day's games is worth, once a morning", swings, None, "ms"),
        figure("Thirty clubs' odds after a play, April", play_ms(april, live), 1, "ms", 1),
        figure("Thirty clubs' odds after a play, the last week", play_ms(september, live), 1, "ms", 1),
        figure("The same after a game's last play, with clinches proved", play_ms(september, (0, 1)), None, "ms"),
    ]


if __name__ == "__main__":
    print(*measure(), sep="\n")
