"""From players' facts to what they have been given to do: the arrays that totals are fitted on and run on."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from core.house.environment import DAYS_PER_GAME, FEWEST_LEAGUE_PA, FULL_SEASON_PA, season_days
from core.house.facts import Appearance, ClubRuns, LeagueFacts, PlayerFacts
from core.house.tally import is_total
from core.house.totals.work import COLUMN, COUNTS, Work, columns_of
from core.outcomes import EMPTY, Floats, Ints, Line, Role
from core.people import Level, RosterStatus
from core.published import Publisher

YEARS = 3
VIEWS = {"week": 9.0, "month": 28.0, "summer": 90.0, "season": np.inf}  # Days in which a game fades by a factor of e.
MONTH, SUMMER, SEASON = map(list(VIEWS).index, ("month", "summer", "season"))
STATUSES = tuple(RosterStatus)
PUBLISHERS = tuple(Publisher)
STEAMER, ZIPS = map(PUBLISHERS.index, (Publisher.STEAMER, Publisher.ZIPS))
REST = {Role.HITTER: 2, Role.PITCHER: 5}  # So many days without a game are no sign of anything.
_LONGEST_GAP = {Role.HITTER: 3, Role.PITCHER: 7}  # Days. The rest of a gap is an absence, and says nothing of his job.
_SPRING = timedelta(days=45)  # The 60-day list opens about this long before the season.
_LEVEL_BALLAST = {"sb": 10_000}  # The plate appearances that last season's level is worth. A new rule shows at once.
_USUAL_BALLAST = 60_000
_CLUB_BALLAST = 50  # Games.
_RUNS_A_GAME = 4.5
_USUAL_SPEED = 27.0
_USUAL_WORTH = 0.245  # Of a PA, in runs above an out.
_ORDER = {"ordered": range(1, 10), "leadoff": [1], "second": [2], "heart": [3, 4, 5], "bottom": [7, 8, 9]}


class Workload(NamedTuple):
    """A row for each player, or for each moment of one player's season. Arrays of work are for `Work.of`."""

    past: Floats  # Work, indexed [row, years back]. What was due is at that season's level.
    lengths: Floats  # Those seasons', as shares of a full one.
    published: Floats  # Work, indexed [row, publisher]. What was due is at last season's level.
    publishers: Floats  # 1 for each whose lines are at hand.
    morning: Floats  # Work before today, indexed [row, view]. Today's is left out so that an out is never good news.
    latest: Floats  # Likewise with today's.
    level: Floats  # Each count in the league from here on, over what is due.
    league_runs: Floats  # What the league's average PA is worth.
    club: Floats  # The logarithms of his club's runs scored and allowed, over the league's.
    age: Floats  # Zero where unknown.
    speed: Floats  # His latest sprint speed, in feet a second above the usual. Zero where unknown.
    day: Floats  # From the opening, as far as the record goes.
    idle: Floats  # Days since his last game, or since the opening.
    horizon: Floats  # The club's games over which he will keep his pace.
    today: Floats  # His PA today, which that pace includes.
    status: Ints  # A place in `STATUSES`.
    hurt: Floats  # 1 on an injured list, -1 on none, 0 where unknown.
    stranger: Floats  # 1 for a player of whom nothing could be on record.


def read(players: Sequence[PlayerFacts], league: LeagueFacts, places: Sequence[int] | None = None) -> Workload:
    """Read players of one role as they stand or, with `places`, each row's player after that many of his games."""
    role, season, count = players[0].role, league.season, len(players)
    opening, length = season_days(season)
    today = league.as_of.toordinal() - opening
    log = _Log(players, opening)
    played = log.sizes if places is None else np.array(places, dtype=np.int64)
    more = played < log.sizes
    day = np.where(more, log.first_days[log.opens + played], today)
    earlier = log.games_before(day, played)
    latest = log.faded(played)
    morning = latest if (earlier == played).all() else log.faded(earlier)
    so_far, before = Work.of(latest[:, SEASON]), Work.of(morning[:, SUMMER])

    custom = np.array([facts.player.is_custom for facts in players])
    # Nobody is thought absent on days of which the feed has said nothing, such as the All-Star break.
    known_until = league.known_through.toordinal() + 1 - opening if league.known_through else today
    last_day = np.where(earlier > 0, log.last_days[log.opens + earlier - 1], -1)
    watched = ~custom & (league.so_far.pa > 0)
    idle = np.maximum(np.minimum(day, known_until) - last_day - 1, 0) * watched
    known_day = last_day + 1 + idle
    idle = np.where(more | (played > earlier), np.minimum(idle, REST[role]), idle)  # He is back.

    def calendar(days: Floats | int) -> Floats:
        return np.asarray(season.games * np.clip(1 - days / length, 0, 1))

    scheduled = np.array([facts.team_games_left for facts in players], dtype=np.float64)
    horizon = np.where(np.isnan(scheduled), calendar(today), scheduled) + calendar(day) - calendar(today)
    if role is Role.PITCHER:
        # A starter's days of rest bring his next start nearer, so they must not wear his projection down.
        waited = np.clip(day - last_day - 1, 0, 4) / DAYS_PER_GAME - 2
        horizon = np.clip(horizon + waited * before.starts / (before.games + 1e-9), horizon / 3, horizon * 3)

    statuses = [_status(facts, league, playing) for facts, playing in zip(players, more.tolist(), strict=True)]
    levels = league.once(_levels)[role]
    return Workload(
        past=_at_level(_past(players, season.year), levels.past),
        lengths=np.tile(levels.lengths, (count, 1)),
        published=_at_level(_published(players), levels.past[0]),
        publishers=np.outer(~custom, [publisher in league.publishers for publisher in PUBLISHERS]) * 1.0,
        morning=_at_level(morning, levels.now),
        latest=_at_level(latest, levels.now),
        level=np.tile(levels.now, (count, 1)),
        league_runs=np.full(count, levels.runs),
        club=_clubs(players, league),
        age=np.array([_age(facts, season.year) for facts in players]),
        speed=np.array([_speed(facts, season.year) for facts in players]),
        day=np.maximum(known_day, 0.0),
        idle=idle * 1.0,
        horizon=horizon,
        today=so_far.pa - Work.of(morning[:, SEASON]).pa,
        status=np.array([STATUSES.index(status) for status in statuses]),
        hurt=np.array([_hurt(facts, status) for facts, status in zip(players, statuses, strict=True)]),
        stranger=1.0 * (custom | [not (facts.past or facts.published or league.past) for facts in players]),
    )


