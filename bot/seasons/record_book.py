"""Gathering what is known about a player's season, and asking the house what it makes of it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from math import inf
from typing import NamedTuple

from cachetools import LRUCache
from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock, baseball_day
from bot.seasons.directory import Directory
from bot.seasons.league_log import LeagueLogs
from bot.seasons.records import Record
from bot.seasons.typed_results import peers_of, visible_entries, warn_of_typed
from bot.ui.caller import Caller
from core.game_lines import GameLine
from core.games import MAX_SPOILER_DELAY, Game
from core.house.facts import LeagueFacts
from core.house.model import House
from core.ledger import as_seen, season_line
from core.outcomes import Role
from core.outlook import Outlook, project_all
from core.own_players import own_outlook
from core.people import Level, Player, RosterStatus, SeasonLine, StatcastSeason
from core.published import PublishedLine
from core.shifts import Shift
from core.stats import Stat
from storage import facts

_STILL_ACTIVE = timedelta(days=5)  # After a game.


class _Past(NamedTuple):
    """What is known of a player in one role before a season, and of his time in the minors during it."""

    lines: tuple[SeasonLine, ...] = ()
    statcast: tuple[StatcastSeason, ...] = ()
    published: tuple[PublishedLine, ...] = ()


@dataclass
class RecordBook:
    """Loads players' records, and has the house project them."""

    clock: Clock
    house: House
    directory: Directory
    # About 13 kB each.
    _histories: LRUCache[Hashable, dict[Role, _Past]] = field(default_factory=lambda: LRUCache(128))
    _records: LRUCache[Hashable, Record] = field(default_factory=lambda: LRUCache(16))  # Up to 300 kB each.

    def __post_init__(self) -> None:
        self._leagues = LeagueLogs(self.clock, self.directory)

    def outlooks(self, records: Sequence[Record]) -> list[Outlook]:
        """Return the house's outlook for each record."""
        batches = defaultdict(list)
        for record in records:
            if not record._outlook and record.player.season_pa:
                record._outlook.append(own_outlook(record.role, record.player.season_pa, record.line, record.peers))
            elif not record._outlook:
                batches[id(record.league)].append(record)
        for batch in batches.values():
            made = self.house.outlooks([record.facts for record in batch], batch[0].league)
            for record, outlook in zip(batch, made, strict=True):
                record._outlook.append(outlook)
        return [record._outlook[0] for record in records]

    def shift(self, stat: Stat, before: Record, after: Record) -> Shift:
        """Return what a change in a record does to the house's projection: a play, a typed result or a roster move."""
        return Shift(*project_all(stat, self.outlooks([before, after])))

    def rewound(
        self, record: Record, day: date, official: Iterable[GameLine], status: RosterStatus | None = None
    ) -> Record:
        """Return a record as it stood on an earlier day, with the league, official lines and status of then."""
        league, lines = record.league, tuple(official)
        if day < league.as_of and not record.player.is_custom:
            league = self._leagues.latest[record.season].on(day)
        return replace(
            record,
            player=structs.replace(record.player, status=status or _status_on(day, record, lines)),
            league=league,
            official=lines,
            team_games_left=self.directory.games_left(record.player.team_id, record.season, day),
        )

    def as_of(self, record: Record, moment: datetime, during: Game | None = None) -> Record:
        """Return a record as it stood at a past moment or, `during` a game of his, as it stood but for that game."""
        day, seconds = max(baseball_day(moment), during.day if during else date.min), moment.timestamp()
        # A line without its plays cannot be cut at a moment, so it counts from its day.
        until = (day, during.number if during else inf)
        lines = [
            line.as_of(seconds)
            for line in record.official
            if (line.credits or (line.day, line.number) < until) and not (during and line.game_id == during.id)
        ]
        if record.typed:
            record = replace(record, typed=tuple(entry for entry in record.typed if entry.entered_at <= seconds))
        return self.rewound(record, day, filter(None, lines), RosterStatus.ACTIVE if during else None)

    def outlooks_after(self, record: Record, places: Sequence[int]) -> list[Outlook]:
        """Return the house's outlook after each of these numbers of the ledger's pieces."""
        if season_pa := record.player.season_pa:
            lines = (season_line(record.ledger[:place]) for place in places)
            return [own_outlook(record.role, season_pa, line, record.peers) for line in lines]
        return self.house.path(record.facts, record.league, places)

    async def load_record(self, connection: AsyncConnection, caller: Caller, player: Player, role: Role) -> Record:
        [record] = await self.load_records(connection, [(player, role)], caller)
        # A game thread asks about one player again and again. While his facts are the same, so is all made from them.
        key = (player.id, role, caller.scope_id if record.typed else None)
        if self._records.get(key) != record:
            self._records[key] = record
        return self._records[key]

    async def load_records(
        self, connection: AsyncConnection, wanted: Sequence[tuple[Player, Role]], caller: Caller | None = None
    ) -> list[Record]:
        """Load records as the caller's channel sees them or, with no caller, from all the official results alone."""
        if not wanted:
            return []
        league = await self.league_facts(connection, may_lag=caller is not None)
        if all(player.is_custom for player, _ in wanted):
            # A softball team does not keep MLB's calendar.
            league = replace(league, season=self.directory.season_of(league.as_of.year))
        year, ids = league.season.year, {player.id for player, _ in wanted}
        history = await self._history(connection, ids, year)
        games = await facts.season_games(connection, ids, year) if max(ids) > 0 else []
        players, now = [player for player, _ in wanted], self.clock.now().timestamp()
        typed = await visible_entries(connection, caller, players, year, now, MAX_SPOILER_DELAY) if caller else []
        if caller and (cutoff := await self.spoiler_cutoff(connection, caller, games)):
            games = list(as_seen(games, cutoff))
        peers = await peers_of(connection, caller, wanted, year) if caller else {}
        official_of, typed_of = defaultdict(list), defaultdict(list)
        for game in games:
            if game.level is Level.MAJORS and not game.is_withdrawn:
                official_of[game.player_id, game.role].append(game)
        for entry in typed:
            typed_of[entry.player_id, entry.role].append(entry)
        records = [
            Record(
                player,
                role,
                league,
                history[player.id][role].lines,
                history[player.id][role].statcast,
                tuple(official_of[player.id, role]),
                tuple(typed_of[player.id, role]),
                self.directory.games_left(player.team_id, year, league.as_of),
                peers=peers.get((player.id, role), ()),
                published=history[player.id][role].published,
                park=self.house.constants(player.team_id, league).park if role is Role.HITTER else 1.0,
            )
            for player, role in wanted
        ]
        for record in records:
            if caller and record.player.is_custom:
                caller.own_names.add(record.player.name)
            elif caller and record.typed:
                warn_of_typed(caller, record.player, record.role, record.typed, record.ledger)
        return records

    async def spoiler_cutoff(
        self, connection: AsyncConnection, caller: Caller, games: Sequence[GameLine]
    ) -> float | None:
        """Return the moment after which the caller's channel may not see plays, if that could hide any of these."""
        now = self.clock.now().timestamp()
        if not any(game.seen_at > now - MAX_SPOILER_DELAY for game in games):
            return None
        delay = await facts.spoiler_delay(connection, caller.channel_ids)
        return now - delay if delay else None

    def forget(self) -> None:
        """Drop what may hold a user's typed results."""
        self._records.clear()

    async def league_facts(self, connection: AsyncConnection, *, may_lag: bool = False) -> LeagueFacts:
        """Return the league as it stood this morning."""
        return (await self._leagues.load(connection, self.directory.season(), may_lag=may_lag)).on(self.clock.today())

    async def _history(self, connection: AsyncConnection, ids: set[int], year: int) -> dict[int, dict[Role, _Past]]:
        version = (self.directory.version, year)
        known = {id_: found for id_ in ids if (found := self._histories.get((version, id_))) is not None}
        if missing := ids - known.keys():
            lines = await facts.past_lines(connection, missing)
            kinds = (
                _by_player(line for line in lines if line.season < year or line.level is not Level.MAJORS),
                _by_player(row for row in await facts.past_statcast(connection, missing) if row.season < year),
                _by_player(await facts.preseason_lines(connection, year, missing)),
            )
            for id_ in missing:
                past = {role: _Past._make(tuple(kind[id_, role]) for kind in kinds) for role in Role}
                known[id_] = self._histories[version, id_] = past
        return known


def _status_on(day: date, record: Record, games: Sequence[GameLine]) -> RosterStatus:
    """Return his status on a past day, as far as today's and his games by then tell it."""
    if day >= record.league.as_of:
        return record.player.status
    is_playing = any(day - game.day <= _STILL_ACTIVE for game in games)
    return RosterStatus.ACTIVE if is_playing else RosterStatus.UNKNOWN


def _by_player(rows: Iterable[SeasonLine | StatcastSeason | PublishedLine]) -> dict[tuple[int, Role], list[object]]:
    grouped: dict[tuple[int, Role], list[object]] = defaultdict(list)
    for row in rows:
        grouped[row.player_id, row.role].append(row)
    return grouped
