"""The house's outlook for everyone at once, shared by all servers and redone only for whoever has played."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from enum import Enum, auto
from math import inf
from typing import NamedTuple

import numpy as np

from bot.clock import HOUR, Clock
from bot.seasons.directory import Directory
from bot.seasons.record_book import RecordBook
from bot.seasons.records import Record
from core.batches import batched
from core.games import MAX_SPOILER_DELAY
from core.house.facts import LeagueFacts
from core.ledger import as_seen
from core.outcomes import Floats, Line, Role
from core.outlook import Outlook, expected_all
from core.people import Level, Player
from core.stats import STATS, Stat
from storage.database import Database
from storage.line_versions import LineVersion, line_versions

FRESH_FOR = 300  # Seconds.
_READ_AT_ONCE = 6  # Players: a few milliseconds of the event loop.
_PROJECTED_AT_ONCE = 30


class When(Enum):
    OPENING_DAY = auto()
    NOW = auto()


View = When | date  # A date stands for its morning.


class Digest(NamedTuple):
    """What is kept of an outlook in a past view. The outlook itself is ten times the size."""

    banked: Line
    expected: Floats  # See `expected_all`, for each of `stats_of` his role.


def stats_of(role: Role) -> list[Stat]:
    return [stat for stat in STATS.values() if stat.role is role]


@dataclass
class _Kept:
    """One player's share. A key has the moment after which his plays were hidden, or infinity if none were."""

    player: Player
    version: LineVersion | None
    earlier: LineVersion | None  # Of his lines before today.
    today: date
    now: dict[float, Outlook] = field(default_factory=dict)
    digests: dict[tuple[View, float], Digest] = field(default_factory=dict)

    def key(self, view: View, hidden: float) -> tuple[View, float]:
        version = self._version_behind(view)
        return view, hidden if version and version.seen_at > hidden else inf

    def inherit(self, old: "_Kept") -> None:
        """Take over what still holds."""
        if old.player == self.player:
            if old.version == self.version and inf in old.now:
                self.now[inf] = old.now[inf]
            self.digests = {
                (view, hidden): digest
                for (view, hidden), digest in old.digests.items()
                if hidden == inf and old._version_behind(view) == self._version_behind(view)
            }

    def _version_behind(self, view: View) -> LineVersion | None:
        """Tonight's plays change no earlier morning."""
        is_past = view <= self.today if isinstance(view, date) else view is When.OPENING_DAY
        return self.earlier if is_past else self.version


_Wanted = Sequence[tuple[_Kept, float]]


