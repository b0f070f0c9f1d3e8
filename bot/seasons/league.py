"""The house's outlook for everyone at once, shared by all servers and redone only for whoever has played."""

import asyncio
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from enum import Enum, auto
from itertools import product
from math import inf

from bot.clock import Clock
from bot.seasons.directory import Directory
from bot.seasons.records import Record, RecordBook
from core.batches import batched
from core.games import MAX_SPOILER_DELAY
from core.ledger import as_seen
from core.outcomes import Role
from core.outlook import Outlook
from core.people import Level, Player
from storage.database import Database
from storage.line_versions import LineVersion, line_versions

FRESH_FOR = 300  # Seconds.
_READ_AT_ONCE = 6  # Players: a few milliseconds of the event loop.
_PROJECTED_AT_ONCE = 30


class When(Enum):
    OPENING_DAY = auto()
    NOW = auto()


View = When | date  # A date stands for its morning.


@dataclass
class _Kept:
    """One player's outlooks, by view and by the moment after which plays were hidden, if any were."""

    player: Player
    version: LineVersion | None
    outlooks: dict[tuple[View, float], Outlook] = field(default_factory=dict)


@dataclass
class LeagueOutlooks:
    """Everything here is as it stood at the last check, at most `FRESH_FOR` ago."""

    clock: Clock
    db: Database
    directory: Directory
    book: RecordBook
    _kept: dict[tuple[int, Role], _Kept] = field(default_factory=dict)
    _basis: Hashable = None
    _checked_at: float = -inf
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def outlooks(
        self, role: Role, views: Sequence[View], *, among: Collection[int] | None = None, held_back: bool = False
    ) -> list[tuple[Player, list[Outlook]]]:
        """Return each current player with his outlook in each view. `held_back` hides plays for the longest delay."""
        await self.check(FRESH_FOR)
        checked_at = self._checked_at
        cutoff = checked_at - MAX_SPOILER_DELAY * held_back
        wanted = [
            (kept, cutoff if kept.version and kept.version.seen_at > cutoff else inf)
            for (player_id, its_role), kept in self._kept.items()
            if its_role is role and (among is None or player_id in among)
        ]

        def lacking(pairs: Sequence[tuple[_Kept, float]]) -> list[tuple[_Kept, float]]:
            return [(kept, hidden) for kept, hidden in pairs if any((v, hidden) not in kept.outlooks for v in views)]

        for batch in batched(lacking(wanted), _PROJECTED_AT_ONCE):
            async with self._lock:  # Servers that ask together share the work.
                if batch := lacking(batch):
                    await self._project(role, batch, views, checked_at)
        return [(kept.player, [kept.outlooks[view, hidden] for view in views]) for kept, hidden in wanted]

    async def work_ahead(self) -> None:
        for role, held_back in product(Role, (False, True)):
            await self.outlooks(role, [When.NOW], held_back=held_back)

    async def check(self, older_than: float = 0) -> None:
        """Let go of what new results have outdated."""
        async with self._lock:
            now, basis = self.clock.now().timestamp(), (self.directory.version, self.clock.today())
            if basis == self._basis and 0 <= now - self._checked_at < older_than:
                return
            year = self.directory.season().year
            async with self.db.read() as connection:
                versions = await line_versions(connection, year)
            old, self._kept = self._kept if basis == self._basis else {}, {}
            for player in self.directory.players.values():
                version = versions.get(player.id)
                if version or (player.level is Level.MAJORS and player.team_id and player.last_season >= year - 1):
                    for role in player.roles:
                        new = self._kept[player.id, role] = _Kept(player, version)
                        if (kept := old.get((player.id, role))) and kept.version == version:
                            new.outlooks = {key: outlook for key, outlook in kept.outlooks.items() if key[1] == inf}
            self._basis, self._checked_at = basis, now

    async def _project(
        self, role: Role, batch: Sequence[tuple[_Kept, float]], views: Sequence[View], checked_at: float
    ) -> None:
        records: list[Record] = []
        async with self.db.read() as connection:
            for few in batched(batch, _READ_AT_ONCE):
                records += await self.book.load_records(connection, [(kept.player, role) for kept, _ in few])

        def project() -> None:
            # A play since the check is left out too, or a delayed channel could be given it as old news.
            seen = [
                replace(record, official=tuple(as_seen(record.official, min(hidden, checked_at))))
                for record, (_, hidden) in zip(records, batch, strict=True)
            ]
            for view in views:
                for (kept, hidden), outlook in zip(batch, self.book.outlooks(self._in(view, seen)), strict=True):
                    kept.outlooks[view, hidden] = outlook

        await asyncio.to_thread(project)

    def _in(self, view: View, records: Sequence[Record]) -> list[Record]:
        """Return the records in a view. They share one league, as the house works fastest so."""
        if view is When.NOW:
            return [replace(record, league=records[0].league) for record in records]
        if view is When.OPENING_DAY:
            league = records[0].at_start().league
            return [replace(record.at_start(), league=league) for record in records]
        league = replace(records[0].league, as_of=view)
        return [
            replace(
                record,
                league=league,
                # A total cannot be split, so it stays.
                official=tuple(game for game in record.official if game.day < view or game.is_total),
                team_games_left=self.directory.games_left(record.player.team_id, record.season, view),
            )
            for record in records
        ]
