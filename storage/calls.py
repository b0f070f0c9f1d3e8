"""Entries in the contest. Their points are a cache, which any change to a player's results marks as out of date."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from functools import cache
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Select, Update, and_, bindparam, case, exists, func, insert, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from core.contest.scoring import TIME_TO_FIX_A_SLIP, Call, Stakes, TalentStakes, morning_of
from core.contest.totals import TotalStakes
from core.game_lines import GameLine
from core.priors import Prior
from core.stats import CLUB_STATS
from storage.quotas import check_quota
from storage.tables.contest import calls, contests
from storage.tables.official import games

_LIVE = calls.c.ended_at.is_(None)
_USED = or_(_LIVE, calls.c.pa > 0)
_UNSCORED = calls.c.scored < calls.c.changes
_A_GAME = 12 * 3600  # Seconds, at the very most.
_DUE_WITHIN = 2 * 86_400


async def start_calls(connection: AsyncConnection, new: Sequence[Call], due_at: float | None = None) -> None:
    rows = [
        {name: getattr(call, name) for name in ("scope_id", "season", "user_id", "player_id", "started_at")}
        | {"stat": call.stat_key, "stakes": _encoded(call), "on_total": call.on_total, "due_at": due_at}
        for call in new
    ]
    await connection.execute(insert(calls), rows)
    await check_quota(connection, calls, new[0].user_id, new[0].season)


async def end_calls_on(
    connection: AsyncConnection, priors: Sequence[Prior], now: float, scope_id: int | None = None
) -> None:
    """End the entries that stand on one user's priors, in one server or in all."""
    if not priors:
        return
    ending = {(prior.season, prior.player_id, prior.stat_key) for prior in priors}
    ids = [
        row.id
        for row in await connection.execute(_live_calls(), {"user": priors[0].user_id})
        if (row.season, row.player_id, row.stat) in ending and scope_id in (None, row.scope_id)
    ]
    await end_calls(connection, ids, now)


async def end_calls(connection: AsyncConnection, ids: Collection[int], now: float) -> None:
    if ids:
        needs_a_price = calls.c.on_total & (calls.c.started_at < now - TIME_TO_FIX_A_SLIP)
        changes = calls.c.changes + case((needs_a_price, 1), else_=0)
        await connection.execute(
            update(calls).where(calls.c.id.in_(ids)).values(ended_at=now, changes=changes, due_at=None)
        )


async def end_season(connection: AsyncConnection, scope_id: int, season: int, now: float) -> None:
    await connection.execute(
        update(calls).filter_by(scope_id=scope_id, season=season).where(_LIVE).values(ended_at=now, due_at=None)
    )


async def live_calls(connection: AsyncConnection, user_id: int, season: int) -> dict[int, dict[int, tuple[int, str]]]:
    """Return the id and stat of each of a user's live entries, by server and then by player."""
    found: dict[int, dict[int, tuple[int, str]]] = defaultdict(dict)
    for row in await connection.execute(_live_calls(), {"user": user_id}):
        if row.season == season:
            found[row.scope_id][row.player_id] = (row.id, row.stat)
    return found


async def calls_used(connection: AsyncConnection, user_id: int, season: int, now: float) -> Counter[int]:
    """Count a user's entries in each server. One that ended with nothing to score is free, once that is certain."""
    rows = await connection.execute(_calls_used(), {"user": user_id, "year": season, "since": now - _A_GAME})
    return Counter({row[0]: row[1] for row in rows})


async def note_new_results(connection: AsyncConnection, lines: Iterable[GameLine]) -> None:
    """Mark the entries that these lines could bear on. Call it in whatever transaction saves or deletes them."""
    if changed := list(lines):
        values = {
            "players": list({line.player_id for line in changed}),
            "seasons": list({line.season for line in changed}),
            "since": morning_of(min(line.day for line in changed) - timedelta(days=1)),
            "seen": max(line.seen_at for line in changed),
        }
        await connection.execute(_marking(), values)


async def any_due(connection: AsyncConnection, now: float, scope_id: int | None) -> bool:
    return await connection.scalar(select(calls.c.id).where(_due(now, scope_id)).limit(1)) is not None


async def mark_due(connection: AsyncConnection, now: float, scope_id: int | None) -> None:
    """Mark the calls, of one server or of all, whose prices time alone has put out of date."""
    await connection.execute(update(calls).where(_due(now, scope_id)).values(changes=calls.c.changes + 1, due_at=None))


async def scopes_behind(connection: AsyncConnection, more_than: int, started_after: float) -> Sequence[int]:
    """Return the servers with more than so many points out of date, or with a call to open or to close."""
    urgent = func.count(case((or_(~_LIVE, calls.c.started_at > started_after), 1))) > 0
    query = select(calls.c.scope_id).where(_UNSCORED).group_by(calls.c.scope_id)
    return (await connection.scalars(query.having(or_(func.count() > more_than, urgent)))).all()


async def unscored_players(connection: AsyncConnection, scope_id: int) -> list[tuple[int, int]]:
    """Return the season and player of a server's entries whose points are out of date."""
    query = select(calls.c.season, calls.c.player_id).where(_UNSCORED, calls.c.scope_id == scope_id).distinct()
    return sorted((season, player_id) for season, player_id in await connection.execute(query))


async def unscored_calls(
    connection: AsyncConnection, scope_id: int, season: int, player_ids: Collection[int], limit: int
) -> list[Call]:
    about = (calls.c.season == season, calls.c.player_id.in_(player_ids))
    return await _calls(connection, _UNSCORED, *about, calls.c.scope_id == scope_id, limit=limit)


