"""A history folder, seen as the facts that the bot would have had on a given day."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from functools import cache, cached_property
from pathlib import Path

import pandas as pd

from bot.backtest.rosters import Rosters
from bot.backtest.savant import read_balls, read_boards, read_pitch_speeds, statcast_seasons
from bot.backtest.tables import (
    LINE,
    OUTCOMES,
    UNKNOWN_SLOT,
    read_games,
    read_minor_seasons,
    read_published,
    read_seasons,
    read_table,
    seasons_in,
)
from core.clubs.formats import CLUBS
from core.errors import Refusal
from core.house import measures
from core.house.environment import YEARS_BACK, season_days
from core.house.facts import Appearance, ClubRuns, LeagueFacts, ParkSeason, PlayerFacts
from core.house.parks import SEASONS_SEEN, homes
from core.house.published import league_lines
from core.outcomes import Line, Role
from core.people import Level, Player, RosterStatus, Season, SeasonLine, StatcastSeason
from core.published import PublishedLine, Publisher

_RECENT_SEASONS = 3  # Anyone who played in these is forecast.
_STINT = ["player_id", "team_id"]


def lines_of(rows: pd.DataFrame) -> Iterator[Line]:
    return map(Line._make, rows[LINE].to_numpy(int).tolist())


def total_of(rows: pd.DataFrame) -> Line:
    return Line._make(rows[LINE].to_numpy(int).sum(axis=0).tolist())


class Archive:
    """Any file may be absent. Each is read once. `withheld` may name "published" and "rosters", to do without them."""

    def __init__(self, data: Path, withheld: Collection[str] = ()) -> None:
        if not data.is_dir():
            raise Refusal(f"There is no folder at {data}. Point `--data` at the one with `plate_appearances` in it.")
        self.data, self.withheld = data, withheld
        self.rosters = Rosters(data)
        self.published = cache(self._published)
        self._published_lines = cache(lambda role: [] if "published" in withheld else read_published(data, role))
        self.games = cache(self._games)
        self.stints = cache(self._stints)
        self.minor_seasons = cache(lambda role: read_minor_seasons(data, role))
        self.parks = cache(self._parks)
        self.balls = cache(lambda year: read_balls(data, year))
        self.statcast = cache(self._statcast)
        self._boards = cache(lambda role: read_boards(data, role))
        self._published_leagues = cache(self._read_published_leagues)
        self._game_files = cache(lambda year: read_games(data, year))
        self._seasons = cache(lambda role: read_seasons(data, role))
        self._season_lines = cache(self._read_season_lines)
        self._past = cache(self._read_past)
        self._logs = cache(self._read_logs)
        self.league_line = cache(self._league_line)

    @property
    def played_seasons(self) -> list[int]:
        """The seasons that have plate appearances."""
        return seasons_in(self.data / "plate_appearances")

    def season(self, year: int) -> Season:
        return self._calendar.get(year, Season(year, date(year, 3, 28), date(year, 9, 29)))

    def league(self, as_of: date) -> LeagueFacts:
        past = {year: self.league_line(year) for year in range(as_of.year - YEARS_BACK, as_of.year)}
        played = self.without_pitchers(self.games_before(Role.HITTER, as_of))
        earlier = [park for back in range(1, SEASONS_SEEN + 1) for park in self.parks(date(as_of.year - back, 12, 31))]
        return LeagueFacts(
            self.season(as_of.year),
            as_of,
            {year: line for year, line in past.items() if line.pa},
            total_of(played),
            played.day.max().date() if len(played) else None,
            parks=(*earlier, *self.parks(as_of)),
            publishers=frozenset(
                line.publisher for lines in self.published(Role.HITTER, as_of.year).values() for line in lines
            ),
            clubs=self._club_runs(as_of),
            published=self._published_leagues(as_of.year),
        )

    def players(self, role: Role, as_of: date, also: Iterable[int] = ()) -> list[PlayerFacts]:
        """Return the facts of everyone who has a preseason line or has lately played, and of `also`."""
        year, played = as_of.year, self.games_before(role, as_of)
        recent = [self.stints(role, past) for past in range(year - _RECENT_SEASONS, year)]
        stints = pd.concat([*recent, played])[_STINT].drop_duplicates(keep="last").to_numpy(int).tolist()
        published = self.published(role, year)
        statuses, hurt = self._roster(as_of)
        teams = dict.fromkeys([*also, *published, *(player_id for player_id, _ in stints)], 0)
        teams.update(stint for stint in stints if stint[1])
        games_played = played[played.team_id > 0].groupby("team_id").game.nunique().to_dict()
        usual = round(2 * played.game.nunique() / len(CLUBS))
        past = self._past(role, year)
        logs, length = self._logs(role, year), self.season(year).games
        tracked = [self.statcast(role, season) for season in range(year - measures.YEARS_BACK, year)]
        found = []
        for player_id, team_id in sorted(teams.items()):
            position, born = self._people.get(player_id, ("", None))
            log = logs.get(player_id, [])
            status = statuses.get(player_id, RosterStatus.UNKNOWN)
            found.append(
                PlayerFacts(
                    Player(player_id, "", position, team_id or None, birth_date=born, status=status),
                    role,
                    past=past.get(player_id, ()),
                    statcast=tuple(rows[player_id] for rows in tracked if player_id in rows),
                    games=tuple(log[: bisect_left(log, as_of, key=lambda game: game.day)]),
                    team_games_left=max(length - games_played.get(team_id, usual), 0) if usual else None,
                    published=published.get(player_id, ()),
                    hurt=None if hurt is None else player_id in hurt,
                )
            )
        return found

    def _roster(self, as_of: date) -> tuple[dict[int, RosterStatus], set[int] | None]:
        """Return the statuses that are known, and who is hurt if that is."""
        season = self.season(as_of.year)
        if "rosters" in self.withheld:
            return {}, None
        played = pd.concat([self.games_before(role, as_of)[["player_id", "day"]] for role in Role])
        last = played.groupby("player_id").day.max()
        last_games = dict(zip(last.index, last.dt.date, strict=True))
        # Moves were matched to those who played within two seasons, so anyone else's would give his future away.
        lately = {*last_games}.union(
            *(self.stints(role, as_of.year - back).player_id for role in Role for back in (1, 2))
        )
        statuses = self.rosters.statuses(as_of, season.first_day, last_games)
        # Clubs fill their injured lists on the day that most of them open.
        hurt = self.rosters.hurt(as_of, last_games) if as_of.toordinal() >= season_days(season)[0] else None
        return {player_id: status for player_id, status in statuses.items() if player_id in lately}, hurt

    def _club_runs(self, as_of: date) -> dict[int, ClubRuns]:
        scored, allowed = (self.games_before(role, as_of).groupby("team_id") for role in Role)
        rows = pd.concat([scored.game.nunique(), scored.runs.sum(), allowed.runs.sum()], axis=1).dropna()
        clubs = zip(rows.index, map(ClubRuns._make, rows.to_numpy(int).tolist()), strict=True)
        return {team_id: runs for team_id, runs in clubs if team_id and runs.scored + runs.allowed}

    def _published(self, role: Role, year: int) -> dict[int, tuple[PublishedLine, ...]]:
        found: dict[int, tuple[PublishedLine, ...]] = {}
        for line in self._published_lines(role):
            if line.season == year:
                found[line.player_id] = (*found.get(line.player_id, ()), line)
        return found

    def _read_published_leagues(self, year: int) -> dict[tuple[Role, Publisher], Line]:
        lines = [line for role in Role for lines in self.published(role, year).values() for line in lines]
        return league_lines(lines, (row for role in Role for row in self._season_lines(role, year - 1)))

    def games_before(self, role: Role, as_of: date) -> pd.DataFrame:
        games = self.games(role, as_of.year)
        return games[games.day < pd.Timestamp(as_of)]

    def without_pitchers(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[~rows.player_id.isin(self.pitchers)]

    @cached_property
    def pitchers(self) -> list[int]:
        return [player_id for player_id, (position, _) in self._people.items() if position == "P"]

    def _statcast(self, role: Role, year: int) -> dict[int, StatcastSeason]:
        rows = statcast_seasons(self._boards(role).get(year, {}), self.games(role, year), role, year)
        return {row.player_id: row for row in rows}

    @cached_property
    def _people(self) -> dict[int, tuple[str, date | None]]:
        """Birth dates, and who is a pitcher. The rest of the file is hindsight."""
        rows = read_table(self.data, "people", "mlbam_id birth_date primary_position")
        if rows is None:
            return {}
        born = pd.to_datetime(rows.birth_date, errors="coerce")
        return {
            player_id: ("P" if position == "P" else "", None if pd.isna(day) else day.date())
            for player_id, position, day in zip(rows.mlbam_id, rows.primary_position, born, strict=True)
        }

    @cached_property
    def _calendar(self) -> dict[int, Season]:
        columns = "season first_day last_day games"
        rows = read_table(self.data, "calendar.csv", columns)
        return {
            year: Season(year, date.fromisoformat(first), date.fromisoformat(last), games)
            for year, first, last, games in ([] if rows is None else rows[columns.split()].to_numpy().tolist())
        }

    def _games(self, role: Role, year: int) -> pd.DataFrame:
        if files := self._game_files(year):
            return files[role]
        columns = ["day", "game", "home_id", *_STINT, *LINE, "slot"]
        return pd.DataFrame(columns=columns, dtype=int).astype({"day": "M8[s]"})

    def _stints(self, role: Role, year: int) -> pd.DataFrame:
        """Return a finished season's lines. Its plate appearances supply ground balls, or stand in altogether."""
        played = self.games(role, year).groupby(_STINT, as_index=False, sort=False)[LINE].sum()
        seasons = self._seasons(role)
        if seasons is None or not (seasons.season == year).any():
            return played
        outs = ["ground_outs", "air_outs"]
        rows = seasons[seasons.season == year].drop(columns=outs).merge(played[[*_STINT, *outs]], how="left")
        return rows[rows[OUTCOMES].any(axis=1)].fillna(0).astype(int).sort_values("games", kind="stable")

    def _parks(self, as_of: date) -> list[ParkSeason]:
        """Return both sides' hitting in each club's games of that season, before `as_of`."""
        rows = self.without_pitchers(self.games_before(Role.HITTER, as_of))
        if not rows.team_id.any():  # Savant names only the home club. A hitter's own is where he plays most.
            clubs = rows.groupby(["player_id", "home_id"]).size().sort_values(kind="stable").reset_index()
            rows = rows.assign(team_id=rows.player_id.map(clubs.groupby("player_id").home_id.last()))
        visitors = rows[rows.team_id != rows.home_id].groupby(["game", "team_id"]).size().sort_values(kind="stable")
        games = rows.groupby("game")[LINE].sum()
        hosts, guests = rows.groupby("game").home_id.first(), visitors.reset_index().groupby("game").team_id.last()
        home, away = (
            lines_of(games.groupby(side).sum().reindex(list(CLUBS), fill_value=0)) for side in (hosts, guests)
        )
        venues = homes(as_of.year)
        return [
            ParkSeason(as_of.year, club, venues[club], *sides) for club, *sides in zip(CLUBS, home, away, strict=True)
        ]

    def _league_line(self, year: int) -> Line:
        return total_of(self.without_pitchers(self.stints(Role.HITTER, year)))

    def _read_past(self, role: Role, year: int) -> dict[int, tuple[SeasonLine, ...]]:
        found = defaultdict(list)
        for season in range(year - YEARS_BACK, year):
            for line in self._season_lines(role, season):
                found[line.player_id].append(line)
        return {player_id: tuple(lines) for player_id, lines in found.items()}

    def _read_season_lines(self, role: Role, year: int) -> list[SeasonLine]:
        found = []
        rows = self.stints(role, year)
        for (player_id, team_id), line in zip(rows[_STINT].to_numpy(int).tolist(), lines_of(rows), strict=True):
            found.append(SeasonLine(player_id, role, year, line, team_id=team_id or None))
        if (minors := self.minor_seasons(role)) is not None:
            rows = minors[minors.season == year]
            for player_id, level, line in zip(rows.player_id, rows.level, lines_of(rows), strict=True):
                found.append(SeasonLine(player_id, role, year, line, Level(level)))
        return found

    def _read_logs(self, role: Role, year: int) -> dict[int, list[Appearance]]:
        speeds = read_pitch_speeds(self.data, year) if role is Role.PITCHER else {}
        return logs_of(self.games(role, year), role, self.balls(year), speeds)


def logs_of(
    games: pd.DataFrame, role: Role, balls: pd.DataFrame | None, speeds: Mapping[tuple[int, date], float]
) -> dict[int, list[Appearance]]:
    """Return each player's appearances. Not all batted balls name a game, so a doubleheader's are shared in order."""
    hit, whose = defaultdict(list), "batter_id" if role is Role.HITTER else "pitcher_id"
    if balls is not None and whose in balls:
        columns = (balls[whose], balls.day.dt.date, balls.launch_speed, balls.launch_angle)
        for player_id, day, speed, angle in zip(*columns, strict=True):
            hit[player_id, day].append((speed, angle))
    logs = defaultdict(list)
    rows = zip(games.player_id, games.day.dt.date, games.home_id, games.slot, lines_of(games), strict=True)
    for player_id, day, home_id, slot, line in rows:
        waiting, contact = hit.get((player_id, day), []), line.ab - line.so + line.sf + line.sh
        logs[player_id].append(
            Appearance(
                day,
                line,
                home_id or None,
                tuple(waiting[:contact]),
                pitch_speed=speeds.get((player_id, day)),
                slot=None if slot == UNKNOWN_SLOT else slot,
            )
        )
        del waiting[:contact]
    return logs
