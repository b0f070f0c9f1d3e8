"""Saving a prior in one tap: the house's number is too low, about right or too high."""

from dataclasses import dataclass

from bot.features.contest.subjects import PriorSubjects
from bot.features.priors.priors import Priors, PriorView
from bot.ui.caller import Caller
from core.contest.opinions import Lean, tap_on_talent, tap_on_total
from core.errors import Refusal
from core.people import Player
from core.priors import Prior, PriorSource


@dataclass(frozen=True)
class InTheWay:
    """A prior that the fan typed or imported, which a tap replaces only once they say so."""

    player: Player
    prior: Prior


@dataclass
class Taps:
    """Saves tapped priors."""

    subjects: PriorSubjects
    priors: Priors

    async def tap(
        self, caller: Caller, player_text: str, stat_key: str, lean: Lean, *, replacing: int = 0
    ) -> PriorView | InTheWay:
        subject = await self.subjects.find(caller, player_text, stat_key)
        who, old, preseason = subject.who, subject.prior, self.priors.is_before_opening(subject)
        if subject.house.is_done:
            raise Refusal(
                f"Nothing is left of this for {who.name} in {subject.season.year}, so there is no call to make."
            )
        if old and old.source is not PriorSource.TAP and old.id != replacing:
            return InTheWay(who, old)
        if subject.stat.is_count or subject.outlook is None:
            terms = tap_on_total(subject.house, lean, preseason=preseason)
        else:
            terms = tap_on_talent(subject.stat, subject.outlook, lean, preseason=preseason)
        return await self.priors.save_prior(caller, subject, terms, PriorSource.TAP)
