"""What a server's fans, taken together, believe about a player or a club."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.clock import Clock
from bot.features.contest.subjects import PriorSubject, PriorSubjects
from bot.seasons.directory import Directory
from bot.ui.caller import Caller
from core.contest.crowd import pooled, pooled_totals
from core.priors import Prior
from core.projection import Forecast, project
from storage.database import Database
from storage.fan_names import names_in
from storage.priors import shared_priors

_BLUR = 0.4  # Of the house's standard deviation.


@dataclass(frozen=True)
class Crowd:
    subject: PriorSubject
    pooled: Forecast | None  # None until someone shares a prior.
    figures: Sequence[tuple[int, float]]  # Each fan with the final total, or true rate, that they expect. Lowest first.
    names: Mapping[int, str]


@dataclass
class Crowds:
    """Pools a server's priors."""

    clock: Clock
    db: Database
    directory: Directory
    subjects: PriorSubjects

    async def crowd(self, caller: Caller, text: str, stat_key: str | None) -> Crowd:
        """Pool the priors shared here. With no stat, use the one that most fans have a prior on."""
        who = await self.subjects.who(caller, text)
        season = self.clock.today().year if who.is_custom else self.directory.season().year
        async with self.db.read() as connection:
            shared = await shared_priors(connection, [who.id], season, [caller.scope_id])
            names = await names_in(connection, caller.scope_id)
        priors = [prior for _, prior in shared if prior.stat.is_club or prior.stat.role in who.roles]
        favorite = next((key for key, _ in Counter(prior.stat_key for prior in priors).most_common(1)), None)
        subject = await self.subjects.load(caller, who, stat_key or favorite)
        return await asyncio.to_thread(_pool, subject, [prior for prior in priors if prior.stat is subject.stat], names)


def _pool(subject: PriorSubject, priors: Sequence[Prior], names: Mapping[int, str]) -> Crowd:
    if not priors:
        return Crowd(subject, None, (), names)
    record, outlook = subject.record, subject.outlook
    if subject.stat.is_count or record is None or outlook is None:
        forecasts = [subject.forecast(prior) for prior in priors]
        together, figures = pooled_totals(forecasts, subject.house), [each.expected for each in forecasts]
    else:
        beliefs = [prior.belief().updated(prior.evidence(record.ledger)) for prior in priors]
        belief = pooled(beliefs, outlook.mix, _BLUR * outlook.hump(subject.stat).sd)
        together, figures = project(belief, record.line, outlook.time), [each.mean for each in beliefs]
    by_fan = zip((prior.user_id for prior in priors), figures, strict=True)
    return Crowd(subject, together, sorted(by_fan, key=lambda pair: pair[1]), names)
