"""Telling where one typed play ends and the next begins: `groundout 2B` is one, and `groundout, 2B` is two."""

import re
from itertools import pairwise

from core.errors import Refusal
from core.reading.scorebook import (
    CODED_OUT,
    DROPPED_THIRD,
    ERROR,
    EXAMPLES,
    HITS,
    NAMED_OUT,
    OUTCOMES,
    Term,
    cut,
    plainly,
)
from core.reading.text import quote

_BREAK = (
    r"(\([^()]*\)|\[[^\[\]]*\]|\b(?:and|then)\b|[,;|&+>•·]|->|\. | - |(?<![0-9])/|/(?![0-9]+\b)"
    r"|\b(?:with|plus)\b)"
)
_LABELS_FIRST = r"(?:^|[,;] ?)(?:g [0-9]+ )?(?:ab|pa|ip|bf) [0-9.]+(?:$|[,;]| [a-z]+ [0-9]+(?: |$))"
_NUMBERED = ("hr", "double", "triple", "sb", "cs", "rbi", "w", "wins", "losses", "saves", "holds")
_DECISIONS = ("w", "wins", "losses", "saves", "holds")
_OUTS = ("out", "double_play", "dashed")


def read_terms(text: str) -> list[Term]:
    """Cut tidy text into terms, with one term for each play however many words describe it."""
    text = plainly(text)
    labels_first = bool(re.search(_LABELS_FIRST, text))
    clauses: list[list[Term]] = []
    follows_on = False  # "and" and "then" say that another play is coming.
    for piece in re.split(_BREAK, text):
        if re.fullmatch(r"\(.*\)|\[.*\]", piece) and clauses:
            clauses[-1] = _with_aside(clauses[-1], piece[1:-1].strip())
        elif re.fullmatch(_BREAK, piece):
            follows_on |= piece in ("and", "then")
            if piece[0] in "([":
                clauses += filter(None, [read_terms(piece[1:-1])])
        elif terms := _one_term_a_play(cut(piece, labels_first=labels_first)):
            if clauses and not follows_on and _may_restate(clauses[-1][-1], terms[0]):
                raise _one_or_two(clauses[-1][-1], terms[0])
            clauses.append(terms)
            follows_on = False
    terms = [term for clause in clauses for term in clause]
    if loose := next((term for term in terms if term.name == "driving"), None):
        raise Refusal(f"I can't tell which play {quote(loose.text)} is about. Try `2-run HR` or `RBI single`.")
    _check_one_separator(clauses)
    return terms


def is_play(term: Term) -> bool:
    return term.name in OUTCOMES or term.name == "double_play"


def _is_coded(term: Term) -> bool:
    return term.name == "dashed" or bool(re.fullmatch(CODED_OUT, term.text))


def _may_be_line(term: Term) -> bool:
    return term.name == "dashed" and len(term.text) == 3 and term.text[0] <= term.text[2]


def _is_named_out(term: Term) -> bool:
    return term.name == "double_play" or bool(re.fullmatch(f"{NAMED_OUT}|{ERROR}", term.text))


def _one_term_a_play(terms: list[Term]) -> list[Term]:
    """Merge a clause that is one play said twice, and refuse neighbors that may be one play or two."""
    if len(terms) == 2 and not (terms[0].amount or terms[1].amount):
        first, second = terms
        if _places(second, first) or (_is_coded(first) and _places(first, second) and not _may_be_line(first)):
            return [first if first.name != "dashed" else second]
    for first, second in pairwise(terms):
        if _may_be_one(first, second, alone=len(terms) == 2):
            raise _one_or_two(first, second)
    return terms


def _places(detail: Term, play: Term) -> bool:
    """Whether the detail only says who fielded the play."""
    if detail.text in ("1b", "2b", "3b"):
        return bool(re.fullmatch(NAMED_OUT, play.text)) and not re.search("fc|choice", play.text)
    if not _is_coded(detail) or detail.text.startswith("0") or _is_coded(play):
        return False
    if play.name not in ("sf", "sh", *_OUTS):
        return False
    if re.fullmatch(ERROR, play.text):
        return detail.text[0] == "e"
    if play.name == "sf":
        return detail.text[0] in "fl"
    if play.name == "sh" or play.text.startswith(("gr", "go", "force", "fc", "fielder")):
        return detail.text[0] not in "flp" or detail.text.startswith("fc")
    if play.text.startswith(("fl", "line", "pop", "foul")):
        return detail.text[0] in "flp"
    return True


