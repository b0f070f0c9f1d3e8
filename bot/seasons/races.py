"""The league's odds, worked out once for all servers: a simulation each morning, and arithmetic through the night."""

import asyncio
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from math import inf

from cachetools import LRUCache

from bot.clock import Clock
from bot.parameters import Parameters
from bot.seasons.directory import Directory
from bot.seasons.league import LeagueOutlooks, View, When
from bot.ui.caller import Caller
from core.clubs.formats import CLUBS
from core.clubs.outlook import ClubOutlook
from core.clubs.race import Morning, PennantRace
from core.clubs.ratings import Projected, Ratings, rate, rating_day
from core.clubs.schedule import between_clubs, finished_before, last_day_of
from core.errors import Refusal
from core.games import MAX_SPOILER_DELAY, Game, GameState
from core.outcomes import Role
from core.people import Season
from core.projection import Forecast
from core.stats import Stat
from core.win_probability import HOME_ADVANTAGE, Rules, WinProbability
from storage import clubs as stored
from storage.database import Database
from storage.facts import spoiler_delay
from storage.official import games_by_id, league_games

WATCH_EVERY = 5  # Seconds.
PREPARE_EVERY = 300
_MOST_MISSING = 3  # Games of a club's schedule. With more gone, a clinch could be called that is none.
_LONGEST_GAP = timedelta(days=21)  # In a season's path.
_NEVER_OVER = 0.001  # Only MLB's final word makes a game certain.


