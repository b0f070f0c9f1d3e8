"""Who is headed for the top of a league, or of a club."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.seasons.directory import Directory
from bot.seasons.league import LeagueOutlooks
from bot.seasons.teams import find_team
from bot.ui.caller import Caller
from core.clubs.formats import ROW, division_of
from core.errors import Refusal
from core.outcomes import Role
from core.outlook import Outlook, project_all
from core.people import Player, Season, Team
from core.projection import Projection
from core.stats import TIME_STAT, Stat
from core.titles import contenders, lowest_leads, qualifying_chance, title_chances
from storage.database import Database
from storage.facts import spoiler_delay

MAJORS = "MLB"
_CLUB_ROWS = 12
_LIKELY_TO_QUALIFY = 0.3

Players = Sequence[tuple[Player, Outlook]]


class Contender(NamedTuple):
    player: Player
    projection: Projection
    chance: float  # Of the title.
    may_qualify: bool


@dataclass(frozen=True)
class TitleRace:
    league: str  # "AL", "NL" or `MAJORS`.
    stat: Stat
    season: Season
    contenders: Sequence[Contender]  # The best projection first.

    @property
    def listed(self) -> list[Contender]:
        """Those whom a leaderboard would show."""
        return [each for each in self.contenders if each.may_qualify]

    @property
    def is_over(self) -> bool:
        return all(each.projection.is_done for each in self.contenders)


@dataclass(frozen=True)
class ClubLines:
    team: Team
    stat: Stat
    season: Season
    players: Players  # The busiest, in order of the stat.


@dataclass
class Leaders:
    db: Database
    directory: Directory
    league: LeagueOutlooks

    async def of_leagues(self, caller: Caller, stat: Stat) -> list[TitleRace]:
        players = await self._players(caller, stat.role)
        names = sorted({self.league_of(player) for player, _ in players} - {MAJORS}) or [MAJORS]
        races = [await asyncio.to_thread(self._race, name, stat, players) for name in names]
        if not (races := [race for race in races if race.listed]):
            raise Refusal("The bot has too few players from MLB to rank yet. `/status` says why.")
        return races

    async def race_of(self, caller: Caller, stat: Stat, player: Player, outlook: Outlook, league: str) -> TitleRace:
        """Return a race with this player in it, as the caller sees him, however long his odds."""
        others = [pair for pair in await self._players(caller, stat.role) if pair[0].id != player.id]
        return await asyncio.to_thread(self._race, league, stat, others, [(player, outlook)])

    async def of_club(self, caller: Caller, stat: Stat, team_text: str) -> ClubLines:
        team = find_team(self.directory, team_text)
        if not (players := await self._players(caller, stat.role, team)):
            raise Refusal(f"The bot has no {stat.role}s for the {team.club} yet. `/status` says why.")

        def ranked() -> Players:
            def figures(by: Stat, among: Players) -> dict[int, float]:
                found = project_all(by, [outlook for _, outlook in among])
                return {player.id: each.expected for (player, _), each in zip(among, found, strict=True)}

            # A closer is not among the busiest, but leads in saves.
            picked = figures(stat if stat.is_count else TIME_STAT[stat.role], players)
            time = figures(TIME_STAT[stat.role], players)
            shown = sorted(players, key=lambda pair: (-round(picked[pair[0].id]), -time[pair[0].id]))[:_CLUB_ROWS]
            value = figures(stat, shown)
            return sorted(shown, key=lambda pair: value[pair[0].id], reverse=not lowest_leads(stat))

        return ClubLines(team, stat, self.directory.season(), await asyncio.to_thread(ranked))

    def league_of(self, player: Player) -> str:
        team = self.directory.teams.get(player.team_id or 0)
        club = (team and team.parent_id) or player.team_id
        return division_of(club, self.directory.season().year).split()[0] if club in ROW else MAJORS

    async def _players(self, caller: Caller, role: Role, team: Team | None = None) -> Players:
        async with self.db.read() as connection:
            delay = await spoiler_delay(connection, caller.channel_ids)
        among = {player.id for player in self.directory.players.values() if player.team_id == team.id} if team else None
        return await self.league.now(role, among=among, held_back=bool(delay))

    def _race(self, league: str, stat: Stat, players: Players, also: Players = ()) -> TitleRace:
        season = self.directory.season()
        players = [pair for pair in players if league in (MAJORS, self.league_of(pair[0]))]
        places = contenders(stat, [outlook for _, outlook in players], season.games) if players else []
        if not (field := [*also, *(players[place] for place in places)]):
            return TitleRace(league, stat, season, ())
        chances = title_chances(stat, [outlook for _, outlook in field], season.games).tolist()
        rows = [
            Contender(
                player,
                outlook.project(stat),
                chance,
                stat.is_count or max(qualifying_chance(stat.role, outlook, season.games), chance) >= _LIKELY_TO_QUALIFY,
            )
            for (player, outlook), chance in zip(field, chances, strict=True)
        ]
        rows.sort(key=lambda row: row.projection.expected, reverse=not lowest_leads(stat))
        return TitleRace(league, stat, season, rows)
