import numpy as np
import pandas as pd
import pytest

from bot.backtest.tables import TEAM_IDS
from core.clubs.certainty import settled
from core.clubs.formats import CLUBS, LEAGUES, ROW, format_of
from core.clubs.schedule import LeagueSchedule
from core.clubs.seeding import FinalTable, Members, seeds
from core.clubs.simulation import Simulation
from core.clubs.strength import Strengths
from tests.core.clubs.leagues import BAL, BOS, NYY, TB, TOR, day, season


def field(beat, year, league):
    members, meetings = Members.of(league, year), beat + beat.T
    rows, inside = members.rows, np.ix_(members.rows, members.rows)
    wins, lots = beat.sum(axis=1, dtype=np.int16)[rows, None], np.zeros((len(rows), 1), dtype=np.int16)
    table = FinalTable(members, wins, meetings.sum(axis=1)[rows], beat[inside][..., None], meetings[inside], lots)
    return [CLUBS[row] for row in rows[seeds(table, format_of(year))[:, 0]]]


def real_games(shared_data, year):
    games = pd.read_csv(shared_data / f"history/games/{year}.csv.gz").query("home_score != away_score")
    home, away = (games[side].map(TEAM_IDS).map(ROW) for side in ("home_team", "away_team"))
    won = games.home_score > games.away_score
    return games.assign(winner=home.where(won, away), loser=away.where(won, home))


def beaten(games):
    beat = np.zeros((30, 30), dtype=np.int64)
    np.add.at(beat, (games.winner, games.loser), 1)
    return beat


@pytest.mark.parametrize("year", range(2010, 2024))
def test_a_real_season_gives_its_real_field(shared_data, year):
    real = pd.read_csv(shared_data / "history/team_seasons/to_2023.csv.gz").query(f"season == {year}")
    fields = [field(beaten(real_games(shared_data, year)), year, league) for league in LEAGUES]
    assert {*fields[0], *fields[1]} == set(real[real.made_playoffs == 1].team.map(TEAM_IDS))
    assert {*fields[0][:3], *fields[1][:3]} == set(real[real.won_division == 1].team.map(TEAM_IDS))


@pytest.mark.parametrize(
    ("year", "league", "order"),
    [
        (2020, "AL", "TBA OAK MIN CLE NYA HOU CHA TOR"),
        (2020, "NL", "LAN ATL CHN SDN SLN MIA CIN MIL"),
        (2022, "NL", "LAN ATL SLN NYN SDN PHI"),
        (2023, "AL", "BAL HOU MIN TBA TEX TOR"),
        (2023, "NL", "ATL LAN MIL PHI MIA ARI"),
    ],
)
def test_real_ties_give_the_real_seeds(shared_data, year, league, order):
    assert field(beaten(real_games(shared_data, year)), year, league) == [TEAM_IDS[code] for code in order.split()]


@pytest.mark.parametrize("year", [2013, 2018, 2020, 2021, 2022, 2023])
def test_nothing_called_certain_in_a_real_september_was_undone(shared_data, year):
    games = real_games(shared_data, year)
    final = beaten(games)
    ended_in, ended_out = settled(final, final + final.T, year)
    assert (ended_in ^ ended_out).all()
    for date in sorted(set(games.date))[-20:]:
        clinched, out = settled(beaten(games[games.date < date]), final + final.T, year)
        assert not (clinched & ended_out).any()
        assert not (out & ended_in).any()


def east(series):
    """The clubs named finish level, ahead of the rest. What they lack against each other they make up in the NL."""
    beat = np.zeros((30, 30), dtype=np.int64)
    for (one, other), (won, lost) in series.items():
        beat[ROW[one], ROW[other]], beat[ROW[other], ROW[one]] = won, lost
    for club in (BAL, BOS, NYY):
        row = ROW[club]
        beat[row, ROW[144]], beat[ROW[144], row] = 60 - beat[row].sum(), 30 - beat[:, row].sum()
    return field(beat, 2023, "AL")


def test_taking_both_series_beats_a_better_combined_record():
    order = east({(BAL, BOS): (7, 6), (BAL, NYY): (7, 6), (BOS, NYY): (13, 0)})
    assert (order[0], order[3], order[4]) == (BAL, BOS, NYY)


def test_a_circle_goes_to_the_combined_record_and_then_starts_again():
    order = east({(BAL, BOS): (7, 6), (NYY, BAL): (11, 2), (BOS, NYY): (7, 6)})
    assert (order[0], order[3], order[4]) == (NYY, BAL, BOS)


def test_even_series_go_to_the_record_in_the_division():
    even = {(BAL, BOS): (6, 6), (BAL, NYY): (6, 6), (BOS, NYY): (6, 6)}
    order = east({**even, (BOS, TB): (9, 4), (NYY, TOR): (7, 6), (BAL, TB): (5, 8)})
    assert (order[0], order[3], order[4]) == (BOS, NYY, BAL)


@pytest.mark.parametrize(
    ("date", "club", "goal", "clinched"),
    [
        ("2023-09-10", "ATL", 0, True),
        ("2023-09-13", "ATL", 1, True),
        ("2023-09-16", "LAN", 1, True),  # By a tie-breaker.
        ("2023-09-17", "TBA", 0, True),  # Only because the Rangers and the Mariners had yet to play each other.
        ("2023-09-22", "MIN", 1, True),
        ("2023-09-24", "NYA", 0, False),
        ("2023-09-30", "SEA", 0, False),
    ],
)
def test_real_races_are_settled_on_the_day_that_they_were(shared_data, date, club, goal, clinched):
    games = real_games(shared_data, year := int(date[:4]))
    meetings = beaten(games) + beaten(games).T
    morning, night = (
        settled(beaten(games[known]), meetings, year) for known in (games.date < date, games.date <= date)
    )
    assert [state[not clinched][goal, ROW[TEAM_IDS[club]]] for state in (morning, night)] == [False, True]


@pytest.mark.parametrize("year", [2020, 2021, 2023])
def test_no_ending_undoes_what_is_called_certain(year):
    """Short seasons have ties of every kind."""
    called = 0
    for seed in range(5):
        schedule = LeagueSchedule.on(day(22), season(24, seed))
        clinched, out = settled(schedule.beat, schedule.meetings, year)
        even = Strengths(np.zeros(30), 0.17, 0.0, np.zeros(30), np.zeros(30))
        reached = Simulation(schedule, even, year).reached
        assert reached[clinched].all()
        assert not reached[out].any()
        called += clinched.sum() + out.sum()
    assert called > 120
