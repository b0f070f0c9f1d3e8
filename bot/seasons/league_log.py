"""The league that the house measures players against, as it stood on any morning of a season."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import HOUR, Clock
from bot.seasons.directory import Directory
from core.house.facts import ClubRuns, LeagueFacts, ParkSeason
from core.house.parks import SEASONS_SEEN
from core.house.published import league_lines
from core.outcomes import Line
from core.people import Level, Season
from core.published import Publisher
from storage import facts, league
from storage.league import FinalScore, GameBatting

_MORNINGS_KEPT = 200  # A season's, at some 90 kB each. Most days only today's is asked for.


class _Summary(NamedTuple):
    """What is quick to read of a season before today. While it is the same, so is the rest."""

    season: Season
    today: date
    past: Mapping[int, Line]
    venues: Mapping[int, int]  # By club.
    days: Sequence[tuple[date, Line]]
    scores: Sequence[FinalScore]
    publishers: frozenset[Publisher]
    published_lines: int


class LeagueLog(NamedTuple):
    summary: _Summary
    on: Callable[[date], LeagueFacts]


@dataclass
class LeagueLogs:
    clock: Clock
    directory: Directory
    latest: dict[int, LeagueLog] = field(default_factory=dict)  # By year.
    _checked: dict[int, object] = field(default_factory=dict)
    _checking: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def load(self, connection: AsyncConnection, season: Season, *, may_lag: bool) -> LeagueLog:
        """Checking reads the whole season, and seldom finds a change. With `may_lag`, wait for nobody else's check."""
        # The hour is here because last night's games may still be arriving.
        year, today = season.year, self.clock.today()
        now, old = (self.directory.version, today, self.clock.now().timestamp() // HOUR), self.latest.get(year)
        if may_lag and old and old.summary.today == today and self._checking.locked():
            return old
        async with self._checking:
            if self._checked.get(year) == now:
                return self.latest[year]
            summary = _Summary(
                season,
                today,
                {other: line for other, line in self.directory.league_past.items() if other < year},
                {team.id: team.venue_id for team in self.directory.teams.values() if team.level is Level.MAJORS},
                await league.batting_by_day(connection, year, today),
                await league.final_scores(connection, year, today),
                await facts.publishers(connection, year),
                await league.count_published(connection, year),
            )
            if year not in self.latest or self.latest[year].summary != summary:
                self.latest[year] = await _read_log(connection, summary)
            self._checked[year] = now
        return self.latest[year]


async def _read_log(connection: AsyncConnection, summary: _Summary) -> LeagueLog:
    year, parks = summary.season.year, []
    for earlier in range(year - SEASONS_SEEN, year):  # Only this season's venues are stored.
        sides = await asyncio.to_thread(
            _home_and_away, await league.batting_by_game(connection, earlier, summary.today)
        )
        parks += [ParkSeason(earlier, club, 0, *lines) for club, lines in sides.items()]
    lines = await facts.preseason_lines(connection, year)
    last_season = await league.major_league_lines(connection, year - 1) if lines else []
    published = await asyncio.to_thread(league_lines, lines, last_season)
    games = await league.batting_by_game(connection, year, summary.today)

    @lru_cache(_MORNINGS_KEPT)
    def on(day: date) -> LeagueFacts:
        """Return the league on a morning. It knows of no game from that day on."""
        played = {when: line for when, line in summary.days if when < day}
        sides = _home_and_away(game for game in games if game.day < day)
        this_year = (ParkSeason(year, club, venue, *sides.get(club, ())) for club, venue in summary.venues.items())
        return LeagueFacts(
            *(summary.season, day, summary.past, Line.total(played.values()), max(played, default=None)),
            parks=(*parks, *this_year),
            publishers=summary.publishers,
            clubs=_club_runs(score for score in summary.scores if score.day < day),
            published=published,
        )

    await asyncio.to_thread(on, summary.today)
    return LeagueLog(summary, on)


def _home_and_away(games: Iterable[GameBatting]) -> dict[int, tuple[Line, Line]]:
    """Return, by club, both sides' batting in its games at home, and in its games away."""
    lines: dict[int, tuple[list[Line], list[Line]]] = defaultdict(lambda: ([], []))
    for game in games:
        lines[game.home_id][0].append(game.line)
        lines[game.away_id][1].append(game.line)
    return {club: (Line.total(at_home), Line.total(away)) for club, (at_home, away) in lines.items()}


def _club_runs(scores: Iterable[FinalScore]) -> dict[int, ClubRuns]:
    clubs: dict[int, ClubRuns] = {}
    for _, away, home, away_score, home_score in scores:
        for club, scored, allowed in ((away, away_score, home_score), (home, home_score, away_score)):
            so_far = clubs.get(club, ClubRuns(0, 0, 0))
            clubs[club] = ClubRuns(so_far.games + 1, so_far.scored + scored, so_far.allowed + allowed)
    return clubs