class _Log:
    """Players' games of this season, laid end to end. Rows that share a player share his games."""

    def __init__(self, players: Sequence[PlayerFacts], opening: int) -> None:
        role, starts = players[0].role, {}
        games: list[Appearance] = []
        for facts in players:
            if id(facts.games) not in starts:
                starts[id(facts.games)] = len(games)
                games += facts.games
        self.opens = np.array([starts[id(facts.games)] for facts in players])
        self.sizes = np.array([len(facts.games) for facts in players])
        self._columns = columns_of([*(game.line for game in games), EMPTY], role)  # The last keeps indexes in range.
        self.last_days = np.array([*(game.day.toordinal() - opening for game in games), 0], dtype=np.float64)
        day_after = np.concatenate([[0.0], self.last_days[:-1] + 1])
        day_after[self.opens] = 0

        work = Work.of(self._columns)
        # A total stands for the days since the line before it. A typed one may not say how many games it was.
        total = is_total(work.games, work.pa, role)
        self.first_days = np.where(total, np.minimum(day_after, self.last_days), self.last_days)
        work.games[:] = np.where(work.games > 0, work.games, np.where(total, work.pa / 4.2, 1))
        work.days[:] = np.clip(self.last_days + 1 - day_after, 0, _LONGEST_GAP[role] * work.games)
        if role is Role.HITTER:
            slots = np.array([*(-1 if game.slot is None else game.slot for game in games), -1])
            guessed = np.clip((work.pa - 1.5 * work.games) / 2.5, 0, work.games)
            work.starts[:] = np.where(slots < 0, guessed, slots > 0)
            for name, wanted in _ORDER.items():
                self._columns[:, COLUMN[name]] = (slots >= wanted[0]) & (slots <= wanted[-1])
        self._clock, self._spans = work.days.cumsum(), np.where(total, work.days, 0)

    def games_before(self, day: Floats, played: Ints) -> Ints:
        rows, games = self._pairs(played)
        return np.bincount(rows[self.first_days[games] < day[rows]], minlength=len(played))

    def faded(self, played: Ints) -> Floats:
        """Sum each row's first `played` games in every view. Time stands still during an absence."""
        rows, games = self._pairs(played)
        scales = np.array(list(VIEWS.values()))
        ages = self._clock[(self.opens + played - 1)[rows]] - self._clock[games]
        spans = self._spans[games, None] / scales + 1e-12
        weights = np.exp(-ages[:, None] / scales) * -np.expm1(-spans) / spans
        sums = np.zeros((len(played), len(scales), self._columns.shape[1]))
        if len(rows):
            firsts = (played.cumsum() - played)[played > 0]
            sums[played > 0] = np.add.reduceat(weights[:, :, None] * self._columns[games, None], firsts)
        return sums

    def _pairs(self, played: Ints) -> tuple[Ints, Ints]:
        rows = np.repeat(np.arange(len(played)), played)
        return rows, np.arange(len(rows)) + (self.opens + played - played.cumsum())[rows]


class _Levels(NamedTuple):
    past: Floats
    now: Floats
    lengths: Floats
    runs: float


def _levels(league: LeagueFacts) -> dict[Role, _Levels]:
    return {role: _levels_of(league, role) for role in Role}


