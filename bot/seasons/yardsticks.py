"""What the house measures players against: each park, and the league that each publisher has in mind."""

import asyncio
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from cachetools import LRUCache
from sqlalchemy.ext.asyncio import AsyncConnection

from core.house.facts import LeagueFacts, ParkSeason
from core.house.parks import SEASONS_SEEN
from core.house.published import league_lines
from core.outcomes import Line, Role
from core.people import Level, Team
from core.published import Publisher
from storage import facts
from storage.league import batting_by_pairing, major_league_lines

_HomeAndAway = dict[int, tuple[Line, Line]]  # By club: the batting in its games at home, and away.


@dataclass
class Yardsticks:
    _sides: LRUCache[Hashable, _HomeAndAway] = field(default_factory=lambda: LRUCache(4 * SEASONS_SEEN))
    _published: LRUCache[Hashable, dict[tuple[Role, Publisher], Line]] = field(default_factory=lambda: LRUCache(2))

    async def added_to(
        self, connection: AsyncConnection, league: LeagueFacts, teams: Mapping[int, Team]
    ) -> LeagueFacts:
        year, parks = league.season.year, []
        for season in range(year - SEASONS_SEEN, year):  # Only this season's venues are stored.
            sides = await self._sides_of(connection, season, league.as_of, None)
            parks += [ParkSeason(season, club, 0, *lines) for club, lines in sides.items()]
        sides = await self._sides_of(connection, year, league.as_of, league.so_far)
        clubs = (team for team in teams.values() if team.level is Level.MAJORS)
        parks += [ParkSeason(year, club.id, club.venue_id, *sides.get(club.id, ())) for club in clubs]

        key = (league.as_of, league.publishers, league.past.get(year - 1))
        if (published := self._published.get(key)) is None:
            lines = await facts.preseason_lines(connection, year)
            last_season = await major_league_lines(connection, year - 1) if lines else []
            published = self._published[key] = await asyncio.to_thread(league_lines, lines, last_season)
        return replace(league, parks=tuple(parks), published=published)

    async def _sides_of(self, connection: AsyncConnection, season: int, day: date, version: Hashable) -> _HomeAndAway:
        if (sides := self._sides.get((season, day, version))) is None:
            lines: dict[int, tuple[list[Line], list[Line]]] = defaultdict(lambda: ([], []))
            for home, away, line in await batting_by_pairing(connection, season, day):
                lines[home][0].append(line)
                lines[away][1].append(line)
            sides = {club: (Line.total(at_home), Line.total(away)) for club, (at_home, away) in lines.items()}
            self._sides[season, day, version] = sides
        return sides
