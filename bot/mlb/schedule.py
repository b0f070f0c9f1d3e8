"""The calendar and the schedule."""

import logging
from collections import defaultdict
from datetime import date

from msgspec import Raw, field, structs

from bot.mlb.errors import FeedError
from bot.mlb.shapes import Count, GameStatus, Id, Instant, Ref, Shape, Year, decode, in_utc, kind_of
from core.games import Game, GameState, Situation
from core.people import Level, Season

log = logging.getLogger(__name__)


class _Dates(Shape):
    season_id: Year
    regular_season_start_date: date | None = None
    regular_season_end_date: date | None = None


class SeasonList(Shape):
    seasons: tuple[_Dates, ...]


class _ListedClub(Shape):
    id: Id
    name: str = ""


class _Side(Shape):
    team: _ListedClub
    score: Count = 0
    probable_pitcher: Ref = Ref()


class _Sides(Shape):
    home: _Side
    away: _Side


class _Lineups(Shape):
    home_players: tuple[Ref, ...] = ()
    away_players: tuple[Ref, ...] = ()


class _Offense(Shape):
    first: Ref = Ref()
    second: Ref = Ref()
    third: Ref = Ref()


class _Inning(Shape):
    current_inning: Count = 0
    is_top_inning: bool = True
    outs: Count = 0
    offense: _Offense = _Offense()


class Listing(Shape):
    game_pk: Id
    game_type: str
    season: Year
    game_date: Instant
    status: GameStatus
    teams: _Sides
    game_number: Count = 1
    official_date: date | None = None
    rescheduled_from_date: date | None = None
    resumed_from_date: date | None = None
    resume_game_date: date | None = None
    scheduled_innings: Count = 9
    lineups: _Lineups = _Lineups()
    linescore: _Inning = _Inning()


class _Day(Shape):
    day: date = field(name="date")  # From Python 3.14 a field named for its own type would hide that type.
    games: tuple[Raw, ...] = ()  # Decoded one by one, so that a bad row costs only itself.


class Schedule(Shape):
    dates: tuple[_Day, ...]


def parse_season(body: bytes) -> Season | None:
    """Return the regular season, if MLB has set its dates."""
    for dates in decode(body, SeasonList).seasons:
        if dates.regular_season_start_date and dates.regular_season_end_date:
            return Season(dates.season_id, dates.regular_season_start_date, dates.regular_season_end_date)
    return None


def parse_schedule(body: bytes, level: Level = Level.MAJORS) -> list[Game]:
    """Return each game once, although a postponed or suspended one has a row for each of its days."""
    rows: dict[int, list[Game]] = defaultdict(list)
    for day in sorted(decode(body, Schedule).dates, key=lambda day: day.day):
        for raw in day.games:
            try:
                game = _game(decode(raw, Listing), day.day, level)
            except FeedError as error:
                log.warning("Skipped a game of %s in the schedule. %s", day.day, error)
            else:
                rows[game.id].append(game)
    return [_merged(versions) for versions in rows.values()]


def _game(row: Listing, listed_on: date, level: Level) -> Game:
    # A postponed row's official date is already the makeup's.
    postponed = row.status.state is GameState.POSTPONED
    return Game(
        id=row.game_pk,
        season=row.season,
        day=listed_on if postponed else row.official_date or row.resumed_from_date or listed_on,
        number=row.game_number,
        kind=kind_of(row.game_type),
        state=row.status.state,
        starts_at=in_utc(row.game_date),
        home_id=row.teams.home.team.id,
        away_id=row.teams.away.team.id,
        home_name=row.teams.home.team.name,
        away_name=row.teams.away.team.name,
        home_score=row.teams.home.score,
        away_score=row.teams.away.score,
        level=level,
        detail=row.status.detailed_state,
        postponed_from=listed_on if postponed else row.rescheduled_from_date,
        resumed_on=row.resume_game_date or (listed_on if row.resumed_from_date else None),
        innings=row.scheduled_innings,
        away_starter_id=row.teams.away.probable_pitcher.id,
        home_starter_id=row.teams.home.probable_pitcher.id,
        away_lineup=tuple(player.id for player in row.lineups.away_players[:9]),
        home_lineup=tuple(player.id for player in row.lineups.home_players[:9]),
        situation=_situation(row),
    )


def _situation(row: Listing) -> Situation | None:
    now, on = row.linescore, row.linescore.offense
    if not now.current_inning or row.status.state not in (GameState.LIVE, GameState.SUSPENDED):
        return None
    runners, score = (on.first.id, on.second.id, on.third.id), (row.teams.away.score, row.teams.home.score)
    return Situation(now.current_inning, now.is_top_inning, now.outs, runners, *score).at_next_pitch()


def _merged(rows: list[Game]) -> Game:
    if len(rows) == 1:
        return rows[0]
    played = [row for row in rows if row.state is not GameState.POSTPONED] or rows[-1:]
    called_off = max((row.postponed_from for row in rows if row.postponed_from), default=None)
    return structs.replace(played[-1], day=played[0].day, postponed_from=called_off)
