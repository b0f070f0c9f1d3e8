"""Saving a prior in one tap: the house's number is too low, about right or too high."""

from dataclasses import dataclass

from bot.clock import Clock
from bot.features.priors.priors import Priors, PriorView
from bot.features.projections.subjects import Projector
from bot.seasons.records import RecordBook
from bot.ui.caller import Caller
from core.contest.opinions import Lean, tap_terms
from core.errors import Refusal
from core.people import Player
from core.priors import Prior, Source


@dataclass(frozen=True)
class InTheWay:
    """A prior that the fan typed or imported, which a tap replaces only once they say so."""

    player: Player
    prior: Prior


@dataclass
class Taps:
    """Saves tapped priors."""

    clock: Clock
    book: RecordBook
    projector: Projector
    priors: Priors

    async def tap(
        self, caller: Caller, player_text: str, stat_key: str, lean: Lean, *, replacing: int = 0
    ) -> PriorView | InTheWay:
        subject = await self.projector.find_subject(caller, player_text, stat_key)
        record, stat, old = subject.record, subject.stat, subject.prior
        outlook = self.book.outlooks([record])[0]
        if not outlook.time.expects_a_turn:
            raise Refusal(
                f"{record.player.name} has nothing left to play in {record.season}, so there is no call to make."
            )
        if old and old.source is not Source.TAP and old.id != replacing:
            return InTheWay(record.player, old)
        preseason = self.clock.today() < record.league.season.first_day and not record.ledger
        terms, now = tap_terms(stat, outlook, lean, preseason=preseason), self.clock.now().timestamp()
        prior = Prior(
            caller.user_id, record.player.id, stat.key, record.season, terms, now, self.clock.today(), Source.TAP
        )
        return await self.priors.save_prior(caller, subject, prior)