async def save_points(connection: AsyncConnection, scored: Sequence[tuple[Call, float, int, float | None]]) -> None:
    """Store each call with its points, plate appearances and next pricing, unless newer ones got there first."""
    change = update(calls).where(calls.c.id == bindparam("call"), calls.c.scored < bindparam("as_of"))
    values = {"scored": "as_of", "points": "worth", "pa": "had", "stakes": "priced", "due_at": "due"}
    await connection.execute(
        change.values({column: bindparam(name) for column, name in values.items()}),
        [
            {"call": call.id, "as_of": call.changes, "worth": points, "had": pa, "priced": _encoded(call), "due": due}
            for call, points, pa, due in scored
        ],
    )


async def calls_of_first_release(connection: AsyncConnection, stat_keys: Collection[str], limit: int) -> list[Call]:
    """Return calls in open contests that were stored before counts were scored on the total."""
    is_open = exists().where(
        contests.c.scope_id == calls.c.scope_id, contests.c.season == calls.c.season, ~contests.c.closed
    )
    old = (~calls.c.on_total, calls.c.stat.in_(stat_keys), ~calls.c.stakes.contains('"park"'))
    return await _calls(connection, *old, is_open, limit=limit)


async def restake(connection: AsyncConnection, call: Call) -> None:
    """Replace a call's stakes. Scoring that is under way with the old ones is then thrown away."""
    values = {"stakes": _encoded(call), "on_total": call.on_total, "scored": calls.c.changes + 1}
    await connection.execute(update(calls).where(calls.c.id == call.id).values(changes=calls.c.changes + 2, **values))


async def calls_of_user(connection: AsyncConnection, scope_id: int, season: int, user_id: int) -> list[Call]:
    """Return the entries that are live or have scored."""
    mine = (calls.c.season == season, calls.c.user_id == user_id)
    return await _calls(connection, calls.c.scope_id == scope_id, *mine, _USED)


async def calls_moved_after(connection: AsyncConnection, scope_id: int, season: int, moment: float) -> list[Call]:
    """Return the calls whose points may rest on later plays. Any game can move a club's."""
    of_a_club = calls.c.stat.in_(CLUB_STATS) & or_(_LIVE, calls.c.ended_at > moment - TIME_TO_FIX_A_SLIP)
    moved = or_(calls.c.seen_at > moment, of_a_club)
    return await _calls(connection, calls.c.scope_id == scope_id, calls.c.season == season, moved)


async def extreme_call(
    connection: AsyncConnection, scope_id: int, season: int, *, best: bool
) -> tuple[Call, float] | None:
    """Return the entry that gained most, or lost most, and its points."""
    gain = calls.c.points if best else -calls.c.points
    query = select(calls.c.id, calls.c.points).filter_by(scope_id=scope_id, season=season).where(gain > 0)
    row = (await connection.execute(query.order_by(gain.desc(), calls.c.id).limit(1))).first()
    return ((await _calls(connection, calls.c.id == row.id))[0], row.points) if row else None


async def entered_players(connection: AsyncConnection, season: int) -> list[int]:
    return list(await connection.scalars(select(calls.c.player_id).filter_by(season=season).distinct()))


def _due(now: float, scope_id: int | None) -> ColumnElement[bool]:
    # A time too far off was set by a clock that ran ahead.
    due = or_(calls.c.due_at <= now, calls.c.due_at > now + _DUE_WITHIN)
    return due if scope_id is None else and_(due, calls.c.scope_id == scope_id)


def _decoded(text: str, on_total: bool) -> Stakes:
    return msgspec.json.decode(text, type=TotalStakes) if on_total else msgspec.json.decode(text, type=TalentStakes)


def _encoded(call: Call) -> str:
    return msgspec.json.encode(call.stakes).decode()


async def _calls(connection: AsyncConnection, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Call]:
    return [
        Call(
            *(row.scope_id, row.season, row.user_id, row.player_id, row.stat),
            *(_decoded(row.stakes, row.on_total), row.started_at, row.ended_at, row.id, row.changes),
        )
        for row in await connection.execute(select(calls).where(*conditions).order_by(calls.c.id).limit(limit))
    ]


# Every saved prior and every play runs one of these, and building a statement costs more than running it.
@cache
def _live_calls() -> Select[*tuple[Any, ...]]:
    columns = (calls.c[name] for name in ("id", "scope_id", "season", "player_id", "stat"))
    return select(*columns).where(calls.c.user_id == bindparam("user"), _LIVE)


@cache
def _calls_used() -> Select[*tuple[Any, ...]]:
    mine = (calls.c.user_id == bindparam("user"), calls.c.season == bindparam("year"))
    began = games.c.starts_at
    may_have_a_game = exists().where(began > bindparam("since"), began > calls.c.started_at, began <= calls.c.ended_at)
    used = or_(_USED, _UNSCORED, and_(calls.c.ended_at > bindparam("since"), may_have_a_game))
    return select(calls.c.scope_id, func.count()).where(*mine, used).group_by(calls.c.scope_id)


@cache
def _marking() -> Update:
    seen = bindparam("seen", type_=calls.c.seen_at.type)
    return (
        update(calls)
        .where(calls.c.player_id.in_(bindparam("players")), calls.c.season.in_(bindparam("seasons")))
        .where(or_(_LIVE, calls.c.ended_at >= bindparam("since")))
        .values(changes=calls.c.changes + 1, seen_at=case((calls.c.seen_at < seen, seen), else_=calls.c.seen_at))
    )
