"""Players, teams and the calendar, held in memory because every reply needs them."""

import asyncio
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from core.outcomes import Line
from core.people import Player, Season, Team
from core.reading.names import NameIndex
from storage import facts
from storage.notes import read_note
from storage.reference import VERSION_NOTE

_POSTSEASON = timedelta(days=40)


@dataclass(frozen=True)
class Directory:
    version: str | None
    players: Mapping[int, Player]
    names: NameIndex
    teams: Mapping[int, Team]
    seasons: Mapping[int, Season]
    league_past: Mapping[int, Line]
    game_days: Mapping[tuple[int, int], Sequence[date]]  # By team and year, ascending.

    def season(self, today: date) -> Season:
        """Return the season being played or, once the postseason is over, the next."""
        this = self.season_of(today.year)
        return this if today <= this.last_day + _POSTSEASON else self.season_of(today.year + 1)

    def season_of(self, year: int) -> Season:
        """Return a year's season, on the usual dates if MLB has not given them."""
        return self.seasons.get(year) or Season(year, date(year, 3, 26), date(year, 9, 30))

    def games_left(self, team_id: int | None, season: int, today: date) -> int | None:
        """Return the team's games from today on, or None without its schedule."""
        days = self.game_days.get((team_id or 0, season))
        return len(days) - bisect_left(days, today) if days else None


async def load_directory(connection: AsyncConnection, today: date) -> Directory:
    version = await read_note(connection, VERSION_NOTE)
    players = await asyncio.to_thread(list, await facts.read_players(connection))
    game_days = defaultdict(list)
    for home, away, day in await facts.read_game_days(connection, date(today.year, 1, 1)):
        game_days[home, day.year].append(day)
        game_days[away, day.year].append(day)
    return Directory(
        version,
        {player.id: player for player in players},
        await asyncio.to_thread(NameIndex, players),
        {team.id: team for team in await facts.read_teams(connection)},
        {season.year: season for season in await facts.read_seasons(connection)},
        await facts.league_past(connection),
        dict(game_days),
    )
