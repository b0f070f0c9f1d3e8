"""Finding the player that a fan means, and keeping a server's own."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.app import App
from bot.services.caller import Caller
from core.errors import Refusal
from core.outcomes import Role
from core.people import Player
from core.reading.names import NameIndex
from core.reading.results import TypedResults
from core.stats import LEAD_STAT, STATS, Stat
from storage import custom_players

MAX_OWN_PLAYERS = 200
MAX_NAME_LENGTH = 60
_SUGGESTIONS = 25
_GONE = "That player is not here any more. Start typing a name, and pick from the list."
_KEY = re.compile(r"#?(-?[0-9]{1,10})")


@dataclass(frozen=True)
class OwnPlayers:
    by_id: dict[int, Player]
    names: NameIndex


def player_key(player_id: int | str) -> str:
    """Return the text by which `find_player` finds exactly this player."""
    return f"#{player_id}"


async def suggest_players(app: App, scope_id: int, text: str) -> list[Player]:
    own = await _own_players(app, scope_id)
    ours = own.names.search(text, _SUGGESTIONS if not app.directory.players else 5) if own.by_id else []
    return [*ours, *app.directory.names.search(text, _SUGGESTIONS - len(ours))]


async def find_player(app: App, caller: Caller, text: str) -> Player:
    """Return the one player meant, of the server's own or MLB's, or refuse."""
    own, text = await _own_players(app, caller.scope_id), " ".join(text.split())
    if key := _KEY.fullmatch(text):
        if player := own.by_id.get(int(key[1])) or app.directory.players.get(int(key[1])):
            return player
        raise Refusal(_GONE)
    for player in own.by_id.values():
        if text.casefold() == player.name.casefold():
            return player
    if not app.directory.players and not own.by_id:
        raise Refusal(
            "The bot has no players from MLB yet. You can add one by hand: `/player add name:Dustin Pedroia`."
        )
    return app.directory.names.resolve(text, also=own.names if own.by_id else None)


async def check_still_here(app: App, connection: AsyncConnection, caller: Caller, player: Player) -> None:
    """Refuse a server's own player who was found in memory, but has since gone, as a restored backup can make him."""
    if player.is_custom and [player] != await custom_players.players_by_id(connection, [player.id]):
        app.own_players.pop(caller.scope_id, None)
        raise Refusal(_GONE)


async def players_named(app: App, connection: AsyncConnection, player_ids: Collection[int]) -> dict[int, Player]:
    """Return the players behind stored ids."""
    found = {id_: app.directory.players.get(id_) or Player(id_, f"Player {id_}") for id_ in player_ids}
    if custom := [id_ for id_ in player_ids if id_ < 0]:
        found |= {player.id: player for player in await custom_players.players_by_id(connection, custom)}
    return found


def stat_for(player: Player, key: str | None) -> Stat:
    """Return the stat meant: by default his lead stat, and of HR, K% or BB% the twin that fits his role."""
    if not key:
        return LEAD_STAT[player.roles[0]]
    for stat in (STATS[key], STATS.get(f"p_{key}"), STATS.get(key.removeprefix("p_"))):
        if stat and stat.role in player.roles:
            return stat
    role = player.roles[0]
    raise Refusal(
        f"{player.name} is a {role}, and I don't project a {role}'s {STATS[key].noun}. Try `{LEAD_STAT[role].label}`."
    )


def stat_for_results(player: Player, key: str | None, typed: TypedResults) -> tuple[str | None, Role]:
    """Return the stat asked for, and the role in which he made the results. A two-way player bats unless told."""
    if len(player.roles) == 1:
        return key, player.roles[0]
    if typed.is_pitching:
        return f"p_{key}" if f"p_{key}" in STATS else key, Role.PITCHER
    return key, STATS[key].role if key else Role.HITTER


async def add_player(app: App, caller: Caller, name: str, season_pa: int, role: Role) -> Player:
    async with app.db.write() as connection:
        others = await custom_players.players_of_scope(connection, caller.scope_id)
        if len(others) >= MAX_OWN_PLAYERS:
            raise Refusal(f"A server can have {MAX_OWN_PLAYERS} players of its own. Make room with `/player remove`.")
        position = "P" if role is Role.PITCHER else ""
        player = await custom_players.add_player(
            connection, caller.scope_id, caller.user_id, _new_name(name, others), position, season_pa
        )
    await _reload_own_players(app, caller.scope_id)
    return player


async def rename_player(app: App, caller: Caller, text: str, name: str) -> Player:
    player = await own_player(app, caller, text)
    async with app.db.write() as connection:
        others = await custom_players.players_of_scope(connection, caller.scope_id)
        name = _new_name(name, [other for other in others if other.id != player.id])
        await custom_players.rename_player(connection, player, name)
    await _reload_own_players(app, caller.scope_id)
    return structs.replace(player, name=name)


async def remove_player(app: App, caller: Caller, text: str) -> Player:
    player = await own_player(app, caller, text)
    async with app.db.write() as connection:
        await custom_players.remove_player(connection, player)
    await _reload_own_players(app, caller.scope_id)
    return player


async def own_player(app: App, caller: Caller, text: str) -> Player:
    """Return one of the server's own players that the caller may change."""
    player = await find_player(app, caller, text)
    if not player.is_custom:
        raise Refusal(f"{player.name} comes from MLB. Only players made with `/player add` can be changed.")
    async with app.db.read() as connection:
        if not caller.is_moderator and await custom_players.added_by(connection, player) != caller.user_id:
            raise Refusal(f"Only whoever added {player.name}, or a moderator, can change him.")
    return player


async def _own_players(app: App, scope_id: int) -> OwnPlayers:
    return app.own_players.get(scope_id) or await _reload_own_players(app, scope_id)


async def _reload_own_players(app: App, scope_id: int) -> OwnPlayers:
    async with app.db.read() as connection:
        players = await custom_players.players_of_scope(connection, scope_id)
    own = app.own_players[scope_id] = OwnPlayers({player.id: player for player in players}, NameIndex(players))
    return own


def _new_name(text: str, others: list[Player]) -> str:
    name = " ".join(text.split())
    if not name.isprintable() or not 0 < len(name) <= MAX_NAME_LENGTH or _KEY.fullmatch(name):
        raise Refusal(f"A name needs a letter, and at most {MAX_NAME_LENGTH} characters, such as `Kim Do-yeong`.")
    if any(other.name.casefold() == name.casefold() for other in others):
        raise Refusal(f"This server already has a player named {name}. Add something to tell them apart.")
    return name
