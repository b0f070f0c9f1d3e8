"""Fetching the house model's history: past seasons, careers, the minors and Statcast."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from msgspec import structs

from bot.clock import Clock
from bot.ingest.online import online
from bot.mlb.client import MlbClient, batches
from bot.mlb.errors import FeedError
from bot.seasons.directory import Directory
from core.batches import batched
from core.outcomes import Line, Role
from core.people import Level, SeasonLine, StatcastSeason
from core.published import Publisher
from storage import reference
from storage.database import Database

PAST_SEASONS = 7  # The model's six, and one more while a finished season is still on show.
FULL_SEASON_MINORS = (Level.TRIPLE_A, Level.DOUBLE_A, Level.HIGH_A, Level.SINGLE_A)
_RECENT_SEASONS = 3  # Whoever last played before them has his career fetched only on demand.
_ROWS_PER_WRITE = 400  # So that no command waits long for its turn to write.


def past_years(clock: Clock, directory: Directory) -> range:
    """Return the finished seasons that are kept whole, latest first."""
    today = clock.today()
    latest = today.year if today > directory.season_of(today.year).last_day else today.year - 1
    return range(latest, latest - PAST_SEASONS, -1)


@dataclass
class LineFetcher:
    """Fetches and stores players' past lines."""

    clock: Clock
    db: Database
    mlb: MlbClient | None
    directory: Directory

    async def fetch_past_season(self, year: int) -> None:
        for role in Role:
            if not (lines := await online(self.mlb).season_lines(year, role)):
                raise FeedError(f"MLB sent no lines for {year}.")
            async with self.db.read() as connection:
                by_club = await reference.careers_fetched_since(connection, _day_after(self.directory, year))
            # A traded player's total would replace his lines by club, which tell the model his parks.
            await self._store([line for line in lines if line.team_id or line.player_id not in by_club])

    async def fetch_minors(self, year: int) -> None:
        """Fetch this season's minor-league lines, through yesterday, of everyone in the directory."""
        yesterday = self.clock.today() - timedelta(days=1)
        async with self.db.read() as connection:
            known = await reference.known_player_ids(connection)
        for level in FULL_SEASON_MINORS:
            for role in Role:
                lines = await online(self.mlb).lines_through(date(year, 1, 1), yesterday, role, level)
                await self._store([line for line in lines if line.player_id in known])

    async def fetch_recent_careers(self) -> None:
        """Fetch each recent player's career, once a season."""
        latest = past_years(self.clock, self.directory)[0]
        async with self.db.read() as connection:
            wanted = await reference.careers_to_fetch(
                connection, latest + 1 - _RECENT_SEASONS, _day_after(self.directory, latest)
            )
        await self.fetch_careers(wanted)

    async def fetch_careers(self, player_ids: Collection[int]) -> None:
        latest = past_years(self.clock, self.directory)[0]
        for batch in batches(player_ids):
            lines = [line for line in await online(self.mlb).careers(batch, minors=False) if line.season <= latest]
            lines += await self._as_of_this_morning(await online(self.mlb).careers(batch, minors=True))
            async with self.db.write() as connection:
                await reference.replace_season_lines(connection, lines)
                await reference.mark_careers_fetched(connection, batch, self.clock.today())
                await reference.mark_changed(connection)

    async def fetch_contact(self, year: int) -> None:
        await self._store_statcast(await online(self.mlb).statcast(year), year)

    async def fetch_pitches(self, year: int) -> None:
        for role in Role:
            await self._store_statcast(await online(self.mlb).pitch_measures(year, role), year)

    async def fetch_published(self, publisher: Publisher, year: int) -> None:
        """Fetch preseason lines. Nobody knows when MLB first has them, so having none is no fault."""
        for role in Role:
            if lines := await online(self.mlb).published(publisher, year, role):
                async with self.db.write() as connection:
                    if not await reference.replace_published(connection, lines):
                        raise FeedError(f"MLB sent only {len(lines)} {role}s' lines, so the earlier ones are kept.")

    async def _store_statcast(self, rows: Sequence[StatcastSeason], year: int) -> None:
        if not rows:
            raise FeedError(f"Baseball Savant sent no rows for {year}.")
        async with self.db.write() as connection:
            await reference.save_statcast(connection, rows)

    async def _as_of_this_morning(self, minors: Sequence[SeasonLine]) -> list[SeasonLine]:
        """Take out today's games. A postgame post adds those itself, and a spoiler delay may be hiding them."""
        today = self.clock.today()
        playing = {row.player_id for row in minors if row.season == today.year}
        played: defaultdict[tuple[int, Role, int, Level, int | None], Line] = defaultdict(Line)
        for game in await online(self.mlb).game_logs(playing, today.year, minors=True) if playing else ():
            if game.day == today:
                stint = (game.player_id, game.role, game.season, game.level, game.team_id)
                played[stint] = played[stint].plus(game.line)
        rows = []
        for row in minors:
            line = row.line.minus(played[row.player_id, row.role, row.season, row.level, row.team_id])
            # A game that ended between the two answers is in the log alone.
            rows.append(structs.replace(row, line=line) if min(line) >= 0 else row)
        return [row for row in rows if any(row.line)]

    async def _store(self, lines: Sequence[SeasonLine]) -> None:
        """Store lines of which no two are one player's."""
        for batch in batched(lines, _ROWS_PER_WRITE):
            async with self.db.write() as connection:
                await reference.replace_season_lines(connection, batch)


def _day_after(directory: Directory, year: int) -> date:
    return directory.season_of(year).last_day + timedelta(days=1)
