"""Keeping players, teams, the calendar and past seasons up to date."""

import uuid
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Any

from msgspec import structs
from sqlalchemy import bindparam, delete, func, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from core.outcomes import OUTCOME_COUNT
from core.people import Level, Player, RosterStatus, Season, SeasonLine, StatcastSeason, Team
from storage.database import upsert
from storage.notes import write_note
from storage.tables.base import line_of
from storage.tables.official import game_lines
from storage.tables.reference import players, season_lines, seasons, statcast_seasons, teams

VERSION_NOTE = "directory_version"
_KEPT_UNLESS_SAID = ("name", "position", "birth_date", "last_season", "nickname", "debut")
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
    minors = select(teams.c.id, teams.c.level).where(teams.c.level != Level.MAJORS)
    levels = {row.id: row.level for row in await connection.execute(minors)}
    merged = dict(stored)
    for player in found:
        merged[player.id] = _merged(merged.get(player.id), player, levels.get(player.team_id, player.level))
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


async def save_statcast(connection: AsyncConnection, rows: Iterable[StatcastSeason]) -> None:
    await upsert(connection, statcast_seasons, [structs.asdict(row) for row in rows])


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


async def known_player_ids(connection: AsyncConnection) -> set[int]:
    return set(await connection.scalars(select(players.c.id)))


async def rank_players(connection: AsyncConnection, year: int) -> None:
    """Set each player's prominence to his turns in the majors this year and last."""
    turns: Counter[int] = Counter()
    for table, season in ((season_lines, year - 1), (game_lines, year)):
        first, *others = line_of(table)[:OUTCOME_COUNT]
        query = select(table.c.player_id, func.sum(sum(others, first)).label("turns"))
        query = query.where(table.c.season == season, table.c.level == Level.MAJORS).group_by(table.c.player_id)
        turns.update({row.player_id: row.turns for row in await connection.execute(query)})
    stored = await connection.execute(select(players.c.id, players.c.prominence))
    if rows := [{"player": id_, "prominence": turns[id_]} for id_, old in stored if old != turns[id_]]:
        await connection.execute(update(players).where(players.c.id == bindparam("player")), rows)


def _merged(stored: dict[str, Any] | None, player: Player, level: int) -> dict[str, Any]:
    said = {name: value for name, value in structs.asdict(player).items() if name in players.c} | {"level": level}
    if stored is None:
        return said | {"career_day": None}
    looked_up = player.last_season == _LOOKED_UP
    if not looked_up and player.last_season < stored["last_season"]:
        return stored
    row = stored | {name: said[name] for name in _KEPT_UNLESS_SAID if said[name]}
    if player.status is not RosterStatus.UNKNOWN:
        row["status"] = player.status
    # The major-league lists give a minor leaguer's parent club, and his own is the one whose games he plays.
    if player.team_id and (looked_up or stored["level"] == Level.MAJORS or player.status is RosterStatus.ACTIVE):
        row |= {"team_id": player.team_id, "level": level}
    return row
