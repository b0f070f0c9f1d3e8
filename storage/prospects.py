"""Users' tier odds and servers' rankings."""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

import msgspec
from sqlalchemy import Table, delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from core.prospects.prospect import Opinion
from storage.database import upsert
from storage.quotas import check_quota
from storage.tables.prospects import prospect_odds, prospect_rankings


class Saved(NamedTuple):
    player_id: int
    name: str
    opinion: Opinion
    saved_day: date
    origin: int | None  # Where a user saved his odds, or who saved a server's ranking.


class Shelf(NamedTuple):
    """One user's odds, or one server's rankings."""

    table: Table
    owner_id: int

    async def read(self, connection: AsyncConnection, player_ids: Collection[int] | None = None) -> dict[int, Saved]:
        owner, player, *_ = self.table.c
        query = select(self.table).where(owner == self.owner_id)
        rows = await connection.execute(query if player_ids is None else query.where(player.in_(player_ids)))
        return {
            player_id: Saved(player_id, name, _opinion(opinion, day), day, origin)
            for _, player_id, name, opinion, day, origin in rows
        }

    async def save(self, connection: AsyncConnection, saved: Saved) -> None:
        opinion = msgspec.json.encode(saved.opinion).decode()
        row = (self.owner_id, saved.player_id, saved.name, opinion, saved.saved_day, saved.origin)
        await upsert(connection, self.table, [dict(zip(self.table.c.keys(), row, strict=True))])
        if self.table is prospect_rankings:
            await check_quota(connection, self.table, saved.origin)

    async def remove(self, connection: AsyncConnection, player_id: int) -> None:
        owner, player, *_ = self.table.c
        await connection.execute(delete(self.table).where(owner == self.owner_id, player == player_id))


def odds_of(user_id: int) -> Shelf:
    return Shelf(prospect_odds, user_id)


def rankings_of(scope_id: int) -> Shelf:
    return Shelf(prospect_rankings, scope_id)


async def rankings_of_player(connection: AsyncConnection, player_id: int) -> dict[int, Opinion]:
    """Return every server's ranking of one prospect, by server."""
    rows = await connection.execute(select(prospect_rankings).where(prospect_rankings.c.player_id == player_id))
    return {row.scope_id: _opinion(row.opinion, row.saved_day) for row in rows}


def _opinion(stored: str, saved_day: date) -> Opinion:
    """Read an opinion. One that was saved without a date dates from its saving."""
    opinion = msgspec.json.decode(stored, type=Opinion)
    return msgspec.structs.replace(opinion, day=opinion.day or saved_day)