@dataclass
class Races:
    clock: Clock
    db: Database
    parameters: Parameters
    directory: Directory
    league: LeagueOutlooks
    tonight: dict[int, Game] = field(default_factory=dict, init=False)  # As last seen, with no regard for spoilers.
    _morning: Morning | None = None
    _basis: Hashable = None  # What the morning was worked out from.
    _seen: dict[int, list[tuple[float, float]]] = field(default_factory=dict)  # By game: when, and the home chance.
    _openings: dict[int, float] = field(default_factory=dict)
    _watched_at: float = -inf
    _models: LRUCache[Hashable, WinProbability] = field(default_factory=lambda: LRUCache(24))
    _preparing: asyncio.Lock = field(default_factory=asyncio.Lock)
    _watching: asyncio.Lock = field(default_factory=asyncio.Lock)

    def race(self, delay: float = 0) -> PennantRace | None:
        """Return the race as the bot knew it so many seconds ago, if it has one for today."""
        if not (morning := self._morning) or morning.day != self.clock.today():
            return None
        chances, known_by = dict(self._openings), self.clock.now().timestamp() - delay if delay else inf
        for game_id, seen in self._seen.items():
            chances.update((game_id, chance) for at, chance in seen if at <= known_by)
        return morning.race().given(chances)

    async def current(self, delay: float = 0) -> PennantRace:
        """Return the race, waiting for it if need be."""
        if not self.race():
            await self.prepare()
        if not 0 <= self.clock.now().timestamp() - self._watched_at < 1:
            await self.watch()
        if not (race := self.race(delay)):
            year = self.directory.season().year
            raise Refusal(f"Clubs' odds need MLB's whole {year} schedule, and I don't have it yet. See `/status`.")
        return race

    async def seen_by(self, caller: Caller) -> PennantRace:
        """Return the race behind the spoiler delay of the caller's channel."""
        async with self.db.read() as connection:
            delay = await spoiler_delay(connection, caller.channel_ids)
        return await self.current(delay)

    async def forecast(self, team_id: int, stat: Stat, *, delay: float = 0, opening: bool = False) -> Forecast | None:
        """Return a club's stat now, behind a delay, or on Opening Day. It is None where that cannot be known."""
        try:
            race = await self.current(delay)
        except Refusal:
            return None
        if not opening:
            return race.outlook(team_id).project(stat)
        first = (await self.path(race, team_id))[0]
        return None if first.wins + first.losses else first.project(stat)

    async def path(self, race: PennantRace, team_id: int) -> list[ClubOutlook]:
        """Return the club's outlook on earlier mornings of the season, from Opening Day, and then as in `race`."""
        async with self.db.read() as connection:
            mornings = await stored.mornings_of(connection, race.morning.year, team_id)
        return [*(each for each in mornings if each.day < race.morning.day), race.outlook(team_id)]

    def opening_chance(self, game: Game) -> float:
        """Return the home club's chance before the first pitch."""
        morning = self._morning
        known = morning and between_clubs(game) and game.season == morning.year
        return morning.model.opening_chance(game) if morning and known else HOME_ADVANTAGE

    async def prepare(self) -> None:
        """Simulate again if the day, the rosters, the schedule or an earlier result has changed."""
        async with self._preparing:
            today, season, version = self.clock.today(), self.directory.season(), self.directory.version
            async with self.db.read() as connection:
                rows = await league_games(connection, season.year)
            games = await asyncio.to_thread(list, rows)
            if not _is_whole(games, season):
                return
            basis = today, version, frozenset(_as_of_morning(game, today) for game in games)
            if basis != self._basis:
                ratings = await self._ratings(season, today)
                morning = await asyncio.to_thread(self._simulate, season, today, games, ratings)
                await self._save(morning, season)
                self._morning, self._basis = morning, basis
                await self.watch()

    async def watch(self) -> None:
        """Note how each of today's games stands."""
        if not (morning := self._morning):
            return
        async with self._watching:
            async with self.db.read() as connection:
                games = [each.game for each in (await games_by_id(connection, morning.place.keys())).values()]
            now, self.tonight = self.clock.now().timestamp(), {game.id: game for game in games}
            self._openings = {game.id: self.opening_chance(game) for game in games}
            seen = {game.id: self._seen.get(game.id, []) for game in games}
            for game in games:
                chance, history = self._home_chance(game), seen[game.id]
                if not history or history[-1][1] != chance:
                    history.append((now, chance))
                while len(history) > 1 and history[1][0] < now - 2 * MAX_SPOILER_DELAY:
                    del history[0]
            self._seen, self._watched_at = seen, now

    async def fill_in_path(self) -> None:
        """Work out mornings from before the bot was started, from that day's results and today's rosters."""
        if not (race := self.race()):
            return
        season, known = self.directory.season_of(race.morning.year), await self.path(race, CLUBS[0])
        day, games = season.first_day, list[Game]()
        while day < race.morning.day and day <= season.last_day:
            if not any(timedelta() <= day - each.day < _LONGEST_GAP for each in known):
                async with self.db.read() as connection:
                    games = games or await asyncio.to_thread(list, await league_games(connection, season.year))
                ratings = await self._ratings(season, day)
                morning = await asyncio.to_thread(Morning, self.parameters.clubs, season.year, day, games, ratings)
                await self._save(morning, season)
            day += _LONGEST_GAP

    def _home_chance(self, game: Game) -> float:
        opening = self._openings[game.id]
        if game.state is GameState.FINAL and game.home_score != game.away_score:
            return float(game.home_score > game.away_score)
        if not game.situation:
            return opening
        if (key := (Rules.of(game), opening)) not in self._models:
            self._models[key] = WinProbability(self.parameters.win_probability, *key)
        return min(max(self._models[key].at(game.situation), _NEVER_OVER), 1 - _NEVER_OVER)

    async def _ratings(self, season: Season, day: date) -> Ratings:
        day = rating_day(day, season)
        view: View = When.OPENING_DAY if day == season.first_day < self.clock.today() else day
        projected = [
            Projected.of(
                player, role, outlook, self.directory.games_left(player.team_id, season.year, day) or season.games
            )
            for role in Role
            async for player, outlook in self.league.outlooks(role, view)
        ]
        async with self.db.read() as connection:
            stints = await stored.stints_before(connection, season.year, day)
        return await asyncio.to_thread(rate, projected, stints)

    def _simulate(self, season: Season, day: date, games: Sequence[Game], ratings: Ratings) -> Morning:
        morning = Morning(self.parameters.clubs, season.year, day, games, ratings)
        morning.work_ahead()
        return morning

    async def _save(self, morning: Morning, season: Season) -> None:
        if morning.day >= season.first_day:
            async with self.db.write() as connection:
                await stored.save_mornings(connection, season.year, map(morning.race().outlook, CLUBS))


def _is_whole(games: Sequence[Game], season: Season) -> bool:
    scheduled = Counter(club for game in games if game.counts for club in game.team_ids)
    to_the_end = any(game.counts and (season.last_day - game.day).days <= _MOST_MISSING for game in games)
    return to_the_end and all(scheduled[club] >= season.games - _MOST_MISSING for club in CLUBS)


def _as_of_morning(game: Game, day: date) -> Hashable:
    """Return what a simulation reads of a game."""
    result = game.home_score - game.away_score if finished_before(game, day) else None
    return game.id, game.team_ids, last_day_of(game), between_clubs(game), result
