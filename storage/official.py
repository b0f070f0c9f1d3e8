"""Writing games and official lines.

No regular-season line is ever stored under a total that covers its day, so a player's rows add up to his season.
"""

import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import Any, NamedTuple

from msgspec import Struct, convert, msgpack, structs, to_builtins
from sqlalchemy import ColumnElement, Select, bindparam, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from core.game_lines import GameLine
from core.games import Game, GameState, Play
from core.outcomes import Line, Role
from core.people import Level
from storage.calls import note_new_results
from storage.database import upsert
from storage.facts import REGULAR_GAME, REGULAR_LINE, game_line, select_game_lines
from storage.tables.base import line_of
from storage.tables.official import feeds, game_lines, games

AT_ONCE = 0.0  # A `due_at` that has passed however the clock is set.

_LINE_KEY = ("player_id", "season", "role", "game_id")


class StoredFeed(Struct, frozen=True):
    """The latest feed of a game that changed anything."""

    stamp: str = ""
    final_at: float | None = None
    settled: bool = False
    plays: tuple[Play, ...] = ()
    changed_at: float | None = None  # When it last brought news. None without plays, or their runs and pitches.
    outdated: tuple[int, ...] = ()  # Checksums of the box scores that a correction has replaced.


class StoredGame(NamedTuple):
    game: Game
    due_at: float | None = None
    is_read: bool = False
    lacks_detail: bool = False  # Its stored feed has no plays, or not their runs and pitches.


async def games_by_id(connection: AsyncConnection, game_ids: Collection[int]) -> dict[int, StoredGame]:
    rows = await connection.execute(_games_by_id(), {"ids": list(game_ids)})
    return {row.id: _stored_game(row) for row in rows}


async def open_games(connection: AsyncConnection, first: date, last: date, now: float) -> list[StoredGame]:
    """Return, in order of play, the games that are due a reading, under way, or yet to be played in these days."""
    limits = {"first": first, "last": last, "now": now, "season_start": date(first.year, 1, 1)}
    rows = await connection.execute(_open_games(), limits)
    return sorted(map(_stored_game, rows), key=lambda stored: (stored.game.day, stored.game.number, stored.game.id))


async def league_games(connection: AsyncConnection, season: int) -> Iterator[Game]:
    """Return a major-league season's games. They are decoded as they are read, which is work for a thread."""
    rows = await connection.execute(_games().where(games.c.season == season, games.c.level == Level.MAJORS))
    return (_stored_game(row).game for row in rows.all())


async def save_games(connection: AsyncConnection, changed: Iterable[StoredGame]) -> None:
    rows = [
        structs.asdict(game)
        | {"starts_at": game.starts_at.timestamp(), "situation": to_builtins(game.situation), "due_at": due_at}
        for game, due_at, *_ in changed
    ]
    await upsert(connection, games, rows)


async def mark_due(connection: AsyncConnection, game_ids: Collection[int]) -> None:
    await connection.execute(update(games).where(games.c.id.in_(game_ids)).values(due_at=AT_ONCE))


async def feed_of(connection: AsyncConnection, game_id: int) -> StoredFeed:
    row = (await connection.execute(_feed(), {"game": game_id})).first()
    if row is None:
        return StoredFeed()
    plays = msgpack.decode(zlib.decompress(row.plays), type=tuple[Play, ...])
    return StoredFeed(row.stamp, row.final_at, row.settled, plays, row.changed_at, tuple(row.outdated or ()))


async def save_feed(connection: AsyncConnection, game_id: int, feed: StoredFeed) -> None:
    plays = zlib.compress(msgpack.encode(feed.plays), 1)
    await upsert(connection, feeds, [structs.asdict(feed) | {"game_id": game_id, "plays": plays}])


async def games_without_detail(connection: AsyncConnection, season: int, before: date) -> list[int]:
    """Return the finished games that count and of which only the lines are known, newest first."""
    query = _games().with_only_columns(games.c.id).where(feeds.c.changed_at.is_(None))
    # One that has yet to have its recap is the tracker's.
    query = query.where(games.c.due_at.is_(None) | feeds.c.settled)
    query = query.where(games.c.season == season, games.c.day < before, games.c.state == GameState.FINAL)
    query = query.where(REGULAR_GAME)
    return list(await connection.scalars(query.order_by(games.c.day.desc(), games.c.id)))


async def lines_of_game(connection: AsyncConnection, game_id: int, *, withdrawn: bool = False) -> list[GameLine]:
    """Return a game's lines. With `withdrawn`, also those that hold nothing but an overturned call."""
    lines = map(game_line, await connection.execute(_lines_of_game(), {"game": game_id}))
    return [line for line in lines if withdrawn or not line.is_withdrawn]


