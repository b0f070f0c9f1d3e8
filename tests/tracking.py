"""A bot and its tracker, in this process, against the loopback MLB."""

import shutil
from contextlib import asynccontextmanager
from datetime import timedelta

from sqlalchemy import func, make_url, select

from bot.ingest.health import read_health
from bot.ingest.watcher import Following, Unwatched
from bot.runtime.app import open_app
from bot.settings import Settings
from core.outcomes import Line, Role
from storage import official
from storage.tables.base import line_of
from storage.tables.official import game_lines


class Recorder(Unwatched):
    """A watcher that remembers the changes to the games that it follows."""

    def __init__(self, teams=()):
        self.teams, self.players, self.changes, self.moves = set(teams), set(), [], []

    async def following(self, connection):
        return Following(frozenset(self.teams), frozenset(self.players))

    async def game_changed(self, connection, change):
        if self.players or self.teams & set(change.after.team_ids):
            self.changes.append(change)

    async def roster_moved(self, connection, moves):
        self.moves += moves

    @property
    def recaps(self):
        return [change.after.id for change in self.changes if change.settled and not change.was_settled]

    @property
    def plays(self):
        return [
            (change.after.id, play.index)
            for change in self.changes
            for play in change.added
            if play.outcome is not None
        ]


class Bot:
    def __init__(self, app, mlb, watcher):
        self.app, self.mlb, self.watcher, self.clock = app, mlb, watcher, app.clock
        self.restart()

    @classmethod
    @asynccontextmanager
    async def running(cls, mlb, database_url, watcher=None, start_from=None):
        """Run a bot. A SQLite database begins as a copy of the file `start_from`, which spares migrating it."""
        if start_from and database_url.startswith("sqlite"):
            shutil.copy(start_from, make_url(database_url).database)
        settings = Settings(_env_file=None, database_url=database_url, mlb_url=mlb.url, savant_url=mlb.savant_url)
        async with open_app(settings, mlb.clock) as app:
            yield cls(app, mlb, watcher or Recorder())

    def restart(self):
        self.tracker = self.app.tracker(self.watcher)

    async def at(self, moment, seconds=0):
        """Jump to a moment, and do what is due."""
        self.clock.set(moment + timedelta(seconds=seconds))
        await self.tracker.step()

    async def after(self, seconds):
        await self.at(self.clock.now(), seconds)

    async def until(self, moment, every):
        while self.clock.now() < moment:
            await self.after(every)

    async def lines(self, player, season=2015, role=Role.HITTER):
        async with self.app.db.read() as connection:
            return [line for line in await official.lines_of_players(connection, [player], season) if line.role is role]

    async def season_line(self, player, season=2015, role=Role.HITTER):
        return Line.total(line.line for line in await self.lines(player, season, role))

    async def everyone(self, season=2015):
        """Return the plain sum of every stored regular-season row, by player, role and column."""
        key = (game_lines.c.player_id, game_lines.c.role)
        query = select(*key, *map(func.sum, line_of(game_lines))).filter_by(season=season, kind="regular", level=1)
        async with self.app.db.read() as connection:
            rows = await connection.execute(query.group_by(*key))
        return {
            (id_, role, name): n for id_, role, *row in rows for name, n in zip(Line._fields, row, strict=True) if n
        }

    async def game(self, game_id):
        async with self.app.db.read() as connection:
            return (await official.games_by_id(connection, [game_id]))[game_id].game

    async def health(self):
        async with self.app.db.read() as connection:
            return await read_health(connection)

    async def warning(self):
        return (await self.health()).warning(self.clock.now())
