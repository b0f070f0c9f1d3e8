"""Keeping the prices of calls on totals true to the official record."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from msgspec import structs

from bot.clock import baseball_day
from bot.seasons.races import Races
from bot.seasons.record_book import RecordBook
from bot.seasons.records import Record
from core.contest.scoring import Call, GameLog, morning_of
from core.contest.totals import TotalStakes
from core.game_lines import GameLine
from core.people import RosterStatus
from core.projection import Forecast

# A club's odds follow live games, which a fan can see first. So its calls open and close this much later.
CLUB_LAG = 120
_TOO_LATE = 900  # To open a club's call again.


class _Asked(NamedTuple):
    call: Call
    side: str  # "opening" or "closing"
    record: Record


def priced_players(book: RecordBook, held: Sequence[tuple[Call, Record]], now: float) -> list[Call]:
    """Price each live call afresh, and any opening or closing whose games have since arrived or been corrected."""
    asked, logs = [], {id(record): GameLog(record.official) for _, record in held}
    for call, record in held:
        stakes, log = call.total_stakes, logs[id(record)]
        if call.ended_at is None:
            asked.append(_Asked(call, "closing", record))
        for side, price, moment in (
            ("opening", stakes.opening, call.started_at),
            ("closing", stakes.closing, call.ended_at),
        ):
            if moment is None:
                continue
            is_first = price.at < moment
            if is_first or (log.begun_by(moment) != price.line and not _straddles(record.official, moment)):
                status = record.player.status if is_first else price.status
                asked.append(_Asked(call, side, _as_it_stood(book, record, log, moment, status)))
    stakes_of = {call.id: call.total_stakes for call, _ in held}
    for (call, side, record), outlook in zip(asked, book.outlooks([each.record for each in asked]), strict=True):
        price = stakes_of[call.id].price(outlook.project(call.stat), now, record.line, record.player.status)
        stakes_of[call.id] = structs.replace(stakes_of[call.id], **{side: price})
    return [structs.replace(call, stakes=stakes_of[call.id]) for call, _ in held]


def priced_in_hindsight(call: Call, log: GameLog, now: float) -> Call:
    """Close a call of a season that the house has left behind. If it was still open, it ends on the real total."""
    stakes, line = call.total_stakes, log.begun_by(now)
    if call.ended_at is not None and stakes.closing.at >= call.ended_at:
        return call
    total = call.stat.of(line) or 0.0
    closing = stakes.price(Forecast.of_total(call.stat, total, [1.0], total), now, line)
    return structs.replace(call, stakes=structs.replace(stakes, closing=closing))


async def priced_club(races: Races, call: Call, now: float, delay: float = 0) -> Call:
    stakes = call.total_stakes
    if call.ended_at is not None and stakes.closing.at >= call.ended_at + CLUB_LAG and not delay:
        return call
    if delay and now - delay < call.started_at + CLUB_LAG:  # Its opening price knows of plays that are still hidden.
        return structs.replace(call, stakes=structs.replace(stakes, closing=stakes.opening))
    if (house := await races.forecast(call.player_id, call.stat, delay=delay)) is None:
        return call
    price = stakes.price(house, now)
    opens = stakes.opening.at < call.started_at + CLUB_LAG and now < call.started_at + _TOO_LATE
    return structs.replace(
        call, stakes=structs.replace(stakes, opening=price if opens else stakes.opening, closing=price)
    )


def next_pricing(call: Call, now: float) -> float | None:
    """Return when a call's price goes out of date even if nobody plays, as an injured man's does."""
    if not isinstance(call.stakes, TotalStakes):
        return None
    if call.stat.is_club:
        lagged = (call.started_at if call.ended_at is None else call.ended_at) + CLUB_LAG
        if call.stakes.closing.at < lagged:
            return max(lagged, now + 60)
    if call.ended_at is not None:
        return None
    return now + 600 if call.stat.is_club else morning_of(baseball_day(datetime.fromtimestamp(now, UTC)) + timedelta(1))


def _as_it_stood(book: RecordBook, record: Record, log: GameLog, moment: float, status: RosterStatus) -> Record:
    return book.rewound(record, baseball_day(datetime.fromtimestamp(moment, UTC)), log.games_begun_by(moment), status)


def _straddles(games: Sequence[GameLine], moment: float) -> bool:
    """Say whether games from both sides of the moment are stored as one total, which cannot be split."""
    return any(game.is_total and morning_of(game.day + timedelta(days=1)) > moment for game in games)
