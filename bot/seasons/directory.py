"""Players, teams and the calendar, held in memory because every reply needs them."""

import asyncio
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from bot.clock import Clock
from core.house.environment import YEARS_BACK
from core.outcomes import Line
from core.people import Player, Season, Team
from core.reading.names import NameIndex
from storage import facts
from storage.database import Database
from storage.notes import read_note
from storage.reference import VERSION_NOTE
from storage.restore_gap import RESTORED_NOTE

_POSTSEASON = timedelta(days=40)


class Directory:
    def __init__(self, clock: Clock, db: Database) -> None:
        self._clock, self._db = clock, db
        self._one_reload = asyncio.Lock()
        self._loaded = False
        self._latest_restore: str | None = None
        self.restored = asyncio.Event()  # Set once a backup has replaced the database that this was loaded from.
        self.version: str | None = None
        self.players: Mapping[int, Player] = {}
        self.names = NameIndex(())
        self.teams: Mapping[int, Team] = {}
        self.seasons: Mapping[int, Season] = {}
        self.league_past: Mapping[int, Line] = {}
        self.game_days: Mapping[tuple[int, int], Sequence[date]] = {}  # By team and year, ascending.

    async def refresh(self) -> None:
        """Reload, if this or another process has changed the players, teams or calendar."""
        async with self._one_reload, self._db.read() as connection:
            version = await read_note(connection, VERSION_NOTE)
            if self._loaded and version == self.version:
                return
            latest_restore = await read_note(connection, RESTORED_NOTE)
            if self._loaded and latest_restore != self._latest_restore:
                self.restored.set()
            players = await asyncio.to_thread(list, await facts.read_players(connection))
            names = await asyncio.to_thread(NameIndex, players)
            teams, seasons = await facts.read_teams(connection), await facts.read_seasons(connection)
            league_past = await facts.league_past(connection, self._clock.today().year - YEARS_BACK)
            game_days = defaultdict(list)
            for home, away, day in await facts.read_game_days(connection, date(self._clock.today().year, 1, 1)):
                game_days[home, day.year].append(day)
                game_days[away, day.year].append(day)
            # All at once, so that no reply sees half of a change.
            self._loaded, self._latest_restore, self.version = True, latest_restore, version
            self.players, self.names = {player.id: player for player in players}, names
            self.teams, self.seasons = {team.id: team for team in teams}, {each.year: each for each in seasons}
            self.league_past, self.game_days = league_past, dict(game_days)

    def season(self) -> Season:
        """Return the season being played or, once the postseason is over, the next."""
        today = self._clock.today()
        this = self.season_of(today.year)
        return this if today <= this.last_day + _POSTSEASON else self.season_of(today.year + 1)

    def season_of(self, year: int) -> Season:
        """Return a year's season, on the usual dates if MLB has not given them."""
        return self.seasons.get(year) or Season(year, date(year, 3, 26), date(year, 9, 30))

    def games_left(self, team_id: int | None, season: int, today: date) -> int | None:
        """Return the team's games from today on, or None without its schedule."""
        days = self.game_days.get((team_id or 0, season))
        return len(days) - bisect_left(days, today) if days else None
