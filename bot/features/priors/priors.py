"""Saving, sharing, listing and deleting a fan's priors. Their contest calls start and end in the same transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.features.contest.entering import Entered, call_status, enter, remember_name, stake
from bot.features.contest.subjects import PriorSubject, PriorSubjects
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder
from bot.seasons.record_book import RecordBook
from bot.ui.caller import Caller
from bot.ui.pages import PAGE_SIZE, Page, page_within
from bot.ui.words import possessive
from core.errors import Refusal
from core.guesses import Guess
from core.people import Player
from core.priors import Prior, PriorSource, Terms, state_terms, total_terms
from core.projection import Forecast
from core.reading.beliefs import SoFar, club_stat_named, parse_belief, stat_named
from storage import priors as stored
from storage.calls import end_calls_on
from storage.database import Database

MAX_PRIORS = 30_000  # For one user and season: a whole projection file, with several stats a player.
_VERSIONS_SHOWN = 3


@dataclass(frozen=True)
class PriorView:
    subject: PriorSubject
    prior: Prior
    shared: bool
    entered: Entered
    earlier: Sequence[Prior] = ()

    @property
    def forecast(self) -> Forecast:
        # Another prior of the fan's may be private, so it bears on this one only where it is shared too.
        beside = [prior for prior, shared in self.subject.priors if shared and prior.stat is not self.prior.stat]
        return self.subject.forecast(self.prior, beside)


@dataclass(frozen=True)
class ListedPrior:
    player: Player
    prior: Prior
    shared: bool
    is_past: bool = False  # Its season is over, and priors are now for the next.
    entered: Entered | None = None  # Known only when it has just been shared.


class _Owned(NamedTuple):
    who: Player
    prior: Prior
    shared: bool


@dataclass
class Priors:
    """A fan's priors, on players and on clubs."""

    clock: Clock
    db: Database
    directory: Directory
    finder: PlayerFinder
    book: RecordBook
    subjects: PriorSubjects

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
        """Save a prior and share it where it was saved. With no stat, the belief's own words must name one."""
        who = await self.subjects.who(caller, player_text)
        subject = await self.subjects.load(caller, who, stat_key or self._stat_named(who, belief))
        guesses = parse_belief(belief, subject.stat, self._so_far(subject, preseason))
        terms = await self.terms_for(subject, guesses, season_pa, preseason)
        return await self.save_prior(caller, subject, terms)

    async def mark_preseason(self, caller: Caller, player_text: str, stat_key: str, saved_at: int) -> PriorView:
        """Restate the prior that the caller saved at that second as a preseason belief, and share it no further."""
        who, prior, shared = await self._own_prior(caller, player_text, stat_key)
        if int(prior.saved_at) != saved_at or not prior.can_be_backdated or self._is_past(who, prior):
            raise Refusal("That prior has changed since this card, so nothing was done. See it with `/prior show`.")
        subject = await self.subjects.load(caller, who, prior.stat_key)
        terms = await self.terms_for(subject, prior.terms.guesses, prior.terms.season_pa, preseason=True)
        return await self.save_prior(caller, subject, terms, share=shared)

    async def save_prior(
        self,
        caller: Caller,
        subject: PriorSubject,
        terms: Terms,
        source: PriorSource = PriorSource.TYPED,
        *,
        share: bool = True,
    ) -> PriorView:
        """Save a prior, `share` it here, and enter it afresh wherever it is shared."""
        about = (caller.user_id, subject.who.id, subject.stat.key, subject.season.year)
        prior = Prior(*about, terms, self.clock.now().timestamp(), self.clock.today(), source)
        stakes = await stake(self.clock, self.subjects, prior, subject)
        async with self.db.write() as connection:
            await store_priors(self.clock, connection, [prior])
            if share:
                await stored.share_prior(connection, prior, caller.scope_id)
                await remember_name(connection, caller)
            elsewhere = await stored.scopes_sharing(connection, prior) if subject.prior else []
            entered = await enter(self.clock, connection, caller, prior, stakes, elsewhere, here=share)
        return PriorView(subject, prior, share, entered)

    async def show_prior(self, caller: Caller, player_text: str, stat_key: str | None) -> PriorView | ListedPrior:
        """Return a prior with its projection or, if its season is past, alone."""
        who, prior, shared = await self._own_prior(caller, player_text, stat_key)
        if self._is_past(who, prior):
            return ListedPrior(who, prior, shared, is_past=True)
        subject = await self.subjects.load(caller, who, prior.stat_key)
        async with self.db.read() as connection:
            earlier = await stored.earlier_versions(connection, prior, _VERSIONS_SHOWN)
            entered = await call_status(self.clock, connection, caller, prior, subject)
        return PriorView(subject, prior, shared, entered, earlier)

    async def list_priors(self, caller: Caller, index: int) -> Page[ListedPrior]:
        async with self.db.read() as connection:
            total = await stored.count_priors(connection, caller.user_id, *self._seasons())
            index = page_within(index, total)
            page = {"scope_id": caller.scope_id, "offset": index * PAGE_SIZE, "limit": PAGE_SIZE}
            found = await stored.priors_of_user(connection, caller.user_id, *self._seasons(), **page)
            players = await self.finder.players_named(connection, {prior.player_id for prior, _ in found})
        rows = ((players[prior.player_id], prior, shared) for prior, shared in found)
        return Page([ListedPrior(*row, self._is_past(*row[:2])) for row in rows], index, total)

    async def delete_prior(self, caller: Caller, player_text: str, stat_key: str | None) -> ListedPrior:
        who, prior, _ = await self._own_prior(caller, player_text, stat_key, must_be_clear=True)
        async with self.db.write() as connection:
            await _require_current(connection, prior)
            now = self.clock.now().timestamp()
            await stored.end_prior(connection, prior, now)
            await end_calls_on(connection, [prior], now)
        return ListedPrior(who, prior, shared=False, is_past=self._is_past(who, prior))

    async def set_sharing(
        self, caller: Caller, player_text: str, stat_key: str | None, *, shared: bool, switch: bool = False
    ) -> ListedPrior:
        """Share and enter a prior here, or stop both. With `switch`, it replaces a call on another of his stats."""
        who, prior, _ = await self._own_prior(caller, player_text, stat_key, must_be_clear=True)
        if not shared:
            async with self.db.write() as connection:
                await stored.unshare_prior(connection, prior, caller.scope_id)
                await end_calls_on(connection, [prior], self.clock.now().timestamp(), caller.scope_id)
            return ListedPrior(who, prior, shared, self._is_past(who, prior))
        if self._is_past(who, prior):
            raise Refusal(f"That prior was for {prior.season}. Save one for this season with `/prior set`.")
        subject = await self.subjects.load(caller, who, prior.stat_key)
        is_tap = prior.source is PriorSource.TAP
        stakes = Entered.OLD_TAP if is_tap else await stake(self.clock, self.subjects, prior, subject)
        async with self.db.write() as connection:
            await _require_current(connection, prior)
            await stored.share_prior(connection, prior, caller.scope_id)
            await remember_name(connection, caller)
            entered = await enter(self.clock, connection, caller, prior, stakes, switch=switch)
        return ListedPrior(who, prior, shared, entered=entered)

    def is_before_opening(self, subject: PriorSubject) -> bool:
        return self.clock.today() < subject.season.first_day and not subject.who.is_custom

    async def terms_for(
        self, subject: PriorSubject, guesses: Sequence[Guess], season_pa: int | None, preseason: bool
    ) -> Terms:
        """Fix what the guesses mean, against the house of now or of Opening Day."""
        early, stat, house = self.is_before_opening(subject), subject.stat, subject.house
        if subject.record is not None:
            [outlook] = self.book.outlooks([subject.record.at_start() if preseason else subject.record])
            return state_terms(stat, guesses, outlook, season_pa, preseason=preseason or early)
        if season_pa:
            raise Refusal("`season_pa` is a player's plate appearances, so leave it out for a club.")
        if preseason and not early:
            house = await self.subjects.club_forecast(subject.who, stat, opening=True)
        return total_terms(guesses, house, preseason=preseason or early)

    def _stat_named(self, who: Player, belief: str) -> str:
        if self.finder.club_named(who.id):
            return club_stat_named(belief).key
        if stat := stat_named(belief, who.roles[0] if len(who.roles) == 1 else None):
            return stat.key
        raise Refusal("Say which stat that is, as in `belief:about 25 HR`, or pick a `stat`.")

    def _so_far(self, subject: PriorSubject, preseason: bool) -> SoFar | None:
        if (record := subject.record) is None:
            return None
        return SoFar(0.0, subject.season.games) if preseason else SoFar(subject.house.so_far or 0.0, record.games_left)

    def _seasons(self) -> list[int]:
        """Return this season and, from the end of the postseason to New Year, the last."""
        return sorted({self.directory.season().year, self.clock.today().year}, reverse=True)

    def _is_past(self, who: Player, prior: Prior) -> bool:
        return not who.is_custom and prior.season < self.directory.season().year

    async def _own_prior(
        self, caller: Caller, player_text: str, stat_key: str | None, *, must_be_clear: bool = False
    ) -> _Owned:
        """Return the caller's prior on the stat, or else their latest on him."""
        who = await self.subjects.who(caller, player_text)
        stat = self.subjects.stat_of(who, stat_key) if stat_key else None
        for season in self._seasons():
            async with self.db.read() as connection:
                held = await stored.priors_on_player(connection, caller.user_id, who.id, season, caller.scope_id)
            held = [pair for pair in held if pair[0].stat.is_club or pair[0].stat.role in who.roles]
            if found := [pair for pair in held if stat in (None, pair[0].stat)]:
                if must_be_clear and len(found) > 1:
                    label = found[0][0].stat.label
                    raise Refusal(f"You have several priors on {who.name}. Say which, such as `stat:{label}`.")
                return _Owned(who, *found[0])
        about = f"{possessive(who.name)} {stat.noun}" if stat else who.name
        raise Refusal(f"You have no prior on {about}. Save one with `/prior set`, or see yours with `/prior list`.")


async def store_priors(clock: Clock, connection: AsyncConnection, priors: Sequence[Prior]) -> None:
    """Save one user's priors for one season, inside the caller's transaction. This ends calls, and starts none."""
    # By the clock, because an imported prior's own date could take back games that went badly.
    await end_calls_on(connection, priors, clock.now().timestamp())
    await stored.replace_priors(connection, priors)
    if priors and await stored.count_priors(connection, priors[0].user_id, priors[0].season) > MAX_PRIORS:
        raise Refusal(f"You can keep {MAX_PRIORS:,} priors a season. Make room with `/prior delete`.")


async def _require_current(connection: AsyncConnection, prior: Prior) -> None:
    if not await stored.is_current(connection, prior):
        raise Refusal("That prior changed a moment ago, so nothing was done. See it with `/prior show`.")
