"""Recording, undoing and listing typed results."""

from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from math import inf

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.features.projections.subjects import Projections, Projector, Subject
from bot.features.results.new_entry import check_game_is_open, default_game, draft_entry, his_clubs_games
from bot.features.results.repeats import Tap, beyond_official, doubt_about, is_news
from bot.seasons.players import PlayerFinder, player_key, results_for, stat_for_results
from bot.seasons.records import Record
from bot.seasons.typed_results import warn_of_typed
from bot.ui.caller import Caller
from bot.ui.pages import PAGE_SIZE, Page, page_within
from core.errors import Refusal
from core.ledger import Entry, Reach
from core.outcomes import Outcome
from core.people import Player
from core.reading.dates import parse_day
from core.reading.results import TypedResults
from storage import entries as stored
from storage import facts
from storage.database import Database

MAX_GAMES_A_DAY = 6
MAX_ENTRIES = 2_000  # For one player and season in one server.


class EntryState(StrEnum):
    RECORDED = "recorded"
    HELD = "held"  # It may be a duplicate, and counts once its author says that it is not.
    OFFICIAL = "official"  # MLB's record has it already.
    UNDONE = "undone"


class Answer(StrEnum):
    """What the author of a held entry says it is."""

    MORE = "more"
    WHOLE_GAME = "whole"
    NEXT_GAME = "next"
    DUPLICATE = "duplicate"


@dataclass(frozen=True)
class Update:
    verdict: EntryState
    entry: Entry
    projections: Projections
    today: date
    doubt: Entry | None = None
    estimated: tuple[str, ...] = ()  # What typed totals left out, and was filled in at league rates.


