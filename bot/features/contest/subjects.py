"""What a prior is about: one stat of a player or of a club."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.features.projections.subjects import Projector
from bot.seasons.directory import Directory
from bot.seasons.players import PLAYER_KEY, PlayerFinder, player_key, stat_for
from bot.seasons.races import Races
from bot.seasons.record_book import RecordBook
from bot.seasons.records import Record
from bot.ui.caller import Caller
from core.errors import Refusal
from core.outlook import Outlook
from core.people import Player, Season
from core.priors import Prior, fan_projections
from core.projection import Forecast
from core.reading.clubs import club_id
from core.stats import ALL_STATS, CLUB_STATS, Stat
from storage import facts
from storage.database import Database
from storage.priors import priors_on_player


@dataclass(frozen=True)
class PriorSubject:
    """As the caller's channel sees it. A club has no `record` or `outlook`."""

    who: Player  # A club goes by its id and name.
    stat: Stat
    season: Season
    house: Forecast
    priors: tuple[tuple[Prior, bool], ...]  # The caller's on him, each with whether it is shared here.
    record: Record | None = None
    outlook: Outlook | None = None
    caveat: str = ""

    @property
    def prior(self) -> Prior | None:
        """The caller's prior on `stat`."""
        return next((prior for prior, _ in self.priors if prior.stat is self.stat), None)

    def forecast(self, prior: Prior, beside: Sequence[Prior] = ()) -> Forecast:
        """Return the forecast under a prior on `stat`, and its owner's others."""
        if self.record is None or self.outlook is None:
            return prior.reweigh(self.house)
        return fan_projections(self.stat, [prior, *beside], [self.outlook], [self.record.ledger])[0]


@dataclass
class PriorSubjects:
    """Finds the player or club that a fan means, with the house's forecast."""

    db: Database
    directory: Directory
    finder: PlayerFinder
    book: RecordBook
    projector: Projector
    races: Races

    async def named(self, caller: Caller, text: str) -> Player:
        """Return the player or club meant, without waiting on MLB."""
        key = PLAYER_KEY.fullmatch(text.strip())
        club = self.finder.club_named(int(key[1]) if key else club_id(text) or 0)
        if club is None:
            return await self.finder.find_player(caller, text)
        # A server may have its own player called Angels.
        player = None if key else await self.finder.recognized(caller, text)
        return player if player and player.name.casefold() == text.strip().casefold() else club

    async def who(self, caller: Caller, text: str) -> Player:
        """Return the player, with his game log fetched, or the club."""
        who = await self.named(caller, text)
        return who if self.finder.club_named(who.id) else await self.projector.ready_player(caller, player_key(who.id))

    def stat_of(self, who: Player, key: str | None) -> Stat:
        if not self.finder.club_named(who.id):
            if key in CLUB_STATS and key != "wins":
                raise Refusal(f"{who.name} is a player, and {CLUB_STATS[key].noun} are a club's. Try `player:Red Sox`.")
            return stat_for(who, "w" if key == "wins" else key)
        if stat := CLUB_STATS.get("wins" if key in (None, "w") else key or ""):
            return stat
        raise Refusal(f"I don't project a club's {ALL_STATS[key or ''].noun}. Try `wins`, `playoffs` or `division`.")

    async def find(self, caller: Caller, text: str, stat_key: str | None) -> PriorSubject:
        return await self.load(caller, await self.who(caller, text), stat_key)

    async def load(self, caller: Caller, who: Player, stat_key: str | None) -> PriorSubject:
        """With no stat, use the one that the caller last saved a prior on."""
        stat_key = stat_key and self.stat_of(who, stat_key).key
        if self.finder.club_named(who.id):
            return await self._club(caller, who, stat_key)
        async with self.db.read() as connection:
            subject = await self.projector.load_subject(connection, caller, who, stat_key)
        record, stat = subject.record, subject.stat
        [outlook] = self.book.outlooks([record])
        season, house = record.league.season, outlook.project(stat)
        return PriorSubject(record.player, stat, season, house, subject.priors, record, outlook, subject.caveat)

    async def club_forecast(self, who: Player, stat: Stat, *, delay: float = 0, opening: bool = False) -> Forecast:
        found = await self.races.forecast(who.id, stat, delay=delay, opening=opening)
        if found is None:
            when = " from before the season" if opening else " yet"
            raise Refusal(f"I have no projection of the {who.name}{when}. See what I do have with `/team`.")
        return found

    async def _club(self, caller: Caller, who: Player, stat_key: str | None) -> PriorSubject:
        season = self.directory.season()
        async with self.db.read() as connection:
            priors = await priors_on_player(connection, caller.user_id, who.id, season.year, caller.scope_id)
            delay = await facts.spoiler_delay(connection, caller.channel_ids)
        stat = self.stat_of(who, stat_key or next((prior.stat_key for prior, _ in priors), None))
        return PriorSubject(who, stat, season, await self.club_forecast(who, stat, delay=delay), tuple(priors))
