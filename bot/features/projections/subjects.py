"""Where a player's season stands under the house prior and a fan's, before and after a change."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.features.projections.caveats import data_caveat
from bot.ingest.history import HistoryFetcher
from bot.mlb.client import MlbClient
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder, lead_stat, stat_for
from bot.seasons.record_book import RecordBook
from bot.seasons.records import Record
from bot.ui import words
from bot.ui.caller import Caller
from core.outcomes import Role
from core.outlook import Outlook
from core.people import Player
from core.priors import Prior, fan_projections
from core.projection import Projection
from core.shifts import Shift
from core.stats import TIME_STAT, Stat
from storage.database import Database
from storage.priors import priors_on_player

_PRIORS_SHOWN = 3


@dataclass(frozen=True)
class Subject:
    """What a command is about: a player's record, a stat, and the caller's priors on him."""

    record: Record
    stat: Stat
    priors: tuple[tuple[Prior, bool], ...]  # The one on `stat` first, each with whether it is shared here.
    caveat: str  # What the reader should know about missing or old data.
    fan_name: str = ""  # The caller's, as Markdown.

    @property
    def prior(self) -> Prior | None:
        """The caller's prior on `stat`."""
        return next((prior for prior, _ in self.priors if prior.stat is self.stat), None)

    def bearing_on(self, stat: Stat) -> list[tuple[Prior, bool]]:
        """Return the priors behind the caller's view of a stat: his own on it, and then his on playing time."""
        own = [pair for pair in self.priors if pair[0].stat is stat]
        # A private prior must not move a number that is shown in public.
        is_public = any(shared for _, shared in own)
        on_time = [pair for pair in self.priors if pair[0].stat is TIME_STAT[stat.role] is not stat]
        return own + [pair for pair in on_time if pair[1] or not is_public]


@dataclass(frozen=True)
class FanView:
    prior: Prior
    name: str  # Its owner's, as Markdown.
    shared: bool  # If not, only its owner may see it here.
    now: Projection
    before: Projection | None
    surprise: int


@dataclass(frozen=True)
class Projections:
    """A subject's season as the house projects it, and as each of the caller's priors does."""

    record: Record
    stat: Stat
    house: Projection
    shift: Shift | None  # The house's, if the record has just changed.
    fans: tuple[FanView, ...]
    caveat: str
    outlook: Outlook

    @property
    def house_before(self) -> Projection | None:
        return self.shift.before if self.shift else None

    @property
    def fan(self) -> FanView | None:
        """The view under the caller's prior on `stat` or, failing that, on playing time."""
        return next((fan for fan in self.fans if fan.now.stat is self.stat), None)


@dataclass
class Projector:
    """Projects a command's subject, by the house and by the caller's priors."""

    clock: Clock
    db: Database
    mlb: MlbClient | None
    directory: Directory
    finder: PlayerFinder
    book: RecordBook
    fetcher: HistoryFetcher

    async def find_subject(self, caller: Caller, player_text: str, stat_key: str | None) -> Subject:
        """Find the player and load his season. With no stat, use the one that the caller last saved a prior on."""
        player = await self.ready_player(caller, player_text)
        async with self.db.read() as connection:
            return await self.load_subject(connection, caller, player, stat_key)

    async def ready_player(self, caller: Caller, text: str) -> Player:
        """Find the player, and fetch his game log if this is the first time that anyone has needed it."""
        player = await self.finder.find_player(caller, text)
        await self.fetcher.ensure_history(player)
        return player

    async def load_subject(
        self,
        connection: AsyncConnection,
        caller: Caller,
        player: Player,
        stat_key: str | None,
        role: Role | None = None,
    ) -> Subject:
        """With no stat, choose among those of `role`, if it is given."""
        await self.finder.check_still_here(connection, caller, player)
        season = self.clock.today().year if player.is_custom else self.directory.season().year
        priors = await priors_on_player(connection, caller.user_id, player.id, season, caller.scope_id)
        priors = [(prior, shared) for prior, shared in priors if prior.stat.role in player.roles]
        # A prior on playing time shows through his other counts, which are what a fan wants to see.
        latest = (prior.stat_key for prior, _ in priors if role in (None, prior.stat.role) and prior.stat.has_talent)
        stat = stat_for(player, stat_key or next(latest, lead_stat(player, role).key if role else None))
        record = await self.book.load_record(connection, caller, player, stat.role)
        priors = sorted(
            (pair for pair in priors if pair[0].stat.role is stat.role), key=lambda pair: pair[0].stat is not stat
        )
        caveat = await data_caveat(self.clock, self.mlb, self.directory, connection, record)
        return Subject(record, stat, tuple(priors), caveat, words.printed_name(caller.name))

    def project(self, subject: Subject, changed: Record | None = None) -> Projections:
        """Project the subject or, given a changed record, project that and keep the subject's own as the before."""
        records: Sequence[Record] = [subject.record] if changed is None else [changed, subject.record]
        views, record = self.book.outlooks(records), records[0]
        shift = self.book.shift(subject.stat, subject.record, changed) if changed else None
        fans: dict[Stat, FanView] = {}
        for stat in dict.fromkeys([subject.stat, *(prior.stat for prior, _ in subject.priors[:_PRIORS_SHOWN])]):
            if (bearing := subject.bearing_on(stat)) and bearing[0][0].stat not in fans:
                (prior, shared), priors = bearing[0], [prior for prior, _ in bearing]
                now, *before = fan_projections(stat, priors, views, [each.ledger for each in records])
                fans[prior.stat] = FanView(
                    prior, subject.fan_name, shared, now, next(iter(before), None), prior.surprise(record.ledger)
                )
        house = views[0].project(subject.stat)
        return Projections(record, subject.stat, house, shift, tuple(fans.values()), subject.caveat, views[0])
