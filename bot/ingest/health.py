"""How fresh each kind of data from MLB is, and what went wrong with it, for cards and for the operator."""

import logging
from collections.abc import Collection
from datetime import datetime

from msgspec import Struct, json, structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.mlb.errors import FeedError, HostRefused
from storage.notes import read_note, write_note

log = logging.getLogger(__name__)

# A source is named for what it is, followed by its year if it has one.
CALENDAR = "calendar"
SCORES = "scores"
GAMES = "games"
TOTALS = "season totals"
STATCAST = "Statcast"  # The one that is not the Stats API's.

_NOTE = "feed_health"
_BLIP = 120  # Seconds of failure that are not worth a word.
_SILENCE = 2 * 3600  # The tracker asks for the scores at least hourly.


class Source(Struct, frozen=True):
    fetched_at: float = 0.0
    problem: str = ""  # Empty when the latest attempt worked.
    failing_since: float = 0.0
    refused: bool = False
    is_due: bool = False  # However lately it was fetched.


class FeedHealth(Struct, frozen=True):
    sources: dict[str, Source] = {}

    def of(self, name: str) -> Source:
        return self.sources.get(name, Source())

    @property
    def problems(self) -> dict[str, list[str]]:
        """Each current problem, in the operator's words, with the sources that have it."""
        found: dict[str, list[str]] = {}
        for name, source in self.sources.items():
            if source.problem:
                found.setdefault(source.problem, []).append(name)
        return found

    @property
    def refused(self) -> bool:
        """Whether MLB will not talk to this machine at all."""
        return self.of(SCORES).refused or self.of(CALENDAR).refused

    def warning(self, now: datetime) -> str | None:
        """Return what a fan should know about the data behind a card, if anything."""
        moment, scores, games = now.timestamp(), self.of(SCORES), self.of(GAMES)
        if not scores.fetched_at:
            return "The bot has no data from MLB yet."
        if moment - scores.fetched_at > _SILENCE or (scores.problem and moment - scores.failing_since > _BLIP):
            return f"No word from MLB for {_duration(moment - scores.fetched_at)}, so newer results are missing."
        if games.problem and moment - games.failing_since > _BLIP:
            return f"MLB's feed of some games has been down for {_duration(moment - games.failing_since)}."
        never = (name for name, source in self.sources.items() if source.problem and not source.fetched_at)
        if missing := sorted({name.rstrip("0123456789 ") for name in never} - {GAMES}):
            return f"Made without some data that could not be fetched: {', '.join(missing)}."
        return None


async def read_health(connection: AsyncConnection) -> FeedHealth:
    note = await read_note(connection, _NOTE)
    return json.decode(note, type=FeedHealth) if note else FeedHealth()


async def record_attempt(connection: AsyncConnection, name: str, now: datetime, error: FeedError | None = None) -> None:
    """Record how fetching a source went, and tell the operator when that is news."""
    health = await read_health(connection)
    old = health.of(name)
    if error is None:
        new = Source(now.timestamp())
        if old.problem:
            log.info("Fetching %s works again.", name)
    else:
        since = old.failing_since or now.timestamp()
        new = structs.replace(old, problem=str(error), failing_since=since, refused=isinstance(error, HostRefused))
        if new.problem not in health.problems:
            log.warning("Could not fetch %s, and will try again. %s", name, error)
    await _write(connection, health.sources | {name: new})


async def mark_all_due(connection: AsyncConnection) -> None:
    sources = (await read_health(connection)).sources
    await _write(connection, {name: structs.replace(source, is_due=True) for name, source in sources.items()})


async def forget_other_sources(connection: AsyncConnection, wanted: Collection[str]) -> None:
    """Drop the sources of years gone by, so that their problems do not outlive them."""
    sources = (await read_health(connection)).sources
    await _write(connection, {name: sources[name] for name in sources if name in (*wanted, SCORES, GAMES)})


async def _write(connection: AsyncConnection, sources: dict[str, Source]) -> None:
    await write_note(connection, _NOTE, json.encode(FeedHealth(sources)).decode())


def _duration(seconds: float) -> str:
    minutes = max(round(seconds / 60), 2)
    if minutes < 120:
        return f"{minutes} minutes"
    return f"{minutes // 60} hours" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days"
