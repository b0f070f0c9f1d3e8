"""Entering a prior in the contest, against the house's belief at that moment."""

from collections.abc import Collection, Mapping
from enum import Enum, auto

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.seasons.records import Record, RecordBook
from bot.ui.caller import Caller
from core.contest.opinions import echoes_house
from core.contest.scoring import MAX_CALLS_A_SEASON, MAX_LIVE_CALLS, Call, Stakes
from core.priors import Prior
from storage import calls
from storage.contests import Contest, open_contests
from storage.database import Database


class Entered(Enum):
    """Whether a prior is in this server's contest and, if not, why."""

    YES = auto()
    NOT_ASKED = auto()
    ECHO = auto()  # It only repeats the house.
    OLD_TAP = auto()  # It was an opinion on a number that the house has since left behind.
    OTHER_STAT = auto()
    FULL = auto()
    SPENT = auto()  # The season's entries are used up.
    UNOFFICIAL = auto()  # A server's own player.
    SEASON_OVER = auto()
    NO_HOUSE = auto()  # The house knows nothing yet, so beating it would mean nothing.


async def stake(clock: Clock, db: Database, book: RecordBook, prior: Prior, seen: Record) -> Stakes | Entered:
    """Freeze both beliefs, or say why the prior cannot be entered. `seen` is what the fan's channel shows."""
    if obstacle := _obstacle(clock, seen):
        return obstacle
    # Judged by what the fan was shown, so that the answer gives away no play that a spoiler delay hides.
    outlook = book.outlooks([seen])[0]
    if echoes_house(prior, seen.ledger, outlook):
        return Entered.ECHO
    async with db.read() as connection:
        official = (await book.load_records(connection, [(seen.player, seen.role)]))[0]
    if official != seen:
        outlook = book.outlooks([official])[0]
    return Stakes.freeze(prior, official.ledger, outlook)


async def enter(
    clock: Clock,
    connection: AsyncConnection,
    caller: Caller,
    prior: Prior,
    stakes: Stakes | Entered,
    elsewhere: Collection[int] = (),
    *,
    here: bool = True,
    switch: bool = False,
) -> Entered:
    """Start an entry `here` and in the other servers, where each has room. Return how it went here.

    With `switch` it takes the place of the fan's entry here on another of the player's stats.
    """
    now = clock.now().timestamp()
    live = await calls.live_calls(connection, prior.user_id, prior.season)
    if _holds(live[caller.scope_id], prior):
        return Entered.YES
    if isinstance(stakes, Entered):
        return stakes
    used = await calls.calls_used(connection, prior.user_id, prior.season)
    if (
        switch
        and used[caller.scope_id] < MAX_CALLS_A_SEASON
        and (other := live[caller.scope_id].pop(prior.player_id, None))
    ):
        await calls.end_calls(connection, [other[0]], now)
    room = {scope: _room(live[scope], used[scope], prior) for scope in {caller.scope_id, *elsewhere}}
    if not here:
        room[caller.scope_id] = Entered.NOT_ASKED
    if scopes := [scope for scope, answer in room.items() if answer is Entered.YES]:
        about = (prior.season, prior.user_id, prior.player_id, prior.stat_key)
        await calls.start_calls(connection, [Call(scope, *about, stakes, now) for scope in scopes])
        channels = {caller.scope_id: awards_channel(caller)}
        await open_contests(connection, [Contest(scope, prior.season, channels.get(scope)) for scope in scopes])
    return room[caller.scope_id]


async def entry_status(
    clock: Clock, connection: AsyncConnection, caller: Caller, prior: Prior, seen: Record
) -> Entered:
    live = (await calls.live_calls(connection, prior.user_id, prior.season))[caller.scope_id]
    if _holds(live, prior):
        return Entered.YES
    used = await calls.calls_used(connection, prior.user_id, prior.season)
    room = _room(live, used[caller.scope_id], prior)
    return _obstacle(clock, seen) or (Entered.NOT_ASKED if room is Entered.YES else room)


def awards_channel(caller: Caller) -> int | None:
    return caller.channel_id if caller.in_server and caller.bot_is_member else None


def _obstacle(clock: Clock, record: Record) -> Entered | None:
    if record.player.is_custom:
        return Entered.UNOFFICIAL
    if clock.today() > record.league.season.last_day:
        return Entered.SEASON_OVER
    return None if record.season - 1 in record.league.past else Entered.NO_HOUSE


def _holds(live: Mapping[int, tuple[int, str]], prior: Prior) -> bool:
    return prior.player_id in live and live[prior.player_id][1] == prior.stat_key


def _room(live: Mapping[int, tuple[int, str]], used: int, prior: Prior) -> Entered:
    if used >= MAX_CALLS_A_SEASON:
        return Entered.SPENT
    if prior.player_id in live:
        return Entered.OTHER_STAT
    return Entered.FULL if len(live) >= MAX_LIVE_CALLS else Entered.YES
