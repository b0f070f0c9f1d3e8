"""Chases: a channel follows a player's odds of reaching a mark, on official results and the house prior."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.delivery.outbox import Outbox
from bot.features.odds.questions import read_mark, season_is_over
from bot.features.projections.subjects import Projector
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder
from bot.seasons.records import Record, RecordBook
from bot.ui.caller import Caller, check_may_schedule
from bot.ui.pages import Page
from core.errors import Refusal
from core.games import GameState
from core.odds import chance_of, crossed, settled
from core.people import Player
from core.projection import Projection
from core.reading.marks import Mark
from storage import chases as stored
from storage.chases import Chase
from storage.database import Database
from storage.official import open_games

MAX_CHASES = 50  # In one server.
_RECENT = timedelta(days=3)


class Twist(StrEnum):
    ROSE = "rose"
    FELL = "fell"
    REACHED = "reached"
    MISSED = "missed"
    REOPENED = "reopened"  # A scoring change took back what had settled it.


@dataclass(frozen=True)
class News:
    chase: Chase  # As it now stands.
    twist: Twist
    day: date  # A settled chase keeps its day, so that a correction edits the post.


@dataclass
class Chases:
    """A channel's chases."""

    db: Database
    outbox: Outbox
    directory: Directory
    finder: PlayerFinder
    book: RecordBook
    projector: Projector

    async def start_chase(self, caller: Caller, player_text: str, wanted: Mark | str) -> tuple[Player, Chase]:
        check_may_schedule(caller)
        player = await self.projector.ready_player(caller, player_text)
        if player.is_custom:
            raise Refusal(f"A chase follows MLB's official results, and {player.name} has none. `/odds` works for him.")
        mark = read_mark(player, wanted) if isinstance(wanted, str) else wanted
        async with self.db.write() as connection:
            record = await self.book.load_record(connection, caller, player, mark.stat.role)
            if settled(mark, record.figure(mark.stat), season_over=season_is_over(record)) is not None:
                raise Refusal(
                    f"That one is settled already, as `/odds` shows. Pick a mark that {player.name} can still chase."
                )
            chance = chance_of(mark, self.book.outlooks([record])[0].project(mark.stat))
            about = (caller.channel_id, record.season, player.id, mark.stat.key, mark.threshold, mark.at_least)
            others = await self._open(connection, caller)
            if any(other[: len(about)] == about for other in others):
                raise Refusal("This channel follows that chase already. `/chase list` shows them all.")
            if len(others) >= MAX_CHASES:
                raise Refusal(f"A server can follow {MAX_CHASES} chases. Make room with `/chase stop`.")
            chase = Chase(*about, caller.scope_id, caller.parent_id, chance, chance)
            await stored.save_chases(connection, [chase])
            await self.outbox.resume(connection, caller.channel_id)
        return player, chase

    async def stop_chases(self, caller: Caller, player_text: str, mark_text: str | None) -> tuple[Player, list[Chase]]:
        """Stop one of the channel's chases or, with no mark, all of a player's."""
        check_may_schedule(caller)
        player = await self.finder.find_player(caller, player_text)
        mark = read_mark(player, mark_text) if mark_text else None
        async with self.db.write() as connection:
            ended = [
                chase
                for chase in await self._open(connection, caller)
                if (chase.channel_id, chase.player_id) == (caller.channel_id, player.id) and mark in (None, chase.mark)
            ]
            for chase in ended:
                await stored.remove_chase(connection, chase)
        if not ended:
            raise Refusal(
                f"This channel follows no such chase of {player.name}'s. `/chase list` shows those that it does."
            )
        return player, ended

    async def list_chases(self, caller: Caller, index: int) -> Page[tuple[Player, Chase, float]]:
        """List the channel's chases, with the odds as the channel may see them now."""
        async with self.db.read() as connection:
            chases = await self._open(connection, caller)
            page = Page.of([chase for chase in chases if chase.channel_id == caller.channel_id], index)
            players = await self.finder.players_named(connection, {chase.player_id for chase in page.items})
            wanted = [(players[chase.player_id], chase.mark.stat.role) for chase in page.items]
            records = await self.book.load_records(connection, wanted, caller)
        rows = [
            (players[chase.player_id], chase, chance_of(chase.mark, view.project(chase.mark.stat)))
            for chase, view in zip(page.items, self.book.outlooks(records), strict=True)
        ]
        return Page(rows, page.index, page.total)

    async def _open(self, connection: AsyncConnection, caller: Caller) -> list[Chase]:
        """Return the server's chases that the channel thinks open. One that vanished would be a spoiler."""
        chases = await stored.chases_of_server(connection, caller.scope_id, self.directory.season().year)
        ended = [chase for chase in chases if chase.settled_on]
        players = await self.finder.players_named(connection, {chase.player_id for chase in ended})
        wanted = [(players[chase.player_id], chase.mark.stat.role) for chase in ended]
        known = [
            chase
            for chase, record in zip(ended, await self.book.load_records(connection, wanted, caller), strict=True)
            if settled(chase.mark, record.figure(chase.mark.stat), season_over=season_is_over(record)) is not None
        ]
        return [chase for chase in chases if chase not in known]


async def teams_with_missing_games(clock: Clock, connection: AsyncConnection) -> set[int]:
    """After an outage a player seems to have stopped playing, until his games are read."""
    first, last = clock.today() - _RECENT, clock.today() - timedelta(days=1)
    return {
        team_id
        for game, _, is_read, *_ in await open_games(connection, first, last, clock.now().timestamp())
        if first <= game.day <= last and (game.state is GameState.LIVE or not is_read)
        for team_id in game.team_ids
    }


def is_playing(record: Record) -> bool:
    """Whether a game of his is under way. One suspended days ago is not."""
    return any(not game.final and game.day >= record.league.as_of - timedelta(days=1) for game in record.official)


def judge(chase: Chase, record: Record, projection: Projection, *, steady: bool) -> News | None:
    """Return what the channel should hear. Until the facts are `steady`, only a mark that has fallen is news."""
    today, mark = record.league.as_of, chase.mark
    over = season_is_over(record) and (steady or chase.settled_on is not None)
    if (reached := settled(mark, record.figure(mark.stat), season_over=over)) is not None:
        day = chase.settled_on or today
        return News(chase._replace(settled_on=day), Twist.REACHED if reached else Twist.MISSED, day)
    if chase.settled_on:
        return News(chase._replace(settled_on=None), Twist.REOPENED, chase.settled_on)
    if steady and (threshold := crossed(chase.told, chance_of(mark, projection))):
        return News(chase._replace(told=threshold), Twist.ROSE if threshold > chase.told else Twist.FELL, today)
    return None
