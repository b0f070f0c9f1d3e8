"""Finding minor leaguers and their lines. The directory holds few of them, so this asks MLB."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from typing import TypeVar

from msgspec import structs

from bot.app import App
from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError, NotFound
from bot.services.caller import Caller
from bot.services.players import find_player, suggest_players
from core.errors import Refusal
from core.people import Player, SeasonLine
from core.reading.names import NameIndex
from core.reading.text import quote

log = logging.getLogger(__name__)

_Item = TypeVar("_Item")
_SUGGESTIONS = 25
_SHORTEST_SEARCH = 4
_SUGGESTING_SECONDS = 1.5
_LONGEST_NAME = 100


async def find_at_any_level(app: App, caller: Caller, text: str) -> Player:
    """Return the one player meant: the server's own, a major leaguer or a minor leaguer."""
    text = " ".join(text[:_LONGEST_NAME].split())
    known: Player | None = None
    with suppress(Refusal):
        known = await find_player(app, caller, text)
    key = text.removeprefix("#")
    is_key = key.isascii() and key.isdigit() and len(key) < 10
    # A bare name can belong to a major leaguer and to a prospect, so only these settle it.
    if known and (is_key or known.is_custom or known.label == text):
        return known
    if is_key:
        found = await _ask(app, ("person", key), lambda mlb: mlb.people([int(key)]))
        candidates = [_placed(app, player) for player in found]
    else:
        try:
            candidates = await _search(app, text)
        except Refusal:
            if known:
                return known
            raise
    candidates = list({player.id: player for player in [*candidates, *app.directory.names.search(text)]}.values())
    if not candidates:
        raise Refusal(f"I can't find {quote(text)} in the majors or the minors. Try his full name, as MLB spells it.")
    # The index prefers recent major leaguers, which would hide their namesakes.
    chosen = NameIndex(structs.replace(player, last_season=0) for player in candidates).resolve(key)
    return next(player for player in candidates if player.id == chosen.id)


async def suggest_at_any_level(app: App, scope_id: int, text: str) -> list[Player]:
    suggestions, found = await suggest_players(app, scope_id, text), []
    if len(text.strip()) >= _SHORTEST_SEARCH:
        with suppress(Refusal, TimeoutError):
            found = await asyncio.wait_for(_search(app, text[:_LONGEST_NAME]), _SUGGESTING_SECONDS)
    return list({player.id: player for player in [*found, *suggestions]}.values())[:_SUGGESTIONS]


async def minor_league_lines(app: App, player: Player) -> list[SeasonLine]:
    """Return his lines by season, level and club, at most ten minutes old."""
    if player.is_custom:
        return []
    return await _ask(app, ("minors", player.id), lambda mlb: mlb.careers([player.id], minors=True))


async def _search(app: App, text: str) -> list[Player]:
    name = text.partition("(")[0].strip().casefold()
    found = await _ask(app, ("search", name), lambda mlb: mlb.search(name)) if name else []
    return [_placed(app, player) for player in found]


def _placed(app: App, player: Player) -> Player:
    team = app.directory.teams.get(player.team_id or 0)
    placed = structs.replace(player, team=team.abbreviation, level=team.level) if team else player
    return app.directory.players.get(player.id, placed)


async def _ask(app: App, key: Hashable, request: Callable[[MlbClient], Awaitable[list[_Item]]]) -> list[_Item]:
    answer: list[_Item] | None = app.lookups.get(key)
    if answer is None:
        try:
            answer = app.lookups[key] = await request(app.mlb) if app.mlb else []
        except NotFound:
            return []
        except FeedError as error:
            log.warning("Could not look up a minor leaguer: %s", error)
            raise Refusal("MLB is not answering just now, so I cannot look him up. Please try again soon.") from error
    return answer
