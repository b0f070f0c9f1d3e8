"""Saving, sharing, listing and deleting a fan's priors. Their contest entries start and end in the same transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.features.contest.entering import Entered, enter, entry_status, stake
from bot.features.projections.subjects import Projector, Standing, Subject
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder
from bot.seasons.records import Record, RecordBook
from bot.ui.caller import Caller
from bot.ui.pages import PAGE_SIZE, Page, page_within
from core.errors import Refusal
from core.guesses import Guess
from core.house.facts import Outlook
from core.people import Player
from core.priors import Prior, Source, state_terms
from core.reading.beliefs import parse_belief
from core.stats import Stat
from storage import priors as stored
from storage.calls import end_calls_on
from storage.database import Database

MAX_PRIORS = 30_000  # For one user and season: a whole projection file, with several stats a player.
_VERSIONS_SHOWN = 3


@dataclass(frozen=True)
class PriorView:
    standing: Standing
    entered: Entered
    earlier: Sequence[Prior] = ()


@dataclass(frozen=True)
class ListedPrior:
    player: Player
    prior: Prior
    shared: bool
    entered: Entered | None = None  # Known only when it has just been shared.


@dataclass
class Priors:
    """A fan's priors."""

    clock: Clock
    db: Database
    directory: Directory
    finder: PlayerFinder
    book: RecordBook
    projector: Projector

    async def set_prior(
        self,
        caller: Caller,
        player_text: str,
        stat_key: str | None,
        belief: str,
        *,
        season_pa: int | None = None,
        preseason: bool = False,
    ) -> PriorView:
        """Save a prior and share it where it was saved."""
        subject = await self.projector.find_subject(caller, player_text, stat_key)
        guesses = parse_belief(belief, subject.stat)
        return await self.save_prior(caller, subject, self._drafted(caller, subject, guesses, season_pa, preseason))

    async def mark_preseason(self, caller: Caller, player_text: str, stat_key: str, saved_at: int) -> PriorView:
        """Restate the prior that the caller saved at that second as a preseason belief, and share it no further."""
        subject, prior = await self._own_prior(caller, player_text, stat_key)
        if int(prior.saved_at) != saved_at or not prior.can_be_backdated:
            raise Refusal("That prior has changed since this card, so nothing was done. See it with `/prior show`.")
        restated = self._drafted(caller, subject, prior.terms.guesses, prior.terms.season_pa, preseason=True)
        return await self.save_prior(caller, subject, restated, share=subject.priors[0][1])

    def _drafted(
        self, caller: Caller, subject: Subject, guesses: Sequence[Guess], season_pa: int | None, preseason: bool
    ) -> Prior:
        record = subject.record.at_start() if preseason else subject.record
        return draft_prior(
            self.clock,
            caller,
            record,
            self.book.outlooks([record])[0],
            subject.stat,
            guesses,
            season_pa=season_pa,
            preseason=preseason,
        )

    async def save_prior(self, caller: Caller, subject: Subject, prior: Prior, *, share: bool = True) -> PriorView:
        """Save a prior, `share` it here, and enter it afresh wherever it is shared."""
        stakes = await stake(self.clock, self.db, self.book, prior, subject.record)
        async with self.db.write() as connection:
            await store_priors(self.clock, connection, [prior])
            if share:
                await stored.share_prior(connection, prior, caller.scope_id)
            elsewhere = await stored.scopes_sharing(connection, prior) if subject.prior else []
            entered = await enter(self.clock, connection, caller, prior, stakes, elsewhere, here=share)
        standing = self.projector.standing_of(replace(subject, priors=((prior, share),)))
        return PriorView(standing, entered, [subject.prior] if subject.prior else [])

    async def show_prior(self, caller: Caller, player_text: str, stat_key: str | None) -> PriorView:
        subject, prior = await self._own_prior(caller, player_text, stat_key)
        async with self.db.read() as connection:
            earlier = await stored.earlier_versions(connection, prior, _VERSIONS_SHOWN)
            entered = await entry_status(self.clock, connection, caller, prior, subject.record)
        return PriorView(self.projector.standing_of(replace(subject, priors=subject.priors[:1])), entered, earlier)

    async def list_priors(self, caller: Caller, index: int) -> Page[ListedPrior]:
        seasons = {
            self.directory.season().year,
            self.clock.today().year,
        }  # Late in the year, a server's own players are a season behind.
        async with self.db.read() as connection:
            total = await stored.count_priors(connection, caller.user_id, *seasons)
            index = page_within(index, total)
            found = await stored.priors_of_user(
                connection,
                caller.user_id,
                *seasons,
                scope_id=caller.scope_id,
                offset=index * PAGE_SIZE,
                limit=PAGE_SIZE,
            )
            players = await self.finder.players_named(connection, {prior.player_id for prior, _ in found})
        return Page([ListedPrior(players[prior.player_id], prior, shared) for prior, shared in found], index, total)

    async def delete_prior(self, caller: Caller, player_text: str, stat_key: str | None) -> ListedPrior:
        subject, prior = await self._own_prior(caller, player_text, stat_key, must_be_clear=True)
        async with self.db.write() as connection:
            await _require_current(connection, prior)
            now = self.clock.now().timestamp()
            await stored.end_prior(connection, prior, now)
            await end_calls_on(connection, [prior], now)
        return ListedPrior(subject.record.player, prior, shared=False)

    async def set_sharing(
        self, caller: Caller, player_text: str, stat_key: str | None, *, shared: bool, switch: bool = False
    ) -> ListedPrior:
        """Share and enter a prior here, or stop both. With `switch`, it replaces an entry on another of his stats."""
        subject, prior = await self._own_prior(caller, player_text, stat_key, must_be_clear=True)
        if not shared:
            async with self.db.write() as connection:
                await stored.unshare_prior(connection, prior, caller.scope_id)
                await end_calls_on(connection, [prior], self.clock.now().timestamp(), caller.scope_id)
            return ListedPrior(subject.record.player, prior, shared)
        stakes = (
            Entered.OLD_TAP
            if prior.source is Source.TAP
            else await stake(self.clock, self.db, self.book, prior, subject.record)
        )
        async with self.db.write() as connection:
            await _require_current(connection, prior)
            await stored.share_prior(connection, prior, caller.scope_id)
            entered = await enter(self.clock, connection, caller, prior, stakes, switch=switch)
        return ListedPrior(subject.record.player, prior, shared, entered)

    async def _own_prior(
        self, caller: Caller, player_text: str, stat_key: str | None, *, must_be_clear: bool = False
    ) -> tuple[Subject, Prior]:
        subject = await self.projector.find_subject(caller, player_text, stat_key)
        name = subject.record.player.name
        if subject.prior is None:
            about = f"{name}'s {subject.stat.noun}" if stat_key else name
            raise Refusal(f"You have no prior on {about}. Save one with `/prior set`, or see yours with `/prior list`.")
        if must_be_clear and not stat_key and len(subject.priors) > 1:
            raise Refusal(f"You have several priors on {name}. Say which, such as `stat:{subject.stat.label}`.")
        return subject, subject.prior


