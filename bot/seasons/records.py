"""What is known about one player's season."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf

from msgspec import structs

from core.constants import constants_of
from core.game_lines import GameLine
from core.house.facts import Appearance, LeagueFacts, PlayerFacts
from core.ledger import Entry, Ledger, LedgerPart, merge, official_part, season_line
from core.outcomes import Line, Role
from core.outlook import Outlook
from core.people import Level, Player, RosterStatus, SeasonLine, StatcastSeason
from core.published import PublishedLine
from core.stats import Stat


@dataclass(frozen=True)
class Record:
    """One player's season in one role, as one server sees it. `dataclasses.replace` gives a before or a what-if."""

    player: Player
    role: Role
    league: LeagueFacts
    past: tuple[SeasonLine, ...] = ()
    statcast: tuple[StatcastSeason, ...] = ()
    official: tuple[GameLine, ...] = ()
    typed: tuple[Entry, ...] = ()
    team_games_left: int | None = None
    peers: tuple[Line, ...] = ()  # Of a server's own player: the lines of its others in the same league.
    published: tuple[PublishedLine, ...] = ()
    park: float = 1.0  # The run factor of his club's schedule, which wRC+ allows for.
    _outlook: list[Outlook] = field(default_factory=list, init=False, compare=False)  # Once `outlooks` has made it.

    @property
    def season(self) -> int:
        return self.league.season.year

    @cached_property
    def ledger(self) -> Ledger:
        return merge(self.official, self.typed)

    @cached_property
    def line(self) -> Line:
        return season_line(self.ledger)

    @cached_property
    def facts(self) -> PlayerFacts:
        games = tuple(map(_appearance, self.ledger))
        return PlayerFacts(
            self.player, self.role, self.past, self.statcast, games, self.team_games_left, self.published
        )

    @cached_property
    def career(self) -> Line:
        """His major-league line before this season."""
        return Line.total(row.line for row in self.past if row.level is Level.MAJORS)

    @property
    def games_left(self) -> int:
        """His club's games to come or, without its schedule, the calendar's share of a season."""
        season = self.league.season
        share = min(max((season.last_day - self.league.as_of) / (season.last_day - season.first_day), 0), 1)
        return round(season.games * share) if self.team_games_left is None else self.team_games_left

    def plus(self, game: GameLine) -> "Record":
        """Add a game. If it is his latest, what was made from the earlier ones is carried over."""
        record, last = replace(self, official=(*self.official, game)), self.ledger[-1:]
        if not self.typed and all((piece.day, piece.number or inf) < (game.day, game.number) for piece in last):
            piece = official_part(game)
            facts = self.facts.plus(_appearance(piece))
            vars(record).update(ledger=(*self.ledger, piece), line=self.line.plus(piece.line), facts=facts)
        return record

    def figure(self, stat: Stat) -> float | None:
        """Return his figure so far, by this season's constants."""
        return stat.under(constants_of(self.season, self.park)).of(self.line)

    def at_start(self) -> "Record":
        """Return the record as it stood on Opening Day."""
        season = self.league.season
        if self.league.as_of <= season.first_day and not self.ledger:
            return self
        return Record(
            structs.replace(self.player, status=RosterStatus.UNKNOWN),
            self.role,
            self.league.once(LeagueFacts.at_opening),
            tuple(line for line in self.past if line.season < season.year),
            self.statcast,
            peers=self.peers,
            published=self.published,
        )


def _appearance(piece: LedgerPart) -> Appearance:
    if not (game := piece.game) or not game.credits:
        return Appearance(piece.day, piece.line, piece.home_id)
    known = piece.day, piece.line, piece.home_id, game.batted_balls
    if game.role is Role.PITCHER:
        return Appearance(*known, game.pitch_speed, *game.fastballs, live=not game.final)
    outside, chases = sum(each.outside for each in game.credits), sum(each.chases for each in game.credits)
    return Appearance(*known, outside=outside, chases=chases, slot=game.slot, live=not game.final)
