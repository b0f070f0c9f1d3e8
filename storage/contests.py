"""Each server's contest in each season, and its standings."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import case, delete, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from core.games import GameState
from storage.database import insert_into, upsert
from storage.facts import REGULAR_GAME
from storage.tables.contest import calls, contests, final_places, withdrawals
from storage.tables.official import games

_NEVER_PLAYED = 3  # So many games may stay on a finished season's schedule.


class Contest(NamedTuple):
    scope_id: int
    season: int
    channel_id: int | None = None
    closed: bool = False


class Place(NamedTuple):
    user_id: int
    points: float
    calls: int  # Those that have had a plate appearance.
    since: float  # When the first was entered.
    rank: int = 0


async def open_contests(connection: AsyncConnection, opened: Sequence[Contest]) -> None:
    """Add those that are new. One that has no channel yet takes the one given."""
    adding = insert_into(connection, contests)
    channel = {"channel_id": func.coalesce(contests.c.channel_id, adding.excluded.channel_id)}
    await connection.execute(
        adding.on_conflict_do_update(index_elements=contests.primary_key, set_=channel),
        [contest._asdict() for contest in opened],
    )


async def move_contest(connection: AsyncConnection, contest: Contest, channel_id: int) -> None:
    await connection.execute(update(contests).filter_by(**_key(contest)).values(channel_id=channel_id))


async def contests_of(connection: AsyncConnection, scope_id: int) -> dict[int, Contest]:
    """Return a server's contests by season, oldest first."""
    rows = await connection.execute(select(contests).filter_by(scope_id=scope_id).order_by(contests.c.season))
    return {row.season: Contest(*row) for row in rows}


async def unclosed_contests(connection: AsyncConnection) -> list[Contest]:
    return [Contest(*row) for row in await connection.execute(select(contests).where(~contests.c.closed))]


async def close_contest(connection: AsyncConnection, contest: Contest, places: Sequence[Place]) -> None:
    await connection.execute(update(contests).filter_by(**_key(contest)).values(closed=True))
    if places:
        await connection.execute(insert(final_places), [place._asdict() | _key(contest) for place in places])
    still_open = select(contests.c.season).where(~contests.c.closed)
    await connection.execute(
        delete(withdrawals).where(withdrawals.c.season <= contest.season, withdrawals.c.season.not_in(still_open))
    )


async def kept_places(connection: AsyncConnection, contest: Contest) -> list[Place]:
    query = select(*(final_places.c[name] for name in Place._fields)).filter_by(**_key(contest))
    return [Place(*row) for row in await connection.execute(query.order_by("rank", "since", "user_id"))]


async def running_totals(connection: AsyncConnection, contest: Contest, leaving_out: Collection[int]) -> list[Place]:
    """Add up each fan's stored points, but for those of some entries. The places have no rank."""
    counted = calls.c.id.not_in(leaving_out)
    points = func.sum(case((counted, calls.c.points), else_=0.0))
    played = func.count(case((counted & (calls.c.pa > 0), 1)))
    query = select(calls.c.user_id, points, played, func.min(calls.c.started_at)).filter_by(**_key(contest))
    return [Place(*row) for row in await connection.execute(query.group_by(calls.c.user_id))]


async def has_games_to_play(connection: AsyncConnection, season: int) -> bool:
    """Say whether the schedule still shows the regular season as unfinished, and no later one as begun."""
    # A game that is due has been played, and waits only for its feed to be read.
    to_play = (games.c.season == season, games.c.state == GameState.SCHEDULED, games.c.due_at.is_(None))
    unplayed = select(func.count()).where(REGULAR_GAME, *to_play).scalar_subquery() > _NEVER_PLAYED
    moved_on = exists().where(REGULAR_GAME, games.c.season > season, games.c.state == GameState.FINAL)
    return bool(await connection.scalar(select(unplayed & ~moved_on)))


async def withdraw(connection: AsyncConnection, user_id: int, user_hash: str) -> None:
    """Bar a user who is about to be forgotten from the open contests in which they may have points."""
    is_open = (contests.c.scope_id == calls.c.scope_id, contests.c.season == calls.c.season, ~contests.c.closed)
    counted = (calls.c.pa > 0) | (calls.c.scored < calls.c.changes) | calls.c.on_total
    seasons = await connection.scalars(
        select(calls.c.season).where(calls.c.user_id == user_id, counted, *is_open).distinct()
    )
    if rows := [{"season": season, "user_hash": user_hash} for season in seasons]:
        await upsert(connection, withdrawals, rows)


async def has_withdrawn(connection: AsyncConnection, season: int, user_hash: str) -> bool:
    return (
        await connection.scalar(select(withdrawals.c.season).filter_by(season=season, user_hash=user_hash)) is not None
    )


def _key(contest: Contest) -> dict[str, int]:
    return {"scope_id": contest.scope_id, "season": contest.season}