@dataclass
class LeagueOutlooks:
    """Everything here is as it stood at the last check, at most `FRESH_FOR` ago.

    With `held_back`, plays are hidden for the longest spoiler delay.
    """

    clock: Clock
    db: Database
    directory: Directory
    book: RecordBook
    _kept: dict[tuple[int, Role], _Kept] = field(default_factory=dict)
    _league: LeagueFacts | None = None
    _seen: tuple[str | None, date] | None = None  # The directory's version and the day, at the last check.
    _checked_at: float = -inf
    _outdated_at: float = inf
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def now(
        self, role: Role, *, among: Collection[int] | None = None, held_back: bool = False
    ) -> list[tuple[Player, Outlook]]:
        wanted = await self._ready(role, [When.NOW], among, held_back)
        return [(kept.player, kept.now[hidden]) for kept, hidden in wanted]

    async def digests(
        self, role: Role, views: Sequence[View], *, among: Collection[int] | None = None, held_back: bool = False
    ) -> list[tuple[Player, list[Digest]]]:
        wanted = await self._ready(role, views, among, held_back)
        return [(kept.player, [kept.digests[kept.key(view, hidden)] for view in views]) for kept, hidden in wanted]

    async def outlooks(self, role: Role, view: View) -> AsyncIterator[tuple[Player, Outlook]]:
        """Project everyone afresh, and keep nothing. It takes seconds."""
        for batch in batched(await self._ready(role, [], None, False), _PROJECTED_AT_ONCE):
            [outlooks] = await self._project(role, batch, [view], inf)
            for (kept, _), outlook in zip(batch, outlooks, strict=True):
                yield kept.player, outlook

    async def check(self, older_than: float = 0) -> None:
        """Let go of what new results have outdated."""
        async with self._lock:
            now, seen = self.clock.now().timestamp(), (self.directory.version, self.clock.today())
            if seen == self._seen and 0 <= now - self._checked_at < older_than:
                return
            async with self.db.read() as connection:
                league = await self.book.league_facts(connection)
                versions = await line_versions(connection, league.season.year)
                earlier = await line_versions(connection, league.season.year, before=league.as_of)
            old, self._kept = self._kept, {}
            if league != self._league or now >= self._outdated_at:
                old, self._outdated_at = {}, inf
            elif seen != self._seen:  # Mostly a roster move, but it may be someone's earlier seasons.
                self._outdated_at = min(self._outdated_at, now + HOUR)
            for player in self.directory.players.values():
                version, is_recent = versions.get(player.id), player.last_season >= league.season.year - 1
                if version or (player.level is Level.MAJORS and player.team_id and is_recent):
                    for role in player.roles:
                        new = self._kept[player.id, role] = _Kept(player, version, earlier.get(player.id), league.as_of)
                        if kept := old.get((player.id, role)):
                            new.inherit(kept)
            self._league, self._seen, self._checked_at = league, seen, now

    async def _ready(
        self, role: Role, views: Sequence[View], among: Collection[int] | None, held_back: bool
    ) -> _Wanted:
        await self.check(FRESH_FOR)
        checked_at = self._checked_at
        cutoff = checked_at - MAX_SPOILER_DELAY * held_back
        wanted = [
            (kept, cutoff if kept.version and kept.version.seen_at > cutoff else inf)
            for (player_id, its_role), kept in self._kept.items()
            if its_role is role and (among is None or player_id in among)
        ]

        def lacking(kept: _Kept, hidden: float) -> list[View]:
            return [view for view in views if kept.key(view, hidden) not in kept.digests]

        for batch in batched([pair for pair in wanted if lacking(*pair)], _PROJECTED_AT_ONCE):
            async with self._lock:  # Servers that ask together share the work.
                if batch := [pair for pair in batch if lacking(*pair)]:
                    needed = list({view for pair in batch for view in lacking(*pair)})
                    # A play since the check is left out too, or a delayed channel could be given it as old news.
                    by_view = await self._project(role, batch, needed, checked_at)
                    await asyncio.to_thread(_keep, role, batch, dict(zip(needed, by_view, strict=True)))
        return wanted

    async def _project(self, role: Role, batch: _Wanted, views: Sequence[View], known_by: float) -> list[list[Outlook]]:
        records: list[Record] = []
        async with self.db.read() as connection:
            for few in batched(batch, _READ_AT_ONCE):
                records += await self.book.load_records(connection, [(kept.player, role) for kept, _ in few])

        def project() -> list[list[Outlook]]:
            seen = [
                replace(record, official=tuple(as_seen(record.official, min(hidden, known_by))))
                for record, (_, hidden) in zip(records, batch, strict=True)
            ]
            by_view = (self.book.outlooks(self._in(view, seen)) for view in views)
            # Rates that are still to be worked out would hold on to the whole record.
            return [[replace(outlook, rates=dict(outlook.rates)) for outlook in outlooks] for outlooks in by_view]

        return await asyncio.to_thread(project)

    def _in(self, view: View, records: Sequence[Record]) -> list[Record]:
        """Return the records in a view. A past morning is set in today's league, so only results tell two apart."""
        if view is When.NOW:
            return list(records)
        if view is When.OPENING_DAY:
            league = replace(records[0].league)  # The house keeps players' mornings for as long as their league lives.
            return [replace(record, league=league).at_start() for record in records]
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


def _keep(role: Role, batch: _Wanted, by_view: Mapping[View, Sequence[Outlook]]) -> None:
    for view, outlooks in by_view.items():
        expected = np.array([expected_all(stat, outlooks) for stat in stats_of(role)]).T
        for (kept, hidden), outlook, row in zip(batch, outlooks, expected, strict=True):
            if view is When.NOW:
                kept.now[hidden] = outlook
            # Most views have the same line, which is most of a digest's size.
            same = (each.banked for each in tuple(kept.digests.values()) if each.banked == outlook.banked)
            kept.digests[kept.key(view, hidden)] = Digest(next(same, outlook.banked), row)
