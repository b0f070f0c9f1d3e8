"""What a club is playing for today. It is chosen from the morning's odds, so that it holds all night."""

from collections.abc import Callable
from typing import NamedTuple

from core.clubs.formats import Prize
from core.clubs.race import PennantRace

LONG_SHOT = 0.01
_ALL_BUT_SURE = 0.97
_LABELS = {
    Prize.PLAYOFFS: "Playoff odds",
    Prize.DIVISION: "Division odds",
    Prize.BYE: "Odds of a bye",
    Prize.TITLE: "World Series odds",
}


class Aim(NamedTuple):
    label: str
    chance: Callable[[PennantRace], float]


def goal_aim(club: int, goal: Prize) -> Aim:
    return Aim(_LABELS[goal], lambda race: race.chance(club, goal))


def aims_of(race: PennantRace, club: int) -> list[Aim]:
    """Return what is still in doubt for the club, the nearest thing first. There may be nothing."""
    morning = race.morning.race()
    if race.morning.october:
        series = Aim("Series odds", lambda race: found.chance if (found := race.series(club)) else 0)
        found = morning.series(club)
        if not found or not found.chance:
            return []
        return [series] * (found.stage != race.morning.rules.rounds[0]) + [goal_aim(club, Prize.TITLE)]
    if morning.chance(club, Prize.PLAYOFFS) < LONG_SHOT:
        return consolations(morning, club)[:1]
    goals = (Prize.PLAYOFFS, Prize.DIVISION, Prize.BYE)
    in_doubt = [goal for goal in goals if LONG_SHOT <= morning.chance(club, goal) <= _ALL_BUT_SURE]
    return [goal_aim(club, in_doubt[0] if in_doubt else Prize.TITLE)]


def consolations(race: PennantRace, club: int) -> list[Aim]:
    """Return the marks that a club out of the race can still reach or fall to, the most open first."""
    games = sum(race.record(club)) + race.games_left(club)
    marks = {(games + 1) // 2: "Odds of finishing .500"}
    marks |= {wins: f"Odds of {wins} wins" for wins in (75, 70)}
    marks |= {games - losses + 1: f"Odds of avoiding {losses} losses" for losses in (90, 100, 110, 120)}
    aims = [Aim(label, _wins_chance(club, wins)) for wins, label in marks.items()]
    return sorted(
        (aim for aim in aims if 1 - _ALL_BUT_SURE <= aim.chance(race) <= _ALL_BUT_SURE),
        # Fans count .500 and 100 losses first, so those are preferred while they are at all in doubt.
        key=lambda aim: abs(aim.chance(race) - 0.5) - 0.35 * (".500" in aim.label or "100" in aim.label),
    )


def _wins_chance(club: int, wins: int) -> Callable[[PennantRace], float]:
    return lambda race: race.outlook(club).chance_of_wins(wins)
