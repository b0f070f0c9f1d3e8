"""A history folder's games and rosters, as the clubs' model is given them."""

from collections.abc import Hashable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, cached_property
from typing import Any

import pandas as pd
from msgspec import structs

from bot.backtest.archive import Archive, lines_of
from bot.backtest.tables import LINE, TEAM_IDS, read_table
from bot.parameters import ParameterFile
from core.clubs.formats import format_of
from core.clubs.ratings import Projected, Ratings, rate, rating_day
from core.errors import Refusal
from core.games import Game, GameKind, GameState
from core.house.facts import PlayerFacts
from core.house.model import House
from core.house.parameters import HouseParameters
from core.house.totals.parameters import TotalsParameters
from core.outcomes import Role
from core.people import Level, Player, SeasonLine
from core.published import Publisher

_COLUMNS = "game_id date game_number away_team home_team away_score home_score"


def house_of(parameters: ParameterFile) -> House:
    return House(parameters.get("house", HouseParameters), parameters.get("totals", TotalsParameters))


class ClubSeason:
    def __init__(self, archive: Archive, house: House, year: int) -> None:
        rows = read_table(archive.data, f"games/{year}", _COLUMNS)
        if rows is None:
            raise Refusal(f"{archive.data} has no `games/{year}.csv.gz`, so that season's schedule is not known.")
        if unknown := {*rows.home_team, *rows.away_team} - TEAM_IDS.keys():
            raise Refusal(f"`games/{year}.csv.gz` has a club that I don't know: {unknown.pop()}.")
        self._archive, self._house, self.year = archive, house, year
        self.codes = {TEAM_IDS[code]: code for code in rows.home_team}
        self.game_codes: dict[int, str] = {}
        self.games: list[Game] = []
        lineups = self._lineups()
        for row in rows.sort_values(["date", "game_number"]).to_dict("records"):
            game = _game(row, year, lineups)
            self.games.append(game)
            self.game_codes[game.id] = row["game_id"]
        self.ratings = cache(self._ratings)

    def known_on(self, day: date) -> list[Game]:
        """Return the schedule as it stood that morning, without an extra game that a tie had yet to force."""
        length, count = self._archive.season(self.year).games, dict.fromkeys(self.codes, 0)
        known = []
        for game in self.games:
            for club in game.team_ids:
                count[club] = count.get(club, 0) + 1
            extra = format_of(self.year).plays_off_ties and min(map(count.__getitem__, game.team_ids)) > length
            if game.day < day:
                known.append(game)
            elif not extra or game.day == day:
                known.append(structs.replace(game, state=GameState.SCHEDULED, home_score=0, away_score=0))
        return known

    def spells(self, days: int) -> Iterator[tuple[date, list[Game]]]:
        """Cut the season into spells of so many days, and give each one's first day and its games."""
        first = self._archive.season(self.year).first_day
        spells: dict[int, list[Game]] = {}
        for game in self.games:
            spells.setdefault((game.day - first).days // days, []).append(game)
        return ((first + timedelta(number * days), games) for number, games in spells.items())

    def _ratings(self, day: date) -> Ratings:
        archive, players, stints = self._archive, list[PlayerFacts](), list[SeasonLine]()
        season, pitchers = archive.season(self.year), set(archive.pitchers)
        day = rating_day(day, season)
        for role in Role:
            players += [
                facts
                for facts in archive.players(role, day)
                if self._is_current(facts) and (role is Role.PITCHER or facts.player.id not in pitchers)
            ]
            rows = archive.games_before(role, day).groupby(["player_id", "team_id"], as_index=False)[LINE].sum()
            stints += [
                SeasonLine(player_id, role, self.year, line, team_id=team_id)
                for player_id, team_id, line in zip(rows.player_id, rows.team_id, lines_of(rows), strict=True)
            ]
        outlooks = self._house.outlooks(players, archive.league(day))
        projected = [
            Projected.of(self._handed(facts.player), facts.role, outlook, facts.team_games_left or season.games)
            for facts, outlook in zip(players, outlooks, strict=True)
        ]
        return rate(projected, stints)

    def _handed(self, player: Player) -> Player:
        bats, throws = self._hands.get(player.id, ("", ""))
        return structs.replace(player, bats=bats, throws=throws)

    @cached_property
    def _hands(self) -> dict[int, tuple[str, str]]:
        rows = pd.DataFrame(read_table(self._archive.data, "people"))
        hands = rows.reindex(columns=["mlbam_id", "bats", "throws"]).fillna("").replace("B", "S")
        return {player_id: (bats, throws) for player_id, bats, throws in hands.to_numpy().tolist()}

    def _is_current(self, facts: PlayerFacts) -> bool:
        """Leave out minor leaguers with no job in sight, who would double the work."""
        last_season = any(line.season == self.year - 1 and line.level is Level.MAJORS for line in facts.past)
        return bool(facts.games or last_season or facts.published_by(Publisher.STEAMER))

    def _lineups(self) -> dict[tuple[str, str], tuple[int, ...]]:
        rows = read_table(self._archive.data, f"batter_games/{self.year}", "game_id team batter_id slot start_position")
        lineups: dict[tuple[str, str], tuple[int, ...]] = {}
        if rows is not None:
            rows = rows[rows.start_position.notna()].sort_values("slot")
            for game_id, team, batter_id in zip(rows.game_id, rows.team, rows.batter_id, strict=True):
                lineups[game_id, team] = (*lineups.get((game_id, team), ()), batter_id)
        return lineups


def _game(row: dict[Hashable, Any], year: int, lineups: dict[tuple[str, str], tuple[int, ...]]) -> Game:
    day, home_id = date.fromisoformat(row["date"]), TEAM_IDS[row["home_team"]]
    played = pd.notna(row["home_score"]) and pd.notna(row["away_score"])

    def whole(column: str) -> int:
        return int(row[column]) if pd.notna(row.get(column)) else 0

    return Game(
        id=(day.timetuple().tm_yday * 3 + whole("game_number")) * 200 + home_id,  # From nothing but this game.
        season=year,
        day=day,
        number=max(whole("game_number"), 1),
        kind=GameKind.REGULAR,
        state=GameState.FINAL if played else GameState.SCHEDULED,
        starts_at=datetime.combine(day, time(), UTC),
        home_id=home_id,
        away_id=TEAM_IDS[row["away_team"]],
        home_score=whole("home_score"),
        away_score=whole("away_score"),
        home_starter_id=whole("home_starter_id"),
        away_starter_id=whole("away_starter_id"),
        home_lineup=lineups.get((row["game_id"], row["home_team"]), ()),
        away_lineup=lineups.get((row["game_id"], row["away_team"]), ()),
    )
