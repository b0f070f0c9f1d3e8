"""Saving a prior in one tap: the house's number is too low, about right or too high."""

from dataclasses import dataclass

from bot.app import App
from bot.services.caller import Caller
from bot.services.facts import outlooks
from bot.services.priors import PriorView, save_prior
from bot.services.standings import find_subject
from core.contest.opinions import Lean, tap_terms
from core.errors import Refusal
from core.people import Player
from core.priors import Prior, Source


@dataclass(frozen=True)
class InTheWay:
    """A prior that the fan typed or imported, which a tap replaces only once they say so."""

    player: Player
    prior: Prior


async def tap(
    app: App, caller: Caller, player_text: str, stat_key: str, lean: Lean, *, replacing: int = 0
) -> PriorView | InTheWay:
    subject = await find_subject(app, caller, player_text, stat_key)
    record, stat, old = subject.record, subject.stat, subject.prior
    outlook = outlooks(app, [record])[0]
    if not outlook.time.expects_a_turn:
        raise Refusal(f"{record.player.name} has nothing left to play in {record.season}, so there is no call to make.")
    if old and old.source is not Source.TAP and old.id != replacing:
        return InTheWay(record.player, old)
    preseason = app.today() < record.league.season.first_day and not record.ledger
    terms, now = tap_terms(stat, outlook, lean, preseason=preseason), app.clock.now().timestamp()
    prior = Prior(caller.user_id, record.player.id, stat.key, record.season, terms, now, app.today(), Source.TAP)
    return await save_prior(app, caller, subject, prior)
