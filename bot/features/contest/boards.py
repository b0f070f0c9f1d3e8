"""The leaderboard, and one fan's record."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf

from bot.clock import Clock
from bot.features.contest.entering import awards_channel, remember_name
from bot.features.contest.scores import Scorer
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder
from bot.ui.caller import Caller
from bot.ui.pages import Page
from bot.ui.words import printed_name
from core.contest.calibration import Calibration, calibration
from core.contest.scoring import Call, Score
from core.errors import Refusal
from core.people import Player
from storage import calls, contests
from storage.contests import Contest, Place
from storage.database import Database
from storage.fan_names import names_in


@dataclass(frozen=True)
class Board:
    contest: Contest
    places: Sequence[Place]
    seasons: Sequence[int]  # All that this server has a contest for, and the open one.
    known_by: float  # Later plays are hidden by the channel's spoiler delay.
    names: Mapping[int, str]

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
class Leaderboards:
    """A contest's standings."""

    clock: Clock
    db: Database
    directory: Directory
    finder: PlayerFinder
    scorer: Scorer

    async def leaderboard(self, caller: Caller, season: int | None, index: int = 0) -> tuple[Board, Page[Place]]:
        """Return the standings. The awards go to the last channel that asked for them and that the bot can post in."""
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
        known_by = inf if board.contest.closed else board.known_by
        scores = sorted(await self.scorer.scores_of(mine, known_by), key=lambda score: -score.points)
        live = [call for call in mine if call.ended_at is None]
        judged = await asyncio.to_thread(calibration, scores)
        return FanRecord(board, board.place_of(caller.user_id), scores, live, players, judged)

    async def end_call(self, caller: Caller, season: int, call_id: int) -> None:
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
        places = [] if contest.closed else await self.scorer.running_places(contest, known_by)
        async with self.db.read() as connection:
            places = places or await contests.kept_places(connection, contest)
            names = await names_in(connection, caller.scope_id)
        is_listed = caller.name and any(place.user_id == caller.user_id for place in places)
        if is_listed and names.get(caller.user_id) != printed_name(caller.name):
            names[caller.user_id] = printed_name(caller.name)
            async with self.db.write() as connection:
                await remember_name(connection, caller)
        return Board(contest, places, seasons, known_by, names)
