"""Whether typed results are news, or repeat MLB's record or another fan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from msgspec import structs

from bot.seasons.records import Record
from core.duplicates import doubted_by
from core.errors import Refusal
from core.ledger import Entry, Reach, beyond_outcomes, covers
from core.outcomes import EMPTY, Line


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


def beyond_official(record: Record, entry: Entry, tap: Tap | None) -> Entry:
    """Return the entry without the plays that the official record of its game has already."""
    games = [game for game in record.official if (game.day, game.number) == (entry.day, entry.number)]
    known = games[0].line if games else EMPTY
    if entry.reach is not Reach.PLAYS or not known.pa:
        return entry
    outcomes = entry.outcomes
    if tap and tap.is_current(record):
        pass  # One more than the card showed, even if he has had a PA like it.
    elif covers(known, entry.line):
        outcomes = ()
    elif covers(known, Line.of(outcomes[: known.pa])):
        outcomes = outcomes[known.pa :]
    extras = beyond_outcomes(entry.line, known if outcomes and outcomes != entry.outcomes else EMPTY)
    return structs.replace(entry, outcomes=outcomes, line=Line.of(outcomes).plus(extras), follows=known.pa)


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


def doubt_about(record: Record, entry: Entry, earlier: Sequence[Entry], tap: Tap | None) -> Entry | None:
    """`earlier` has the entries that a spoiler delay hides too, or the play would count twice."""
    if tap is None:  # A box score takes the place of what it overlaps, so it need not be checked against those.
        return doubted_by(entry, earlier if entry.reach is Reach.PLAYS else record.typed)
    if tap.is_current(record):
        return doubted_by(entry, [other for other in earlier if other not in record.typed])
    # On an old card even the same person's tap may be a second press.
    return doubted_by(structs.replace(entry, user_id=0), earlier)
