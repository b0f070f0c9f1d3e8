"""A player's name, out of a cell in which a site has put his position and club beside it."""

import re

from core.reading.clubs import clubs_called

_POSITION = r"C|[123]B|SS|[LCR]F|OF|IF|INF|MI|CI|DH|U|UT|UTIL|Util|P|SP|RP|[LR]HP|TWP"
_REMARK = r"[Bb]atter|[Hh]itter|[Pp]itcher|FA|NA|DTD|SSPD|SUSP|NRI|MiLB|O|[DI]L[0-9]*"


def split_name_cell(cell: str) -> tuple[str, str]:
    """Return the name and the club, if any, of `Mookie Betts OF | BOS` or `Mike Trout (LAA - CF)`."""
    # Baseball-Reference marks handedness and appends an id, and a ranked list numbers its names.
    cell = re.sub(r"^[0-9]{1,4}[.)] ", "", cell.partition("\\")[0].rstrip("*#+ "))
    words = list(re.finditer(r"[^\s,/|•·()\[\]–-]+", cell))
    for first in range(2, len(words)):
        name, tail = cell[: words[first - 1].end()], [word[0] for word in words[first:]]
        club = " ".join(word for word in tail if not re.fullmatch(f"{_POSITION}|{_REMARK}", word))
        gap = cell[len(name) : words[first].start()]
        # "Was" and "Min" are also parts of names, so a club needs capitals, a position or a mark before it.
        is_set_off = club.isupper() or club != " ".join(tail) or bool(gap.strip())
        if gap != "-" and (not club or (is_set_off and clubs_called(club))):
            return name, club
    return cell, ""
