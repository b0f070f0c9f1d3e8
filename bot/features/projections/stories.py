"""A projection with its story: the path through the season, the reasons, and the arithmetic."""

import asyncio
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from bot.features.projections.subjects import Projections, Projector, Subject
from bot.seasons.directory import Directory
from bot.seasons.players import player_key
from bot.seasons.record_book import RecordBook
from bot.ui.caller import Caller
from core.bayes_steps import BayesSteps, bayes_steps
from core.errors import Refusal
from core.house.model import House, WhyStep
from core.outcomes import Role
from core.outlook import Outlook, project_all
from core.people import Player, Team
from core.priors import Prior, fan_projections
from core.projection import Projection
from core.stats import STATS

_CLOSER_SAVES = 12
_PATH_POINTS = 18  # More would not show on a phone.


class PathPoint(NamedTuple):
    day: date
    house: Projection
    fan: Projection | None  # None before the prior was saved.


@dataclass(frozen=True)
class SeasonStory:
    projections: Projections
    path: tuple[PathPoint, ...]  # From Opening Day to now.
    opening: Outlook | None  # The house's preseason view, if the season has moved on from it.


@dataclass(frozen=True)
class Overview:
    story: SeasonStory
    other_roles: Sequence[Projections]  # A two-way player's other half.
    team: Team | None


def is_closer(outlook: Outlook) -> bool:
    return outlook.project(STATS["sv"]).expected >= _CLOSER_SAVES


@dataclass
class Stories:
    """Tells how a projection came to be."""

    house: House
    directory: Directory
    book: RecordBook
    projector: Projector
    _paths: LRUCache[Hashable, tuple[list[PathPoint], Outlook | None]] = field(default_factory=lambda: LRUCache(12))

    async def overview(self, caller: Caller, player_text: str) -> Overview:
        """Tell his whole line. It leads with the stat of the caller's latest prior, or else one that suits him."""
        subject = await self.projector.find_subject(caller, player_text, None)
        player = subject.record.player
        [outlook] = self.book.outlooks([subject.record])
        if subject.record.role is Role.PITCHER and not (subject.prior or player.is_custom) and is_closer(outlook):
            subject = replace(subject, stat=STATS["sv"])
        halves = [
            await self.projector.find_subject(caller, player_key(player.id), "era" if role is Role.PITCHER else "hr")
            for role in player.roles
            if role is not subject.record.role
        ]
        others = [self.projector.project(replace(half, priors=())) for half in halves]
        return Overview(await self.story_of(subject), others, self.directory.teams.get(player.team_id or 0))

    async def project(self, caller: Caller, player_text: str, stat_key: str | None) -> SeasonStory:
        return await self.story_of(await self.projector.find_subject(caller, player_text, stat_key))

    def forget(self) -> None:
        """Drop what may hold a user's priors or typed results."""
        self._paths.clear()

    async def story_of(self, subject: Subject) -> SeasonStory:
        projections, record = self.projector.project(subject), subject.record
        league, ledger = record.league, record.ledger
        today = min(league.as_of, max([league.season.last_day, *(piece.day for piece in ledger)]))
        # A server tends to ask about the same player at the same time.
        key = (self.directory.version, league.as_of, league.so_far, record.player, subject.stat, subject.priors, ledger)
        if (found := self._paths.get(key)) is None:
            found = self._paths[key] = await asyncio.to_thread(self._path_before, subject, today)
        earlier, opening = found
        now = PathPoint(today, projections.house, projections.fan.now if projections.fan else None)
        return SeasonStory(projections, (*earlier, now), opening)

    def _path_before(self, subject: Subject, today: date) -> tuple[list[PathPoint], Outlook | None]:
        """Return the projection on Opening Day and after some evenly spaced games, and the first of those outlooks."""
        priors, ledger = [prior for prior, _ in subject.bearing_on(subject.stat)], subject.record.ledger
        # The outlook after so many games is that on the morning of the next.
        days = [piece.day for piece in ledger]
        if ledger:
            opening = days[0] if subject.record.player.is_custom else subject.record.league.season.first_day
            days[0] = min(opening, days[0], today - timedelta(days=1))
        mornings = sorted({day: place for place, day in reversed(list(enumerate(days))) if day < today}.values())
        if not mornings:
            return [], None
        chosen = np.linspace(0, len(mornings) - 1, min(_PATH_POINTS, len(mornings))).round()
        places = [mornings[int(position)] for position in chosen]
        views = dict(zip(places, self.book.outlooks_after(subject.record, places), strict=True))
        # Cards quote this as what the house said before the season, so it must not know this year's league.
        [views[0]] = self.book.outlooks([subject.record.at_start()])
        house = project_all(subject.stat, list(views.values()))
        fans = {}
        if prior := next(iter(priors), None):
            held = [place for place in places if prior.terms.preseason or prior.saved_day <= days[place]]
            made = fan_projections(subject.stat, priors, [views[at] for at in held], [ledger[:at] for at in held])
            fans = dict(zip(held, made, strict=True))
        return [PathPoint(days[at], finish, fans.get(at)) for at, finish in zip(places, house, strict=True)], views[0]

    async def math_steps(
        self, caller: Caller, player_text: str, stat_key: str, owner_id: int
    ) -> tuple[Player, Prior, BayesSteps | Projection]:
        """Lay out Bayes' theorem for the prior on a card, which anyone may ask for where it is shared.

        A prior on a total needs only the house's projection.
        """
        subject = await self.projector.find_subject(replace(caller, user_id=owner_id), player_text, stat_key)
        prior = subject.prior
        if prior is None or not (owner_id == caller.user_id or subject.priors[0][1]):
            raise Refusal("That prior is no longer shared here. Save your own with `/prior set`.")
        record = subject.record
        [outlook] = self.book.outlooks([record])
        if prior.on_total:
            return record.player, prior, outlook.project(prior.stat)
        time = prior.playing_time(outlook)
        return record.player, prior, bayes_steps(prior.belief(), prior.evidence(record.ledger), record.line, time)

    async def why(self, caller: Caller, player_text: str, stat_key: str) -> tuple[Subject, list[WhyStep]]:
        """Return the house's view as each thing that it knows is added."""
        subject = await self.projector.find_subject(caller, player_text, stat_key)
        record = subject.record
        return subject, await asyncio.to_thread(self.house.explain, record.facts, record.league, subject.stat)
