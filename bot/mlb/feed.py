"""A game's feed, read into a snapshot."""

from collections.abc import Iterator, Sequence
from datetime import date
from math import inf

from msgspec import structs

from bot.clock import baseball_day
from bot.mlb.errors import FeedError, NotFound
from bot.mlb.plays import FeedPlay
from bot.mlb.scorecard import Scorecard
from bot.mlb.shapes import (
    Count,
    Counts,
    GameStatus,
    Id,
    Instant,
    Person,
    Ref,
    Shape,
    Year,
    decode,
    in_utc,
    kind_of,
    level_of,
)
from core.game_lines import Credit, GameLine, credited
from core.games import CALLED_OFF, Game, GameState, Play, Situation
from core.outcomes import OUTCOME_COUNT, Line, Outcome, PlayerRole, Role
from core.people import Level
from core.snapshot import Snapshot

USUAL_WAIT = 10.0
_WAIT_LIMITS = (5.0, 60.0)
_LONGEST_DELAY = 8 * 3600  # From the listed start to the first play; beyond it the listed time is a filler.
_FIRST_PLAY_SECONDS = 120
_CHALLENGES_SINCE = 2026  # The season from which a called ball or strike can be challenged.
_CHALLENGE_SECONDS = 15


class _Meta(Shape):
    wait: int = int(USUAL_WAIT)
    time_stamp: str = ""


class _Facts(Shape):
    type: str
    season: Year
    game_number: Count = 1


class _Times(Shape):
    date_time: Instant
    official_date: date | None = None
    original_date: date | None = None


class _Club(Shape):
    id: Id
    name: str = ""
    sport: Ref = Ref(Level.MAJORS)


class _Clubs(Shape):
    home: _Club
    away: _Club


class _Probables(Shape):
    home: Ref = Ref()
    away: Ref = Ref()


class _GameData(Shape):
    game: _Facts
    datetime: _Times
    status: GameStatus
    teams: _Clubs
    probable_pitchers: _Probables = _Probables()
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
    scheduled_innings: Count = 9


class _Stats(Shape):
    batting: Counts = Counts()
    pitching: Counts = Counts()


class _BoxPlayer(Shape):
    person: Person
    stats: _Stats = _Stats()
    batting_order: Count = 0  # 300 for the third man in the starting order, 301 for his first substitute.


class _BoxSide(Shape):
    players: dict[str, _BoxPlayer] = {}  # noqa: RUF012
    pitchers: tuple[Id, ...] = ()

    @property
    def lineup(self) -> tuple[int, ...]:
        order = {man.batting_order: man.person.id for man in self.players.values()}
        lineup = tuple(order.get(100 * slot, 0) for slot in range(1, 10))
        return lineup if any(lineup) else ()


class _BoxSides(Shape):
    home: _BoxSide
    away: _BoxSide


class _Box(Shape):
    teams: _BoxSides


class _Decisions(Shape):
    winner: Ref = Ref()
    loser: Ref = Ref()
    save: Ref = Ref()


class _LiveData(Shape):
    boxscore: _Box
    plays: _Plays = _Plays()
    linescore: _Linescore = _Linescore()
    decisions: _Decisions = _Decisions()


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
    # A game that is called off after it began counts for nothing.
    void = game.state in CALLED_OFF
    at_bats = [] if void else list({each.about.at_bat_index: each for each in feed.live_data.plays.all_plays}.values())
    card = Scorecard(game.away_id, game.home_id, game.starts_at.timestamp())
    for at_bat in at_bats:
        card.enter(at_bat, (sides.home if at_bat.top else sides.away).pitchers)
    finished = [at_bat for at_bat in at_bats if at_bat.about.is_complete]
    if len(finished) > 1 and not any(at_bat.result.event_type for at_bat in finished):
        raise FeedError("MLB's feed does not say how its plays ended.")
    if card.plays and not (sides.home.players or sides.away.players):
        raise MissingBoxScore("MLB's feed has plays but no box score.")
    box = {} if void else _box_lines(game, sides)
    lines = tuple(_lines(game, card, box))
    agrees = all(
        Line.total(box.get(part, {}).values())[:OUTCOME_COUNT]
        == Line.of(c.outcome for c in card.credits[part] if c.outcome is not None)[:OUTCOME_COUNT]
        for part in (*box, *card.credits)
    )
    if game.state in (GameState.LIVE, GameState.SUSPENDED):
        game = _in_progress(game, card.now, at_bats[-1] if at_bats else None)
    people = {man.person.id: man.person for side in (sides.home, sides.away) for man in side.players.values()}
    people |= {person.id: person for person in feed.game_data.players.values()}
    players = {
        line.player_id: people.get(line.player_id, Person(line.player_id)).player(line.team_id, game.season, game.level)
        for line in lines
    }
    wait = min(max(feed.meta_data.wait, _WAIT_LIMITS[0]), _WAIT_LIMITS[1])
    return Snapshot(
        *(game, feed.meta_data.time_stamp, wait, tuple(card.plays), lines, tuple(players.values()), agrees),
        unreadable=card.unreadable,
        doubt_ends_at=_doubt_ends_at(feed, card.plays[-1]) if card.plays and game.state is GameState.LIVE else 0.0,
    )


