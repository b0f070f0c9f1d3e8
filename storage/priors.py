"""Fans' priors, their earlier versions, and where they are shared."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Row, Select, and_, bindparam, delete, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from core.priors import Prior, PriorSource, Terms
from storage.database import upsert
from storage.quotas import check_quota, drop_oldest_versions
from storage.tables.fans import prior_shares, priors

_CURRENT = priors.c.ended_at.is_(None)
_IDENTITY = ("user_id", "season", "player_id", "stat")
_TERMS = msgspec.json.Decoder(Terms)


async def replace_priors(connection: AsyncConnection, new: Sequence[Prior]) -> None:
    """Save each of one user's priors, ending the version before it."""
    if not new:
        return
    ending = update(priors).where(_CURRENT, *(priors.c[name] == bindparam(f"old_{name}") for name in _IDENTITY))
    await connection.execute(
        ending.values(ended_at=bindparam("now")),
        [{f"old_{name}": value for name, value in _identity(p).items()} | {"now": p.saved_at} for p in new],
    )
    rows = [
        _identity(prior)
        | {
            "terms": msgspec.json.encode(prior.terms).decode(),
            "saved_at": prior.saved_at,
            "saved_day": prior.saved_day,
            "source": prior.source,
        }
        for prior in new
    ]
    await connection.execute(insert(priors), rows)
    await drop_oldest_versions(connection, new[0].user_id)


async def end_prior(connection: AsyncConnection, prior: Prior, now: float) -> None:
    await connection.execute(update(priors).where(priors.c.id == prior.id).values(ended_at=now))
    await connection.execute(delete(prior_shares).filter_by(**_identity(prior)))


async def share_prior(connection: AsyncConnection, prior: Prior, scope_id: int) -> None:
    await upsert(connection, prior_shares, [_identity(prior) | {"scope_id": scope_id}])
    await check_quota(connection, prior_shares, prior.user_id, prior.season)


async def unshare_prior(connection: AsyncConnection, prior: Prior, scope_id: int) -> None:
    await connection.execute(delete(prior_shares).filter_by(scope_id=scope_id, **_identity(prior)))


async def scopes_sharing(connection: AsyncConnection, prior: Prior) -> list[int]:
    return list(await connection.scalars(select(prior_shares.c.scope_id).filter_by(**_identity(prior))))


async def is_current(connection: AsyncConnection, prior: Prior) -> bool:
    return await connection.scalar(select(priors.c.id).where(priors.c.id == prior.id, _CURRENT)) is not None


async def priors_on_player(
    connection: AsyncConnection, user_id: int, player_id: int, season: int, scope_id: int
) -> list[tuple[Prior, bool]]:
    """Return a user's priors on one player, newest first, each with whether it is shared in the server."""
    values = {"user": user_id, "player": player_id, "season": season, "scope": scope_id}
    return [(_prior(row), row.shared) for row in await connection.execute(_priors_on_player(), values)]


async def priors_of_user(
    connection: AsyncConnection,
    user_id: int,
    *seasons: int,
    scope_id: int = 0,
    offset: int = 0,
    limit: int | None = None,
) -> list[tuple[Prior, bool]]:
    """Return a user's priors, newest first, each with whether it is shared in the server."""
    query = select(priors, _is_shared()).where(_CURRENT, priors.c.user_id == user_id, priors.c.season.in_(seasons))
    rows = await connection.execute(query.order_by(priors.c.id.desc()).offset(offset).limit(limit), {"scope": scope_id})
    return [(_prior(row), row.shared) for row in rows]


async def count_priors(connection: AsyncConnection, user_id: int, *seasons: int) -> int:
    query = select(func.count()).where(_CURRENT, priors.c.user_id == user_id, priors.c.season.in_(seasons))
    return await connection.scalar(query) or 0


async def earlier_versions(connection: AsyncConnection, prior: Prior, limit: int) -> list[Prior]:
    return [_prior(row) for row in await connection.execute(_earlier_versions(limit), _identity(prior))]


async def priors_of_first_release(
    connection: AsyncConnection, stat_keys: Collection[str], seasons: Collection[int], after_id: int, limit: int
) -> list[Prior]:
    """Return current priors on totals that were stored when a total was turned into a rate."""
    old = (priors.c.terms.contains('"season_pa":null', autoescape=True), ~priors.c.terms.contains('"weights"'))
    query = select(priors).where(_CURRENT, priors.c.id > after_id, priors.c.stat.in_(stat_keys), *old)
    query = query.where(priors.c.season.in_(seasons), priors.c.player_id > 0).order_by(priors.c.id).limit(limit)
    return [_prior(row) for row in await connection.execute(query)]


async def restate(connection: AsyncConnection, prior: Prior) -> None:
    """Store new terms for the same version of a prior."""
    terms = msgspec.json.encode(prior.terms).decode()
    await connection.execute(update(priors).where(priors.c.id == prior.id).values(terms=terms))


async def versions_of(connection: AsyncConnection, user_id: int, season: int, player_id: int) -> list[Prior]:
    """Return every version of a user's priors on a player, newest first."""
    query = select(priors).filter_by(user_id=user_id, season=season, player_id=player_id).order_by(priors.c.id.desc())
    return [_prior(row) for row in await connection.execute(query)]


async def shared_priors(
    connection: AsyncConnection, player_ids: Collection[int], season: int, scope_ids: Collection[int]
) -> list[tuple[int, Prior]]:
    """Return each of these servers' priors on the players, as (server, prior)."""
    values = {"players": list(player_ids), "season": season, "scopes": list(scope_ids)}
    return [(row[-1], _prior(row)) for row in (await connection.execute(_shared_priors(), values)).all()]


# Every reply or every play runs one of these, and building a statement costs more than running it.
@cache
def _shared_priors() -> Select[*tuple[Any, ...]]:
    shares = prior_shares.c
    return (
        select(priors, shares.scope_id)
        .join(prior_shares, _same_prior())
        .where(_CURRENT, shares.season == bindparam("season"), shares.player_id.in_(bindparam("players")))
        .where(shares.scope_id.in_(bindparam("scopes")))
    )


@cache
def _priors_on_player() -> Select[*tuple[Any, ...]]:
    return (
        select(priors, _is_shared())
        .where(_CURRENT, priors.c.user_id == bindparam("user"), priors.c.season == bindparam("season"))
        .where(priors.c.player_id == bindparam("player"))
        .order_by(priors.c.id.desc())
    )


@cache
def _earlier_versions(limit: int) -> Select[*tuple[Any, ...]]:
    same = (priors.c[name] == bindparam(name) for name in _IDENTITY)
    return select(priors).where(*same, ~_CURRENT).order_by(priors.c.id.desc()).limit(limit)


def _same_prior() -> ColumnElement[bool]:
    return and_(*(prior_shares.c[name] == priors.c[name] for name in _IDENTITY))


def _is_shared() -> ColumnElement[bool]:
    return exists().where(_same_prior(), prior_shares.c.scope_id == bindparam("scope")).label("shared")


def _identity(prior: Prior) -> dict[str, Any]:
    return dict(zip(_IDENTITY, (prior.user_id, prior.season, prior.player_id, prior.stat_key), strict=True))


def _prior(row: Row[*tuple[Any, ...]]) -> Prior:
    prior_id, user_id, player_id, stat, season, terms, saved_at, saved_day, source, *_ = row
    return Prior(
        user_id, player_id, stat, season, _TERMS.decode(terms), saved_at, saved_day, PriorSource(source), prior_id
    )
