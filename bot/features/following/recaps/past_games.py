"""Finding the finished game that `/recap` means, as far as the channel may know of it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.features.following.game.interests import Interest, Interests, interests_of
from bot.features.following.game.view import GameView, GameViews
from bot.features.following.recaps.card import for_server, recap_card
from bot.features.following.recaps.recap import Recapper
from bot.features.projections.subjects import Projector
from bot.ingest.games import GameRecorder
from bot.ingest.watcher import Watcher
from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError
from bot.seasons.directory import Directory
from bot.seasons.teams import find_team
from bot.ui.caller import Caller
from bot.ui.card import Card
from core.errors import Refusal
from core.games import Play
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
    views: GameViews
    recapper: Recapper
    watcher: Watcher

    async def find_recap(
        self,
        caller: Caller,
        *,
        team: str | None = None,
        player: str | None = None,
        day_text: str | None = None,
        number: int | None = None,
        stat_key: str | None = None,
    ) -> Card:
        """Recap the latest game of a team, of a player or, with neither, of what the channel follows."""
        interests = await self._interests(caller, team, player, stat_key)
        day = parse_day(day_text, self.clock.today()) if day_text else None
        teams, players = ({i.target_id for i in interests if i.is_team is is_team} for is_team in (True, False))
        async with self.db.read() as connection:
            game_ids = await team_games.latest(connection, teams, players, self.directory.season().year, day, number)
            delay = await spoiler_delay(connection, caller.channel_ids)
        for game_id in game_ids:
            await self._read_if_new(game_id)
            async with self.db.read() as connection:
                feed = await official.feed_of(connection, game_id)
                if may_know_result(feed, self.clock.now().timestamp(), delay):
                    view = await self._view(connection, game_id, feed.plays)
                    recap = await self.recapper.recap(connection, view, interests, [caller.scope_id])
                    card = await asyncio.to_thread(recap_card, recap, interests, delay=delay)
                    return for_server(card, recap, interests, caller.scope_id)
        raise Refusal(_nothing_found(day, number))

    async def finished_game(self, caller: Caller, game_id: int) -> GameView:
        async with self.db.read() as connection:
            feed = await official.feed_of(connection, game_id)
            delay = await spoiler_delay(connection, caller.channel_ids)
            if not may_know_result(feed, self.clock.now().timestamp(), delay):
                raise Refusal("That game's box score is not on record here. `/recap` finds the latest one.")
            return await self._view(connection, game_id, feed.plays)

    async def _interests(self, caller: Caller, team: str | None, player: str | None, stat_key: str | None) -> Interests:
        named = [Interest(True, find_team(self.directory, team).id, stat_key)] if team else []
        named += [Interest(False, (await self.projector.ready_player(caller, player)).id, stat_key)] if player else []
        if named:
            return tuple(named)
        async with self.db.read() as connection:
            follows = await follows_in(connection, caller.scope_id)
        for place in (caller.channel_id, caller.parent_id):
            if here := interests_of(follow for follow in follows if follow.channel_id == place):
                return tuple(each._replace(stat_key=stat_key or each.stat_key) for each in here)
        raise Refusal("This channel follows nobody, so say whose game you mean: `/recap team:Red Sox`.")

    async def _read_if_new(self, game_id: int) -> None:
        """Fetch a game that ended before the bot was installed."""
        async with self.db.read() as connection:
            if not self.mlb or (await official.games_by_id(connection, [game_id]))[game_id].is_read:
                return
        with suppress(FeedError, TimeoutError):
            async with asyncio.timeout(_FETCH_SECONDS):
                await self.recorder.record_snapshot(await self.mlb.game(game_id), self.watcher, followed=False)
                return
        raise Refusal("That game is from before the bot's records, and MLB is not answering. Try again later.")

    async def _view(self, connection: AsyncConnection, game_id: int, plays: Sequence[Play]) -> GameView:
        game = (await official.games_by_id(connection, [game_id]))[game_id].game
        return self.views.of(game, plays, await official.lines_of_game(connection, game_id))


def may_know_result(feed: StoredFeed, now: float, delay: int) -> bool:
    """Say whether a game has ended, for a channel with this spoiler delay."""
    if not feed.settled or feed.final_at is None:
        return False
    last_play = feed.plays[-1].ended_at if feed.plays else None
    return not delay or feed.final_at <= now - delay or bool(last_play and last_play.timestamp() < now - _OLD_NEWS)


def _nothing_found(day: date | None, number: int | None) -> str:
    if day or number:
        return "No such finished game is on record. Leave out `date` and `game` for the latest one."
    return "No finished game is on record yet. `/status` shows the next one, and `/project` where anyone stands."
