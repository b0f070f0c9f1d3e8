"""The one place where the settings, clock, database, feed and models are wired together."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from cachetools import LRUCache, TTLCache

from bot.backups import Backups
from bot.cards.charts.painter import Painter
from bot.clock import Clock, baseball_day
from bot.foreground import Foreground
from bot.live.outbox import Outbox
from bot.mlb.client import MlbClient
from bot.mlb.errands import Errands
from bot.parameters import Parameters, load_parameters
from bot.services.directory import Directory, load_directory
from bot.settings import Settings
from core.house.facts import LeagueFacts
from core.house.model import House
from core.people import Season
from storage.database import Database
from storage.migrate import migrate
from storage.notes import read_note
from storage.reference import VERSION_NOTE
from storage.restore_gap import RESTORED_NOTE


@dataclass
class App:
    settings: Settings
    clock: Clock
    db: Database
    mlb: MlbClient | None  # None offline, as in the demo.
    parameters: Parameters
    house: House
    painter: Painter
    outbox: Outbox
    directory: Directory
    latest_restore: str | None
    restored: asyncio.Event = field(default_factory=asyncio.Event)  # Set, and replaced, when a backup is restored.
    foreground: Foreground = field(default_factory=Foreground)
    # What is held in memory about users, by user id, which a privacy request must also reach.
    held_for_users: dict[str, TTLCache[int, Any]] = field(default_factory=dict)
    # Caches of what is stored. Each is bounded, and losing one changes no answer.
    leagues: LRUCache[Hashable, LeagueFacts] = field(default_factory=lambda: LRUCache(2))
    histories: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(2_000))
    records: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(16))  # Up to 300 kB each.
    paths: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(12))  # Likewise.
    movers: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(40))
    lookups: TTLCache[Hashable, Any] = field(default_factory=lambda: TTLCache(2_000, ttl=600))  # Of minor leaguers.
    own_players: TTLCache[int, Any] = field(default_factory=lambda: TTLCache(2_000, ttl=600))
    _one_reload: asyncio.Lock = field(default_factory=asyncio.Lock)

    def today(self) -> date:
        """Return the baseball day."""
        return baseball_day(self.clock.now())

    def season(self) -> Season:
        return self.directory.season(self.today())

    def forget_workings(self) -> None:
        """Drop the caches that may hold a user's entries or priors."""
        self.records.clear()
        self.paths.clear()

    async def refresh_directory(self) -> None:
        """Reload players, teams and the calendar if this or another process has changed them."""
        async with self._one_reload, self.db.read() as connection:
            if await read_note(connection, VERSION_NOTE) == self.directory.version:
                return
            latest_restore = await read_note(connection, RESTORED_NOTE)
            self.directory = await load_directory(connection, self.today())
            self.histories.clear()  # They are kept by the directory's version.
        if latest_restore != self.latest_restore:
            await self._start_afresh(latest_restore)

    async def _start_afresh(self, latest_restore: str | None) -> None:
        """Forget what was known of the database before it was restored."""
        self.latest_restore = latest_restore
        for cache in (self.leagues, self.histories, self.movers, self.lookups, self.own_players):
            cache.clear()
        self.forget_workings()
        self.restored.set()
        self.restored = asyncio.Event()
        if self.mlb:
            errands, self.mlb.errands = self.mlb.errands, Errands(self.clock)
            await errands.close()


@asynccontextmanager
async def open_app(settings: Settings, clock: Clock, *, offline: bool = False) -> AsyncIterator[App]:
    """Open the database, creating or migrating it, and build everything that use cases need."""
    async with AsyncExitStack() as stack:
        database = Database(settings.database_url)
        stack.push_async_callback(database.close)
        await migrate(database, Backups(settings, database, clock).before_upgrade)
        async with database.read() as connection:
            latest_restore = await read_note(connection, RESTORED_NOTE)
            directory = await load_directory(connection, baseball_day(clock.now()))
        mlb = None if offline else MlbClient(settings.mlb_url, settings.savant_url, clock)
        if mlb:
            stack.push_async_callback(mlb.close)
        parameters = load_parameters()
        yield App(
            settings,
            clock,
            database,
            mlb,
            parameters,
            House(parameters.house),
            Painter(),
            Outbox(database, clock),
            directory,
            latest_restore,
        )
