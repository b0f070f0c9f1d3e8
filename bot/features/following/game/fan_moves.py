"""What a play or a game did to the priors that fans have shared."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.features.following.game.performances import Performance
from bot.ui.words import mention
from core.batches import batched
from core.outcomes import PlayerRole
from core.prior_moves import PriorMove, prior_moves
from core.priors import Prior
from storage.fan_names import names_with_priors_on
from storage.priors import shared_priors

_PRIORS_A_STEP = 128


class Share(NamedTuple):
    scope_id: int
    prior: Prior
    fan: str  # As he is printed in that server.


class FanMove(NamedTuple):
    fan: str
    move: PriorMove


Shares = Mapping[PlayerRole, Sequence[Share]]
FanMoves = Mapping[int, Sequence[FanMove]]  # By server.


async def load_shares(
    connection: AsyncConnection, parts: Collection[PlayerRole], season: int, scope_ids: Collection[int], saved_by: float
) -> Shares:
    shares = defaultdict(list)
    for player_id in {id_ for id_, _ in parts}:  # One at a time, so that a recap's thousands do not stall the loop.
        shared = await shared_priors(connection, [player_id], season, scope_ids)
        names = await names_with_priors_on(connection, player_id, season) if shared else {}
        for scope_id, prior in shared:
            if prior.saved_at <= saved_by:
                fan = names.get((scope_id, prior.user_id)) or mention(prior.user_id)
                shares[prior.player_id, prior.stat.role].append(Share(scope_id, prior, fan))
    return shares


async def fan_moves(performance: Performance, shares: Shares) -> FanMoves:
    """Return the priors that he moved. One that is shared in several servers is updated once."""
    shared = shares.get(performance.part, ()) if performance.season else ()
    by_stat: dict[str, dict[int, Prior]] = defaultdict(dict)
    for _, prior, _ in shared:
        by_stat[prior.stat_key][prior.id] = prior
    moves: dict[int, PriorMove] = {}
    for priors in by_stat.values():
        for batch in batched(list(priors.values()), _PRIORS_A_STEP):
            moves |= {move.prior.id: move for move in await asyncio.to_thread(_moves, performance, batch)}
    by_server = defaultdict(list)
    for scope_id, prior, fan in shared:
        if move := moves.get(prior.id):
            by_server[scope_id].append(FanMove(fan, move))
    return by_server


def _moves(performance: Performance, priors: Sequence[Prior]) -> list[PriorMove]:
    return prior_moves(priors, performance.outlooks, [record.ledger for record in performance.records])