@dataclass
class Scorebook:
    """A server's typed results."""

    clock: Clock
    db: Database
    finder: PlayerFinder
    projector: Projector

    async def record_results(
        self,
        caller: Caller,
        player_text: str,
        results: str,
        *,
        stat_key: str | None = None,
        day_text: str | None = None,
        number: int | None = None,
    ) -> Update:
        day = parse_day(day_text, self.clock.today()) if day_text else None
        player = await self.projector.ready_player(caller, player_text)
        typed = results_for(player, results, stat_key)
        return await self._record(caller, player, stat_key, typed, day, number, None)

    async def record_tap(
        self, caller: Caller, player_id: int, stat_key: str, outcome: Outcome, tap: Tap | None
    ) -> Update:
        """Record one more plate appearance in the card's game or, with no `tap`, in his current one."""
        player = await self.projector.ready_player(caller, player_key(player_id))
        typed = results_for(player, outcome.name.replace("_", " "), stat_key)
        day, number = (tap.day, tap.number) if tap else (None, None)
        return await self._record(caller, player, stat_key, typed, day, number, tap)

    async def settle(self, caller: Caller, entry_id: int, stat_key: str, answer: Answer) -> Update | None:
        """Count or drop a held entry, as its author says."""
        async with self.db.write() as connection:
            await _check_may_record(connection, caller)
            entry = await _held(connection, caller, entry_id)
            await stored.remove_entry(connection, entry)
            if answer is Answer.DUPLICATE:
                return None
            subject = await self.projector.load_subject(
                connection, caller, await self._player_of(connection, entry), stat_key
            )
            if answer is Answer.WHOLE_GAME:
                entry = structs.replace(entry, reach=Reach.GAME)
            elif answer is Answer.NEXT_GAME:
                last = max((other.number for other in subject.record.typed if other.day == entry.day), default=1)
                entry = structs.replace(entry, number=min(last + 1, MAX_GAMES_A_DAY), follows=0)
            entry = await stored.add_entry(connection, entry, counted=True)
        projections = self._standing(caller, subject, _with(subject.record, entry))
        return Update(EntryState.RECORDED, entry, projections, self.clock.today())

    async def undo(
        self, caller: Caller, player_text: str | None = None, entry_id: int | None = None, stat_key: str | None = None
    ) -> Update:
        """Take back an entry: by its number, or else the caller's latest."""
        player_id = (await self.finder.find_player(caller, player_text)).id if player_text else None
        async with self.db.write() as connection:
            view = await self._view(connection, caller)
            if entry_id:
                entry = await stored.find_entry(connection, caller.scope_id, entry_id, counted=True)
                if entry and not entry.is_seen_in(*view):
                    entry = None
            else:
                own = await stored.newest_entries(
                    connection, caller.scope_id, view, player_id=player_id, user_id=caller.user_id
                )
                entry = own[0] if own else None
            if entry is None:
                what = f"This server has no entry #{entry_id}" if entry_id else "You have recorded nothing here to undo"
                raise Refusal(f"{what}. `/pa list` shows the entries and their numbers.")
            if entry.user_id != caller.user_id and not caller.is_moderator:
                raise Refusal("That entry is someone else's. They can undo it, and so can a moderator.")
            player = await self._player_of(connection, entry)
            role = entry.role if entry.role in player.roles else None
            subject = await self.projector.load_subject(connection, caller, player, stat_key, role)
            await stored.remove_entry(connection, entry)
        without = replace(subject.record, typed=tuple(other for other in subject.record.typed if other.id != entry.id))
        return Update(EntryState.UNDONE, entry, self._standing(caller, subject, without), self.clock.today())

    async def list_entries(self, caller: Caller, player_text: str | None, index: int) -> Page[tuple[Player, Entry]]:
        player_id = (await self.finder.find_player(caller, player_text)).id if player_text else None
        async with self.db.read() as connection:
            view = await self._view(connection, caller)
            total = await stored.count_entries(connection, caller.scope_id, view, player_id)
            index = page_within(index, total)
            found = await stored.newest_entries(
                connection, caller.scope_id, view, player_id=player_id, offset=index * PAGE_SIZE, limit=PAGE_SIZE
            )
            players = await self.finder.players_named(connection, {entry.player_id for entry in found})
        return Page([(players[entry.player_id], entry) for entry in found], index, total)

    async def restrict_recording(self, caller: Caller, role_id: int | None) -> None:
        if not (caller.in_server and caller.is_admin):
            raise Refusal("Choosing who may record needs the Manage Server permission, in a server.")
        async with self.db.write() as connection:
            await stored.set_recorder_role(connection, caller.scope_id, role_id)

    async def _record(
        self,
        caller: Caller,
        player: Player,
        stat_key: str | None,
        typed: TypedResults,
        day: date | None,
        number: int | None,
        tap: Tap | None,
    ) -> Update:
        async with self.db.write() as connection:
            await _check_may_record(connection, caller)
            subject = await self.projector.load_subject(
                connection, caller, player, *stat_for_results(player, stat_key, typed)
            )
            record = subject.record
            earlier = await stored.season_entries(connection, caller.scope_id, [player.id], record.season)
            if len(earlier) >= MAX_ENTRIES:
                raise Refusal(f"{player.name} has {MAX_ENTRIES:,} entries here, the most in a season. Try `/pa undo`.")
            games = await his_clubs_games(self.clock, self.projector.directory, connection, record)
            if day is None:
                day, latest_number = default_game(self.clock.today(), record, typed, games)
                number = number or latest_number
            entry = draft_entry(self.clock, caller, record, typed, day, number or 1)
            verdict, doubt = EntryState.OFFICIAL, None
            has_played = any((game.day, game.number) == (day, entry.number) for game in record.official)
            if not has_played or entry.reach is Reach.TOTALS:
                check_game_is_open(record, entry, games)
            if is_news(record, new := beyond_official(record, entry, tap)):
                doubt = doubt_about(record, new, [other for other in earlier if other.role is record.role], tap)
                verdict = EntryState.HELD if doubt else EntryState.RECORDED
                entry = await stored.add_entry(connection, new, counted=doubt is None)
        changed = _with(record, entry) if verdict is EntryState.RECORDED else None
        projections = self._standing(caller, subject, changed)
        return Update(verdict, entry, projections, self.clock.today(), doubt, typed.estimated)

    def _standing(self, caller: Caller, subject: Subject, changed: Record | None) -> Projections:
        if changed:
            warn_of_typed(caller, changed.player, changed.role, changed.typed, changed.ledger)
        return self.projector.project(subject, changed)

    async def _view(self, connection: AsyncConnection, caller: Caller) -> stored.Visibility:
        delay = await facts.spoiler_delay(connection, caller.channel_ids)
        return stored.Visibility(caller.channel_id, self.clock.now().timestamp() - delay if delay else inf)

    async def _player_of(self, connection: AsyncConnection, entry: Entry) -> Player:
        return (await self.finder.players_named(connection, [entry.player_id]))[entry.player_id]


def _with(record: Record, entry: Entry) -> Record:
    return replace(record, typed=(*record.typed, entry))


async def _held(connection: AsyncConnection, caller: Caller, entry_id: int) -> Entry:
    entry = await stored.find_entry(connection, caller.scope_id, entry_id, counted=False)
    if entry is None or entry.user_id != caller.user_id:
        raise Refusal("That question has been answered already. `/pa list` shows what counts.")
    return entry


async def _check_may_record(connection: AsyncConnection, caller: Caller) -> None:
    role_id = None if caller.is_admin else await stored.recorder_role(connection, caller.scope_id)
    if role_id and role_id not in caller.role_ids:
        raise Refusal("This server lets only one role record results. You can still use `/project` and `/whatif`.")
