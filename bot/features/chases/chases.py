"""Chases: a channel follows the odds of reaching a mark, on official results and the house prior."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.delivery.outbox import Outbox
from bot.features.odds.questions import read_mark, season_is_over
from bot.features.projections.subjects import Projector
from bot.features.teams.answers import club_mark
from bot.features.teams.question_cards import club_chance
from bot.features.teams.wording import club_name
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder
from bot.seasons.races import Races
from bot.seasons.record_book import RecordBook
from bot.seasons.records import Record
from bot.ui.caller import Caller, check_may_schedule
from bot.ui.pages import Page
from bot.ui.words import plain
from core.clubs.formats import ROW
from core.errors import Refusal
from core.games import GameState
from core.odds import chance_of, crossed, settled
from core.projection import Projection
from core.reading.club_marks import parse_club_mark
from core.reading.clubs import club_id
from core.reading.marks import Mark
from storage import chases as stored
from storage.chases import Chase
from storage.database import Database
from storage.facts import spoiler_delay
from storage.official import open_games

MAX_CHASES = 50  # In one server.
_SETTLED = "That one is settled already, as `/odds` shows. Pick a mark that {} can still chase."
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
    races: Races

    async def start_chase(self, caller: Caller, text: str, wanted: Mark | str) -> tuple[str, Chase]:
        """Return whose chase it is, as a card prints that, and the chase."""
        check_may_schedule(caller)
        if club := club_id(text):
            return await self.start_club_chase(caller, club, wanted)
        player = await self.projector.ready_player(caller, text)
        if player.is_custom:
            raise Refusal(f"A chase follows MLB's official results, and {player.name} has none. `/odds` works for him.")
        mark = read_mark(player, wanted) if isinstance(wanted, str) else wanted
        async with self.db.write() as connection:
            record = await self.book.load_record(connection, _without_typed_results(caller), player, mark.stat.role)
            if settled(mark, record.figure(mark.stat), season_over=season_is_over(record)) is not None:
                raise Refusal(_SETTLED.format(player.name))
            chance = chance_of(mark, self.book.outlooks([record])[0].project(mark.stat))
            return plain(player.name), await self._add(connection, caller, player.id, mark, chance)

    async def start_club_chase(self, caller: Caller, club: int, wanted: Mark | str) -> tuple[str, Chase]:
        check_may_schedule(caller)
        race, name = await self.races.seen_by(caller), self._the(club)
        mark = club_mark(race, club, wanted) if isinstance(wanted, str) else wanted
        if (chance := club_chance(mark, race.outlook(club))) in (0, 1):
            raise Refusal(_SETTLED.format(name))
        async with self.db.write() as connection:
            return name, await self._add(connection, caller, club, mark, chance)

    async def stop_chases(self, caller: Caller, text: str, mark_text: str | None) -> tuple[str, list[Chase]]:
        """Stop one of the channel's chases or, with no mark, all of a player's or a club's."""
        check_may_schedule(caller)
        if club := club_id(text):
            whose, name = club, self._the(club)
            mark = parse_club_mark(mark_text, self.directory.season().games) if mark_text else None
        else:
            player = await self.finder.find_player(caller, text)
            whose, name, mark = player.id, player.name, read_mark(player, mark_text) if mark_text else None
        async with self.db.write() as connection:
            ended = [
                chase
                for chase in await self._open(connection, caller)
                if (chase.channel_id, chase.player_id) == (caller.channel_id, whose) and mark in (None, chase.mark)
            ]
            for chase in ended:
                await stored.remove_chase(connection, chase)
        if not ended:
            raise Refusal(f"This channel follows no such chase for {name}. `/chase list` shows those that it does.")
        return plain(name), ended

    async def list_chases(self, caller: Caller, index: int) -> Page[tuple[str, Chase, float]]:
        """List the channel's chases, with the odds as the channel may see them now."""
        async with self.db.read() as connection:
            chases = await self._open(connection, caller)
            page = Page.of([chase for chase in chases if chase.channel_id == caller.channel_id], index)
            records = await self._records(connection, caller, page.items)
        rows = {
            chase: (plain(record.player.name), chase, chance_of(chase.mark, view.project(chase.mark.stat)))
            for (chase, record), view in zip(records.items(), self.book.outlooks([*records.values()]), strict=True)
        }
        for chase in set(page.items) - rows.keys():
            outlook = (await self.races.seen_by(caller)).outlook(chase.player_id)
            rows[chase] = club_name(self.directory, chase.player_id), chase, club_chance(chase.mark, outlook)
        return Page([rows[chase] for chase in page.items], page.index, page.total)

    async def _add(self, connection: AsyncConnection, caller: Caller, whose: int, mark: Mark, chance: float) -> Chase:
        about = (caller.channel_id, self.directory.season().year, whose, mark.stat.key, mark.threshold, mark.at_least)
        others = await self._open(connection, caller)
        if any(other[: len(about)] == about for other in others):
            raise Refusal("This channel follows that chase already. `/chase list` shows them all.")
        if len(others) >= MAX_CHASES:
            raise Refusal(f"A server can follow {MAX_CHASES} chases. Make room with `/chase stop`.")
        chase = Chase(*about, caller.scope_id, caller.parent_id, chance, chance)
        await stored.save_chases(connection, [chase])
        await self.outbox.resume(connection, caller.channel_id)
        return chase

    async def _open(self, connection: AsyncConnection, caller: Caller) -> list[Chase]:
        """Return the server's chases that the channel thinks open. One that vanished would be a spoiler."""
        chases = await stored.chases_of_server(connection, caller.scope_id, self.directory.season().year)
        ended = [chase for chase in chases if chase.settled_on]
        known = [
            chase
            for chase, record in (await self._records(connection, caller, ended)).items()
            if settled(chase.mark, record.figure(chase.mark.stat), season_over=season_is_over(record)) is not None
        ]
        if of_clubs := [chase for chase in ended if chase.player_id in ROW]:
            race = self.races.race(await spoiler_delay(connection, caller.channel_ids))
            known += [
                each for each in of_clubs if race and club_chance(each.mark, race.outlook(each.player_id)) in (0, 1)
            ]
        return [chase for chase in chases if chase not in known]

    async def _records(
        self, connection: AsyncConnection, caller: Caller, chases: Sequence[Chase]
    ) -> dict[Chase, Record]:
        """Load a record for each chase that is a player's."""
        chases = [chase for chase in chases if chase.player_id not in ROW]
        players = await self.finder.players_named(connection, {chase.player_id for chase in chases})
        wanted = [(players[chase.player_id], chase.mark.stat.role) for chase in chases]
        return dict(
            zip(chases, await self.book.load_records(connection, wanted, _without_typed_results(caller)), strict=True)
        )

    def _the(self, club: int) -> str:
        return f"the {club_name(self.directory, club)}"


def _without_typed_results(caller: Caller) -> Caller:
    """A chase goes by official results, behind the channel's delay. Typed ones are a server's, and this is in none."""
    return replace(caller, scope_id=0)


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
