"""A game's feed, read into a snapshot."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from bot.clock import baseball_day
from bot.mlb.errors import NotFound
from bot.mlb.plays import FeedPlay
from bot.mlb.shapes import (
    Count,
    Counts,
    Id,
    Moment,
    Person,
    Ref,
    Shape,
    Status,
    Year,
    decode,
    in_utc,
    kind_of,
    level_of,
    with_ground_outs,
)
from core.games import CALLED_OFF, Game, GameLine, GameState, Play, Snapshot, Turn
from core.outcomes import EMPTY, OUTCOME_COUNT, Line, Role
from core.people import Level

USUAL_WAIT = 10.0
_WAIT_LIMITS = (5.0, 60.0)
_LONGEST_DELAY = 8 * 3600  # From the listed start to the first play; beyond it the listed time is a filler.
_FIRST_TURN_SECONDS = 120

_Key = tuple[int, Role]


class _Meta(Shape):
    wait: int = int(USUAL_WAIT)
    time_stamp: str = ""


class _Facts(Shape):
    type: str
    season: Year
    game_number: Count = 1


class _Times(Shape):
    date_time: Moment
    official_date: date | None = None
    original_date: date | None = None


class _Club(Shape):
    id: Id
    name: str = ""
    sport: Ref = Ref(Level.MAJORS)


class _Clubs(Shape):
    home: _Club
    away: _Club


class _GameData(Shape):
    game: _Facts
    datetime: _Times
    status: Status
    teams: _Clubs
    players: dict[str, Person] = {}  # noqa: RUF012 (msgspec copies an empty default)


class _Plays(Shape):
    all_plays: tuple[FeedPlay, ...] = ()


class _Runs(Shape):
    runs: Count = 0


class _Score(Shape):
    home: _Runs = _Runs()
    away: _Runs = _Runs()


class _Linescore(Shape):
    teams: _Score = _Score()


class _Stats(Shape):
    batting: Counts = Counts()
    pitching: Counts = Counts()


class _BoxPlayer(Shape):
    person: Person
    stats: _Stats = _Stats()


class _BoxSide(Shape):
    players: dict[str, _BoxPlayer] = {}  # noqa: RUF012
    pitchers: tuple[Id, ...] = ()


class _BoxSides(Shape):
    home: _BoxSide
    away: _BoxSide


class _Box(Shape):
    teams: _BoxSides


class _LiveData(Shape):
    boxscore: _Box
    plays: _Plays = _Plays()
    linescore: _Linescore = _Linescore()


class _Header(Shape):
    game_pk: Id


class Feed(_Header):
    game_data: _GameData
    live_data: _LiveData
    meta_data: _Meta = _Meta()


class MissingBoxScore(NotFound):
    """The feed has plays, but nobody in its box score."""


def parse(body: bytes) -> Snapshot:
    """Read a feed's JSON, whole or cut down by `fields`. Raise `FeedError` for anything else."""
    if not decode(body, _Header).game_pk:
        raise NotFound("MLB knows no such game.")
    feed = decode(body, Feed)
    game, sides = _game(feed), feed.live_data.boxscore.teams
    listed = (
        play.plate_appearance((sides.home if play.top else sides.away).pitchers)
        for play in feed.live_data.plays.all_plays
    )
    # A game that is called off after it began counts for nothing.
    void = game.state in CALLED_OFF
    plays = () if void else tuple({play.index: play for play in listed if play}.values())
    if plays and not (sides.home.players or sides.away.players):
        raise MissingBoxScore("MLB's feed has plays but no box score.")
    box, clubs = ({}, {}) if void else _box_lines(game, sides)
    lines, agrees = _lines(game, plays, box, clubs)
    people = {entry.person.id: entry.person for side in (sides.home, sides.away) for entry in side.players.values()}
    people |= {person.id: person for person in feed.game_data.players.values()}
    players = {
        line.player_id: people.get(line.player_id, Person(line.player_id)).player(line.team_id, game.season, game.level)
        for line in lines
    }
    wait = min(max(feed.meta_data.wait, _WAIT_LIMITS[0]), _WAIT_LIMITS[1])
    return Snapshot(game, feed.meta_data.time_stamp, wait, plays, lines, tuple(players.values()), agrees)


