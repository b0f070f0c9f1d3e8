"""What if a club wins so many of its next games?"""

from itertools import takewhile

import numpy as np

from core.clubs.certainty import settled
from core.clubs.formats import CLUBS, ROW
from core.clubs.outlook import ClubOutlook
from core.clubs.race import PennantRace, bounded
from core.clubs.simulation import Simulation, luck
from core.clubs.strength import SLOPE
from core.errors import Refusal
from core.games import GameState
from core.outcomes import Ints


def games_to_play(race: PennantRace, club: int) -> tuple[int, int]:
    """Return the club's games left in its present or next series, and the most that can be imagined."""
    if race.morning.october:
        series = race.series(club)
        if not series or series.opponent is None or series.chance in (0, 1):
            return 0, 0
        return series.stage.wins_needed - series.wins, len(series.stage.hosts) - series.wins - series.losses
    games = race.morning.schedule.left.only(_next_games(race, club))
    pairs = list(zip(games.home.tolist(), games.away.tolist(), strict=True))
    return len(list(takewhile(lambda pair: pair == pairs[0], pairs))), len(pairs)


def suppose(race: PennantRace, club: int, wins: int, losses: int) -> ClubOutlook:
    """Replay the morning's seasons with the stretch in them, its wins falling on any of its games alike."""
    if race.morning.october:
        return _in_october(race, club, wins, losses)
    morning, row = race.morning, ROW[club]
    schedule, strong, left = morning.schedule, morning.strengths, morning.schedule.left
    places, rest = np.split(_next_games(race, club), [wins + losses])
    ids, at_home = left.ids[places].tolist(), left.home[places] == row
    won = np.argsort(np.argsort([luck(game_id) for game_id in ids], axis=0), axis=0) < wins
    live = dict(zip(morning.tonight.ids.tolist(), race.tonight.tolist(), strict=True))

    now = morning.chances.copy()
    now[schedule.tonight] = race.tonight
    surprise = wins - np.where(at_home, now[places], 1 - now[places]).sum()
    shown = (now - morning.chances) @ left.sides + surprise * (np.arange(len(CLUBS)) == row)
    # Each game of a long stretch teaches less than the one before.
    learnt = strong._replace(mean=strong.mean + shown * strong.lessons / (1 + strong.lessons * SLOPE * len(places)))
    forced = {**live, **dict(zip(ids, won == at_home[:, None], strict=True))}
    odds = Simulation(schedule, learnt, morning.year, forced).endings().odds

    beat = race.beat
    if not wins or not losses:  # Otherwise it is not known who was beaten, and nothing new is called certain.
        beat = beat + left.only(places).wins(1.0 * (at_home == bool(wins)))
    playoffs, division, *_, title = bounded(odds, *settled(beat, schedule.meetings, morning.year))[:, row].tolist()
    chances, before = learnt.chances(left.only(rest)), race.outlook(club)
    return before._replace(
        wins=before.wins + wins,
        losses=before.losses + losses,
        games_left=len(rest),
        expected_wins=before.wins + wins + float(np.where(left.home[rest] == row, chances, 1 - chances).sum()),
        playoffs=playoffs,
        division=division,
        title=title,
    )


def _next_games(race: PennantRace, club: int) -> Ints:
    """Return the places in the schedule's `left` of the club's unfinished games, in order."""
    morning, left = race.morning, race.morning.schedule.left
    mine = left.sides[:, ROW[club]] != 0
    mine[morning.schedule.tonight] &= race.tonight % 1 > 0
    places = np.flatnonzero(mine)
    # A game that waits for a new date comes last.
    waiting = [id_ not in morning.games or morning.games[id_].state is GameState.POSTPONED for id_ in left.ids[places]]
    return places[np.argsort(waiting, kind="stable")]


def _in_october(race: PennantRace, club: int, wins: int, losses: int) -> ClubOutlook:
    series, october = race.series(club), race.morning.october
    if not (series and series.opponent and october):
        raise ValueError("the club is in no series")
    needed, wins, losses = series.stage.wins_needed, series.wins + wins, series.losses + losses
    if max(wins, losses) > needed:
        raise Refusal(f"The series would be over before that: it is {series.wins}-{series.losses}, first to {needed}.")
    title = october.odds(race.tonight, {(ROW[club], ROW[series.opponent]): (wins, losses)})[-1, ROW[club]]
    return race.outlook(club)._replace(title=float(title))
