"""Placing typed results in a season: which game they belong to, and whether they are news."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.seasons.records import Record
from bot.ui.caller import Caller
from core.duplicates import doubted_by
from core.errors import Refusal
from core.ledger import Entry, Reach, covers, season_line
from core.outcomes import EMPTY, Line, Role
from core.people import Level
from core.reading.results import TypedResults
from storage.facts import latest_game

MAX_ENTRIES = 2_000  # For one player and season in one server.
_LEAST_OF_KNOWN = 0.9  # Totals with estimated at-bats may fall a little short of the record.


@dataclass(frozen=True)
class Tap:
    """What a card showed when its button was pressed."""

    day: date
    number: int
    game_pa: int

    def is_current(self, record: Record) -> bool:
        """Whether the card was up to date, so that whoever tapped had seen every earlier play."""
        return self.game_pa == game_so_far(record, self.day, self.number).pa


def game_so_far(record: Record, day: date, number: int) -> Line:
    return Line.total(piece.line for piece in record.ledger if (piece.day, piece.number) == (day, number))


def draft_entry(clock: Clock, caller: Caller, record: Record, typed: TypedResults, day: date, number: int) -> Entry:
    season, name = record.league.season, record.player.name
    if day > clock.today():
        raise Refusal(f"{day:%B} {day.day} has not happened yet. To imagine a game, use `/whatif`.")
    if record.player.is_custom and day.year != season.year:
        raise Refusal(f"Results go into the current year, {season.year}. Try a date such as `{clock.today()}`.")
    if not record.player.is_custom and day < season.first_day:
        raise Refusal(
            f"{name}'s {season.year} season starts on {season.first_day:%B} {season.first_day.day}, and only its games "
            "count. Try `/whatif` to imagine one, or `/player add` for a player in another league."
        )
    if not record.player.is_custom and day > season.last_day and not typed.is_totals:
        raise Refusal(f"Only the regular season counts, and it ended on `{season.last_day}`.")
    if typed.is_pitching and record.role is Role.HITTER:
        raise Refusal(f"That is a pitcher's line, and this is about {name}'s hitting. Try `2-for-4, 1 HR`.")
    if typed.is_totals:
        _check_totals(record, typed, day)
    if len(record.typed) >= MAX_ENTRIES:
        raise Refusal(f"{name} has {MAX_ENTRIES:,} entries here this season, the most there can be. Try `/pa undo`.")
    reach = Reach.TOTALS if typed.is_totals else Reach.PLAYS if typed.outcomes else Reach.GAME
    return Entry(
        caller.scope_id,
        caller.user_id,
        record.player.id,
        record.role,
        record.season,
        day,
        number,
        reach,
        typed.line,
        typed.outcomes,
        clock.now().timestamp(),
    )


def _check_totals(record: Record, typed: TypedResults, day: date) -> None:
    """Keep a weekend's `5-for-12` from being taken for his whole season, and wiping out the rest."""
    replaced = [piece for piece in record.ledger if piece.day <= day]
    official = season_line(piece for piece in replaced if piece.official)
    known = official if typed.says_totals else season_line(replaced)
    if typed.line.ab < _LEAST_OF_KNOWN * known.ab:
        remedy = "" if typed.line.ab < _LEAST_OF_KNOWN * official.ab else " To correct his totals, add `season`."
        raise Refusal(
            f"That reads as season totals, but {record.player.name} has {known.ab} at-bats on record already. "
            f"Enter games one at a time, such as `2-for-4, 1 HR`, each with its `date`.{remedy}"
        )


async def default_game(
    clock: Clock, connection: AsyncConnection, record: Record, *, is_totals: bool
) -> tuple[date, int]:
    """Return his current or latest game."""
    player, today = record.player, clock.today()
    if player.team_id and player.level is Level.MAJORS:
        game = await latest_game(connection, player.team_id, record.season, clock.now().timestamp())
        if game:
            return game
    number = max((entry.number for entry in record.typed if entry.day == today), default=0)
    # Totals that ran through today would swallow a game still to be played.
    return (
        today - timedelta(days=1) if is_totals and not number and today.timetuple().tm_yday > 1 else today
    ), number or 1


def beyond_official(record: Record, entry: Entry, tap: Tap | None) -> Entry:
    """Return the entry without the plays that the official record of its game has already."""
    games = [game for game in record.official if (game.day, game.number) == (entry.day, entry.number)]
    known = games[0].line if games else EMPTY
    if entry.reach is not Reach.PLAYS or not known.pa:
        return entry
    outcomes = entry.outcomes
    if tap and tap.is_current(record):
        pass  # One more than the card showed, even if he has had a turn like it.
    elif covers(known, entry.line):
        outcomes = ()
    elif covers(known, Line.of(outcomes[: known.pa])):
        outcomes = outcomes[known.pa :]
    return structs.replace(entry, outcomes=outcomes, line=Line.of(outcomes), follows=known.pa)


def is_news(record: Record, entry: Entry) -> bool:
    """Whether the entry says anything that the official record has not. Refuse one that typed totals cover."""
    if entry.reach is not Reach.TOTALS:
        for totals in record.typed:
            if totals.reach is Reach.TOTALS and totals.day >= entry.day and totals.day > _official_through(record):
                raise Refusal(
                    f"Season totals through {totals.day:%B} {totals.day.day} (entry #{totals.id}) already cover that "
                    f"game. Give a later date, type new totals, or use `/pa undo entry:{totals.id}`."
                )
    return any(not piece.official for piece in replace(record, typed=(entry,)).ledger)


def _official_through(record: Record) -> date:
    return max((game.day for game in record.official), default=date.min)


def doubt_about(record: Record, entry: Entry, tap: Tap | None) -> Entry | None:
    if tap is None:
        return doubted_by(entry, record.typed)
    if tap.is_current(record):
        return None
    # On an old card even the same person's tap may be a second press.
    return doubted_by(structs.replace(entry, user_id=0), record.typed)
