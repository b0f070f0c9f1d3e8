"""Making each player's stored season equal MLB's.

One comparison does it all: the first install, a scoring change to any game, a long outage, a feed that never answered.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.ingest.online import online
from bot.mlb.client import MlbClient, batches
from bot.mlb.errors import FeedError
from core.batches import batched
from core.games import CALLED_OFF, GameLine, GameState
from core.outcomes import EMPTY, OUTCOME_COUNT, Line, Role
from core.people import Season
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

    async def reconcile(self, season: Season) -> None:
        """Compare each total through yesterday with ours. Where we have nothing, take it; where we differ, the log."""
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
        await self.adopt_game_logs(differing, season.year)

    async def adopt_game_logs(self, player_ids: Collection[int], season: int) -> None:
        """Replace players' totals by their game logs. Where a log contradicts a feed, have the feed read again."""
        for batch in batches(player_ids):
            logs = await online(self.mlb).game_logs(batch, season)
            for few in batched(batch, _LOGS_PER_WRITE):
                async with self.db.write() as connection:
                    await self._adopt(connection, [line for line in logs if line.player_id in few], season)

    async def _adopt(self, connection: AsyncConnection, logs: Sequence[GameLine], season: int) -> None:
        today, now = self.clock.today(), self.clock.now().timestamp()
        # An empty log is more likely a fault than the truth, so a role without one keeps what it has.
        logged = {(line.player_id, line.role) for line in logs}
        lines = await official.lines_of_players(connection, {player_id for player_id, _ in logged}, season)
        stored = _by_key(line for line in lines if (line.player_id, line.role) in logged)
        games = await official.games_by_id(connection, {line.game_id for line in (*logs, *lines)})
        said = _by_key(line for line in (_placed(line, games) for line in logs) if line.day < today or line.final)
        saved, deleted, doubted = [], [], set()
        for key in said.keys() | stored.keys():
            old, new, game = stored.get(key), said.get(key), games.get(key[2])
            if old and new and _alike(old.line, new.line):
                continue
            if game and game.is_read and game.game.state is GameState.FINAL:
                doubted.add(game.game.id)
            if old and game and game.is_read:
                continue
            if new:
                saved.append(structs.replace(new, seen_at=now))
            elif old:
                deleted.append(old)
        await official.delete_lines(connection, deleted)
        await official.save_lines(connection, saved)
        await official.mark_due(connection, doubted)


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
    # The other columns differ harmlessly: MLB also counts the games in which a player only ran or fielded.
    return (ours[:OUTCOME_COUNT], ours.outs_recorded) == (theirs[:OUTCOME_COUNT], theirs.outs_recorded)
