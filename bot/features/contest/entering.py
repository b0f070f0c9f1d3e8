"""Entering a prior in the contest, against the house's belief at that moment."""

from collections.abc import Collection, Mapping
from enum import Enum, auto

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.features.contest.prices import next_pricing
from bot.features.contest.subjects import PriorSubject, PriorSubjects
from bot.ui.caller import Caller
from bot.ui.words import printed_name
from core.contest.opinions import echoes_talent, echoes_total
from core.contest.scoring import MAX_CALLS_A_SEASON, MAX_LIVE_CALLS, Call, Stakes, TalentStakes
from core.contest.totals import TotalStakes
from core.priors import Prior
from storage import calls
from storage.contests import Contest, has_withdrawn, open_contests
from storage.fan_names import save_name
from storage.privacy import hash_of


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
    WITHDREW = auto()  # The fan deleted their data, and their points with it.
    NO_HOUSE = auto()  # The house knows nothing yet, so beating it would mean nothing.


async def stake(clock: Clock, subjects: PriorSubjects, prior: Prior, seen: PriorSubject) -> Stakes | Entered:
    """Freeze both beliefs, or say why the prior cannot be entered. `seen` is what the fan's channel shows."""
    if obstacle := _obstacle(clock, seen):
        return obstacle
    terms, now = prior.terms, clock.now().timestamp()
    # Judged by what the fan was shown, so that the answer gives away no play that a spoiler delay hides.
    if prior.on_total and echoes_total(prior, seen.house):
        return Entered.ECHO
    if seen.record is None or seen.outlook is None:
        return TotalStakes.freeze(terms.guesses, terms.weights, await subjects.club_forecast(seen.who, seen.stat), now)
    if not prior.on_total and echoes_talent(prior, seen.record.ledger, seen.outlook):
        return Entered.ECHO
    async with subjects.db.read() as connection:
        [official] = await subjects.book.load_records(connection, [(seen.who, seen.stat.role)])
    outlook = seen.outlook if official == seen.record else subjects.book.outlooks([official])[0]
    if not prior.on_total:
        return TalentStakes.freeze(prior, official.ledger, outlook)
    house = outlook.project(prior.stat)
    return TotalStakes.freeze(terms.guesses, terms.weights, house, now, official.line, official.player.status)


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
    if await has_withdrawn(connection, prior.season, hash_of(prior.user_id)):
        return Entered.WITHDREW
    used = await calls.calls_used(connection, prior.user_id, prior.season, now)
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
        new = [Call(scope, *about, stakes, now) for scope in scopes]
        await calls.start_calls(connection, new, next_pricing(new[0], now))
        channels = {caller.scope_id: awards_channel(caller)}
        await open_contests(connection, [Contest(scope, prior.season, channels.get(scope)) for scope in scopes])
    return room[caller.scope_id]


async def call_status(
    clock: Clock, connection: AsyncConnection, caller: Caller, prior: Prior, seen: PriorSubject
) -> Entered:
    live = (await calls.live_calls(connection, prior.user_id, prior.season))[caller.scope_id]
    if _holds(live, prior):
        return Entered.YES
    if await has_withdrawn(connection, prior.season, hash_of(prior.user_id)):
        return Entered.WITHDREW
    used = await calls.calls_used(connection, prior.user_id, prior.season, clock.now().timestamp())
    room = _room(live, used[caller.scope_id], prior)
    return _obstacle(clock, seen) or (Entered.NOT_ASKED if room is Entered.YES else room)


def awards_channel(caller: Caller) -> int | None:
    return caller.channel_id if caller.in_server and caller.bot_is_member and caller.bot_can_post else None


async def remember_name(connection: AsyncConnection, caller: Caller) -> None:
    if caller.name:
        await save_name(connection, caller.scope_id, caller.user_id, printed_name(caller.name))


def _obstacle(clock: Clock, subject: PriorSubject) -> Entered | None:
    if subject.who.is_custom:
        return Entered.UNOFFICIAL
    if clock.today() > subject.season.last_day:
        return Entered.SEASON_OVER
    return None if subject.record is None or subject.season.year - 1 in subject.record.league.past else Entered.NO_HOUSE


def _holds(live: Mapping[int, tuple[int, str]], prior: Prior) -> bool:
    return prior.player_id in live and live[prior.player_id][1] == prior.stat_key


def _room(live: Mapping[int, tuple[int, str]], used: int, prior: Prior) -> Entered:
    if used >= MAX_CALLS_A_SEASON:
        return Entered.SPENT
    if prior.player_id in live:
        return Entered.OTHER_STAT
    return Entered.FULL if len(live) >= MAX_LIVE_CALLS else Entered.YES