async def lines_of_players(connection: AsyncConnection, player_ids: Collection[int], season: int) -> list[GameLine]:
    """Return the rows that make up the players' regular seasons in the majors."""
    return await _lines(connection, game_lines.c.player_id.in_(player_ids), game_lines.c.season == season, REGULAR_LINE)


async def totals_of(connection: AsyncConnection, player_ids: Collection[int]) -> list[GameLine]:
    return await _lines(connection, game_lines.c.player_id.in_(player_ids), game_lines.c.game_id == 0)


async def within_totals(connection: AsyncConnection, season: int, day: date) -> set[tuple[int, Role]]:
    """Return the players and roles whose totals cover a day."""
    rows = await connection.execute(_within_totals(), {"season": season, "day": day})
    return {(player_id, Role(role)) for player_id, role in rows}


async def sums_through(connection: AsyncConnection, season: int, day: date) -> dict[tuple[int, Role], Line | None]:
    """Return each player's regular season through a day, or None if it is within a total through a later one."""
    lines, key = game_lines.c, (game_lines.c.player_id, game_lines.c.role)
    query = select(*key, *map(func.sum, line_of(game_lines))).where(lines.season == season, REGULAR_LINE)
    rows = await connection.execute(query.where(lines.day <= day).group_by(*key))
    sums: dict[tuple[int, Role], Line | None] = {(id_, Role(role)): Line(*counts) for id_, role, *counts in rows}
    return sums | dict.fromkeys(await within_totals(connection, season, day + timedelta(days=1)))


async def save_lines(connection: AsyncConnection, lines: Sequence[GameLine]) -> None:
    rows = []
    for line in lines:
        row = structs.asdict(line)
        row["turns"] = msgpack.encode(row.pop("credits"))
        row["withdrawn"] = msgpack.encode(line.withdrawn) if line.withdrawn else None
        rows.append(row.pop("line")._asdict() | row)
    await upsert(connection, game_lines, rows)
    await note_new_results(connection, lines)


async def delete_lines(connection: AsyncConnection, lines: Sequence[GameLine]) -> None:
    if lines:
        matching = delete(game_lines).where(*(game_lines.c[name] == bindparam(name) for name in _LINE_KEY))
        await connection.execute(matching, [{name: getattr(line, name) for name in _LINE_KEY} for line in lines])
        await note_new_results(connection, lines)


async def _lines(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> list[GameLine]:
    lines = map(game_line, await connection.execute(select_game_lines().where(*conditions)))
    return [line for line in lines if not line.is_withdrawn]


def _stored_game(row: Sequence[Any]) -> StoredGame:
    due_at, stamp, changed_at, *columns = row
    fields = {name: value for name, value in zip(Game.__struct_fields__, columns, strict=True) if value is not None}
    game = convert(fields | {"starts_at": datetime.fromtimestamp(fields["starts_at"], UTC)}, Game)
    return StoredGame(game, due_at, stamp is not None, stamp is not None and changed_at is None)


def _games() -> Select[*tuple[Any, ...]]:
    query = select(games.c.due_at, feeds.c.stamp, feeds.c.changed_at, *games.c[Game.__struct_fields__])
    return query.select_from(games.outerjoin(feeds, feeds.c.game_id == games.c.id))


# The tracker runs these all day, and building a statement costs more than running it.
@cache
def _games_by_id() -> Select[*tuple[Any, ...]]:
    return _games().where(games.c.id.in_(bindparam("ids")))


@cache
def _open_games() -> Select[*tuple[Any, ...]]:
    upcoming = games.c.day.between(bindparam("first"), bindparam("last")) & (games.c.state == GameState.SCHEDULED)
    begun = (games.c.state == GameState.LIVE) | (games.c.state == GameState.SUSPENDED)
    begun &= games.c.day >= bindparam("season_start")
    return _games().where(upcoming | begun | (games.c.due_at <= bindparam("now")))


@cache
def _feed() -> Select[*tuple[Any, ...]]:
    return select(feeds).where(feeds.c.game_id == bindparam("game"))


@cache
def _lines_of_game() -> Select[*tuple[Any, ...]]:
    return select_game_lines().where(game_lines.c.game_id == bindparam("game"))


@cache
def _within_totals() -> Select[*tuple[Any, ...]]:
    lines = game_lines.c
    covering = (lines.game_id == 0, lines.season == bindparam("season"), lines.day >= bindparam("day"))
    return select(lines.player_id, lines.role).where(*covering)
