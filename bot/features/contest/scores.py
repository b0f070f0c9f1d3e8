"""Working out entries' points from the official record, a few players at a time and off the event loop."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import inf
from operator import itemgetter

from bot.clock import Clock
from bot.features.contest.prices import next_pricing, priced_club, priced_in_hindsight, priced_players
from bot.seasons.directory import Directory
from bot.seasons.races import Races
from bot.seasons.record_book import RecordBook
from bot.seasons.records import Record
from bot.ui.caller import Caller
from core.batches import batched
from core.contest.scoring import TIME_TO_FIX_A_SLIP, Call, GameLog, Score, score
from core.game_lines import GameLine
from core.ledger import as_seen
from core.outcomes import Role
from core.people import Level
from storage import calls, facts
from storage.contests import Contest, Place, running_totals
from storage.database import Database

_PLAYERS_AT_ONCE = 12  # Their games are decoded on the event loop.
_CALLS_AT_ONCE = 100
_SCORED_WHILE_A_FAN_WAITS = 60

SubjectKey = tuple[int, Role | None]  # A player in one role, or a club.


@dataclass
class Scorer:
    """Scores entries."""

    clock: Clock
    db: Database
    directory: Directory
    book: RecordBook
    races: Races

    async def work_ahead(self) -> None:
        """Close the calls that have ended, and score ahead where a leaderboard would otherwise be slow."""
        await self._mark_due(None)
        async with self.db.read() as connection:
            recently = self.clock.now().timestamp() - TIME_TO_FIX_A_SLIP
            scope_ids = await calls.scopes_behind(connection, _SCORED_WHILE_A_FAN_WAITS, recently)
        for scope_id in scope_ids:
            await self.rescore(scope_id)

    async def rescore(self, scope_id: int) -> None:
        """Bring a server's stored points up to date."""
        await self._mark_due(scope_id)
        async with self.db.read() as connection:
            behind = await calls.unscored_players(connection, scope_id)
        for season, pairs in groupby(behind, itemgetter(0)):
            for player_ids in batched([player_id for _, player_id in pairs], _PLAYERS_AT_ONCE):
                while await self._rescore_some(scope_id, season, player_ids) == _CALLS_AT_ONCE:
                    pass

    async def scores_of(self, entered: Sequence[Call], known_by: float = inf) -> list[Score]:
        """Score entries of one season on the plays that the bot knew of by a moment. Those with none are left out."""
        return (await self._scored(entered, known_by, reprice=known_by < inf))[1]

    async def shown_until(self, caller: Caller) -> float:
        """Return the moment after which the caller's channel may not see plays."""
        async with self.db.read() as connection:
            delay = await facts.spoiler_delay(connection, caller.channel_ids)
        return self.clock.now().timestamp() - delay if delay else inf

    async def running_places(self, contest: Contest, known_by: float = inf) -> list[Place]:
        await self.rescore(contest.scope_id)
        async with self.db.read() as connection:
            about = (contest.scope_id, contest.season, known_by)
            recent = await calls.calls_moved_after(connection, *about) if known_by < inf else []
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
            priced, scores = await self._scored(unscored, inf, reprice=True)
            worth = {each.call.id: (each.points, max(each.results.pa, 1)) for each in scores}
            now = self.clock.now().timestamp()
            rows = [(call, *worth.get(call.id, (0.0, 0)), next_pricing(call, now)) for call in priced]
            async with self.db.write() as connection:
                await calls.save_points(connection, rows)
        return len(unscored)

    async def _mark_due(self, scope_id: int | None) -> None:
        now = self.clock.now().timestamp()
        async with self.db.read() as connection:
            any_due = await calls.any_due(connection, now, scope_id)
        if any_due:
            async with self.db.write() as connection:
                await calls.mark_due(connection, now, scope_id)

    async def _scored(
        self, entered: Sequence[Call], known_by: float, *, reprice: bool
    ) -> tuple[list[Call], list[Score]]:
        """Return the calls, with new prices if asked for, and the scores of those that have any."""
        by_player, now = defaultdict(list), self.clock.now().timestamp()
        for call in entered:
            is_current = call.season == self.directory.season().year
            if reprice and call.stat.is_club and is_current:
                call = await priced_club(self.races, call, now, max(now - known_by, 0))
            by_player[call.player_id].append(call)
        priced, scores = [], []
        for player_ids in batched(list(by_player), _PLAYERS_AT_ONCE):
            batch = [call for player_id in player_ids for call in by_player[player_id]]
            games, records = await self._results(batch, known_by)
            found = await asyncio.to_thread(self._score_batch, batch, games, records if reprice else None, now)
            priced += found[0]
            scores += found[1]
        return priced, scores

    async def _results(
        self, entered: Sequence[Call], known_by: float
    ) -> tuple[dict[SubjectKey, Sequence[GameLine]], dict[SubjectKey, Record]]:
        """Return each player's games and, where the house can price a total of his, his record."""
        season, players = entered[0].season, self.directory.players
        parts = {(call.player_id, call.stat.role): None for call in entered if not call.stat.is_club}
        priceable = {_part(call) for call in entered if call.on_total and season == self.directory.season().year}
        wanted = [(players[id_], role) for id_, role in parts if (id_, role) in priceable and id_ in players]
        async with self.db.read() as connection:
            loaded = await self.book.load_records(connection, wanted)
            records: dict[SubjectKey, Record] = {(record.player.id, record.role): record for record in loaded}
            others = {id_ for id_, role in parts if (id_, role) not in records}
            lines = await facts.season_games(connection, others, season) if others else []
        if known_by < inf:
            records = {part: replace(r, official=tuple(as_seen(r.official, known_by))) for part, r in records.items()}
        games: dict[SubjectKey, list[GameLine]] = defaultdict(list)
        for game in as_seen(lines, known_by):
            if game.level is Level.MAJORS:
                games[game.player_id, game.role].append(game)
        return {**games, **{part: record.official for part, record in records.items()}}, records

    def _score_batch(
        self,
        entered: Sequence[Call],
        games: Mapping[SubjectKey, Sequence[GameLine]],
        records: Mapping[SubjectKey, Record] | None,
        now: float,
    ) -> tuple[list[Call], list[Score]]:
        logs = defaultdict(GameLog, {part: GameLog(found) for part, found in games.items()})
        priced = {call.id: call for call in entered}
        if records is not None:
            totals = [call for call in entered if call.on_total and not call.stat.is_club]
            held = [(call, records[_part(call)]) for call in totals if _part(call) in records]
            priced |= {call.id: call for call in priced_players(self.book, held, now)}
            past = [call for call in totals if call.season < self.directory.season().year]
            priced |= {call.id: priced_in_hindsight(call, logs[_part(call)], now) for call in past}
        played = (logs[_part(call)].played(call) for call in priced.values())
        return list(priced.values()), score([each for each in played if each])


def ranked(places: Sequence[Place]) -> list[Place]:
    """Put the best first. Fans whose points look the same share a rank."""
    ordered = sorted(places, key=lambda place: (-round(place.points, 1), place.since, place.user_id))
    ranks: dict[float, int] = {}
    return [p._replace(rank=ranks.setdefault(round(p.points, 1), rank)) for rank, p in enumerate(ordered, 1)]


def _part(call: Call) -> SubjectKey:
    return call.player_id, call.stat.player_role
