"""What a play or a game did to the priors that fans have shared."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.features.following.showings import Part, Showing
from core.batches import batched
from core.people import Player
from core.prior_moves import ScenarioMove, prior_moves
from core.priors import Prior
from storage.priors import shared_priors

Shares = Mapping[Part, Sequence[tuple[int, Prior]]]  # With the server that each is shared in.

_PRIORS_A_STEP = 96


class FanMove(NamedTuple):
    prior: Prior
    player: Player
    before: float  # A count's expected final total, or a rate's true talent.
    after: float
    size: float  # The change in true talent, in units of a good projection's error.
    edge: float  # How many times as likely as the house it had made what happened.
    leading: ScenarioMove | None  # For a prior of several guesses.


async def load_shares(
    connection: AsyncConnection,
    parts: Collection[Part],
    season: int,
    scope_ids: Collection[int],
    saved_by: float,
) -> Shares:
    shares = defaultdict(list)
    for player_id in {id_ for id_, _ in parts}:  # One at a time, so that a recap's thousands do not stall the loop.
        for scope_id, prior in await shared_priors(connection, [player_id], season, scope_ids):
            if prior.saved_at <= saved_by:
                shares[prior.player_id, prior.stat.role].append((scope_id, prior))
    return shares


async def fan_moves(showing: Showing, shares: Shares) -> dict[int, list[FanMove]]:
    """Return the priors that the showing moved, by server. One that is shared in several is updated once."""
    shared = shares.get((showing.player.id, showing.role), ()) if showing.records else ()
    by_stat: dict[str, dict[int, Prior]] = defaultdict(dict)
    for _, prior in shared:
        by_stat[prior.stat_key][prior.id] = prior
    moves: dict[int, FanMove] = {}
    for priors in by_stat.values():
        for batch in batched(list(priors.values()), _PRIORS_A_STEP):
            moves |= {move.prior.id: move for move in await asyncio.to_thread(list, _moves(showing, batch))}
    by_server = defaultdict(list)
    for scope_id, prior in shared:
        if move := moves.get(prior.id):
            by_server[scope_id].append(move)
    return by_server


def _moves(showing: Showing, priors: Sequence[Prior]) -> Iterator[FanMove]:
    for move in prior_moves(priors, showing.outlooks[-2:], [record.ledger for record in showing.records[-2:]]):
        yield FanMove(move.prior, showing.player, *move[1:])
