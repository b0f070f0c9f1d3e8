"""One player's season in one server: official and typed results merged so that nothing counts twice."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from enum import StrEnum

from msgspec import Struct, structs

from core.game_lines import Credit, GameLine, credited
from core.outcomes import EMPTY, OUTCOME_COUNT, OUTS_PER_OUTCOME, Line, Outcome, Role


class Reach(StrEnum):
    """How much of the season a typed entry speaks for."""

    PLAYS = "plays"  # More plate appearances in a game.
    GAME = "game"  # His whole game so far.
    TOTALS = "totals"  # His whole season through that day.


class Entry(Struct, frozen=True):
    """Results that a fan typed."""

    scope_id: int
    user_id: int | None
    player_id: int
    role: Role
    season: int
    day: date
    number: int
    reach: Reach
    line: Line
    outcomes: tuple[Outcome, ...]  # Empty where the order is unknown.
    entered_at: float
    follows: int = 0  # His official plate appearances in that game when this was typed.
    id: int = 0
    channel_id: int = 0

    def is_seen_in(self, channel_id: int, until: float) -> bool:
        """Whether it shows in a channel whose spoiler delay hides what came after `until`."""
        return self.channel_id == channel_id or self.entered_at <= until


class LedgerPart(Struct, frozen=True):
    """Results that count. The pieces of a ledger add up to the season line."""

    day: date
    number: int
    line: Line
    official: bool
    at: float = 0.0  # When the game started, or when it was typed; 0 if unknown.
    home_id: int | None = None
    credits: tuple[Credit, ...] = ()
    after_day: date | None = None  # A total may hold anything later than this day.
    game: GameLine | None = None  # The official game that it is.


Ledger = tuple[LedgerPart, ...]
EXTRAS = ("runs", "rbi", "sb", "cs", "earned_runs", "wins", "losses", "saves", "holds")


def as_seen(official: Iterable[GameLine], moment: float) -> Iterator[GameLine]:
    """Yield lines without the plays that the bot learned of after `moment`, which a spoiler delay hides."""
    return (seen for game in official if (seen := game.as_seen(moment)))


def merge(official: Sequence[GameLine], typed: Sequence[Entry]) -> Ledger:
    """Return the season in order. Typed results stand in until the official record reaches them."""
    typed = [structs.replace(entry, line=_with_innings(entry.line, entry.role)) for entry in typed]
    covered = max((game.day for game in official if game.is_total), default=date.min)
    games = {(game.day, game.number): game for game in official if not game.is_total}
    pieces = [official_part(game) for game in official if game.is_total or game.day > covered]
    latest = max((game.day for game in official), default=date.min)
    by_game: dict[tuple[date, int], list[Entry]] = defaultdict(list)
    for entry in sorted(typed, key=lambda entry: entry.id):
        if entry.reach is not Reach.TOTALS and entry.day > covered and entry.day >= latest:
            by_game[entry.day, entry.number].append(entry)
    for key, entries in by_game.items():
        pieces += _standing_in(entries, games.get(key))
    totals = [entry for entry in typed if entry.reach is Reach.TOTALS and entry.day > latest]
    for entry in sorted(totals, key=lambda entry: (entry.day, entry.id)):
        pieces = _brought_up_to(pieces, entry)
    return tuple(sorted(pieces, key=lambda piece: (piece.day, piece.after_day is not None, piece.number)))


def official_part(game: GameLine) -> LedgerPart:
    if game.is_total:
        return LedgerPart(game.day, 0, game.line, True, after_day=date.min)
    return LedgerPart(game.day, game.number, game.line, True, game.started_at, game.home_id, game.credits, game=game)


def season_line(ledger: Iterable[LedgerPart]) -> Line:
    return Line.total(piece.line for piece in ledger)


def later_part(piece: LedgerPart, day: date, moment: float) -> Line:
    """Return what in the piece happened after `moment`, which fell on the baseball day `day`."""
    if piece.after_day is not None:
        # A total that straddles the moment cannot be split, and the fan may have seen any of it.
        return piece.line if piece.after_day >= day else EMPTY
    if piece.credits:
        later = [credit for credit in piece.credits if credit.ended_at > moment]
        return piece.line if len(later) == len(piece.credits) else credited(later) if later else EMPTY
    return piece.line if (piece.day, piece.at) > (day, moment) else EMPTY


def covers(whole: Line, part: Line) -> bool:
    return min(whole.minus(part)[:OUTCOME_COUNT]) >= 0


def beyond_outcomes(line: Line, less: Line = EMPTY) -> Line:
    """Return the line's runs, steals and decisions alone, past those of `less`."""
    return Line(**{name: max(getattr(line, name) - getattr(less, name), 0) for name in EXTRAS})


def _standing_in(entries: Sequence[Entry], official: GameLine | None) -> list[LedgerPart]:
    """Return one game's typed results beyond those that are official."""
    if official and official.final:
        return []
    known = official.line if official else EMPTY
    pieces: list[LedgerPart] = []
    position = 0  # How far into his game the entries have come.
    told = EMPTY  # All that they have said of it.
    for entry in entries:
        if entry.reach is Reach.PLAYS:
            position, told = max(position, entry.follows), told.plus(entry.line)
            ahead = entry.outcomes[max(known.pa - position, 0) :]
            # Only a new plate appearance shows that its runs are new. Others must outnumber the official ones.
            is_all_new = bool(ahead) and ahead == entry.outcomes
            extras = (entry.line,) if is_all_new else (told, known.plus(season_line(pieces)))
            line = _with_innings(Line.of(ahead), entry.role).plus(beyond_outcomes(*extras))
            position += len(entry.outcomes)
        else:
            so_far = known.plus(season_line(pieces))
            if not covers(entry.line, so_far) or any(beyond_outcomes(so_far, entry.line)):
                pieces = []
            line = _beyond(entry.line, known.plus(season_line(pieces)))
            position, told = entry.line.pa, entry.line
        if line.pa or any(beyond_outcomes(line)):
            first = not pieces and not official
            pieces.append(LedgerPart(entry.day, entry.number, line._replace(games=int(first)), False, entry.entered_at))
    return pieces


def _brought_up_to(pieces: list[LedgerPart], totals: Entry) -> list[LedgerPart]:
    """Make the pieces through the totals' day add up to them, keeping what detail agrees with them."""
    later = [piece for piece in pieces if piece.day > totals.day]
    earlier = [piece for piece in pieces if piece.day <= totals.day]
    complete = [piece for piece in earlier if piece.official or piece.after_day is not None]
    kept = next(part for part in (earlier, complete, []) if covers(totals.line, season_line(part)))
    after_day = max((piece.day for piece in complete), default=date.min) if kept else date.min
    rest = LedgerPart(totals.day, 0, _beyond(totals.line, season_line(kept)), False, totals.entered_at)
    return [*kept, structs.replace(rest, after_day=after_day), *later]


def _with_innings(line: Line, role: Role) -> Line:
    """Estimate a pitcher's innings where they are not given, or his FIP would divide by too few."""
    if role is Role.HITTER or line.outs_recorded:
        return line
    return line._replace(outs_recorded=round(float(line.counts @ OUTS_PER_OUTCOME)))


def _beyond(whole: Line, part: Line) -> Line:
    return Line(*(max(count, 0) for count in whole.minus(part))) if covers(whole, part) else EMPTY
