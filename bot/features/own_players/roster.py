"""Adding, renaming and removing a server's own players."""

from msgspec import structs

from bot.seasons.players import PLAYER_KEY, PlayerFinder
from bot.ui.caller import Caller
from core.errors import Refusal
from core.outcomes import Role
from core.people import Player
from storage import custom_players
from storage.database import Database

MAX_OWN_PLAYERS = 200
MAX_NAME_LENGTH = 60


async def add_player(
    db: Database, finder: PlayerFinder, caller: Caller, name: str, season_pa: int, role: Role
) -> Player:
    async with db.write() as connection:
        others = await custom_players.players_of_scope(connection, caller.scope_id)
        if len(others) >= MAX_OWN_PLAYERS:
            raise Refusal(f"A server can have {MAX_OWN_PLAYERS} players of its own. Make room with `/player remove`.")
        position = "P" if role is Role.PITCHER else ""
        player = await custom_players.add_player(
            connection, caller.scope_id, caller.user_id, _new_name(name, others), position, season_pa
        )
    await finder.reload_own_players(caller.scope_id)
    return player


async def rename_player(db: Database, finder: PlayerFinder, caller: Caller, text: str, name: str) -> Player:
    player = await own_player(db, finder, caller, text)
    async with db.write() as connection:
        others = await custom_players.players_of_scope(connection, caller.scope_id)
        name = _new_name(name, [other for other in others if other.id != player.id])
        await custom_players.rename_player(connection, player, name)
    await finder.reload_own_players(caller.scope_id)
    return structs.replace(player, name=name)


async def change_season(db: Database, finder: PlayerFinder, caller: Caller, text: str, season_pa: int) -> Player:
    player = await own_player(db, finder, caller, text)
    async with db.write() as connection:
        await custom_players.set_season_length(connection, player, season_pa)
    await finder.reload_own_players(caller.scope_id)
    return structs.replace(player, season_pa=season_pa)


async def remove_player(db: Database, finder: PlayerFinder, caller: Caller, text: str) -> Player:
    player = await own_player(db, finder, caller, text)
    async with db.write() as connection:
        await custom_players.remove_player(connection, player)
    await finder.reload_own_players(caller.scope_id)
    return player


async def own_player(db: Database, finder: PlayerFinder, caller: Caller, text: str) -> Player:
    """Return one of the server's own players that the caller may change."""
    player = await finder.find_player(caller, text)
    if not player.is_custom:
        raise Refusal(f"{player.name} comes from MLB. Only players made with `/player add` can be changed.")
    async with db.read() as connection:
        if not caller.is_moderator and await custom_players.added_by(connection, player) != caller.user_id:
            raise Refusal(f"Only whoever added {player.name}, or a moderator, can change that player.")
    return player


def _new_name(text: str, others: list[Player]) -> str:
    name = " ".join(text.split())
    if not name.isprintable() or not 0 < len(name) <= MAX_NAME_LENGTH or PLAYER_KEY.fullmatch(name):
        raise Refusal(f"A name needs a letter, and at most {MAX_NAME_LENGTH} characters, such as `Kim Do-yeong`.")
    if any(other.name.casefold() == name.casefold() for other in others):
        raise Refusal(f"This server already has a player named {name}. Add something to tell them apart.")
    return name
