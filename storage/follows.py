"""What channels follow, their spoiler delays, and what they have been sent."""

from collections.abc import Collection, Iterable
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, Select, bindparam, delete, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import upsert
from storage.tables.fans import spoiler_delays
from storage.tables.follows import follows
from storage.tables.outbox import Kind, outbox, paused_channels


class Mode(StrEnum):
    """What is posted during a game, from least to most. Every mode gets the recap."""

    POSTGAME = "postgame"
    MOMENTS = "moments"
    SCORING = "scoring"
    EVERY = "every"


class Follow(NamedTuple):
    channel_id: int
    is_team: bool
    target_id: int  # The team or the player.
    scope_id: int
    parent_id: int  # The channel above, if this one is a thread.
    mode: Mode
    stat_key: str | None  # None shows whichever the player moved.
    threads: bool  # A thread for each game. All of a channel's follows agree.
    since: float
    live_card: bool = False  # Only a club's follow can have one.
    ping_role: int | None = None


async def save_follows(connection: AsyncConnection, changed: Iterable[Follow]) -> None:
    await upsert(connection, follows, [follow._asdict() for follow in changed])


async def remove_follows(connection: AsyncConnection, ended: Iterable[Follow]) -> None:
    key = follows.primary_key.columns.keys()
    matching = delete(follows).where(*(follows.c[name] == bindparam(name) for name in key))
    await connection.execute(matching, [{name: getattr(follow, name) for name in key} for follow in ended])


async def follows_in(connection: AsyncConnection, scope_id: int) -> list[Follow]:
    """Return a server's follows, by channel and then oldest first."""
    query = select(follows).where(follows.c.scope_id == scope_id).order_by(follows.c.channel_id, follows.c.since)
    return [_follow(row) for row in await connection.execute(query)]


async def followed_targets(connection: AsyncConnection) -> list[tuple[int, bool]]:
    """Return everything that anyone follows, each with whether it is a team."""
    return [(target_id, is_team) for target_id, is_team in await connection.execute(_targets())]


async def followers(
    connection: AsyncConnection, team_ids: Collection[int], player_ids: Collection[int]
) -> list[tuple[Follow, int]]:
    """Return the follows of these teams and players, oldest first, each with its channel's spoiler delay."""
    rows = await connection.execute(_followers(), {"teams": list(team_ids), "players": list(player_ids)})
    return [(_follow(row), row[-1] or 0) for row in rows.all()]


async def delays_in(connection: AsyncConnection, scope_id: int) -> dict[int, int]:
    query = select(spoiler_delays.c.channel_id, spoiler_delays.c.seconds).where(spoiler_delays.c.scope_id == scope_id)
    return {row.channel_id: row.seconds for row in await connection.execute(query)}


async def set_delay(connection: AsyncConnection, channel_id: int, scope_id: int, seconds: int) -> None:
    if seconds:
        await upsert(connection, spoiler_delays, [{"channel_id": channel_id, "scope_id": scope_id, "seconds": seconds}])
    else:
        await connection.execute(delete(spoiler_delays).where(spoiler_delays.c.channel_id == channel_id))


async def already_posted(connection: AsyncConnection, keys: Collection[str]) -> set[tuple[str, int]]:
    """Return the key and channel of each of these posts that is sent or on its way."""
    return {(key, channel_id) for key, channel_id in await connection.execute(_posted(), {"keys": list(keys)})}


async def plays_posted(connection: AsyncConnection, group: str) -> dict[int, int]:
    """Count each channel's posts about a game's plays."""
    return {row[0]: row[1] for row in await connection.execute(_plays_posted(), {"group": group})}


def _follow(row: Row[*tuple[Any, ...]]) -> Follow:
    channel_id, is_team, target_id, scope_id, parent_id, mode, stat_key, threads, since, live_card, ping, *_ = row
    return Follow(
        channel_id, is_team, target_id, scope_id, parent_id, Mode(mode), stat_key, threads, since, live_card, ping
    )


def _channel_exists() -> ColumnElement[bool]:
    return follows.c.channel_id.not_in(select(paused_channels.c.channel_id).where(paused_channels.c.retry_at.is_(None)))


# These run with every play, and building a statement costs more than running it.
@cache
def _targets() -> Select[*tuple[Any, ...]]:
    return select(follows.c.target_id, follows.c.is_team).where(_channel_exists()).distinct()


@cache
def _followers() -> Select[*tuple[Any, ...]]:
    here_or_above = spoiler_delays.c.channel_id.in_([follows.c.channel_id, follows.c.parent_id])
    delay = select(func.max(spoiler_delays.c.seconds)).where(here_or_above).scalar_subquery()
    teams = follows.c.is_team & follows.c.target_id.in_(bindparam("teams"))
    players = ~follows.c.is_team & follows.c.target_id.in_(bindparam("players"))
    return select(follows, delay).where(teams | players, _channel_exists()).order_by(follows.c.since)


@cache
def _posted() -> Select[*tuple[Any, ...]]:
    return select(outbox.c.key, outbox.c.channel_id).where(outbox.c.key.in_(bindparam("keys")))


@cache
def _plays_posted() -> Select[*tuple[Any, ...]]:
    of_game = (outbox.c.group_key == bindparam("group")) & (outbox.c.kind == Kind.PLAY)
    return select(outbox.c.channel_id, func.count()).where(of_game).group_by(outbox.c.channel_id)
