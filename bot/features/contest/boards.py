"""The leaderboard, and one fan's record."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.clock import Clock
from bot.features.contest.entering import awards_channel
from bot.features.contest.scores import Scorer
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder
from bot.ui.caller import Caller
from bot.ui.pages import Page
from core.contest.calibration import Calibration, calibration
from core.contest.scoring import Call, Score
from core.errors import Refusal
from core.people import Player
from storage import calls, contests
from storage.contests import Contest, Place
from storage.database import Database


@dataclass(frozen=True)
class Board:
    contest: Contest
    places: Sequence[Place]
    seasons: Sequence[int]  # All that this server has a contest for, and the open one.
    known_by: float  # Later plays are hidden by the channel's spoiler delay.

    def place_of(self, user_id: int) -> Place | None:
        return next((place for place in self.places if place.user_id == user_id), None)


@dataclass(frozen=True)
class FanRecord:
    board: Board
    place: Place | None
    scores: Sequence[Score]  # The best first.
    live: Sequence[Call]
    players: Mapping[int, Player]
    calibration: Calibration | None


@dataclass
class Boards:
    """A contest's standings."""

    clock: Clock
    db: Database
    directory: Directory
    finder: PlayerFinder
    scorer: Scorer

    async def leaderboard(self, caller: Caller, season: int | None, index: int = 0) -> tuple[Board, Page[Place]]:
        """Return the standings. The awards will go to the channel where they were last asked for."""
        board = await self._board(caller, season)
        contest, channel_id = board.contest, awards_channel(caller)
        if board.places and not contest.closed and channel_id and channel_id != contest.channel_id:
            async with self.db.write() as connection:
                await contests.move_contest(connection, contest, channel_id)
        return board, Page.of(board.places, index)

    async def fan_record(self, caller: Caller, season: int | None) -> FanRecord:
        board = await self._board(caller, season)
        async with self.db.read() as connection:
            mine = await calls.calls_of_user(connection, caller.scope_id, board.contest.season, caller.user_id)
            players = await self.finder.players_named(connection, {call.player_id for call in mine})
        scores = sorted(await self.scorer.scores_of(mine, board.known_by), key=lambda score: -score.points)
        live = [call for call in mine if call.ended_at is None]
        judged = await asyncio.to_thread(calibration, scores)
        return FanRecord(board, board.place_of(caller.user_id), scores, live, players, judged)

    async def end_entry(self, caller: Caller, season: int, call_id: int) -> None:
        """End one of the caller's entries here, and leave the prior as it is."""
        async with self.db.write() as connection:
            live = (await calls.live_calls(connection, caller.user_id, season))[caller.scope_id]
            await calls.end_calls(
                connection, [id_ for id_, _ in live.values() if id_ == call_id], self.clock.now().timestamp()
            )

    async def _board(self, caller: Caller, season: int | None) -> Board:
        """With no season, show the latest that anyone has entered."""
        async with self.db.read() as connection:
            held = await contests.contests_of(connection, caller.scope_id)
        seasons = sorted({*held, self.directory.season().year})
        season = season or max(held, default=seasons[-1])
        if season not in seasons:
            raise Refusal(f"There was no contest here in {season}. Try `season:{seasons[-1]}`.")
        contest, known_by = held.get(season, Contest(caller.scope_id, season)), await self.scorer.shown_until(caller)
        if not contest.closed:
            return Board(contest, await self.scorer.running_places(contest, known_by), seasons, known_by)
        async with self.db.read() as connection:
            return Board(contest, await contests.kept_places(connection, contest), seasons, known_by)
