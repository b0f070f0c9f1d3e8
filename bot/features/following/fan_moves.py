"""What a play or a game did to the priors that fans have shared."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.features.following.showings import Part, Showing
from core.batches import batched
from core.many_priors import posteriors
from core.people import Player
from core.priors import Prior
from core.tilt import tilt
from storage.priors import shared_priors

Shares = Mapping[Part, Sequence[tuple[int, Prior]]]  # With the server that each is shared in.

_UNMOVED = 1e-9
_PRIORS_A_STEP = 96


class Scenario(NamedTuple):
    """The chance of one of a prior's guesses."""

    place: int
    before: float
    after: float


class FanMove(NamedTuple):
    prior: Prior
    player: Player
    before: float  # A count's expected final total, or a rate's true talent.
    after: float
    size: float  # The change in true talent, in units of a good projection's error.
    edge: float  # How many times as likely as the house it had made what happened.
    leading: Scenario | None  # For a prior of several guesses.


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
    stat, records, views = priors[0].stat, showing.records[-2:], showing.outlooks[-2:]
    means, chances, _ = posteriors(priors, [record.ledger for record in records])
    sizes = np.abs(means[1] - means[0]) / stat.about_sd
    # Both are judged on the house's mix, so that only the stat that the fan spoke of tells them apart.
    house = views[0].mix
    happened = records[1].line.minus(records[0].line).counts
    log_chances = np.log(tilt(stat, house, np.append(means[0], stat.true_value(house)))) @ happened
    edges = np.exp(log_chances[:-1] - log_chances[-1])
    banked, left = [stat.of(record.line) or 0.0 for record in records], [view.time.mean for view in views]
    rows = zip(
        priors, means.T.tolist(), sizes.tolist(), edges.tolist(), chances[1].argmax(axis=1).tolist(), strict=True
    )
    for row, (prior, figures, size, edge, best) in enumerate(rows):
        if size < _UNMOVED:
            continue
        if stat.is_count:
            times = left
            if prior.terms.season_pa:
                times = [prior.playing_time(view.banked, view.time).mean for view in views]
            figures = [done + rate * time for done, rate, time in zip(banked, figures, times, strict=True)]
        leading = Scenario(best, *chances[:, row, best].tolist()) if len(prior.terms.guesses) > 1 else None
        yield FanMove(prior, showing.player, figures[0], figures[1], size, edge, leading)