def _game(feed: Feed) -> Game:
    data, score = feed.game_data, feed.live_data.linescore.teams
    sides, decisions = feed.live_data.boxscore.teams, feed.live_data.decisions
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
        innings=feed.live_data.linescore.scheduled_innings,
        away_starter_id=next(iter(sides.away.pitchers), data.probable_pitchers.away.id),
        home_starter_id=next(iter(sides.home.pitchers), data.probable_pitchers.home.id),
        away_lineup=sides.away.lineup,
        home_lineup=sides.home.lineup,
        winner_id=decisions.winner.id,
        loser_id=decisions.loser.id,
        saver_id=decisions.save.id,
    )


def _in_progress(game: Game, now: Situation, latest: FeedPlay | None) -> Game:
    up = latest.matchup if latest and not latest.about.is_complete else None
    return structs.replace(
        game, situation=now.at_next_pitch(), batter_id=up.batter.id if up else 0, pitcher_id=up.pitcher.id if up else 0
    )


def _doubt_ends_at(feed: Feed, last: Play) -> float:
    at_bats = feed.live_data.plays.all_plays
    at_bat = next(at_bat for at_bat in reversed(at_bats) if at_bat.about.at_bat_index == last.index)
    # A review cannot reach back past a later pitch.
    if at_bat is not at_bats[-1] and at_bats[-1].pitches:
        return 0.0
    if at_bat.is_under_review or feed.game_data.status.is_under_review:
        return inf
    called = last.outcome in (Outcome.STRIKEOUT, Outcome.WALK) and at_bat.pitches.endswith(("B", "C"))
    if called and last.ended_at and feed.game_data.game.season >= _CHALLENGES_SINCE:
        return last.ended_at.timestamp() + _CHALLENGE_SECONDS
    return 0.0


def _box_lines(game: Game, sides: _BoxSides) -> dict[PlayerRole, dict[int, Line]]:
    """Return each player's line by club. After a trade, a player can be on both sides of a suspended game."""
    lines: dict[PlayerRole, dict[int, Line]] = {}
    for side, team_id in ((sides.away, game.away_id), (sides.home, game.home_id)):
        for man in side.players.values():
            for role, counts in ((Role.HITTER, man.stats.batting), (Role.PITCHER, man.stats.pitching)):
                if line := counts.line(role):
                    lines.setdefault((man.person.id, role), {})[team_id] = line
    return lines


def _lines(game: Game, card: Scorecard, box: dict[PlayerRole, dict[int, Line]]) -> Iterator[GameLine]:
    """Yield the lines that count. During a game they are the plays', since the box score can run ahead or behind."""
    started_at = _started_at(game, card.plays)
    index, step = card.plays[-1].key if card.plays else (0, 0)
    last = Credit(index, None, card.time, 0.0, step=step)
    slots = {id_: slot for order in (game.away_lineup, game.home_lineup) for slot, id_ in enumerate(order, 1)}
    for player_id, role in dict.fromkeys((*box, *card.credits)):
        credits, boxed = card.credits[player_id, role], box.get((player_id, role), {})
        team_id = credits[-1].team_id if credits else list(boxed)[-1]
        credits = [structs.replace(each, team_id=0) if each.team_id == team_id else each for each in credits]
        started = role is Role.PITCHER and player_id in (game.away_starter_id, game.home_starter_id)
        line = GameLine(
            *(game.id, player_id, role, game.season, game.day, game.number),
            credited(credits)._replace(games=1, starts=int(started)),
            *(False, game.kind, game.level, team_id, game.home_id, started_at),
            credits=tuple(credits),
            slot=slots.get(player_id, 0) if slots and role is Role.HITTER else None,
        )
        if game.state is GameState.FINAL:
            line = line.with_box_score(Line.total(boxed.values()), last)
        if not line.line.is_blank:
            yield line


def _started_at(game: Game, plays: Sequence[Play]) -> float:
    """Return when play began. The listed time may be a filler, or that of a resumption."""
    listed = game.starts_at.timestamp()
    if not plays or not plays[0].ended_at:
        return listed
    first = plays[0].ended_at.timestamp()
    return listed if 0 <= first - listed <= _LONGEST_DELAY else first - _FIRST_PLAY_SECONDS
