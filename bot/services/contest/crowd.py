"""What a server's fans, taken together, believe about a player."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.app import App
from bot.services.caller import Caller
from bot.services.facts import outlooks
from bot.services.standings import Subject, load_subject, ready_player
from core.contest.crowd import pooled
from core.priors import Prior
from core.projection import Projection
from storage.priors import shared_priors

_BLUR = 0.4  # Of the house's standard deviation.


@dataclass(frozen=True)
class Crowd:
    subject: Subject
    house: Projection
    pooled: Projection | None  # None until someone shares a prior.
    talents: Sequence[tuple[int, float]]  # Each fan and the true value that they now expect, lowest first.


async def crowd(app: App, caller: Caller, player_text: str, stat_key: str | None) -> Crowd:
    """Pool the priors shared here. With no stat, use the one that most fans have a prior on."""
    player = await ready_player(app, caller, player_text)
    season = app.today().year if player.is_custom else app.season().year
    async with app.db.read() as connection:
        shared = await shared_priors(connection, [player.id], season, [caller.scope_id])
        priors = [prior for _, prior in shared if prior.stat.role in player.roles]
        favourite = next((key for key, _ in Counter(prior.stat_key for prior in priors).most_common(1)), None)
        subject = await load_subject(app, connection, caller, player, stat_key or favourite)
    return await asyncio.to_thread(_pool, app, subject, [prior for prior in priors if prior.stat is subject.stat])


def _pool(app: App, subject: Subject, priors: Sequence[Prior]) -> Crowd:
    record = subject.record
    outlook = outlooks(app, [record])[0]
    house = outlook.project(subject.stat)
    if not priors:
        return Crowd(subject, house, None, ())
    beliefs = [prior.belief().updated(prior.evidence(record.ledger)) for prior in priors]
    together = Projection(pooled(beliefs, outlook.mix, _BLUR * house.belief.sd), record.line, outlook.time)
    talents = [(prior.user_id, belief.mean) for prior, belief in zip(priors, beliefs, strict=True)]
    return Crowd(subject, house, together, sorted(talents, key=lambda pair: pair[1]))
