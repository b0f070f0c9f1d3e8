"""Telling a new play from one that is already on the record."""

from collections.abc import Sequence

from core.ledger import Entry, Reach, beyond_outcomes, covers
from core.outcomes import Line, Outcome

# Outs are so common that a second one is only suspect straight after the first.
_SAME_OUT_SECONDS = 600


def doubted_by(entry: Entry, earlier: Sequence[Entry]) -> Entry | None:
    """Return an earlier entry for the same game that this one may repeat, or would wipe out."""
    game = [
        other
        for other in earlier
        if (other.day, other.number) == (entry.day, entry.number) and other.reach is not Reach.TOTALS
    ]
    if entry.reach is Reach.GAME:
        # A box score that includes all that was typed only brings the game up to date.
        whole = max((index for index, other in enumerate(game) if other.reach is Reach.GAME), default=0)
        typed = Line.total(other.line for other in game[whole:])
        return game[-1] if game and (not covers(entry.line, typed) or entry.line.pa == typed.pa) else None
    if entry.reach is Reach.PLAYS:
        if _retells(entry, game):
            return game[-1]
        return next((other for other in reversed(game) if _may_repeat(entry, other)), None)
    return None


def _retells(entry: Entry, game: Sequence[Entry]) -> bool:
    """Whether a list of plays may be the game again from its start, as in `HR, out` and later `HR, out, K`."""
    if not game or len(entry.outcomes) < 2:
        return False
    if boxes := [other.line for other in game if other.reach is Reach.GAME]:
        return covers(boxes[-1], entry.line) or covers(entry.line, boxes[-1])
    so_far = tuple(outcome for other in game for outcome in other.outcomes)
    return entry.outcomes[: len(so_far)] == so_far


def _may_repeat(entry: Entry, other: Entry) -> bool:
    if other.user_id == entry.user_id:
        return len(entry.outcomes) > 1 and entry.outcomes == other.outcomes
    if not entry.outcomes:  # A steal, a run or a decision.
        return beyond_outcomes(entry.line, other.line) != beyond_outcomes(entry.line)
    both = {outcome for outcome in entry.outcomes if other.line[outcome]}
    just_now = entry.entered_at - other.entered_at < _SAME_OUT_SECONDS
    return bool(both if just_now or len(entry.outcomes) > 1 else both - {Outcome.OUT})
