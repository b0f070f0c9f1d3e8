"""Every request to MLB and Baseball Savant. Each raises `FeedError` when it gets no usable answer."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date
from functools import partial
from typing import Any, TypeVar

from bot.clock import Clock, SetClock, SystemClock
from bot.mlb import feed, lines, people, published, savant, schedule, transactions
from bot.mlb.errors import FeedError, NotFound
from bot.mlb.host import Host, Lane, Query
from bot.mlb.shapes import decode, fields_of
from core.batches import batched
from core.game_lines import GameLine
from core.games import Game
from core.house.measures import SAVANT_COLUMNS
from core.outcomes import Role
from core.people import Level, Player, RosterMove, Season, SeasonLine, StatcastSeason, Team
from core.published import PublishedLine, Publisher
from core.snapshot import Snapshot

T = TypeVar("T")

PEOPLE_PER_REQUEST = 40
ROWS_PER_PAGE = 5000
_MOST_PAGES = 10
_MINORS = ",leagueListId=milb_all"
SEARCH_RESULTS = 25
_BULK_PATIENCE = 6  # Times the usual time-out, for an answer that covers a whole season.
_PARSED_IN_A_THREAD_ABOVE = 200_000  # Bytes.
_SPORT_IDS = ",".join(str(level.value) for level in Level if level is not Level.SHORT_A)  # Abolished in 2021.


class MlbClient:
    def __init__(
        self,
        mlb_url: str,
        savant_url: str,
        clock: Clock | None = None,
        timeout: float = 10.0,
        push_url: str | None = None,
    ) -> None:
        clock = clock or SystemClock()
        self.timeout = timeout
        self.push_url = push_url
        paced = not isinstance(clock, SetClock)  # That one plays a season in minutes, against no real service.
        self._mlb = Host("MLB", mlb_url, clock, paced=paced)
        self._savant = Host("Baseball Savant", savant_url, clock, paced=paced)

    async def close(self) -> None:
        await self._mlb.close()
        await self._savant.close()

    async def season(self, year: int) -> Season | None:
        """Return a season's dates, or None before they are announced."""
        try:
            query: Query = {"sportId": 1, "fields": fields_of(schedule.SeasonList)}
            return await self._get(f"/v1/seasons/{year}", query, schedule.parse_season)
        except NotFound:
            return None

    async def teams(self, season: int) -> list[Team]:
        """Return the clubs of the majors and the affiliated minors."""
        query: Query = {"sportIds": _SPORT_IDS, "season": season, "fields": fields_of(people.Teams)}
        return await self._get("/v1/teams", query, people.parse_teams)

    async def players(self, season: int) -> list[Player]:
        """Return a season's major leaguers. The list can miss the injured and the just promoted."""
        query: Query = {"season": season, "fields": fields_of(people.People)}
        return await self._get("/v1/sports/1/players", query, partial(people.parse_people, season=season), bulk=True)

    async def roster(self, team_id: int, season: int) -> list[Player]:
        """Return a club's 40-man roster, with each player's status."""
        query: Query = {"season": season, "hydrate": "person", "fields": fields_of(people.Roster)}
        parse = partial(people.parse_roster, team_id=team_id, season=season)
        return await self._get(f"/v1/teams/{team_id}/roster/40Man", query, parse)

    async def people(self, player_ids: Collection[int]) -> list[Player]:
        """Look up players at any level. Their `level` is left for the caller to take from their club."""
        return await self._people(player_ids, "currentTeam", people.People, people.parse_people)

    async def search(self, name: str) -> list[Player]:
        """Find players by name at any level, as `people` returns them."""
        query: Query = {"names": name, "sportIds": _SPORT_IDS, "hydrate": "currentTeam", "limit": SEARCH_RESULTS}
        query = {**query, "fields": fields_of(people.People)}
        return await self._get("/v1/people/search", query, people.parse_people, lane=Lane.SEARCH)

    async def schedule(
        self, first: date, last: date, level: Level = Level.MAJORS, team_ids: Collection[int] = ()
    ) -> list[Game]:
        """Return the games listed from one baseball day to another, of all clubs or only some."""
        return await self._listed(first, last, level, team_ids, "probablePitcher", Lane.BACKGROUND)

    async def scores(
        self, first: date, last: date, level: Level = Level.MAJORS, team_ids: Collection[int] = ()
    ) -> list[Game]:
        """Return a few days' games, with their lineups and how each stands."""
        return await self._listed(first, last, level, team_ids, "probablePitcher,lineups,linescore", Lane.LIVE)

    async def moves(self, first: date, last: date, club_ids: Collection[int]) -> list[RosterMove]:
        query: Query = {"sportId": 1, "startDate": str(first), "endDate": str(last)}
        query = {**query, "fields": fields_of(transactions.Transactions)}
        return await self._get("/v1/transactions", query, partial(transactions.parse_moves, club_ids=club_ids))

    async def published(self, publisher: Publisher, season: int, role: Role) -> list[PublishedLine]:
        """Return a publisher's preseason lines: none until MLB has them."""
        query = {"stats": published.STAT_TYPES[publisher]}
        rows = await self._paged(query, season, role, Level.MAJORS, published.PublishedStats)
        return await asyncio.to_thread(published.published_lines, rows, publisher, role, season)

    async def season_lines(self, season: int, role: Role) -> list[SeasonLine]:
        """Return every major leaguer's line."""
        return await self._everyone({"stats": "season"}, season, role, Level.MAJORS)

    async def lines_through(self, first: date, last: date, role: Role, level: Level) -> list[SeasonLine]:
        """Return everyone's line at one level, from one day of a season through another."""
        query = {"stats": "byDateRange", "startDate": str(first), "endDate": str(last)}
        return await self._everyone(query, first.year, role, level)

    async def totals(self, season: Season, role: Role, through: date) -> list[GameLine]:
        """Return every major leaguer's total from Opening Day through a day."""
        found = await self.lines_through(season.first_day, through, role, Level.MAJORS)
        return [
            GameLine(0, total.player_id, role, season.year, through, 0, total.line, team_id=total.team_id)
            for total in found
        ]

    async def careers(self, player_ids: Collection[int], *, minors: bool) -> list[SeasonLine]:
        """Return players' lines by season, level and club, in the majors or in the minors."""
        hydrate = f"stats(group=[hitting,pitching],type=[yearByYear]{_MINORS * minors})"
        found = await self._people(player_ids, hydrate, lines.CareerStats, lines.parse_careers)
        return [line for line in found if (line.level is not Level.MAJORS) == minors]

    async def game_logs(self, player_ids: Collection[int], season: int, *, minors: bool = False) -> list[GameLine]:
        """Return players' games of one regular season, batting and pitching, in the majors or in the minors."""
        hydrate = f"stats(group=[hitting,pitching],type=[gameLog],season={season}{_MINORS * minors})"
        parse = partial(lines.parse_logs, season=season, minors=minors)
        return await self._people(player_ids, hydrate, lines.Logs, parse)

    async def statcast(self, season: int) -> list[StatcastSeason]:
        """Return each hitter's row of both of Savant's leaderboards, joined."""
        joined: dict[int, dict[str, float]] = defaultdict(dict)
        for board in savant.LEADERBOARDS:
            rows = await self._leaderboard(board, season, Role.HITTER, {"position": "", "team": ""})
            for player_id, measures in rows.items():
                joined[player_id] |= measures
        return [StatcastSeason(player_id, season, measures) for player_id, measures in joined.items()]

    async def pitch_measures(self, season: int, role: Role) -> list[StatcastSeason]:
        """Return each player's row of a custom leaderboard, which has the pitches that he saw or threw."""
        rows = await self._leaderboard(
            "custom", season, role, {"filter": "", "selections": ",".join(SAVANT_COLUMNS[role])}
        )
        return [StatcastSeason(player_id, season, measures, role) for player_id, measures in rows.items()]

    async def game(self, game_id: int, *, descriptions: bool = True, live: bool = False, at: str = "") -> Snapshot:
        """Read a game's feed. Its descriptions are much of its size, and only a post needs them.

        Asking for it `at` a time stamp gets past MLB's ten-second cache.
        """
        path, fields = f"/v1.1/game/{game_id}/feed/live", fields_of(feed.Feed)
        when, lane = {"timecode": at} if at else {}, Lane.LIVE if live else Lane.BACKGROUND
        query = {"fields": fields if descriptions else fields.replace(",description,", ","), **when}
        try:
            snapshot = await self._get(path, query, feed.parse, lane=lane)
        except feed.MissingBoxScore:
            # The box score is keyed by player id, which `fields` cannot name, and MLB does not promise to keep.
            snapshot = await self._get(path, when, feed.parse, lane=lane)
        if snapshot.game.id != game_id:
            raise FeedError(f"MLB sent game {snapshot.game.id} in place of {game_id}.")
        return snapshot

    async def _listed(
        self, first: date, last: date, level: Level, team_ids: Collection[int], hydrate: str, lane: Lane
    ) -> list[Game]:
        query: dict[str, str | int] = {"sportId": level.value, "startDate": str(first), "endDate": str(last)}
        if team_ids:
            query["teamId"] = _joined(team_ids)
        query |= {"hydrate": hydrate, "fields": fields_of(schedule.Schedule, schedule.Listing)}
        parse = partial(schedule.parse_schedule, level=level)
        return await self._get("/v1/schedule", query, parse, bulk=(last - first).days > 7, lane=lane)

    async def _leaderboard(self, board: str, season: int, role: Role, query: Query) -> dict[int, dict[str, float]]:
        query = {
            "type": "batter" if role is Role.HITTER else "pitcher",
            "year": season,
            **query,
            "min": 1,
            "csv": "true",
        }
        body = await self._savant.get(f"/leaderboard/{board}", query, self.timeout * _BULK_PATIENCE)
        return await asyncio.to_thread(savant.parse_leaderboard, body)

    async def _everyone(self, query: Query, season: int, role: Role, level: Level) -> list[SeasonLine]:
        rows = await self._paged(query, season, role, level, lines.Bulk)
        return await asyncio.to_thread(lines.league_lines, rows, role, season, level)

    async def _paged(self, query: Query, season: int, role: Role, level: Level, shape: type) -> list[Any]:
        # By default MLB sends fifty qualified players.
        query = {**query, "group": lines.GROUPS[role], "season": season, "sportId": level.value, "gameType": "R"}
        query = {**query, "playerPool": "all", "limit": ROWS_PER_PAGE, "fields": fields_of(shape)}
        rows: list[Any] = []
        for _ in range(_MOST_PAGES):
            page: Any = await self._get(
                "/v1/stats", {**query, "offset": len(rows)}, partial(decode, shape=shape), bulk=True
            )
            if not (page.stats and page.stats[0].splits):
                return rows
            rows += page.stats[0].splits
            if len(rows) >= page.stats[0].total_splits:
                return rows
        raise FeedError(f"MLB sent only the first {len(rows)} lines for {season}.")

    async def _people(
        self, player_ids: Collection[int], hydrate: str, shape: type, parse: Callable[[bytes], list[T]]
    ) -> list[T]:
        found: list[T] = []
        for batch in batches(player_ids):
            query = {"personIds": _joined(batch), "hydrate": hydrate, "fields": fields_of(shape)}
            found += await self._get("/v1/people", query, parse, bulk=len(batch) > 1)
        return found

    async def _get(
        self, path: str, query: Query, parse: Callable[[bytes], T], *, bulk: bool = False, lane: Lane = Lane.BACKGROUND
    ) -> T:
        body = await self._mlb.get(path, query, self.timeout * (_BULK_PATIENCE if bulk else 1), lane)
        return await asyncio.to_thread(parse, body) if len(body) > _PARSED_IN_A_THREAD_ABOVE else parse(body)


def batches(player_ids: Iterable[int]) -> list[Sequence[int]]:
    """Split players into as many as one request takes."""
    return batched(sorted(player_ids), PEOPLE_PER_REQUEST)


def _joined(ids: Iterable[int]) -> str:
    return ",".join(map(str, sorted(ids)))
