"""Roster moves."""

import re
from collections.abc import Collection
from datetime import date

from msgspec import field

from bot.mlb.shapes import Id, Ref, Shape, decode
from core.people import MoveKind, RosterMove

_KINDS = {
    **dict.fromkeys(("CU", "SE"), MoveKind.CALLED_UP),
    **dict.fromkeys(("OPT", "OUT"), MoveKind.SENT_DOWN),
    **dict.fromkeys(("TR", "CLW"), MoveKind.TRADED),
    **dict.fromkeys(("DES", "REL", "RET"), MoveKind.DROPPED),
}
# Moves to and from the injured list are all "status changes", told apart only by their sentences.
_ONTO_THE_LIST = re.compile(r" (?:placed|transferred) .* (?:on|to) the (?:([0-9]{1,2})-day )?(?:injured|disabled) list")
_OFF_THE_LIST = re.compile(r" (?:activated|reinstated) .* from the (?:([0-9]{1,2})-day )?.*(?:injured|disabled) list")
_LONGEST_SENTENCE = 400


class _Transaction(Shape):
    id: Id
    day: date = field(name="date")
    type_code: str = ""
    description: str = ""
    person: Ref = Ref()
    from_team: Ref = Ref()
    to_team: Ref = Ref()


class Transactions(Shape):
    transactions: tuple[_Transaction, ...]


def parse_moves(body: bytes, club_ids: Collection[int]) -> list[RosterMove]:
    """Return, in order, the moves of these major-league clubs that change whether or where a man plays."""
    moves = {}
    for row in sorted(decode(body, Transactions).transactions, key=lambda row: (row.day, row.id)):
        sentence, kind, list_days = row.description[:_LONGEST_SENTENCE], _KINDS.get(row.type_code), 0
        if row.type_code == "SC" and (injured := _ONTO_THE_LIST.search(sentence)):
            kind, list_days = MoveKind.INJURED, int(injured[1] or 0)
        elif row.type_code == "SC" and (back := _OFF_THE_LIST.search(sentence)):
            kind, list_days = MoveKind.ACTIVATED, int(back[1] or 0)
        club = (row.from_team if kind is MoveKind.SENT_DOWN else row.to_team).id
        if kind and row.person.id and club in club_ids:
            left = row.from_team.id if kind is MoveKind.TRADED else 0
            moves[row.id, row.person.id] = RosterMove(
                row.id, row.person.id, row.day, kind, club, left, list_days, sentence
            )
    return list(moves.values())
