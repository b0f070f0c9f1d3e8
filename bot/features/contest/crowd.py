"""What a server's fans, taken together, believe about a player."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.clock import Clock
from bot.features.projections.subjects import Projector, Subject
from bot.seasons.directory import Directory
from bot.seasons.records import RecordBook
from bot.ui.caller import Caller
from core.contest.crowd import pooled
from core.priors import Prior
from core.projection import Projection, project
from storage.database import Database
from storage.priors import shared_priors

_BLUR = 0.4  # Of the house's standard deviation.


@dataclass(frozen=True)
class Crowd:
    subject: Subject
    house: Projection
    pooled: Projection | None  # None until someone shares a prior.
    talents: Sequence[tuple[int, float]]  # Each fan and the true value that they now expect, lowest first.


@dataclass
class Crowds:
    """Pools a server's priors."""

    clock: Clock
    db: Database
    directory: Directory
    book: RecordBook
    projector: Projector

    async def crowd(self, caller: Caller, player_text: str, stat_key: str | None) -> Crowd:
        """Pool the priors shared here. With no stat, use the one that most fans have a prior on."""
        player = await self.projector.ready_player(caller, player_text)
        season = self.clock.today().year if player.is_custom else self.directory.season().year
        async with self.db.read() as connection:
            shared = await shared_priors(connection, [player.id], season, [caller.scope_id])
            priors = [prior for _, prior in shared if prior.stat.role in player.roles]
            favourite = next((key for key, _ in Counter(prior.stat_key for prior in priors).most_common(1)), None)
            subject = await self.projector.load_subject(connection, caller, player, stat_key or favourite)
        return await asyncio.to_thread(self._pool, subject, [prior for prior in priors if prior.stat is subject.stat])

    def _pool(self, subject: Subject, priors: Sequence[Prior]) -> Crowd:
        record = subject.record
        outlook = self.book.outlooks([record])[0]
        house = outlook.project(subject.stat)
        if not priors:
            return Crowd(subject, house, None, ())
        beliefs = [prior.belief().updated(prior.evidence(record.ledger)) for prior in priors]
        together = project(pooled(beliefs, outlook.mix, _BLUR * house.belief.sd), record.line, outlook.time)
        talents = [(prior.user_id, belief.mean) for prior, belief in zip(priors, beliefs, strict=True)]
        return Crowd(subject, house, together, sorted(talents, key=lambda pair: pair[1]))
