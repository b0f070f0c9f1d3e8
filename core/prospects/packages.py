"""One side of a trade, as a fan types it."""

import re

from msgspec import Struct

from core.errors import Refusal
from core.outcomes import Role
from core.prospects.prospect import Opinion
from core.prospects.typed import read_opinion
from core.reading.text import quote, tidy, without

MAX_PACKAGE = 6
_NO_NAME = "an?|the|one|any|some|overall|ranked|rank|prospect|guy"
_PACKAGE_EXAMPLE = "`Kevin McGonigle #2, Jonah Tong 55 FV` or `#22 hitter, 50 FV pitcher`"


class Piece(Struct, frozen=True):
    """One prospect in a trade. With no name he is any hitter or pitcher of that standing."""

    name: str
    opinion: Opinion
    role: Role | None


def read_package(text: str) -> list[Piece]:
    """Read prospects separated by commas, each a name, a `#rank`, a grade such as `55 FV`, or several of these."""
    plain = tidy(text, limit=400, example=_PACKAGE_EXAMPLE)
    # A comma inside brackets belongs to a name's details, and one before "Jr." to the name.
    parts = [part for part in re.split(r"[,;&](?![^(]*\))(?! ?[js]r\b)| \+ | and ", plain) if part.strip()]
    if not 0 < len(parts) <= MAX_PACKAGE:
        raise Refusal(f"A side of a trade has from 1 to {MAX_PACKAGE} prospects. Try {_PACKAGE_EXAMPLE}.")
    return [_read_piece(part) for part in parts]


def _read_piece(text: str) -> Piece:
    grade = re.search(r"\b[0-9]{2}\+? ?fv\b|\bfv ?[0-9]{2}\+?", text)
    rest = text.replace(grade[0], " ") if grade else text
    rank_pattern = r"(?:#|\bno\.? ?|(?<![\w.]))(?<!b\. )(-?[0-9]+(?:(?: ?/ ?| (?:out )?of )[0-9]+)*)\b"
    is_several = re.search(r"\b(?:hitter|pitcher|prospect)s\b", rest) or (grade and re.match(r" ?[0-9] +$", rest))
    if is_several or re.search(r"\btop[ -]?[0-9]", rest):
        raise Refusal(f"Give each prospect in {quote(text)} one rank or grade. Try {_PACKAGE_EXAMPLE}.")
    ranks = " ".join(re.findall(rank_pattern, rest))
    role = re.search(r"\b(?:hitter|pitcher)\b", rest)
    name = " ".join(without("hitter|pitcher", re.sub(rank_pattern, " ", rest)).split())
    name = re.sub(r"\([ ,]*\)", "", name).strip()
    if not without(_NO_NAME, name).strip(" -"):
        name = ""
    piece = Piece(name, read_opinion(ranks or None, grade[0] if grade else None), Role(role[0]) if role else None)
    if not (piece.name or piece.opinion):
        raise Refusal(f"{quote(text)} needs a name, a rank or a grade. Try {_PACKAGE_EXAMPLE}.")
    return piece
