"""Finding minor leaguers and their lines. The directory holds few of them, so this asks MLB."""

import asyncio
import re
from contextlib import suppress

from msgspec import structs

from bot.app import App
from bot.services.caller import Caller
from bot.services.official.history import ensure_history, ensure_player, search_players
from bot.services.players import find_player, suggest_players
from core.errors import Refusal
from core.people import Player, SeasonLine
from core.reading.names import NameIndex
from core.reading.text import quote
from storage.facts import past_lines

_SUGGESTIONS = 25
_SHORTEST_SEARCH = 4
_SUGGESTING_SECONDS = 1.5
_LOOKUP_SECONDS = 10.0
_LONGEST_NAME = 100


async def find_at_any_level(app: App, caller: Caller, text: str) -> Player:
    """Return the one player meant: the server's own, a major leaguer or a minor leaguer."""
    text = " ".join(text[:_LONGEST_NAME].split())
    known: Player | None = None
    with suppress(Refusal):
        known = await find_player(app, caller, text)
    key = re.fullmatch("#?([0-9]{1,10})", text)
    # A bare name can belong to a major leaguer and to a prospect, so only these settle it.
    if known and (key or known.is_custom or known.label == text):
        return known
    if key:
        if player := await ensure_player(app, int(key[1]), _LOOKUP_SECONDS):
            return player
        raise Refusal("MLB did not tell me who that is. Try again, or type his full name.")
    try:
        found = await _search(app, text)
    except Refusal:
        if known:
            return known
        raise
    candidates = {player.id: player for player in [*found, *app.directory.names.search(text)]}
    if not candidates:
        raise Refusal(f"I can't find {quote(text)} in the majors or the minors. Try his full name, as MLB spells it.")
    # The index prefers recent major leaguers, which would hide their namesakes.
    names = NameIndex(structs.replace(player, last_season=0) for player in candidates.values())
    return candidates[names.resolve(text).id]


async def suggest_at_any_level(app: App, scope_id: int, text: str) -> list[Player]:
    suggestions, found = await suggest_players(app, scope_id, text), []
    if len(text.strip()) >= _SHORTEST_SEARCH:
        with suppress(Refusal, TimeoutError):
            found = await asyncio.wait_for(_search(app, text), _SUGGESTING_SECONDS)
    return list({player.id: player for player in [*found, *suggestions]}.values())[:_SUGGESTIONS]


async def career_lines(app: App, player: Player) -> list[SeasonLine]:
    """Return his lines at every level, as stored if MLB cannot bring them up to date."""
    if player.is_custom:
        return []
    stored = app.directory.players.get(player.id) or await ensure_player(app, player.id, _LOOKUP_SECONDS)
    is_fresh = stored is not None and await ensure_history(app, stored, patience=_LOOKUP_SECONDS)
    async with app.db.read() as connection:
        lines = await past_lines(connection, [player.id])
    if not (lines or is_fresh):
        raise Refusal(
            f"MLB is not answering, so I don't have {player.name}'s record. Try again soon, or type his line, "
            "such as level `Double-A`, pa `450` and woba `.370`."
        )
    return lines


async def _search(app: App, text: str) -> list[Player]:
    name = text.partition("(")[0].strip().casefold()
    if not (name and app.mlb):
        return []
    found: list[Player] | None = app.lookups.get(name)
    if found is None:
        found = app.lookups[name] = await search_players(app, name)
    return found
