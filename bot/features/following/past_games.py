"""Finding the finished game that `/recap` means, as far as the channel may know of it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.features.following.recaps import Interest, Recap, Recapper, Rows, interests_of, rows_for
from bot.features.following.showings import box_of
from bot.features.projections.subjects import Projector
from bot.ingest.games import GameRecorder
from bot.ingest.watcher import Watcher
from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError
from bot.seasons.directory import Directory
from bot.seasons.teams import find_team
from bot.ui.caller import Caller
from core.errors import Refusal
from core.reading.dates import parse_day
from storage import official, team_games
from storage.database import Database
from storage.facts import spoiler_delay
from storage.follows import follows_in
from storage.official import StoredFeed

_FETCH_SECONDS = 10.0
_OLD_NEWS = 3600  # Seconds after its last play, from when a game is no spoiler however late the bot read it.


@dataclass
class PastGames:
    """Finds finished games."""

    clock: Clock
    db: Database
    mlb: MlbClient | None
    directory: Directory
    projector: Projector
    recorder: GameRecorder
    recapper: Recapper

    async def find_recap(
        self,
        caller: Caller,
        watcher: Watcher,
        *,
        team: str | None = None,
        player: str | None = None,
        day_text: str | None = None,
        number: int | None = None,
        stat_key: str | None = None,
    ) -> tuple[Recap, Rows]:
        """Recap the latest game of a team, of a player or, with neither, of what the channel follows."""
        interests = await self._interests(caller, team, player, stat_key)
        day = parse_day(day_text, self.clock.today()) if day_text else None
        teams, players = ({i.target_id for i in interests if i.is_team is is_team} for is_team in (True, False))
        async with self.db.read() as connection:
            game_ids = await team_games.latest(connection, teams, players, self.directory.season().year, day, number)
            delay = await spoiler_delay(connection, (caller.channel_id, caller.parent_id))
        for game_id in game_ids:
            await self._read_if_new(game_id, watcher)
            async with self.db.read() as connection:
                reading = await official.feed_of(connection, game_id)
                if may_know_result(reading, self.clock.now().timestamp(), delay):
                    return await self._recap_of(connection, caller, game_id, reading, interests)
        raise Refusal(_nothing_found(day, number))

    async def _interests(
        self, caller: Caller, team: str | None, player: str | None, stat_key: str | None
    ) -> list[Interest]:
        named = [Interest(True, find_team(self.directory, team).id, stat_key)] if team else []
        named += [Interest(False, (await self.projector.ready_player(caller, player)).id, stat_key)] if player else []
        if named:
            return named
        async with self.db.read() as connection:
            follows = await follows_in(connection, caller.scope_id)
        for place in (caller.channel_id, caller.parent_id):
            if here := interests_of(follow for follow in follows if follow.channel_id == place):
                return [interest._replace(stat_key=stat_key or interest.stat_key) for interest in here]
        raise Refusal("This channel follows nobody, so say whose game you mean: `/recap team:Red Sox`.")

    async def _read_if_new(self, game_id: int, watcher: Watcher) -> None:
        """Fetch a game that ended before the bot was installed."""
        async with self.db.read() as connection:
            if not self.mlb or (await official.games_by_id(connection, [game_id]))[game_id].is_read:
                return
        with suppress(FeedError, TimeoutError):
            async with asyncio.timeout(_FETCH_SECONDS):
                await self.recorder.record_snapshot(await self.mlb.game(game_id), watcher, followed=False)
                return
        raise Refusal("That game is from before the bot's records, and MLB is not answering. Try again later.")

    async def _recap_of(
        self, connection: AsyncConnection, caller: Caller, game_id: int, reading: StoredFeed, interests: list[Interest]
    ) -> tuple[Recap, Rows]:
        game = (await official.games_by_id(connection, [game_id]))[game_id].game
        box = box_of(self.directory, game, reading.plays, await official.lines_of_game(connection, game_id))
        rows = rows_for(box, interests)
        return await self.recapper.work_out_recap(connection, box, rows, [caller.scope_id]), rows


def may_know_result(reading: StoredFeed, now: float, delay: int) -> bool:
    """Say whether a game has ended, for a channel with this spoiler delay."""
    if not reading.settled or reading.final_at is None:
        return False
    last_play = reading.plays[-1].ended_at if reading.plays else None
    return not delay or reading.final_at <= now - delay or bool(last_play and last_play.timestamp() < now - _OLD_NEWS)


def _nothing_found(day: date | None, number: int | None) -> str:
    if day or number:
        return "No such finished game is on record. Leave out `date` and `game` for the latest one."
    return "No finished game is on record yet. `/status` shows the next one, and `/project` where anyone stands."