def _may_be_one(first: Term, second: Term, *, alone: bool) -> bool:
    """Whether two terms with only a space between them may be about the same play."""
    if second.amount is not None:
        return False
    if first.name == "dashed" and re.fullmatch("[0-3]-[0-2]", first.text) and is_play(second):
        return alone or first.text[0] > first.text[2]  # Balls and strikes, perhaps.
    if not is_play(first) and first.name != "dashed":
        return False
    if second.name == "dashed" and re.fullmatch("[0-3]-[0-2]", second.text) and alone:
        return True
    if _may_be_line(first):
        return False
    if first.text in ("out", "outs") and first.amount in ("1", "2") and is_play(second):
        return True  # With two outs, perhaps.
    if _may_restate(first, second) or _places(second, first) or _places(first, second):
        return first.text != "out" != second.text or alone
    is_word = len(first.text) > 3 and first.name != "double_play" and not _is_coded(first)
    if second.text in ("1b", "2b", "3b") and first.text != second.text:  # A fielder or a base, perhaps.
        return is_word or bool(re.match(f"(?:{ERROR}|fc)(?![a-z])", first.text)) or (alone and first.name in _OUTS)
    if second.name in _OUTS and second.text != "out":
        if re.match(f"(?:{ERROR})(?![a-z])", second.text) or second.name == "double_play":
            is_another = first.text == second.text or first.amount is not None
            return not is_another and (alone or first.name in _OUTS or second.name != "double_play")
        return _is_coded(second) and not _is_coded(first) and (alone or is_word)
    same_kind = first.name == second.name != "out" or {first.name, second.name} == {"bb", "ibb"}
    return same_kind and first.text != second.text and not (first.rbi and second.rbi) and first.amount is None


def _may_restate(first: Term, second: Term) -> bool:
    """Whether a term may be more about the play before it, even past a comma."""
    if first.name == second.name == "hr":
        return first.rbi is None and second.rbi is not None
    if second.amount is not None:
        return False
    if first.name == second.name == "so":
        return bool(re.fullmatch(DROPPED_THIRD, second.text)) and first.text != second.text
    if first.name == "bb":
        return second.text == "intentional"
    if first.name in HITS:
        return bool(re.fullmatch("e-?[7-9]", second.text))
    if first.name == "double_play":
        return second.name == "dashed" and second.text.count("-") > 1 and "-" not in first.text
    return len(first.text) > 3 and second.text not in ("1b", "2b", "3b") and _places(second, first)


def _with_aside(terms: list[Term], aside: str) -> list[Term]:
    """Read what stands in brackets. After a play it is about that play, and after a column it is more columns."""
    *earlier, last = terms
    numbers = re.fullmatch(r"(?:#|no\. ?)?([0-9]{1,3})(?:st|nd|rd|th)?(?:, ?[0-9]{1,3})*", aside)
    if numbers and len(aside) == 1 and (_is_named_out(last) or last.name == "sf"):
        return terms  # The fielder.
    if numbers:  # Box scores number a homer or a save within the season.
        may_be_count = aside.isdigit() and 1 < int(aside) <= (7 if last.name == "rbi" else 3)
        if last.name not in _NUMBERED or (may_be_count and not last.amount and last.name not in _DECISIONS):
            raise Refusal(f"I can't tell what {quote(aside)} counts there. Put a count first, as in `2 HR`.")
        return terms
    inside = read_terms(aside) if not re.fullmatch(r"solo|[1-4][ -]?(?:runs?|r)", aside) or last.name != "hr" else None
    if inside is None:
        inside = [Term("rbi", aside, "1" if aside == "solo" else aside[0])]
    if not is_play(last) and last.name != "dashed":
        return terms + inside
    parts, others, left = [], [], last.times
    for term in inside:
        if last.name == "dashed" and (_may_be_line(last) or term.name not in _OUTS or not _places(last, term)):
            others.append(term)
        elif last.name == "dashed":
            last = term
        elif term.name == "rbi" and last.times == 1:
            last = last._replace(rbi=term.times)
        elif _places(term, last) or (term.name == last.name and term.rbi is None and term.times <= last.times):
            continue
        elif term.name == last.name or (last.name, term.name) in (("bb", "ibb"), ("out", "double_play")):
            parts.append(term._replace(is_apart=True))
            left -= term.times
        elif is_play(term) or term.name == "dashed":
            raise _one_or_two(last, term)
        else:
            others.append(term)
    if left < 0:
        raise Refusal(f"{quote(aside)} is more than what it is part of. Try {EXAMPLES}.")
    rest = [last._replace(amount=str(left), is_apart=True)] * (left > 0) if parts else [last]
    return [*earlier, *rest, *parts, *others]


def _check_one_separator(clauses: list[list[Term]]) -> None:
    """Where commas part the plays of a list, two that only a space parts are probably one, in words unknown here."""
    if any(term.name in ("line", "ab", "pa", "faced", "innings") for clause in clauses for term in clause):
        return
    plays = [[term for term in clause if is_play(term) and term.amount is None] for clause in clauses]
    for clause, found in zip(clauses, plays, strict=True):
        is_parted = sum(map(bool, plays)) > 1 or any(term.rbi or "strike" in term.text.split() for term in found)
        if is_parted and len(found) > 1 and clause[0].name != "dashed" and not any(term.is_apart for term in found):
            raise _one_or_two(*found[:2])


def _one_or_two(first: Term, second: Term) -> Refusal:
    return Refusal(
        f"I can't tell whether {quote(first.text)} and {quote(second.text)} are one play or two. "
        "Name each play once, as in `solo HR, 6-3, grand slam`, or give a line such as `2-for-4, HR`."
    )
