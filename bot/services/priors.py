"""Saving, sharing, listing and deleting a fan's priors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.app import App
from bot.services.caller import Caller
from bot.services.facts import Record, outlooks
from bot.services.paging import PAGE_SIZE, Page, page_within
from bot.services.players import players_named
from bot.services.standings import Standing, Subject, find_subject, standing_of
from core.errors import Refusal
from core.guesses import Guess
from core.house.facts import Outlook
from core.people import Player
from core.priors import Prior, Source, state_terms
from core.reading.beliefs import parse_belief
from core.stats import Stat
from storage import priors as stored

MAX_PRIORS = 30_000  # For one user and season: a whole projection file, with several stats a player.
_VERSIONS_SHOWN = 3


@dataclass(frozen=True)
class PriorView:
    standing: Standing
    earlier: Sequence[Prior] = ()


@dataclass(frozen=True)
class ListedPrior:
    player: Player
    prior: Prior
    shared: bool


async def set_prior(
    app: App,
    caller: Caller,
    player_text: str,
    stat_key: str | None,
    belief: str,
    *,
    season_pa: int | None = None,
    preseason: bool = False,
) -> PriorView:
    """Save a prior and share it where it was saved."""
    subject = await find_subject(app, caller, player_text, stat_key)
    guesses = parse_belief(belief, subject.stat)
    return await save_guesses(app, caller, subject, guesses, season_pa=season_pa, preseason=preseason)


async def mark_preseason(app: App, caller: Caller, player_text: str, stat_key: str) -> PriorView:
    """Restate the caller's prior as what they believed before the season."""
    subject, prior = await _own_prior(app, caller, player_text, stat_key)
    terms = prior.terms
    return await save_guesses(app, caller, subject, terms.guesses, season_pa=terms.season_pa, preseason=True)


async def save_guesses(
    app: App,
    caller: Caller,
    subject: Subject,
    guesses: Sequence[Guess],
    *,
    season_pa: int | None = None,
    preseason: bool = False,
) -> PriorView:
    record = subject.record.at_start() if preseason else subject.record
    prior = draft_prior(
        app, caller, record, outlooks(app, [record])[0], subject.stat, guesses, season_pa=season_pa, preseason=preseason
    )
    return await save_prior(app, caller, subject, prior)


async def save_prior(app: App, caller: Caller, subject: Subject, prior: Prior) -> PriorView:
    async with app.db.write() as connection:
        await store_priors(connection, [prior])
        await stored.share_prior(connection, prior, caller.scope_id)
    return PriorView(
        standing_of(app, replace(subject, priors=((prior, True),))), [subject.prior] if subject.prior else []
    )


def draft_prior(
    app: App,
    caller: Caller,
    record: Record,
    outlook: Outlook,
    stat: Stat,
    guesses: Sequence[Guess],
    *,
    season_pa: int | None = None,
    preseason: bool = False,
    source: Source = Source.TYPED,
) -> Prior:
    """Fix what the guesses mean. For a preseason prior, pass `record.at_start()` and its outlook."""
    preseason = preseason or (app.today() < record.league.season.first_day and not record.player.is_custom)
    terms = state_terms(stat, guesses, outlook.mix, record.line, outlook.time.mean, season_pa, preseason=preseason)
    now = app.clock.now().timestamp()
    return Prior(caller.user_id, record.player.id, stat.key, record.season, terms, now, app.today(), source)


async def store_priors(connection: AsyncConnection, priors: Sequence[Prior]) -> None:
    """Save one user's priors for one season, inside the caller's transaction."""
    await stored.replace_priors(connection, priors)
    if priors and await stored.count_priors(connection, priors[0].user_id, priors[0].season) > MAX_PRIORS:
        raise Refusal(f"You can keep {MAX_PRIORS:,} priors a season. Make room with `/prior delete`.")


async def show_prior(app: App, caller: Caller, player_text: str, stat_key: str | None) -> PriorView:
    subject, prior = await _own_prior(app, caller, player_text, stat_key)
    async with app.db.read() as connection:
        earlier = await stored.earlier_versions(connection, prior, _VERSIONS_SHOWN)
    return PriorView(standing_of(app, replace(subject, priors=subject.priors[:1])), earlier)


async def list_priors(app: App, caller: Caller, index: int) -> Page[ListedPrior]:
    seasons = {app.season().year, app.today().year}  # Late in the year, a server's own players are a season behind.
    async with app.db.read() as connection:
        total = await stored.count_priors(connection, caller.user_id, *seasons)
        index = page_within(index, total)
        found = await stored.priors_of_user(
            connection, caller.user_id, *seasons, scope_id=caller.scope_id, offset=index * PAGE_SIZE, limit=PAGE_SIZE
        )
        players = await players_named(app, connection, {prior.player_id for prior, _ in found})
    return Page([ListedPrior(players[prior.player_id], prior, shared) for prior, shared in found], index, total)


async def delete_prior(app: App, caller: Caller, player_text: str, stat_key: str | None) -> ListedPrior:
    subject, prior = await _own_prior(app, caller, player_text, stat_key, must_be_clear=True)
    async with app.db.write() as connection:
        await stored.end_prior(connection, prior, app.clock.now().timestamp())
    return ListedPrior(subject.record.player, prior, shared=False)


async def set_sharing(app: App, caller: Caller, player_text: str, stat_key: str | None, *, shared: bool) -> ListedPrior:
    subject, prior = await _own_prior(app, caller, player_text, stat_key, must_be_clear=True)
    async with app.db.write() as connection:
        await (stored.share_prior if shared else stored.unshare_prior)(connection, prior, caller.scope_id)
    return ListedPrior(subject.record.player, prior, shared)


async def _own_prior(
    app: App, caller: Caller, player_text: str, stat_key: str | None, *, must_be_clear: bool = False
) -> tuple[Subject, Prior]:
    subject = await find_subject(app, caller, player_text, stat_key)
    name = subject.record.player.name
    if subject.prior is None:
        about = f"{name}'s {subject.stat.noun}" if stat_key else name
        raise Refusal(f"You have no prior on {about}. Save one with `/prior set`, or see yours with `/prior list`.")
    if must_be_clear and not stat_key and len(subject.priors) > 1:
        raise Refusal(f"You have several priors on {name}. Say which, such as `stat:{subject.stat.label}`.")
    return subject, subject.prior
