"""Keeping players, teams, the calendar and past seasons up to date."""

import uuid
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from msgspec import convert, structs, to_builtins
from sqlalchemy import bindparam, delete, func, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from core.outcomes import OUTCOME_COUNT
from core.people import Level, MoveKind, Player, RosterMove, RosterStatus, Season, SeasonLine, StatcastSeason, Team
from core.published import PublishedLine
from storage.database import upsert
from storage.notes import write_note
from storage.tables.base import line_of
from storage.tables.official import game_lines
from storage.tables.reference import (
    players,
    published_lines,
    roster_moves,
    season_lines,
    seasons,
    statcast_seasons,
    teams,
)

VERSION_NOTE = "directory_version"
_KEPT_UNLESS_SAID = ("name", "position", "birth_date", "last_season", "nickname", "debut", "bats", "throws")
_LOOKED_UP = 0  # The `last_season` of a player who was asked for by id, and so is described as of now.


async def mark_changed(connection: AsyncConnection) -> None:
    """Tell every process that the directory it holds in memory is out of date."""
    await write_note(connection, VERSION_NOTE, uuid.uuid4().hex)


async def save_seasons(connection: AsyncConnection, found: Iterable[Season]) -> None:
    """Store seasons' dates. A season's length is its schedule's to set."""
    lengths = {row.year: row.games for row in await connection.execute(select(seasons))}
    rows = [structs.asdict(season) | {"games": lengths.get(season.year, season.games)} for season in found]
    await upsert(connection, seasons, rows)


async def save_season_length(connection: AsyncConnection, year: int, games: int) -> None:
    await connection.execute(update(seasons).where(seasons.c.year == year).values(games=games))


async def save_teams(connection: AsyncConnection, found: Iterable[Team]) -> None:
    await upsert(connection, teams, list({team.id: structs.asdict(team) for team in found}.values()))


async def save_players(connection: AsyncConnection, found: Sequence[Player], *, only_new: bool = False) -> bool:
    """Merge what one source says of players into what is known, and say whether anything changed."""
    query = select(players).where(players.c.id.in_([player.id for player in found]))
    stored = {row["id"]: dict(row) for row in (await connection.execute(query)).mappings()}
    if not (found := [player for player in found if not (only_new and player.id in stored)]):
        return False
    levels = {row.id: row.level for row in await connection.execute(select(teams.c.id, teams.c.level))}
    merged = dict(stored)
    for player in found:
        merged[player.id] = _merged(merged.get(player.id), player, levels)
    changed = [row for player_id, row in merged.items() if row != stored.get(player_id)]
    await upsert(connection, players, changed)
    return bool(changed)


async def mark_unrostered(connection: AsyncConnection, rostered: Collection[int], status: RosterStatus) -> None:
    """Give a status to the major leaguers who are on no club's roster."""
    change = update(players).where(players.c.id.not_in(rostered))
    await connection.execute(
        change.where(players.c.level == Level.MAJORS, players.c.status != status).values(status=status)
    )


async def replace_season_lines(connection: AsyncConnection, lines: Sequence[SeasonLine]) -> None:
    """Replace whatever is stored for each player, role, season and level among these."""
    if not lines:
        return
    names = ("player_id", "role", "season", "level")
    keys = [{name: getattr(line, name) for name in names} for line in lines]
    await connection.execute(
        delete(season_lines).where(*(season_lines.c[name] == bindparam(name) for name in names)), keys
    )
    rows = [key | {"team_id": line.team_id or 0} | line.line._asdict() for key, line in zip(keys, lines, strict=True)]
    await upsert(connection, season_lines, rows)


async def save_statcast(connection: AsyncConnection, rows: Sequence[StatcastSeason]) -> None:
    """Store one season's measures in one role, beside any others that its rows have."""
    query = select(statcast_seasons).filter_by(season=rows[0].season, role=rows[0].role)
    known = {row.player_id: row.measures for row in await connection.execute(query)}
    merged = [structs.asdict(row) | {"measures": known.get(row.player_id, {}) | row.measures} for row in rows]
    await upsert(connection, statcast_seasons, merged)


async def replace_published(connection: AsyncConnection, lines: Sequence[PublishedLine]) -> bool:
    """Replace one publisher's season in one role, unless these are so few that the answer must have been cut short."""
    key = {"season": lines[0].season, "role": lines[0].role, "publisher": lines[0].publisher}
    if 2 * len(lines) < (
        await connection.scalar(select(func.count()).select_from(published_lines).filter_by(**key)) or 0
    ):
        return False
    await connection.execute(delete(published_lines).filter_by(**key))
    rows = [key | {"player_id": line.player_id, "figures": to_builtins(line)} for line in lines]
    await upsert(connection, published_lines, rows)
    return True


async def known_moves(connection: AsyncConnection, since: date) -> set[tuple[int, int]]:
    """Return the id and player of each stored move from a day on."""
    query = select(roster_moves.c.id, roster_moves.c.player_id).where(roster_moves.c.day >= since)
    return {(row.id, row.player_id) for row in await connection.execute(query)}


