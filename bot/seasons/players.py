"""Finding the player that a fan means."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from cachetools import TTLCache
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.seasons.directory import Directory
from bot.ui.caller import Caller
from core.errors import Refusal
from core.outcomes import Role
from core.own_players import is_amateur
from core.people import Level, Player
from core.reading.clubs import clubs_called
from core.reading.names import NameIndex
from core.reading.results import TypedResults, parse_results
from core.reading.text import quote
from core.stats import LEAD_STAT, STATS, Stat
from storage import custom_players
from storage.database import Database

_SUGGESTIONS = 25
_GONE = "That player is not here any more. Start typing a name, and pick from the list."
PLAYER_KEY = re.compile(r"#?(-?[0-9]{1,10})")


@dataclass(frozen=True)
class OwnPlayers:
    by_id: dict[int, Player]
    names: NameIndex


def player_key(player_id: int | str) -> str:
    """Return the text by which `find_player` finds exactly this player."""
    return f"#{player_id}"


@dataclass
class PlayerFinder:
    """Finds players among MLB's and a server's own."""

    db: Database
    directory: Directory
    _own_players: TTLCache[int, OwnPlayers] = field(default_factory=lambda: TTLCache(2_000, ttl=600))

    async def suggest_players(self, scope_id: int, text: str) -> list[Player]:
        own = await self._own(scope_id)
        ours = own.names.search(text, _SUGGESTIONS if not self.directory.players else 5) if own.by_id else []
        return [*ours, *self.directory.names.search(text, _SUGGESTIONS - len(ours))]

    async def find_player(self, caller: Caller, text: str) -> Player:
        """Return the one player meant, of the server's own or MLB's, or refuse."""
        text = " ".join(text.split())
        if key := PLAYER_KEY.fullmatch(text):
            id_ = int(key[1])
            if player := self.directory.players.get(id_) or (await self._own(caller.scope_id)).by_id.get(id_):
                return player
            raise Refusal(_GONE)
        own = await self._own(caller.scope_id)
        for player in own.by_id.values():
            if text.casefold() == player.name.casefold():
                return player
        if not self.directory.players and not own.by_id:
            raise Refusal(
                "The bot has no players from MLB yet. You can add one by hand: `/player add name:Dustin Pedroia`."
            )
        try:
            return self.directory.names.resolve(text, also=own.names if own.by_id else None)
        except Refusal:
            if not (clubs := clubs_called(text)):
                raise
            if len(clubs) > 1:
                raise Refusal(f"{quote(text)} could be more than one club. Type its whole name.") from None
            raise Refusal(f"{quote(text)} is a club, and this is for players. Try `/team`.") from None

    async def recognized(self, caller: Caller, text: str) -> Player | None:
        """Return the player, if the text is enough to tell."""
        try:
            return await self.find_player(caller, text) if text else None
        except Refusal:
            return None

    async def check_still_here(self, connection: AsyncConnection, caller: Caller, player: Player) -> None:
        """Refuse a server's own player who was found in memory, but has since gone, as after a restore."""
        if player.is_custom and [player] != await custom_players.players_by_id(connection, [player.id]):
            self._own_players.pop(caller.scope_id, None)
            raise Refusal(_GONE)

    async def players_named(self, connection: AsyncConnection, player_ids: Collection[int]) -> dict[int, Player]:
        """Return the players, or clubs, behind stored ids."""
        known = self.directory.players
        found = {id_: self.club_named(id_) or known.get(id_) or Player(id_, f"Player {id_}") for id_ in player_ids}
        if custom := [id_ for id_ in player_ids if id_ < 0]:
            found |= {player.id: player for player in await custom_players.players_by_id(connection, custom)}
        return found

    def club_named(self, subject_id: int) -> Player | None:
        """Return a major-league club as the subject of a prior, which has only an id and a name."""
        team = self.directory.teams.get(subject_id)
        is_club = team and team.level is Level.MAJORS and subject_id not in self.directory.players
        return Player(team.id, team.club) if team and is_club else None

    async def _own(self, scope_id: int) -> OwnPlayers:
        return self._own_players.get(scope_id) or await self.reload_own_players(scope_id)

    def forget(self, scope_id: int) -> None:
        self._own_players.pop(scope_id, None)

    async def reload_own_players(self, scope_id: int) -> OwnPlayers:
        async with self.db.read() as connection:
            players = await custom_players.players_of_scope(connection, scope_id)
        own = self._own_players[scope_id] = OwnPlayers({player.id: player for player in players}, NameIndex(players))
        return own


def lead_stat(player: Player, role: Role) -> Stat:
    """Home runs say little outside the majors, so a server's own hitters lead with AVG."""
    return STATS["era" if role is Role.PITCHER else "avg" if player.is_custom else "hr"]


def stat_for(player: Player, key: str | None) -> Stat:
    """Return the stat meant: by default his lead stat, and of HR, K% or BB% the twin that fits his role."""
    if not key:
        return lead_stat(player, player.roles[0])
    for stat in (STATS[key], STATS.get(f"p_{key}"), STATS.get(key.removeprefix("p_"))):
        if stat and stat.role in player.roles:
            return stat
    role = player.roles[0]
    raise Refusal(
        f"{player.name} is a {role}, and I don't project a {role}'s {STATS[key].noun}. Try `{LEAD_STAT[role].label}`."
    )


def results_for(player: Player, text: str, key: str | None) -> TypedResults:
    """Read results as his role makes them. A two-way player's are a pitcher's if they or the stat say so."""
    if len(player.roles) == 1:
        return parse_results(text, player.roles[0], is_amateur=is_amateur(player.season_pa))
    return parse_results(text, Role.PITCHER if key and STATS[key].role is Role.PITCHER else None)


def stat_for_results(player: Player, key: str | None, typed: TypedResults) -> tuple[str | None, Role]:
    """Return the stat asked for, and the role in which he made the results. A two-way player bats unless told."""
    if len(player.roles) == 1:
        return key, player.roles[0]
    if typed.is_pitching:
        return f"p_{key}" if f"p_{key}" in STATS else key, Role.PITCHER
    return key, STATS[key].role if key else Role.HITTER
