"""Working out entries' points from the official record, a few players at a time and off the event loop."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import inf
from operator import itemgetter

from bot.clock import Clock
from bot.ui.caller import Caller
from core.batches import batched
from core.contest.scoring import Call, GameLog, Score, score
from core.games import GameLine
from core.ledger import as_seen
from core.people import Level
from storage import calls, facts
from storage.contests import Contest, Place, running_totals
from storage.database import Database

_PLAYERS_AT_ONCE = 12  # Their games are decoded on the event loop.
_CALLS_AT_ONCE = 100
_SCORED_WHILE_A_FAN_WAITS = 60


@dataclass
class Scorer:
    """Scores entries."""

    clock: Clock
    db: Database

    async def rescore_large_contests(self) -> None:
        """Score ahead where a leaderboard would otherwise be slow. Most servers never ask during a game."""
        async with self.db.read() as connection:
            scope_ids = await calls.scopes_behind(connection, _SCORED_WHILE_A_FAN_WAITS)
        for scope_id in scope_ids:
            await self.rescore(scope_id)

    async def rescore(self, scope_id: int) -> None:
        """Bring a server's stored points up to date."""
        async with self.db.read() as connection:
            behind = await calls.unscored_players(connection, scope_id)
        for season, pairs in groupby(behind, itemgetter(0)):
            for player_ids in batched([player_id for _, player_id in pairs], _PLAYERS_AT_ONCE):
                while await self._rescore_some(scope_id, season, player_ids) == _CALLS_AT_ONCE:
                    pass

    async def scores_of(self, entered: Sequence[Call], known_by: float = inf) -> list[Score]:
        """Score entries of one season on the plays that the bot knew of by a moment. Those with none are left out."""
        by_player = defaultdict(list)
        for call in entered:
            by_player[call.player_id].append(call)
        scores = []
        for player_ids in batched(list(by_player), _PLAYERS_AT_ONCE):
            async with self.db.read() as connection:
                games = await facts.season_games(connection, player_ids, entered[0].season)
            batch = [call for player_id in player_ids for call in by_player[player_id]]
            scores += await asyncio.to_thread(_scores, batch, games, known_by)
        return scores

    async def shown_until(self, caller: Caller) -> float:
        """Return the moment after which the caller's channel may not see plays."""
        async with self.db.read() as connection:
            delay = await facts.spoiler_delay(connection, (caller.channel_id, caller.parent_id))
        return self.clock.now().timestamp() - delay if delay else inf

    async def running_places(self, contest: Contest, known_by: float = inf) -> list[Place]:
        await self.rescore(contest.scope_id)
        async with self.db.read() as connection:
            recent = await calls.calls_moved_after(connection, contest.scope_id, contest.season, known_by)
            places = {
                place.user_id: place for place in await running_totals(connection, contest, [c.id for c in recent])
            }
        for each in await self.scores_of(recent, known_by):
            if place := places.get(each.call.user_id):
                places[place.user_id] = place._replace(points=place.points + each.points, calls=place.calls + 1)
        return ranked(list(places.values()))

    async def _rescore_some(self, scope_id: int, season: int, player_ids: Sequence[int]) -> int:
        # Entries are read before results, so a play that lands in between leaves its entries marked.
        async with self.db.read() as connection:
            unscored = await calls.unscored_calls(connection, scope_id, season, player_ids, _CALLS_AT_ONCE)
        if unscored:
            worth = {each.call.id: (each.points, each.results.pa) for each in await self.scores_of(unscored)}
            async with self.db.write() as connection:
                await calls.save_points(connection, [(call, *worth.get(call.id, (0.0, 0))) for call in unscored])
        return len(unscored)


def ranked(places: Sequence[Place]) -> list[Place]:
    """Put the best first. Fans whose points look the same share a rank."""
    ordered = sorted(places, key=lambda place: (-round(place.points, 1), place.since, place.user_id))
    ranks: dict[float, int] = {}
    return [p._replace(rank=ranks.setdefault(round(p.points, 1), rank)) for rank, p in enumerate(ordered, 1)]


def _scores(entered: Sequence[Call], games: Sequence[GameLine], known_by: float) -> list[Score]:
    played = defaultdict(list)
    for game in as_seen(games, known_by):
        if game.level is Level.MAJORS:
            played[game.player_id, game.role].append(game)
    logs = {key: GameLog(found) for key, found in played.items()}
    trials = (log.trial(call) for call in entered if (log := logs.get((call.player_id, call.stat.role))))
    return score([trial for trial in trials if trial])
