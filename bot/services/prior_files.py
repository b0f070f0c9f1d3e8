"""Importing a file as a fan's priors, and exporting them.

Big files are handled a batch at a time, with the arithmetic on a thread, so that other people's commands go on.
"""

import asyncio
from dataclasses import dataclass, field, replace

from msgspec import structs

from bot.app import App
from bot.files.export import priors_csv, skipped_csv
from bot.files.figures import Figures
from bot.files.matching import Matcher
from bot.files.upload import Row, Skipped, Upload, read_upload
from bot.services.caller import Caller
from bot.services.facts import Record, load_records, outlooks
from bot.services.import_drafts import Drafter, key_of
from bot.services.players import players_named
from bot.services.priors import MAX_PRIORS, store_priors
from core.batches import batched
from core.errors import Refusal
from core.outcomes import Role
from core.people import Player
from core.priors import Prior
from storage import custom_players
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
    unchanged: int = 0
    skipped_file: bytes = b""


async def plan_import(
    app: App,
    caller: Caller,
    data: bytes,
    filename: str,
    *,
    stat_key: str | None = None,
    every_stat: bool = False,
    preseason: bool | None = None,
) -> ImportPlan:
    upload = await asyncio.to_thread(read_upload, data, filename)
    current = await _all_priors(app, caller)
    async with app.db.read() as connection:
        own = await custom_players.players_of_scope(connection, caller.scope_id)
    rows, other_season = _of_this_season(upload.rows, _seasons(app))
    matcher = Matcher(app.directory.players, app.directory.names, own, app.season().year)
    matched, unmatched = await asyncio.to_thread(matcher.match, rows)

    has_figures = any(isinstance(row.content, Figures) for row in rows)
    if has_figures and preseason is None:
        preseason = _covers_whole_season(app, upload)
    drafter = Drafter(caller.user_id, app.clock.now(), {key_of(p): p for p in current}, stat_key, every_stat)
    newest_id = current[0].id if current else 0
    skipped = [*upload.skipped, *unmatched]
    plan = ImportPlan(drafter.now.timestamp(), newest_id, preseason if has_figures else None, other_season, skipped)
    for is_custom in (False, True):  # A server's own players keep another calendar.
        for batch in batched([(row, player) for row, player in matched if player.is_custom == is_custom], _BATCH):
            async with app.db.read() as connection:
                records = await load_records(app, connection, [(p, _role(row, p)) for row, p in batch], caller)
            await asyncio.to_thread(_draft, app, drafter, plan, [row for row, _ in batch], records, bool(preseason))
            if len(current) + len(plan.new) > MAX_PRIORS:
                raise Refusal(f"That would take you past {MAX_PRIORS:,} priors. Import one `stat` at a time.")
    plan.skipped_file = await asyncio.to_thread(skipped_csv, plan.skipped)
    return plan


async def apply_import(app: App, caller: Caller, plan: ImportPlan, *, overwrite: bool) -> int:
    """Save the plan's priors, all or none. They are shared nowhere new. Return how many there were."""
    drafts = [*plan.new, *plan.replacing] if overwrite else plan.new
    now, today = app.clock.now().timestamp(), app.today()
    async with app.db.write() as connection:
        newest = await priors_of_user(connection, caller.user_id, *_seasons(app), limit=1)
        if (newest[0][0].id if newest else 0) != plan.newest_id:
            raise Refusal(
                "Your priors have changed since this preview, so nothing was imported. Upload the file again."
            )
        for batch in batched(drafts, _BATCH):
            stamped = [
                structs.replace(prior, saved_at=now, saved_day=today) if prior.saved_at == plan.drafted_at else prior
                for _, prior in batch
            ]
            await store_priors(app, connection, stamped)
    return len(drafts)


async def export_priors(app: App, caller: Caller) -> tuple[int, bytes]:
    """Return how many priors the caller has this season, and the file of them."""
    priors = await _all_priors(app, caller)
    if not priors:
        raise Refusal("You have no priors to export yet. Save one with `/prior set`.")
    async with app.db.read() as connection:
        players = await players_named(app, connection, {prior.player_id for prior in priors})
    return len(priors), await asyncio.to_thread(priors_csv, ((players[p.player_id], p) for p in reversed(priors)))


def _draft(
    app: App, drafter: Drafter, plan: ImportPlan, rows: list[Row], records: list[Record], preseason: bool
) -> None:
    before_opening = app.today() < records[0].league.season.first_day and not records[0].player.is_custom
    stated = [None if isinstance(row.content, Figures) else row.content.preseason for row in rows]
    flags = [before_opening or (preseason if flag is None else flag) for flag in stated]
    league_at_start = records[0].at_start().league  # Shared, because the house works one league at a time.
    records = [
        replace(record.at_start(), league=league_at_start) if flag else record
        for record, flag in zip(records, flags, strict=True)
    ]
    for row, record, outlook, flag in zip(rows, records, outlooks(app, records), flags, strict=True):
        try:
            if isinstance(row.content, Figures):
                drafts = list(drafter.from_figures(row.content, record, outlook, preseason=flag))
            else:
                drafts = [drafter.from_belief(row.content, record, outlook, row.season, preseason=flag)]
        except Refusal as refusal:
            plan.skipped.append(row.skip(str(refusal)))
            continue
        for draft in drafts:
            if drafter.is_unchanged(draft):
                plan.unchanged += 1
            else:
                (plan.replacing if key_of(draft) in drafter.current else plan.new).append((record.player, draft))


def _role(row: Row, player: Player) -> Role:
    if isinstance(row.content, Figures):
        return row.content.role
    return player.roles[0] if len(player.roles) == 1 else row.content.about(player)[0].role


def _covers_whole_season(app: App, upload: Upload) -> bool:
    season, today = app.season(), app.today()
    if today <= season.first_day:
        return True
    left = max((season.last_day - today) / (season.last_day - season.first_day), 0)
    return upload.is_preseason(season_left=left, season_length=season.games / _FULL_SEASON_GAMES)


def _of_this_season(rows: list[Row], seasons: set[int]) -> tuple[list[Row], int | None]:
    """Of a file with several seasons, keep this one. Of a file with only others, keep the latest and name it."""
    named = {row.season for row in rows if row.season}
    kept = named & seasons or {max(named, default=0)}
    other = None if named & seasons else max(named, default=None)
    return [row for row in rows if not row.season or row.season in kept], other


def _seasons(app: App) -> set[int]:
    return {app.season().year, app.today().year}


async def _all_priors(app: App, caller: Caller) -> list[Prior]:
    """Return the caller's priors, newest first."""
    priors: list[Prior] = []
    async with app.db.read() as connection:
        while found := await priors_of_user(
            connection, caller.user_id, *_seasons(app), offset=len(priors), limit=2 * _BATCH
        ):
            priors += [prior for prior, _ in found]
    return priors
