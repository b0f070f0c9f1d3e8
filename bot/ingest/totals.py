"""Making each player's stored season equal MLB's.

One comparison does it all: the first install, a scoring change to any game, a long outage, a feed that never answered.
"""

import zlib
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.ingest.online import online
from bot.mlb.client import MlbClient, batches
from bot.mlb.errors import FeedError
from core.batches import batched
from core.game_lines import GameLine
from core.games import CALLED_OFF, Game, GameState
from core.outcomes import EMPTY, OUTCOME_COUNT, Line, Role
from core.people import Level, Season
from storage import official, reference
from storage.database import Database
from storage.official import StoredGame

_LOGS_PER_WRITE = 4  # So that no command waits long for its turn to write.


@dataclass
class Reconciler:
    """Checks stored seasons against MLB's totals and game logs."""

    clock: Clock
    db: Database
    mlb: MlbClient | None

    async def reconcile(self, season: Season, read_due_feeds: Callable[[], Awaitable[object]] | None = None) -> None:
        """Compare each total through yesterday with ours. Where we have nothing, take it; where we differ, the log.

        A feed that a log contradicts is first read again, since only a feed can correct the posts about its plays.
        """
        through = min(self.clock.today() - timedelta(days=1), season.last_day)
        totals = [total for role in Role for total in await online(self.mlb).totals(season, role, through)]
        theirs = {(total.player_id, total.role): total.line for total in totals}
        async with self.db.write() as connection:
            ours = await official.sums_through(connection, season.year, through)
            if not totals and (any(ours.values()) or through > season.first_day + timedelta(days=3)):
                raise FeedError(f"MLB sent no totals for {season.year}.")
            if new := [total for total in totals if (total.player_id, total.role) not in ours]:
                await official.save_lines(connection, new)
                await reference.mark_changed(connection)
        differing = {key[0] for key, line in ours.items() if line and not _alike(line, theirs.get(key, EMPTY))}
        if disputed := await self.adopt_game_logs(differing, season.year):
            if read_due_feeds:
                await read_due_feeds()
            await self.adopt_game_logs(disputed, season.year, overrule=True)

    async def adopt_game_logs(self, player_ids: Collection[int], season: int, *, overrule: bool = False) -> set[int]:
        """Replace players' totals by their game logs. Return those whose logs contradict a feed, which is then due."""
        disputed: set[int] = set()
        for batch in batches(player_ids):
            logs = await online(self.mlb).game_logs(batch, season)
            for few in batched(batch, _LOGS_PER_WRITE):
                async with self.db.write() as connection:
                    theirs = [line for line in logs if line.player_id in few]
                    disputed |= await self._adopt(connection, theirs, season, overrule)
        return disputed

    async def logged_lines(self, game: Game, player_ids: Collection[int]) -> list[GameLine]:
        """Return what players' logs say of one finished game."""
        logs = await online(self.mlb).game_logs(player_ids, game.season, minors=game.level is not Level.MAJORS)
        return [_placed(line, {game.id: StoredGame(game)}) for line in logs if line.game_id == game.id]

    async def _adopt(
        self, connection: AsyncConnection, logs: Sequence[GameLine], season: int, overrule: bool
    ) -> set[int]:
        today, now = self.clock.today(), self.clock.now().timestamp()
        # An empty log is more likely a fault than the truth, so a role without one keeps what it has.
        logged = {(line.player_id, line.role) for line in logs}
        lines = await official.lines_of_players(connection, {player_id for player_id, _ in logged}, season)
        stored = _by_key(line for line in lines if (line.player_id, line.role) in logged)
        games = await official.games_by_id(connection, {line.game_id for line in (*logs, *lines)})
        said = _by_key(line for line in (_placed(line, games) for line in logs) if line.day < today or line.final)
        saved, deleted, disputed = [], [], []
        for key in said.keys() | stored.keys():
            old, new, game = stored.get(key), said.get(key), games.get(key[2])
            if old and new and _alike(old.line, new.line):
                continue
            if game and game.is_read and game.game.state is not GameState.FINAL:
                if old:
                    continue  # It is the feed's until the schedule has ended it.
            elif game and game.is_read and not game.lacks_detail:
                # Today's game may not have reached the logs.
                if old and not new and old.day >= today:
                    continue
                disputed.append(key)
                if old and not overrule:
                    continue
            if new:
                saved.append(structs.replace(overruled(old, new), seen_at=now))
            elif old:
                deleted.append(old)
        for game_id in {game_id for _, _, game_id in disputed} if overrule else ():
            await _outdate_feed(connection, game_id)
        await official.delete_lines(connection, deleted)
        await official.save_lines(connection, saved)
        await official.mark_due(connection, set() if overrule else {game_id for _, _, game_id in disputed})
        return {player_id for player_id, _, _ in disputed}


def overruled(ours: GameLine | None, logged: GameLine) -> GameLine:
    """Return a log's line, with the plays that a feed gave it."""
    return ours.with_box_score(logged.line, ours.credits[-1]) if ours and ours.credits else logged


def checksum(lines: Iterable[GameLine]) -> int:
    """Return a number that tells one version of a box score from another."""
    counts = sorted((line.player_id, line.role.value, _official(line.line)) for line in lines if not line.line.is_blank)
    return zlib.crc32(repr(counts).encode())


async def _outdate_feed(connection: AsyncConnection, game_id: int) -> None:
    """See that the feed as it now stands cannot undo what the logs are about to correct."""
    feed, lines = await official.feed_of(connection, game_id), await official.lines_of_game(connection, game_id)
    await official.save_feed(connection, game_id, structs.replace(feed, outdated=(*feed.outdated, checksum(lines))))


def _placed(line: GameLine, games: Mapping[int, StoredGame]) -> GameLine:
    """Give a log's line the day and start that the schedule has for its game."""
    if not (stored := games.get(line.game_id)):
        return line
    game = stored.game
    if game.state in CALLED_OFF:
        return line  # The schedule is behind.
    # A suspended game is listed with the time of its resumption.
    started_at = game.starts_at.timestamp() if (game.starts_at.date() - game.day).days <= 1 else 0.0
    final = game.state is GameState.FINAL
    return structs.replace(line, day=game.day, number=game.number, started_at=started_at, final=final)


def _by_key(lines: Iterable[GameLine]) -> dict[tuple[int, Role, int], GameLine]:
    return {(line.player_id, line.role, line.game_id): line for line in lines}


def _alike(ours: Line, theirs: Line) -> bool:
    return _official(ours) == _official(theirs)


def _official(line: Line) -> tuple[int, ...]:
    # The other columns differ harmlessly: MLB also counts the games in which a player only fielded.
    scoring = (line.runs, line.rbi, line.sb, line.cs, line.earned_runs, line.wins, line.losses, line.saves, line.holds)
    return (*line[:OUTCOME_COUNT], line.outs_recorded, *scoring)