async def moves_on(connection: AsyncConnection, day: date) -> list[RosterMove]:
    rows = await connection.execute(select(roster_moves).filter_by(day=day).order_by(*roster_moves.primary_key))
    return [convert(row, RosterMove, from_attributes=True) for row in rows]


async def save_moves(connection: AsyncConnection, moves: Iterable[RosterMove]) -> None:
    await upsert(connection, roster_moves, [structs.asdict(move) for move in moves])


async def apply_move(connection: AsyncConnection, move: RosterMove) -> None:
    """Give a player the status and club that a move leaves him with."""
    his = update(players).where(players.c.id == move.player_id)
    if move.kind is MoveKind.TRADED:  # A minor leaguer's new affiliate is not named.
        await connection.execute(his.where(players.c.level == Level.MAJORS).values(team_id=move.team_id))
    elif move.kind in (MoveKind.SENT_DOWN, MoveKind.DROPPED):
        await connection.execute(his.values(status=move.status))
    else:
        await connection.execute(his.values(status=move.status, team_id=move.team_id, level=Level.MAJORS))


async def careers_fetched_since(connection: AsyncConnection, day: date) -> set[int]:
    return set(await connection.scalars(select(players.c.id).where(players.c.career_day >= day)))


async def careers_to_fetch(connection: AsyncConnection, active_since: int, fetched_before: date) -> list[int]:
    """Return the recent players, and the minor leaguers, whose careers are missing or too old."""
    query = select(players.c.id).where(
        or_(players.c.last_season >= active_since, players.c.level != Level.MAJORS),
        or_(players.c.career_day.is_(None), players.c.career_day < fetched_before),
    )
    return list(await connection.scalars(query))


async def career_days(connection: AsyncConnection, player_ids: Collection[int]) -> dict[int, date | None]:
    query = select(players.c.id, players.c.career_day).where(players.c.id.in_(player_ids))
    return {row.id: row.career_day for row in await connection.execute(query)}


async def mark_careers_fetched(connection: AsyncConnection, player_ids: Collection[int], day: date) -> None:
    await connection.execute(update(players).where(players.c.id.in_(player_ids)).values(career_day=day))


async def forget_careers_fetched(connection: AsyncConnection) -> None:
    await connection.execute(update(players).values(career_day=None))


async def clear_statuses(connection: AsyncConnection, player_ids: Collection[int]) -> None:
    await connection.execute(update(players).where(players.c.id.in_(player_ids)).values(status=RosterStatus.UNKNOWN))


async def known_player_ids(connection: AsyncConnection) -> set[int]:
    return set(await connection.scalars(select(players.c.id)))


async def rank_players(connection: AsyncConnection, year: int) -> None:
    """Set each player's prominence to his plate appearances in the majors this year and last."""
    pa: Counter[int] = Counter()
    for table, season in ((season_lines, year - 1), (game_lines, year)):
        first, *others = line_of(table)[:OUTCOME_COUNT]
        query = select(table.c.player_id, func.sum(sum(others, first)).label("pa"))
        query = query.where(table.c.season == season, table.c.level == Level.MAJORS).group_by(table.c.player_id)
        pa.update({row.player_id: row.pa for row in await connection.execute(query)})
    stored = await connection.execute(select(players.c.id, players.c.prominence))
    if rows := [{"player": id_, "prominence": pa[id_]} for id_, old in stored if old != pa[id_]]:
        await connection.execute(update(players).where(players.c.id == bindparam("player")), rows)


def _merged(stored: dict[str, Any] | None, player: Player, levels: Mapping[int | None, int]) -> dict[str, Any]:
    said = {name: value for name, value in structs.asdict(player).items() if name in players.c}
    said["level"] = level = levels.get(player.team_id, player.level)
    looked_up = player.last_season == _LOOKED_UP
    if looked_up and player.team_id not in levels:
        said["team_id"] = None  # A winter league's club or a national team says nothing of where he stands.
    if stored is None:
        return said | {"career_day": None}
    if not looked_up and player.last_season < stored["last_season"]:
        return stored
    row = stored | {name: said[name] for name in _KEPT_UNLESS_SAID if said[name]}
    if player.status is not RosterStatus.UNKNOWN:
        row["status"] = player.status
    rehabbing = row["debut"] and row["status"] in (RosterStatus.SHORT_INJURY, RosterStatus.LONG_INJURY)
    if looked_up:
        # MLB gives an injured major leaguer the affiliate that he is getting fit with.
        moved = level == Level.MAJORS or not (rehabbing and stored["level"] == Level.MAJORS)
    else:
        # The major-league lists give a minor leaguer's parent club, and his own is the one whose games he plays.
        moved = stored["level"] == Level.MAJORS or player.status is RosterStatus.ACTIVE or rehabbing
    return row | {"team_id": said["team_id"], "level": level} if said["team_id"] and moved else row
