"""Posting a clinch or an elimination, once, to the channels that follow the club."""

from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date, timedelta

import msgspec

from bot.clock import Clock
from bot.delivery.outbox import Outbox, Post
from bot.features.teams import wording
from bot.features.teams.aims import LONG_SHOT, aims_of, consolations
from bot.features.teams.wording import club_name, odds
from bot.seasons.directory import Directory
from bot.seasons.races import Races
from bot.ui import words
from bot.ui.card import Button, Card, Tone, button_id
from core.clubs.formats import CLUBS, Prize, division_of
from core.clubs.race import PennantRace
from storage.database import Database
from storage.follows import followers
from storage.notes import read_note, write_note
from storage.tables.outbox import Kind

_NOTE = "races settled"
_STILL_NEWS = timedelta(days=2)  # After a longer stop, what was settled meanwhile is passed over.


class _Told(msgspec.Struct):
    day: date
    keys: set[str]


@dataclass
class ClinchReporter:
    clock: Clock
    db: Database
    outbox: Outbox
    directory: Directory
    races: Races
    _judged: Hashable = None

    async def post_clinches(self) -> None:
        if not (race := self.races.race()):
            return
        race = race.finals_only()
        if (facts := (race.morning, *race.tonight.tolist())) != self._judged:
            await self._post(race)
            self._judged = facts

    async def _post(self, race: PennantRace) -> None:
        today, settled = race.morning.day, {club: _settled(race, club) for club in CLUBS}
        async with self.db.read() as connection:
            note = await read_note(connection, _NOTE)
        told = msgspec.json.decode(note, type=_Told) if note else None
        keys = {key for found in settled.values() for key in found}
        if told and told.day == today and keys <= told.keys:
            return
        old = told.keys if told else set()
        if not told or today - told.day > _STILL_NEWS:
            old = old | {key for club in CLUBS for key in _settled(race.morning.race(), club)}
        # Of several things settled at once, the first is the greatest, and says the rest.
        news = {club: key for club, found in settled.items() for key in reversed(found) if key not in old}
        cards = {club: card for club, key in news.items() if (card := self._card(race, club, settled[club][key]))}
        async with self.db.write() as connection:
            posts = []
            for follow, delay in await followers(connection, cards.keys(), ()):
                key, card = news[follow.target_id], cards[follow.target_id]
                due = self.clock.now() + timedelta(seconds=delay) if delay else None
                posts.append(Post(key, follow.channel_id, follow.scope_id, card, card.title, key, Kind.NOTICE, due))
            await self.outbox.enqueue(connection, posts)
            kept = {key for key in old | keys if key.startswith(f"race:{race.morning.year}:")}
            await write_note(connection, _NOTE, msgspec.json.encode(_Told(today, kept)).decode())

    def _card(self, race: PennantRace, club: int, goal: Prize | None) -> Card | None:
        name, year, outlook = club_name(self.directory, club), race.morning.year, race.outlook(club)
        title_odds = f"World Series odds: **{odds(outlook.title)}**."
        buttons = ((Button("Standings", button_id("division", division_of(club, year), club)),),)
        if goal is None:
            series = race.series(club)
            assert series is not None
            state = f"The {name} {wording.series_state(self.directory, series)}"
            if outlook.title == 1:
                return Card(f"The {name} are the {year} World Series champions!", f"{state}.", tone=Tone.GOOD)
            if series.chance:
                return Card(f"{state}!", title_odds, tone=Tone.GOOD)
            return Card(f"The {words.possessive(name)} season is over", f"{state}.", tone=Tone.BAD)
        left = f" with {outlook.games_left} to play" if outlook.games_left else ""
        standing = f"They are {wording.record(outlook)}{left}."
        if race.chance(club, goal):
            further = [aim for aim in aims_of(race, club) if 0 < aim.chance(race) < 1 and "World" not in aim.label]
            lines = [standing, *(f"{aim.label}: **{odds(aim.chance(race))}**." for aim in further), title_odds]
            title = f"The {name} have clinched {wording.prize(goal, club, year)}!"
            return Card(title, "\n".join(lines), tone=Tone.GOOD, buttons=buttons)
        if goal is Prize.PLAYOFFS:
            marks = [f"{aim.label}: **{odds(aim.chance(race))}**." for aim in consolations(race, club)[:1]]
            return Card(f"The {name} are out of the playoff race", "\n".join([standing, *marks]), tone=Tone.BAD)
        if goal is Prize.DIVISION and outlook.playoffs >= LONG_SHOT:
            wild_card = (
                "They have a wild card." if outlook.playoffs == 1 else f"Wild card odds: **{odds(outlook.playoffs)}**."
            )
            title = f"The {name} can no longer win the {division_of(club, year)}"
            return Card(title, f"{standing}\n{wild_card}", tone=Tone.BAD, buttons=buttons)
        return None


def _settled(race: PennantRace, club: int) -> dict[str, Prize | None]:
    """Return a key for each thing that is certain, the greatest first, with its goal or None for a series."""
    found: dict[str, Prize | None] = {}
    if (series := race.series(club)) and series.chance in (0, 1):
        found[series.stage.name] = None
    goals = (Prize.DIVISION, Prize.BYE, Prize.PLAYOFFS)
    found |= {f"{goal}:won": goal for goal in goals if race.chance(club, goal) == 1}
    found |= {f"{goal}:lost": goal for goal in (Prize.PLAYOFFS, Prize.DIVISION) if race.chance(club, goal) == 0}
    return {f"race:{race.morning.year}:{club}:{what}": goal for what, goal in found.items()}
