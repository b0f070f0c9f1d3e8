"""Importing a file as a fan's priors, and exporting them.

Big files are handled a batch at a time, with the arithmetic on a thread, so that other people's commands go on.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import structs

from bot.clock import Clock
from bot.features.priors.priors import MAX_PRIORS, Priors, store_priors
from bot.features.uploads.drafts import Drafter, key_of
from bot.features.uploads.export import priors_csv, skipped_csv
from bot.features.uploads.figures import Figures
from bot.features.uploads.matching import Matcher
from bot.features.uploads.upload import Row, Skipped, Stated, Upload, read_upload
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder
from bot.seasons.record_book import RecordBook
from bot.seasons.records import Record
from bot.ui.caller import Caller
from core.batches import batched
from core.errors import Refusal
from core.outcomes import Role
from core.people import Player
from core.priors import Prior
from storage import custom_players
from storage.database import Database
from storage.priors import priors_of_user

_BATCH = 250
_FULL_SEASON_GAMES = 162


@dataclass
class ImportPlan:
    """What an upload would do. Nothing is stored until `apply_import`."""

    drafted_at: float
    newest_id: int  # Of the user's priors, to notice a change before the plan is applied.
    preseason: bool | None  # What a file of projections covers. None for a file of beliefs.
    other_season: int | None  # The season that the file names, if it is not this one.
    skipped: list[Skipped]
    new: list[tuple[Player, Prior]] = field(default_factory=list)
    replacing: list[tuple[Player, Prior]] = field(default_factory=list)
    notes: Sequence[str] = ()
    unchanged: int = 0
    skipped_file: bytes = b""

    def add(self, drafter: Drafter, who: Player, draft: Prior) -> None:
        if drafter.is_unchanged(draft):
            self.unchanged += 1
        else:
            (self.replacing if key_of(draft) in drafter.current else self.new).append((who, draft))


@dataclass
class Importer:
    """Turns files into priors, and priors into files."""

    clock: Clock
    db: Database
    directory: Directory
    finder: PlayerFinder
    book: RecordBook
    priors: Priors

    async def plan_import(
        self,
        caller: Caller,
        data: bytes,
        filename: str,
        *,
        stat_key: str | None = None,
        every_stat: bool = False,
        preseason: bool | None = None,
    ) -> ImportPlan:
        upload = await asyncio.to_thread(read_upload, data, filename, stat_key)
        current = await self._all_priors(caller)
        async with self.db.read() as connection:
            own = await custom_players.players_of_scope(connection, caller.scope_id)
        rows, other_season = _of_this_season(upload.rows, self._seasons())
        matcher = Matcher(self.directory.players, self.directory.names, own, self.directory.season().year)
        matched, unmatched = await asyncio.to_thread(matcher.match, [row for row in rows if not row.club])

        stats = frozenset(key for row in rows if isinstance(row.content, Figures) for key in row.content.values)
        has_figures = bool(stats)
        if has_figures and preseason is None:
            preseason = self._covers_whole_season(upload)
        drafter = Drafter(
            caller.user_id, self.clock.now(), {key_of(p): p for p in current}, stat_key, every_stat, stats
        )
        newest_id = current[0].id if current else 0
        skipped = [*upload.skipped, *unmatched]
        plan = ImportPlan(drafter.now.timestamp(), newest_id, preseason if has_figures else None, other_season, skipped)
        plan.notes = upload.notes
        await self._draft_clubs(caller, drafter, plan, [row for row in rows if row.club])
        for is_custom in (False, True):  # A server's own players keep another calendar.
            for batch in batched([(row, player) for row, player in matched if player.is_custom == is_custom], _BATCH):
                async with self.db.read() as connection:
                    records = await self.book.load_records(connection, [(p, _role(row, p)) for row, p in batch], caller)
                await asyncio.to_thread(self._draft, drafter, plan, [row for row, _ in batch], records, bool(preseason))
                if len(current) + len(plan.new) > MAX_PRIORS:
                    raise Refusal(f"That would take you past {MAX_PRIORS:,} priors. Import one `stat` at a time.")
        plan.skipped_file = await asyncio.to_thread(skipped_csv, plan.skipped)
        return plan

    async def apply_import(self, caller: Caller, plan: ImportPlan, *, overwrite: bool) -> int:
        """Save the plan's priors, all or none. They are shared nowhere new. Return how many there were."""
        drafts = [*plan.new, *plan.replacing] if overwrite else plan.new
        now, today = self.clock.now().timestamp(), self.clock.today()
        async with self.db.write() as connection:
            newest = await priors_of_user(connection, caller.user_id, *self._seasons(), limit=1)
            if (newest[0][0].id if newest else 0) != plan.newest_id:
                raise Refusal(
                    "Your priors have changed since this preview, so nothing was imported. Upload the file again."
                )
            for batch in batched(drafts, _BATCH):
                stamped = [
                    structs.replace(prior, saved_at=now, saved_day=today)
                    if prior.saved_at == plan.drafted_at
                    else prior
                    for _, prior in batch
                ]
                await store_priors(self.clock, connection, stamped)
        return len(drafts)

    async def export_priors(self, caller: Caller) -> tuple[int, bytes]:
        """Return how many priors the caller has this season, and the file of them."""
        priors = await self._all_priors(caller)
        if not priors:
            raise Refusal("You have no priors to export yet. Save one with `/prior set`.")
        async with self.db.read() as connection:
            players = await self.finder.players_named(connection, {prior.player_id for prior in priors})
        return len(priors), await asyncio.to_thread(priors_csv, ((players[p.player_id], p) for p in reversed(priors)))

    def _draft(
        self, drafter: Drafter, plan: ImportPlan, rows: list[Row], records: list[Record], preseason: bool
    ) -> None:
        before_opening = self.clock.today() < records[0].league.season.first_day and not records[0].player.is_custom
        stated = [None if isinstance(row.content, Figures) else row.content.preseason for row in rows]
        flags = [before_opening or (preseason if flag is None else flag) for flag in stated]
        records = [
            record.at_start() if flag else self._when_saved(drafter, row, record)
            for row, record, flag in zip(rows, records, flags, strict=True)
        ]
        outlooks = self.book.outlooks(records)
        drafter.project_together([row.content for row in rows], records, outlooks)
        for row, record, outlook, flag in zip(rows, records, outlooks, flags, strict=True):
            try:
                if isinstance(row.content, Stated) and row.is_exported and row.season not in (None, record.season):
                    drafts = [drafter.of_other_season(row.content, record.player, row.season or 0)]
                elif isinstance(row.content, Figures):
                    drafts = list(drafter.from_figures(row.content, record, outlook, preseason=flag))
                else:
                    drafts = [drafter.from_belief(row.content, record, outlook, row.season, preseason=flag)]
            except Refusal as refusal:
                plan.skipped.append(row.skip(str(refusal)))
                continue
            for draft in drafts:
                plan.add(drafter, record.player, draft)

    async def _draft_clubs(self, caller: Caller, drafter: Drafter, plan: ImportPlan, rows: list[Row]) -> None:
        """A club's odds on a past day are not kept, so a belief about one is always saved as of now."""
        seen, year = set(), self.directory.season().year
        for row in rows:
            try:
                club = self.finder.club_named(row.club or 0)
                if club is None or not isinstance(stated := row.content, Stated):
                    raise Refusal("the bot does not have this club from MLB yet")
                stat, guesses = stated.read()
                season = row.season if row.is_exported and row.season else year
                if (season, club.id, stat.key) in seen:
                    raise Refusal("an earlier row has this club and stat")
                seen.add((season, club.id, stat.key))
                if drafter.held(stated, club, season):
                    plan.unchanged += 1
                elif season != year:
                    drafter.of_other_season(stated, club, season)
                else:
                    subject = await self.priors.subjects.load(caller, club, stat.key)
                    terms = await self.priors.terms_for(subject, guesses, None, bool(stated.preseason))
                    plan.add(drafter, club, drafter.of_club(subject, terms))
            except Refusal as refusal:
                plan.skipped.append(row.skip(str(refusal)))

    def _when_saved(self, drafter: Drafter, row: Row, record: Record) -> Record:
        saved = drafter.first_saved(row.content, record, row.season) if isinstance(row.content, Stated) else None
        return self.book.as_of(record, saved) if saved else record

    def _covers_whole_season(self, upload: Upload) -> bool:
        season, today = self.directory.season(), self.clock.today()
        if today <= season.first_day:
            return True
        left = max((season.last_day - today) / (season.last_day - season.first_day), 0)
        return upload.is_preseason(season_left=left, season_length=season.games / _FULL_SEASON_GAMES)

    def _seasons(self) -> set[int]:
        return {self.directory.season().year, self.clock.today().year}

    async def _all_priors(self, caller: Caller) -> list[Prior]:
        """Return the caller's priors, newest first."""
        priors: list[Prior] = []
        async with self.db.read() as connection:
            while found := await priors_of_user(
                connection, caller.user_id, *self._seasons(), offset=len(priors), limit=2 * _BATCH
            ):
                priors += [prior for prior, _ in found]
        return priors


def _role(row: Row, player: Player) -> Role:
    if isinstance(row.content, Figures):
        return row.content.role
    return player.roles[0] if len(player.roles) == 1 else row.content.about(player)[0].role


def _of_this_season(rows: list[Row], seasons: set[int]) -> tuple[list[Row], int | None]:
    """Of a file with several seasons, keep this one. Of a file with only others, keep the latest and name it."""
    named = {row.season for row in rows if row.season and not row.is_exported}
    kept = named & seasons or {max(named, default=0)}
    other = None if named & seasons else max(named, default=None)
    return [row for row in rows if not row.season or row.is_exported or row.season in kept], other
