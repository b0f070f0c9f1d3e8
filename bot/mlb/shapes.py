"""The parts of MLB's JSON that several answers share, and how to ask for and decode a shape."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from functools import cache
from typing import Annotated, TypeVar, dataclass_transform

import msgspec
from msgspec import Meta, Struct, inspect

from bot.mlb.errors import FeedError
from core.games import GameKind, GameState
from core.outcomes import Line, Role
from core.people import Level, Player

T = TypeVar("T")

# The bounds keep a garbled number from reaching the database.
Id = Annotated[int, Meta(ge=0, lt=2**31)]
Count = Annotated[int, Meta(ge=0, le=100_000)]
Year = Annotated[int, Meta(ge=1800, le=2999)]
Instant = Annotated[datetime, Meta(tz=True)]

_STATES = {
    **dict.fromkeys("SP", GameState.SCHEDULED),
    **dict.fromkeys("IMN", GameState.LIVE),
    **dict.fromkeys("TU", GameState.SUSPENDED),
    **dict.fromkeys("OFQR", GameState.FINAL),
    "D": GameState.POSTPONED,
    "C": GameState.CANCELLED,
}
_KINDS = {"R": GameKind.REGULAR, "S": GameKind.SPRING, "A": GameKind.ALL_STAR}
_KINDS |= dict.fromkeys("FDLWCP", GameKind.POSTSEASON)
_LEVELS = {level.value: level for level in Level}


@dataclass_transform(frozen_default=True)
class Shape(Struct, rename="camel", frozen=True, gc=False):
    """A JSON object, of which only the declared fields are asked for."""


class Ref(Shape):
    id: Id = 0


class Position(Shape):
    abbreviation: str = ""


class GameStatus(Shape):
    coded_game_state: str = ""
    detailed_state: str = ""

    @property
    def is_under_review(self) -> bool:
        return self.coded_game_state in ("M", "N")

    @property
    def state(self) -> GameState:
        # `abstractGameState` misleads: it calls a warm-up live and a postponement final.
        return _STATES.get(self.coded_game_state, GameState.UNKNOWN)


class Code(Shape):
    code: str = ""


class Person(Shape):
    id: Id
    full_name: str = ""
    nick_name: str = ""
    mlb_debut_date: date | None = None
    birth_date: date | None = None
    primary_position: Position = Position()
    bat_side: Code = Code()
    pitch_hand: Code = Code()

    def player(self, team_id: int | None, season: int, level: Level = Level.MAJORS) -> Player:
        return Player(
            self.id,
            self.full_name or f"Player {self.id}",
            self.primary_position.abbreviation,
            team_id or None,
            birth_date=self.birth_date,
            level=level,
            last_season=season,
            nickname=self.nick_name,
            debut=self.mlb_debut_date,
            bats=self.bat_side.code,
            throws=self.pitch_hand.code,
        )


class Counts(Shape):
    """A batting or pitching line."""

    at_bats: Count = 0
    hits: Count = 0
    doubles: Count = 0
    triples: Count = 0
    home_runs: Count = 0
    base_on_balls: Count = 0
    intentional_walks: Count = 0
    strike_outs: Count = 0
    hit_by_pitch: Count = 0
    sac_flies: Count = 0
    sac_bunts: Count = 0
    catchers_interference: Count = 0
    outs: Count = 0
    games_played: Count = 0
    games_started: Count = 0
    ground_outs: Count | None = None
    runs: Count = 0
    rbi: Count = 0
    stolen_bases: Count = 0
    caught_stealing: Count = 0
    earned_runs: Count = 0
    wins: Count = 0
    losses: Count = 0
    saves: Count = 0
    holds: Count = 0

    def line(self, role: Role) -> Line | None:
        """Return the line, or None if it is empty or its columns contradict each other."""
        if role is Role.PITCHER:
            own = {"outs_recorded": self.outs, "starts": self.games_started, "earned_runs": self.earned_runs}
            own |= {"wins": self.wins, "losses": self.losses, "saves": self.saves, "holds": self.holds}
        else:
            own = {"rbi": self.rbi, "sb": self.stolen_bases, "cs": self.caught_stealing}
        line = Line.from_box(
            ab=self.at_bats,
            h=self.hits,
            double=self.doubles,
            triple=self.triples,
            hr=self.home_runs,
            walks=self.base_on_balls,
            ibb=self.intentional_walks,
            so=self.strike_outs,
            hbp=self.hit_by_pitch,
            sf=self.sac_flies,
            sh=self.sac_bunts,
            ci=self.catchers_interference,
            games=self.games_played,
            runs=self.runs,
            **own,
        )
        if min(line) < 0 or line.is_blank:
            return None
        return line if self.ground_outs is None else with_ground_outs(line, self.ground_outs)


def with_ground_outs(line: Line, ground_outs: int) -> Line:
    """Split a line's outs in the field. Older box scores have no count of those in the air."""
    in_the_field = line.out + line.sf + line.sh
    on_the_ground = min(ground_outs, in_the_field)
    return line._replace(ground_outs=on_the_ground, air_outs=in_the_field - on_the_ground)


def kind_of(game_type: str) -> GameKind:
    return _KINDS.get(game_type, GameKind.EXHIBITION)


def level_of(sport: Ref) -> Level | None:
    """Return the level, or None for another sport (a winter league, a national team, a row that sums levels)."""
    return _LEVELS.get(sport.id)


def in_utc(moment: datetime) -> datetime:
    if not 1900 < moment.year < 3000:
        raise FeedError(f"MLB sent an impossible time, {moment}.")
    return moment.astimezone(UTC)


def decode(body: bytes | msgspec.Raw, shape: type[T]) -> T:
    try:
        # Lax, because MLB writes years as text.
        return msgspec.json.decode(body, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise FeedError(f"MLB's answer is not in the expected form: {error}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise FeedError("MLB's answer is not JSON, or is cut off.") from error


@cache
def fields_of(*shapes: type) -> str:
    """Return the `fields` parameter that keeps just what the shapes declare."""
    return ",".join(sorted({name for shape in shapes for name in _names(inspect.type_info(shape))}))


def _names(shape: inspect.Type) -> Iterator[str]:
    match shape:
        case inspect.StructType(fields=fields):
            for field in fields:
                yield field.encode_name
                yield from _names(field.type)
        case inspect.CollectionType(item_type=inner) | inspect.DictType(value_type=inner):
            yield from _names(inner)
        case inspect.UnionType(types=members):
            for member in members:
                yield from _names(member)
