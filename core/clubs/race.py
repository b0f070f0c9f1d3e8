"""The pennant race: one simulation each morning, and the odds at any moment of the day that follows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache

import numpy as np

from core.clubs.certainty import settled
from core.clubs.formats import CLUBS, ROW, Prize
from core.clubs.outlook import ClubOutlook
from core.clubs.ratings import Ratings
from core.clubs.schedule import LeagueSchedule, between_clubs, last_day_of
from core.clubs.seeding import SEEDED_GOALS, Flags
from core.clubs.series import October, Series
from core.clubs.simulation import SEASONS, Simulation, kinds_of_seed
from core.clubs.strength import SLOPE, ClubModel, ClubParameters
from core.clubs.swings import Swings
from core.games import Game
from core.outcomes import Floats, Ints

GOAL_ROW = {goal: row for row, goal in enumerate(Prize)}
_OPEN = 0.25 / SEASONS  # What is still possible is never given a chance of 0, nor what is unproven one of 1.


class Morning:
    """Everything that takes time to work out. It knows nothing of today's results."""

    def __init__(
        self, parameters: ClubParameters, year: int, day: date, games: Sequence[Game], ratings: Ratings
    ) -> None:
        self.year, self.day, self.ratings = year, day, ratings
        self.schedule = schedule = LeagueSchedule.on(day, games)
        self.model = ClubModel(parameters, schedule, ratings)
        self.strengths = self.model.strengths()
        self.chances = self.strengths.chances(schedule.left)
        simulation = Simulation(schedule, self.strengths, year)
        self.rules, self.endings = simulation.rules, simulation.endings()
        self.october: October | None = None
        self.later_games = np.abs(np.delete(schedule.left.sides, schedule.tonight, axis=0)).sum(axis=0).astype(int)
        self.lessons = self.strengths.lessons * SLOPE * self.later_games  # In wins.
        if len(schedule.left.ids):
            self.tonight = schedule.left.only(schedule.tonight)
        else:
            fields = [m.rows[field[:, 0]] for m, field in zip(simulation.members, simulation.fields, strict=True)]
            shares = schedule.beat.sum(axis=1) / np.maximum(schedule.meetings.sum(axis=1), 1)
            self.october = October(day, games, fields, shares, self.rules, self.strengths)
            self.tonight = self.october.tonight
        self.place = {game_id: place for place, game_id in enumerate(self.tonight.ids.tolist())}
        self.games = {game.id: game for game in games if between_clubs(game) and last_day_of(game) >= day}
        self.settled = lru_cache(maxsize=128)(self._settled)

    @cached_property
    def swings(self) -> Swings:
        # The seasons are played again rather than kept all day, since they take some 15 MB.
        simulation = Simulation(self.schedule, self.strengths, self.year)
        return Swings(simulation, self.chances[self.schedule.tonight], self.lessons)

    def work_ahead(self) -> None:
        """Do now what the first play of the night would otherwise wait for."""
        self.race().given(dict.fromkeys(self.place, 0.5)).chance(CLUBS[0], Prize.TITLE)

    def race(self) -> "PennantRace":
        """Return the race before any starter is named."""
        return PennantRace(self, self.strengths.chances(self.tonight))

    def _settled(self, results: tuple[float, ...]) -> tuple[Flags, Flags]:
        beat = self.schedule.beat if self.october else self.schedule.beat + self.tonight.wins(np.array(results))
        return settled(beat, self.schedule.meetings, self.year)