def draft_prior(
    clock: Clock,
    caller: Caller,
    record: Record,
    outlook: Outlook,
    stat: Stat,
    guesses: Sequence[Guess],
    *,
    season_pa: int | None = None,
    preseason: bool = False,
) -> Prior:
    """Fix what the guesses mean. For a preseason prior, pass `record.at_start()` and its outlook."""
    preseason = preseason or (clock.today() < record.league.season.first_day and not record.player.is_custom)
    terms = state_terms(stat, guesses, outlook, season_pa, preseason=preseason)
    now = clock.now().timestamp()
    return Prior(caller.user_id, record.player.id, stat.key, record.season, terms, now, clock.today(), Source.TYPED)


async def store_priors(clock: Clock, connection: AsyncConnection, priors: Sequence[Prior]) -> None:
    """Save one user's priors for one season, inside the caller's transaction. This ends entries, and starts none."""
    # By the clock, because an imported prior's own date could take back games that went badly.
    await end_calls_on(connection, priors, clock.now().timestamp())
    await stored.replace_priors(connection, priors)
    if priors and await stored.count_priors(connection, priors[0].user_id, priors[0].season) > MAX_PRIORS:
        raise Refusal(f"You can keep {MAX_PRIORS:,} priors a season. Make room with `/prior delete`.")


async def _require_current(connection: AsyncConnection, prior: Prior) -> None:
    if not await stored.is_current(connection, prior):
        raise Refusal("That prior changed a moment ago, so nothing was done. See it with `/prior show`.")
