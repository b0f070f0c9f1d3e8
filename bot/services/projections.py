"""A projection with its story: the path through the season, the reasons, and the arithmetic."""

import asyncio
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from bot.app import App
from bot.services.caller import Caller
from bot.services.facts import outlook_path, outlooks
from bot.services.standings import Standing, Subject, find_subject, standing_of
from core.errors import Refusal
from core.house.model import Step
from core.people import Player
from core.priors import Prior
from core.projection import Projection
from core.working import Working, show_working

_PATH_POINTS = 18  # More would not show on a phone.


@dataclass(frozen=True)
class Moment:
    day: date
    house: Projection
    fan: Projection | None  # None before the prior was saved.


@dataclass(frozen=True)
class Story:
    standing: Standing
    path: tuple[Moment, ...]  # From Opening Day to now.


async def project(app: App, caller: Caller, player_text: str, stat_key: str | None) -> Story:
    story = await story_of(app, await find_subject(app, caller, player_text, stat_key))
    # Ranges are worked out on first use, so use them here, off the event loop.
    views = [view for moment in story.path for view in (moment.house, moment.fan) if view]
    await asyncio.to_thread(lambda: [view.expected for view in views])
    return story


async def story_of(app: App, subject: Subject) -> Story:
    standing, record = standing_of(app, subject), subject.record
    league, ledger = record.league, record.ledger
    today = min(league.as_of, max([league.season.last_day, *(piece.day for piece in ledger)]))
    # A server tends to ask about the same player at the same time.
    key = (app.directory.version, league.as_of, league.so_far, record.player, subject.stat, subject.prior, ledger)
    if (earlier := app.paths.get(key)) is None:
        earlier = app.paths[key] = await asyncio.to_thread(_path_before, app, subject, today) if ledger else ()
    return Story(standing, (*earlier, Moment(today, standing.house, standing.fan.now if standing.fan else None)))


def _path_before(app: App, subject: Subject, today: date) -> tuple[Moment, ...]:
    """Return the projection on Opening Day and after some evenly spaced games."""
    record, prior, ledger = subject.record, subject.prior, subject.record.ledger
    views = outlook_path(app, record)
    days = [ledger[0].day - timedelta(days=1), *(piece.day for piece in ledger)]
    last_of_day = [index for index, day in enumerate(days) if day < today and day not in days[index + 1 : index + 2]]
    chosen = np.unique(np.linspace(0, len(last_of_day) - 1, _PATH_POINTS).round()) if last_of_day else ()
    moments = []
    for index in (last_of_day[int(position)] for position in chosen):
        held = prior and (prior.terms.preseason or days[index] + timedelta(days=1) >= prior.saved_day)
        fan = prior.project(ledger[:index], views[index].time) if prior and held else None
        moments.append(Moment(days[index], views[index].project(subject.stat), fan))
    return tuple(moments)


async def maths(
    app: App, caller: Caller, player_text: str, stat_key: str, owner_id: int
) -> tuple[Player, Prior, Working]:
    """Lay out Bayes' theorem for the prior on a card, which anyone may ask for where it is shared."""
    subject = await find_subject(app, replace(caller, user_id=owner_id), player_text, stat_key)
    prior = subject.prior
    if prior is None or not (owner_id == caller.user_id or subject.priors[0][1]):
        raise Refusal("That prior is no longer shared here. Save your own with `/prior set`.")
    record = subject.record
    time = prior.project(record.ledger, outlooks(app, [record])[0].time).time
    return record.player, prior, show_working(prior.belief(), prior.evidence(record.ledger), record.line, time)


async def why(app: App, caller: Caller, player_text: str, stat_key: str) -> tuple[Subject, list[Step]]:
    """Return the house's view as each thing that it knows is added."""
    subject = await find_subject(app, caller, player_text, stat_key)
    return subject, app.house.explain(subject.record.facts, subject.record.league, subject.stat)