@dataclass(frozen=True, eq=False)
class PennantRace:
    """The odds at one moment. Clubs are MLB's team ids."""

    morning: Morning
    tonight: Floats  # The home club's chance in each of today's games: 1 or 0 once it is over.
    proven: bool = True  # Otherwise nothing that tonight settles is exactly 0 or 1.

    def given(self, chances: Mapping[int, float]) -> "PennantRace":
        """Return the race with games, by id, put at other chances. Any that is not today's is passed over."""
        tonight = self.tonight.copy()
        for game_id in chances.keys() & self.morning.place.keys():
            tonight[self.morning.place[game_id]] = chances[game_id]
        return PennantRace(self.morning, tonight)

    def effect_of(self, game_id: int, one: float, other: float, chance: Callable[["PennantRace"], float]) -> float:
        """Return how much higher a chance is with a game at `one` than at `other`. Proving clinches would be slow."""
        first, second = (replace(self.given({game_id: each}), proven=False) for each in (one, other))
        return chance(first) - chance(second)

    def finals_only(self) -> "PennantRace":
        """Return the race with the unfinished games as they stood this morning."""
        return PennantRace(self.morning, np.where(self.tonight % 1, self.morning.race().tonight, self.tonight))

    def chance(self, club: int, goal: Prize) -> float:
        """It is exactly 0 or 1 only when that is certain."""
        return float(self.odds[GOAL_ROW[goal], ROW[club]])

    @cached_property
    def odds(self) -> Floats:
        """Every chance, indexed [goal, club]."""
        morning = self.morning
        seeded = morning.endings.odds[:SEEDED_GOALS]
        if morning.october:
            return np.vstack([seeded.round(), morning.october.odds(self.tonight)])
        if (self.tonight != morning.chances[morning.schedule.tonight]).any():
            seeded = seeded + morning.swings.moves(self.tonight)
        results = np.where((self.tonight % 1 == 0) & self.proven, self.tonight, 0.5)
        clinched, out = morning.settled(tuple(results.tolist()))
        seeded = bounded(seeded, clinched, out)
        deep = (morning.endings.deep_runs * kinds_of_seed(seeded)).sum(axis=1)
        return bounded(np.vstack([seeded, deep]), clinched, out)

    def series(self, club: int) -> Series | None:
        return self.morning.october.series(club, self.tonight) if self.morning.october else None

    @cached_property
    def beat(self) -> Ints:
        """How often each club has beaten each other in the regular season."""
        morning = self.morning
        return morning.schedule.beat if morning.october else morning.schedule.beat + morning.tonight.wins(self.tonight)

    def record(self, club: int) -> tuple[int, int]:
        return int(self.beat[ROW[club]].sum()), int(self.beat[:, ROW[club]].sum())

    def games_left(self, club: int) -> int:
        return int(self.morning.schedule.meetings[ROW[club]].sum()) - sum(self.record(club))

    @cached_property
    def expected_wins(self) -> Floats:
        morning, left = self.morning, self.morning.schedule.left
        wins = (
            morning.schedule.beat.sum(axis=1) + morning.chances @ left.sides + np.bincount(left.away, None, len(CLUBS))
        )
        if morning.october:
            return np.asarray(wins)
        surprise = (self.tonight - morning.chances[morning.schedule.tonight]) @ morning.tonight.sides
        return np.asarray(wins + surprise * (1 + morning.lessons))

    def outlook(self, club: int) -> ClubOutlook:
        strong, row = self.morning.strengths, ROW[club]
        return ClubOutlook(
            club,
            self.morning.day,
            *self.record(club),
            games_left=self.games_left(club),
            expected_wins=float(self.expected_wins[row]),
            playoffs=self.chance(club, Prize.PLAYOFFS),
            division=self.chance(club, Prize.DIVISION),
            title=self.chance(club, Prize.TITLE),
            strength=float(strong.mean[row]),
            roster=float(strong.roster[row]),
            doubt=strong.doubt,
        )


def bounded(odds: Floats, clinched: Flags, out: Flags) -> Floats:
    """Return odds that are 0 or 1 where that is certain and nowhere else, and no higher for a harder goal."""
    odds = odds.clip(_OPEN, 1 - _OPEN)
    odds[:SEEDED_GOALS] = np.minimum.accumulate(np.where(clinched | out, clinched, odds[:SEEDED_GOALS]))
    odds[SEEDED_GOALS:] = np.minimum(odds[SEEDED_GOALS:], odds[0])
    return odds
