"""Finding minor leaguers and their lines. The directory holds few of them, so this asks MLB."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import TTLCache
from msgspec import structs

from bot.ingest.history import HistoryFetcher
from bot.mlb.client import SEARCH_RESULTS, MlbClient
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder
from bot.ui.caller import Caller
from core.errors import Refusal
from core.people import Player, SeasonLine
from core.reading.names import NameIndex
from core.reading.text import quote
from storage.database import Database
from storage.facts import past_lines

_SUGGESTIONS = 25
_SHORTEST_SEARCH = 4
_TYPING_PAUSE = 0.5
_SUGGESTING_SECONDS = 2.0
_LOOKUP_SECONDS = 10.0
_LONGEST_NAME = 100


@dataclass
class PlayerSearch:
    """Finds players at any level."""

    db: Database
    mlb: MlbClient | None
    directory: Directory
    finder: PlayerFinder
    fetcher: HistoryFetcher
    _lookups: TTLCache[str, list[Player]] = field(default_factory=lambda: TTLCache(2_000, ttl=600))
    _typing: TTLCache[int, str] = field(default_factory=lambda: TTLCache(2_000, ttl=60))  # By server.

    async def find_at_any_level(self, caller: Caller, text: str) -> Player:
        """Return the one player meant: the server's own, a major leaguer or a minor leaguer."""
        text = " ".join(text[:_LONGEST_NAME].split())
        known: Player | None = None
        with suppress(Refusal):
            known = await self.finder.find_player(caller, text)
        key = re.fullmatch("#?([0-9]{1,10})", text)
        # A bare name can belong to a major leaguer and to a prospect, so only these settle it.
        if known and (key or known.is_custom or known.label == text):
            return known
        if key:
            if player := await self.fetcher.ensure_player(int(key[1]), _LOOKUP_SECONDS):
                return player
            raise Refusal("MLB did not tell me who that is. Try again, or type his full name.")
        try:
            found = await self._search(text)
        except Refusal:
            if known:
                return known
            raise
        candidates = {player.id: player for player in [*found, *self.directory.names.search(text)]}
        if not candidates:
            raise Refusal(
                f"I can't find {quote(text)} in the majors or the minors. Try his full name, as MLB spells it."
            )
        # The index prefers recent major leaguers, which would hide their namesakes.
        names = NameIndex(structs.replace(player, last_season=0) for player in candidates.values())
        return candidates[names.resolve(text).id]

    async def suggest_at_any_level(self, scope_id: int, text: str) -> list[Player]:
        suggestions, found = await self.finder.suggest_players(scope_id, text), []
        if len(text.strip()) >= _SHORTEST_SEARCH:
            with suppress(Refusal, TimeoutError):
                found = await asyncio.wait_for(self._search_once_typed(scope_id, text), _SUGGESTING_SECONDS)
        return list({player.id: player for player in [*found, *suggestions]}.values())[:_SUGGESTIONS]

    async def career_lines(self, player: Player) -> list[SeasonLine]:
        """Return his lines at every level, as stored if MLB cannot bring them up to date."""
        if player.is_custom:
            return []
        stored = self.directory.players.get(player.id) or await self.fetcher.ensure_player(player.id, _LOOKUP_SECONDS)
        is_fresh = stored is not None and await self.fetcher.ensure_history(stored, patience=_LOOKUP_SECONDS)
        async with self.db.read() as connection:
            lines = await past_lines(connection, [player.id])
        if not (lines or is_fresh):
            raise Refusal(
                f"MLB is not answering, so I don't have {player.name}'s record. Try again soon, or type his line, "
                "such as level `Double-A`, pa `450` and woba `.370`."
            )
        return lines

    async def _search_once_typed(self, scope_id: int, text: str) -> list[Player]:
        """Search without a request for each keystroke: narrow an earlier answer, or else wait for a pause."""
        name = _searched(text)
        for length in range(len(name), _SHORTEST_SEARCH - 1, -1):
            found = self._lookups.get(name[:length])
            if found is not None and (length == len(name) or len(found) < SEARCH_RESULTS):
                return found if length == len(name) else NameIndex(found).search(name)
        self._typing[scope_id] = name
        await asyncio.sleep(_TYPING_PAUSE)
        return await self._search(text) if self._typing.get(scope_id) == name else []

    async def _search(self, text: str) -> list[Player]:
        name = _searched(text)
        if not (name and self.mlb):
            return []
        found: list[Player] | None = self._lookups.get(name)
        if found is None:
            found = self._lookups[name] = await self.fetcher.search_players(name)
        return found


def _searched(text: str) -> str:
    return text.partition("(")[0].strip().casefold()