def _levels_of(league: LeagueFacts, role: Role) -> _Levels:
    """Measure each count against what the league's outcomes were due: in 2023, half as many steals again."""
    lines = [league.past.get(league.season.year - back, EMPTY) for back in range(1, YEARS + 1)]
    lines = [league.so_far, *(line if line.pa >= FEWEST_LEAGUE_PA else EMPTY for line in lines)]
    work = Work.of(columns_of(lines, role))
    fields = [count.league_field for count in COUNTS[role]]
    counts = np.array([[getattr(line, field) if field else 0 for field in fields] for line in lines])
    measured = (counts > 0) & (work.due > 0)
    levels = np.divide(counts, work.due, out=np.ones_like(work.due), where=measured)
    ballast = np.array([_LEVEL_BALLAST.get(count.key, _USUAL_BALLAST) for count in COUNTS[role]])
    seen = work.pa[0] * measured[0]
    last_runs = work.runs[1] / work.pa[1] if work.pa[1] else _USUAL_WORTH
    return _Levels(
        levels[1:],
        (levels[0] * seen + levels[1] * ballast) / (seen + ballast),
        np.where(work.pa[1:] > 0, np.minimum(work.pa[1:] / FULL_SEASON_PA, 1), 1),
        (work.runs[0] + last_runs * _USUAL_BALLAST) / (work.pa[0] + _USUAL_BALLAST),
    )


def _at_level(columns: Floats, level: Floats) -> Floats:
    scaled = columns.copy()
    work = Work.of(scaled)
    # Many PA without one run are a line that was stored or typed without its counts.
    work.due[:] *= level * (work.counts.any(axis=-1) | (work.pa < 40))[..., None]
    return scaled


def _past(players: Sequence[PlayerFacts], year: int) -> Floats:
    found = [
        (row * YEARS + year - past.season - 1, past.line)
        for row, facts in enumerate(players)
        for past in facts.past
        if year - YEARS <= past.season < year and past.level is Level.MAJORS and past.role is facts.role
    ]
    return _gathered(found, players, YEARS)


def _published(players: Sequence[PlayerFacts]) -> Floats:
    found = [
        (row * len(PUBLISHERS) + PUBLISHERS.index(line.publisher), line.line)
        for row, facts in enumerate(players)
        for line in facts.published
    ]
    return _gathered(found, players, len(PUBLISHERS))


def _gathered(found: list[tuple[int, Line]], players: Sequence[PlayerFacts], each: int) -> Floats:
    columns = columns_of([line for _, line in found], players[0].role)
    sums = np.zeros((len(players) * each, columns.shape[1]))
    np.add.at(sums, [place for place, _ in found], columns)
    return sums.reshape(len(players), each, -1)


def _clubs(players: Sequence[PlayerFacts], league: LeagueFacts) -> Floats:
    games, scored = (sum(club[side] for club in league.clubs.values()) for side in (0, 1))
    usual = (scored + _RUNS_A_GAME) / (games + 1)
    clubs = np.array([league.clubs.get(facts.player.team_id or 0, ClubRuns(0, 0, 0)) for facts in players])
    return np.asarray(np.log((clubs[:, 1:] / usual + _CLUB_BALLAST) / (clubs[:, :1] + _CLUB_BALLAST)))


def _age(facts: PlayerFacts, year: int) -> float:
    born = facts.player.birth_date
    return min(max((date(year, 7, 1) - born).days / 365.25, 19), 43) if born else 0.0


def _speed(facts: PlayerFacts, year: int) -> float:
    timed = [(row.season, row.measures.get("sprint_speed")) for row in facts.statcast if 0 < year - row.season <= YEARS]
    return max(((season, speed - _USUAL_SPEED) for season, speed in timed if speed), default=(0, 0.0))[1]


def _status(facts: PlayerFacts, league: LeagueFacts, playing: bool) -> RosterStatus:
    status = facts.player.status
    if status is RosterStatus.ACTIVE and facts.role in facts.player.roles[1:]:
        return RosterStatus.UNKNOWN  # A two-way player can be active all year without pitching.
    if playing or (facts.games and facts.games[-1].day >= league.as_of):
        # Rosters are read once a day, so a game is the later news.
        return status if status is RosterStatus.UNKNOWN else RosterStatus.ACTIVE
    if league.as_of.toordinal() < season_days(league.season)[0] and not facts.games:
        # Until clubs are cut down, only the spring's 60-day list says much about April.
        in_spring = league.as_of >= league.season.first_day - _SPRING
        return status if status is RosterStatus.LONG_INJURY and in_spring else RosterStatus.UNKNOWN
    return status


def _hurt(facts: PlayerFacts, status: RosterStatus) -> float:
    if status is RosterStatus.UNKNOWN:
        return 0.0 if facts.hurt is None else 1.0 if facts.hurt else -1.0
    return 1.0 if status in (RosterStatus.SHORT_INJURY, RosterStatus.LONG_INJURY) else -1.0