def _game(feed: Feed) -> Game:
    data, score = feed.game_data, feed.live_data.linescore.teams
    starts_at = in_utc(data.datetime.date_time)
    day = data.datetime.official_date or data.datetime.original_date or baseball_day(starts_at)
    return Game(
        id=feed.game_pk,
        season=data.game.season,
        day=day,
        number=data.game.game_number,
        kind=kind_of(data.game.type),
        state=data.status.state,
        starts_at=starts_at,
        home_id=data.teams.home.id,
        away_id=data.teams.away.id,
        home_name=data.teams.home.name,
        away_name=data.teams.away.name,
        home_score=score.home.runs,
        away_score=score.away.runs,
        level=level_of(data.teams.home.sport) or Level.MAJORS,
        detail=data.status.detailed_state,
        postponed_from=(data.datetime.original_date or day) if data.status.state is GameState.POSTPONED else None,
    )


def _box_lines(game: Game, sides: _BoxSides) -> tuple[dict[_Key, Line], dict[_Key, int]]:
    """Return each player's line and club. After a trade, a player can be on both sides of a suspended game."""
    lines: dict[_Key, Line] = {}
    clubs: dict[_Key, int] = {}
    for side, team_id in ((sides.away, game.away_id), (sides.home, game.home_id)):
        for entry in side.players.values():
            for role, counts in ((Role.HITTER, entry.stats.batting), (Role.PITCHER, entry.stats.pitching)):
                if line := counts.line(role):
                    key = (entry.person.id, role)
                    lines[key], clubs[key] = lines.get(key, EMPTY).plus(line), team_id
    return lines, clubs


def _lines(
    game: Game, plays: Sequence[Play], box: dict[_Key, Line], clubs: dict[_Key, int]
) -> tuple[tuple[GameLine, ...], bool]:
    """Return the lines that count, and whether the plays add up to the box score."""
    final = game.state is GameState.FINAL
    started_at = _started_at(game, plays)
    turns: dict[_Key, list[Turn]] = defaultdict(list)
    for play in plays:
        ended_at = play.ended_at.timestamp() if play.ended_at else started_at
        turn = Turn(play.index, play.outcome, ended_at, 0.0, play.speed, play.angle)
        batting, fielding = game.team_ids if play.top else reversed(game.team_ids)
        for key, team_id in (((play.batter_id, Role.HITTER), batting), ((play.pitcher_id, Role.PITCHER), fielding)):
            turns[key].append(turn)
            clubs.setdefault(key, team_id)
    lines, agrees = [], True
    for key, team_id in clubs.items():
        boxed, counted = box.get(key, EMPTY), Line.of(turn.outcome for turn in turns[key])
        agrees &= boxed[:OUTCOME_COUNT] == counted[:OUTCOME_COUNT]
        # During a game the box score can run ahead of the plays or behind them.
        line = (boxed if final else counted)._replace(outs_recorded=boxed.outs_recorded, games=1, starts=boxed.starts)
        if boxed.ground_outs or boxed.air_outs:
            line = with_ground_outs(line, boxed.ground_outs)
        if line.pa or line.outs_recorded:
            lines.append(
                GameLine(
                    *(game.id, *key, game.season, game.day, game.number, line, final, game.kind, game.level),
                    team_id=team_id,
                    home_id=game.home_id,
                    started_at=started_at,
                    turns=tuple(turns[key]),
                )
            )
    return tuple(lines), agrees


def _started_at(game: Game, plays: Sequence[Play]) -> float:
    """Return when play began. The listed time may be a filler, or that of a resumption."""
    listed = game.starts_at.timestamp()
    if not plays or not plays[0].ended_at:
        return listed
    first = plays[0].ended_at.timestamp()
    return listed if 0 <= first - listed <= _LONGEST_DELAY else first - _FIRST_TURN_SECONDS
