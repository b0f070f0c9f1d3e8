"""A history folder, seen as the facts that the bot would have had on a given day."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from bot.backtest.rosters import Rosters
from bot.backtest.tables import (
    CLUBS,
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
from core.errors import Refusal
from core.house.environment import YEARS_BACK, season_days
from core.house.facts import Appearance, ClubRuns, LeagueFacts, PlayerFacts
from core.outcomes import Floats, Line, Role
from core.people import Level, Player, RosterStatus, Season, SeasonLine, StatcastSeason
from core.published import PublishedLine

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
        self.home_and_away = cache(self._home_and_away)
        self.balls = cache(self._balls)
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
        return LeagueFacts(
            self.season(as_of.year),
            as_of,
            {year: line for year, line in past.items() if line.pa},
            total_of(played),
            played.day.max().date() if len(played) else None,
            publishers=frozenset(
                line.publisher for lines in self.published(Role.HITTER, as_of.year).values() for line in lines
            ),
            clubs=self._club_runs(as_of),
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
        found = []
        for player_id, team_id in sorted(teams.items()):
            position, born = self._people.get(player_id, ("", None))
            log = logs.get(player_id, [])
            tracked = self.statcast.get(player_id, []) if role is Role.HITTER else []
            status = statuses.get(player_id, RosterStatus.UNKNOWN)
            found.append(
                PlayerFacts(
                    Player(player_id, "", position, team_id or None, birth_date=born, status=status),
                    role,
                    past=past.get(player_id, ()),
                    statcast=tuple(row for row in tracked if row.season < year),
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

    def games_before(self, role: Role, as_of: date) -> pd.DataFrame:
        games = self.games(role, as_of.year)
        return games[games.day < pd.Timestamp(as_of)]

    def without_pitchers(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[~rows.player_id.isin(self.pitchers)]

    @cached_property
    def pitchers(self) -> list[int]:
        return [player_id for player_id, (position, _) in self._people.items() if position == "P"]

    @cached_property
    def statcast(self) -> dict[int, list[StatcastSeason]]:
        merged: dict[tuple[int, int], dict[str, float]] = defaultdict(dict)
        for name in ("batter_expected_stats", "batter_exit_velocity"):
            rows = read_table(self.data, f"statcast/{name}", "season mlbam_id")
            for row in [] if rows is None else rows.select_dtypes("number").to_dict("records"):
                key = int(row.pop("mlbam_id")), int(row.pop("season"))
                merged[key].update({str(measure): value for measure, value in row.items() if value == value})
        found = defaultdict(list)
        for (player_id, season), measures in merged.items():
            found[player_id].append(StatcastSeason(player_id, season, measures))
        return found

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

    def _home_and_away(self, year: int) -> Floats:
        """Return both sides' hitting in each club's games, indexed [home or away, club, field of a line]."""
        rows = self.without_pitchers(self.games(Role.HITTER, year))
        clubs = rows[["game", "team_id", "home_id"]].drop_duplicates(["game", "team_id"])
        games = clubs.join(rows.groupby("game")[LINE].sum(), on="game")
        sides = games[games.home_id == games.team_id], games[games.home_id != games.team_id]
        return np.array([side.groupby("team_id")[LINE].sum().reindex(CLUBS, fill_value=0) for side in sides], float)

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

    def _balls(self, year: int) -> pd.DataFrame | None:
        rows = read_table(self.data, f"statcast/batted_balls/{year}", "date batter_id events launch_speed launch_angle")
        if rows is None:
            return None
        return rows.dropna(subset=["launch_speed", "launch_angle"]).assign(day=pd.to_datetime(rows.date))

    def _read_logs(self, role: Role, year: int) -> dict[int, list[Appearance]]:
        return logs_of(self.games(role, year), self.balls(year) if role is Role.HITTER else None)


def logs_of(games: pd.DataFrame, balls: pd.DataFrame | None) -> dict[int, list[Appearance]]:
    """Return each player's appearances. Batted balls name no game, so a doubleheader's are shared out in order."""
    hit = defaultdict(list)
    if balls is not None:
        columns = (balls.batter_id, balls.day.dt.date, balls.launch_speed, balls.launch_angle)
        for player_id, day, speed, angle in zip(*columns, strict=True):
            hit[player_id, day].append((speed, angle))
    logs = defaultdict(list)
    rows = zip(games.player_id, games.day.dt.date, games.home_id, games.slot, lines_of(games), strict=True)
    for player_id, day, home_id, slot, line in rows:
        waiting, contact = hit.get((player_id, day), []), line.ab - line.so + line.sf + line.sh
        slot = None if slot == UNKNOWN_SLOT else slot
        logs[player_id].append(Appearance(day, line, home_id or None, tuple(waiting[:contact]), slot=slot))
        del waiting[:contact]
    return logs
