"""Who has played lately, and the channels that want their movers weekly."""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import upsert
from storage.facts import REGULAR_LINE
from storage.tables.official import game_lines
from storage.tables.questions import weekly_movers

MANY, _MANY_IN_A_TEAM = 100, 5  # Players.


class Subscription(NamedTuple):
    channel_id: int
    team_id: int  # 0 for the whole league.
    stat: str
    scope_id: int
    due_on: date


async def latest_game_day(
    connection: AsyncConnection, season: int, through: date, team_id: int, *, or_total: bool = True
) -> date | None:
    """Return the last day with a finished game, of one team or with `team_id` 0 of any."""
    lines = game_lines.c
    query = select(lines.day).where(lines.season == season, lines.day <= through, lines.final, REGULAR_LINE)
    if not or_total:
        query = query.where(lines.game_id != 0)
    if team_id:
        query = query.where(lines.team_id == team_id)
    day: date | None = await connection.scalar(query.order_by(lines.day.desc()).limit(1))
    return day


async def totals_through(connection: AsyncConnection, season: int, since: date, among: Collection[int]) -> date | None:
    """Return the latest day, from `since` on, through which many players have only a total, as in a new bot.

    `among` is a team's players, or empty for the league.
    """
    lines = game_lines.c
    query = select(lines.day).where(lines.game_id == 0, lines.season == season, lines.day >= since).group_by(lines.day)
    if among:
        query = query.where(lines.player_id.in_(among))
    query = query.having(func.count() >= (_MANY_IN_A_TEAM if among else MANY))
    day: date | None = await connection.scalar(query.order_by(lines.day.desc()).limit(1))
    return day


async def subscribe(connection: AsyncConnection, subscription: Subscription) -> None:
    await upsert(connection, weekly_movers, [subscription._asdict()])


async def unsubscribe(connection: AsyncConnection, channel_id: int) -> int:
    """End all of a channel's subscriptions, and return how many there were."""
    return (await connection.execute(delete(weekly_movers).filter_by(channel_id=channel_id))).rowcount


async def subscriptions_of(connection: AsyncConnection, scope_id: int) -> list[Subscription]:
    return [Subscription(*row) for row in await connection.execute(select(weekly_movers).filter_by(scope_id=scope_id))]


async def lists_due(connection: AsyncConnection, today: date) -> list[tuple[int, str]]:
    """Return each team and stat that some channel is waiting for."""
    query = select(weekly_movers.c.team_id, weekly_movers.c.stat).where(weekly_movers.c.due_on <= today).distinct()
    return [(team_id, stat) for team_id, stat in await connection.execute(query)]


async def take_due(
    connection: AsyncConnection, team_id: int, stat: str, today: date, next_due: date
) -> list[Subscription]:
    """Return the subscriptions that are waiting for one list, and put them off until `next_due`."""
    query = weekly_movers.update().filter_by(team_id=team_id, stat=stat).where(weekly_movers.c.due_on <= today)
    rows = await connection.execute(query.values(due_on=next_due).returning(*weekly_movers.c))
    return [Subscription(*row) for row in rows]
