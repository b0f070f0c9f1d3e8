"""Reading afresh the counts that the first release saved, which turned a final total into a rate.

Each is read from what was typed, against the house as it stood then. Finished contests are left as they are,
and so are a server's own players, whose seasons have a known length.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import HOUR, Clock, baseball_day
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder
from bot.seasons.record_book import RecordBook
from bot.seasons.records import Record
from bot.tasks import first_of
from core.contest.scoring import Call, GameLog
from core.contest.totals import TotalStakes
from core.outcomes import Role
from core.priors import Prior
from core.reweighting import weigh
from storage import calls, priors
from storage.database import Database

_COUNTS = ("hr", "hits", "p_so", "p_hr")
_AT_A_TIME = 50
_LONGEST_WAIT = 6 * HOUR  # A source may never come.


@dataclass
class Rereader:
    clock: Clock
    db: Database
    directory: Directory
    finder: PlayerFinder
    book: RecordBook

    async def reread_after(self, fetched: asyncio.Event) -> None:
        """Wait for the data that an upgrade fetches, or its effect on the house would count for or against the fan."""
        await first_of(fetched.wait(), self.clock.sleep(_LONGEST_WAIT))
        await self.reread()

    async def reread(self) -> None:
        """Convert whatever is left to convert. Until then a prior keeps its old meaning."""
        while await self._reread_calls():
            pass
        seasons, last_id = {self.directory.season().year, self.clock.today().year}, 0
        while True:
            async with self.db.read() as connection:
                old = await priors.priors_of_first_release(connection, _COUNTS, seasons, last_id, _AT_A_TIME)
                held = [(prior, await self._record(connection, prior.player_id, prior.stat.role)) for prior in old]
            if not old:
                return
            new = await asyncio.to_thread(self._on_totals, [(p, r) for p, r in held if p.season == r.season])
            async with self.db.write() as connection:
                for prior in new:
                    await priors.restate(connection, prior)
            last_id = old[-1].id

    async def _reread_calls(self) -> bool:
        restaked = []
        async with self.db.read() as connection:
            for call in await calls.calls_of_first_release(connection, _COUNTS, _AT_A_TIME):
                versions = await priors.versions_of(connection, call.user_id, call.season, call.player_id)
                record = await self._record(connection, call.player_id, call.stat.role)
                restaked.append(await asyncio.to_thread(self._on_total, call, versions, record))
        if restaked:
            async with self.db.write() as connection:
                for call in restaked:
                    await calls.restake(connection, call)
        return bool(restaked)

    async def _record(self, connection: AsyncConnection, player_id: int, role: Role) -> Record:
        player = (await self.finder.players_named(connection, [player_id]))[player_id]
        return (await self.book.load_records(connection, [(player, role)]))[0]

    def _on_totals(self, held: Sequence[tuple[Prior, Record]]) -> list[Prior]:
        then = [
            record.at_start() if prior.terms.preseason else self.book.as_of(record, _moment(prior.saved_at))
            for prior, record in held
        ]
        new = []
        for (prior, _), outlook in zip(held, self.book.outlooks(then), strict=True):
            weights = weigh(prior.terms.guesses, outlook.project(prior.stat))
            new.append(structs.replace(prior, terms=structs.replace(prior.terms, humps=(), mix=(), weights=weights)))
        return new

    def _on_total(self, call: Call, versions: Sequence[Prior], record: Record) -> Call:
        """Return the call on its total, or as it is if its prior gave a `season_pa` or can no longer be found."""
        alike = (p for p in versions if p.stat is call.stat and p.terms.guesses == call.stakes.guesses)
        prior = next((p for p in alike if p.saved_at <= call.started_at), None)
        if prior is None or prior.terms.season_pa or call.season != record.season:
            return call
        terms = (prior if prior.on_total else self._on_totals([(prior, record)])[0]).terms
        begun = GameLog(record.official).games_begun_by(call.started_at)
        then = self.book.rewound(record, baseball_day(_moment(call.started_at)), begun)
        house = self.book.outlooks([then])[0].project(call.stat)
        stakes = TotalStakes.freeze(terms.guesses, terms.weights, house, call.started_at, then.line)
        return structs.replace(call, stakes=stakes)


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
