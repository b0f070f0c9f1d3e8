"""What players did in a game or a play, and what that did to their seasons. Nothing that happened later gets in."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from cachetools import LRUCache
from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.features.following.game.view import GameView
from bot.seasons.directory import Directory
from bot.seasons.record_book import RecordBook
from bot.seasons.records import Record
from core.clubs.formats import CLUBS, division_of
from core.game_lines import GameLine
from core.game_night.milestones import Milestone, Span, reached, records_reached
from core.games import GameState, Play
from core.outcomes import EMPTY, Line, PlayerRole, Role
from core.outlook import Outlook
from core.people import Level, Player
from core.shifts import Shift
from core.stats import STATS, Stat

_SEASONS_KEPT = 40  # Up to 300 kB each. A game or two's players.


@dataclass(frozen=True, eq=False)
class SeasonSoFar:
    """A player's season without one game, to which any part of that game can be added."""

    record: Record
    career: Line | None  # Before this season; None if the bot cannot be sure of it.
    is_whole: bool  # False in a replay, which knows nothing of his earlier games.
    league: str
    _latest: deque[Record] = field(default_factory=lambda: deque(maxlen=2), init=False)

    def plus(self, game: GameLine | None) -> Record:
        """One play's "after" is the next one's "before", so the latest are kept with their projections."""
        if game is None:
            return self.record
        if (record := next((each for each in tuple(self._latest) if each.official[-1] == game), None)) is None:
            self._latest.append(record := self.record.plus(game))
        return record


@dataclass(frozen=True, eq=False)
class Performance:
    """One player's play, or his whole game. `season` is None if the game does not count, or not in this role."""

    player: Player
    role: Role
    game_before: GameLine | None
    game_after: GameLine | None
    season: SeasonSoFar | None
    book: RecordBook

    @property
    def part(self) -> PlayerRole:
        return (self.player.id, self.role)

    @property
    def line(self) -> Line:
        """His game so far."""
        return self.game_after.line if self.game_after else EMPTY

    @property
    def did(self) -> Line:
        return self.line.minus(self.game_before.line) if self.game_before else self.line

    @cached_property
    def records(self) -> Sequence[Record]:
        """His season before and after."""
        return [self.season.plus(game) for game in (self.game_before, self.game_after)] if self.season else ()

    @cached_property
    def outlooks(self) -> Sequence[Outlook]:
        return self.book.outlooks(self.records)

    @property
    def season_line(self) -> Line | None:
        return self.records[1].line if self.season and self.season.is_whole else None

    @property
    def is_debut(self) -> bool:
        first_game = bool(self.season and self.season.career == EMPTY and not self.records[0].line.pa)
        return first_game and self.did.pa > 0 and self.player.debut in (None, self.game_after and self.game_after.day)

    @cached_property
    def milestones(self) -> list[Milestone]:
        """What he reached, the rarest first."""
        found = reached(Span.GAME, self.role, self.line.minus(self.did), self.line)
        if (season := self.season) and season.is_whole:
            old, new = (record.line for record in self.records)
            broken = list(records_reached(self.role, old, new, season.league, season.record.season))
            rounded = reached(Span.SEASON, self.role, old, new)
            found += broken + [each for each in rounded if all(each.counted != other.counted for other in broken)]
            if season.career is not None:
                found += reached(Span.CAREER, self.role, season.career.plus(old), season.career.plus(new))
        return sorted(found, key=lambda each: (-each.rank, -each.span.value))

    def whole_game(self) -> "Performance":
        """Return his game from its first pitch to here."""
        return replace(self, game_before=None)

    def shift(self, fixed: Stat | None = None, *, hopeful: bool = False) -> Shift | None:
        """Return the projection that he moved most or, if `hopeful`, the one that he helped most."""
        if not self.season:
            return None
        stats = [fixed] if fixed else [STATS[key] for key in _stats_moved(self.role, self.did)]
        shifts = [self.book.shift(stat, *self.records) for stat in stats]
        return max(shifts, key=lambda shift: shift.size if hopeful else abs(shift.size))


def _stats_moved(role: Role, did: Line) -> list[str]:
    """Name the stats in which a fan would look for what he did."""
    if role is Role.PITCHER:
        if did.saves:
            return ["sv"]
        if did.pa == did.so == 1:
            return ["p_so"]
        return ["era", "p_so"] if did.so >= max(4, did.outs_recorded / 3) else ["era"]
    if did.hr:
        return ["hr"]
    doubled = did.double > 1 or did.double == did.pa > did.rbi
    counts = [key for key, count in {"sb": did.sb or did.cs, "rbi": did.rbi, "doubles": doubled}.items() if count]
    if did.ab:
        return [*counts, "avg"]
    return counts or ["obp" if did.pa else "r"]


@dataclass
class Performances:
    directory: Directory
    book: RecordBook
    _seasons: LRUCache[PlayerRole, SeasonSoFar] = field(default_factory=lambda: LRUCache(_SEASONS_KEPT))

    async def seasons_at(
        self, connection: AsyncConnection, view: GameView, parts: Collection[PlayerRole], moment: datetime
    ) -> dict[PlayerRole, SeasonSoFar]:
        """Return the players' official seasons as they stood at a moment of the game."""
        game = view.game
        if not game.counts or game.season != self.directory.season().year:
            return {}
        seasons = {}
        for part in parts:  # A whole game's seasons at once would stall the event loop.
            player = self.directory.players.get(part[0]) or view.player(part[0])
            if part[1] not in player.roles:
                continue
            # Whatever the rosters say now, he was active then, and with that club.
            player = structs.replace(player, team_id=view.lines[part].team_id if part in view.lines else player.team_id)
            [record] = await self.book.load_records(connection, [(player, part[1])])
            record = self.book.as_of(record, moment, during=game)
            if (kept := self._seasons.get(part)) is None or kept.record != record:
                kept = self.season_of(record)
            if game.state is GameState.FINAL:  # A recap's many would push out those of the games still on.
                self._seasons.pop(part, None)
            else:
                self._seasons[part] = kept
            seasons[part] = kept
        return seasons

    def season_of(self, record: Record) -> SeasonSoFar:
        player, year, career = record.player, record.season, record.career
        # Having no past may only mean that it was not fetched, so a rookie needs a debut date or a past in the minors.
        is_rookie = player.debut.year >= year if player.debut else bool(record.past)
        first = min((row.season for row in record.past if row.level is Level.MAJORS), default=year)
        is_complete = player.debut is not None and first <= player.debut.year
        known = (career if is_complete else None) if career.pa else EMPTY if is_rookie else None
        league = division_of(player.team_id, year)[:2] if player.team_id in CLUBS else ""
        return SeasonSoFar(record, known, year in self.directory.seasons, league)

    def of(
        self, view: GameView, seasons: Mapping[PlayerRole, SeasonSoFar], part: PlayerRole, play: Play | None = None
    ) -> Performance:
        """Return his share in a play or, without one, his whole game."""
        whole = view.lines[part]
        before, after = (whole.before(play), whole.through(play)) if play else (None, whole)
        return Performance(view.player(part[0]), part[1], before, after, seasons.get(part), self.book)
