"""One side of a trade, as a fan types it."""

import re

from msgspec import Struct

from core.errors import Refusal
from core.outcomes import Role
from core.prospects.prospect import Opinion
from core.prospects.terms import TERMS_EXAMPLE, ContractTerms, take_terms
from core.prospects.typed import read_opinion
from core.reading.text import quote, tidy, without

MAX_PACKAGE = 6
_NO_NAME = "an?|the|one|any|some|overall|ranked|rank|prospect|guy|player|major leaguer|veteran"
_PACKAGE_EXAMPLE = "`Kevin McGonigle #2, 50 FV pitcher` or `Tarik Skubal 6 WAR 2 years $20M`"


class TradeItem(Struct, frozen=True):
    """One player in a trade. With no name he is any hitter or pitcher of that standing, or on those terms."""

    name: str
    opinion: Opinion
    role: Role | None
    terms: ContractTerms = ContractTerms()


def read_package(text: str) -> list[TradeItem]:
    """Read players separated by commas: a name, with a `#rank` or a grade for a prospect, or a veteran's terms."""
    plain = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", tidy(text, limit=400, example=_PACKAGE_EXAMPLE))
    parts: list[str] = []
    # A comma inside brackets belongs to a name's details, and one before "Jr." to the name.
    for part in filter(str.strip, re.split(r"[,;&](?![^(]*\))(?! ?[js]r\b)| \+ | and ", plain)):
        if parts and _goes_on(parts[-1], part):
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    if not 0 < len(parts) <= MAX_PACKAGE:
        raise Refusal(f"A side of a trade has from 1 to {MAX_PACKAGE} players. Try {_PACKAGE_EXAMPLE}.")
    return [_read_item(part) for part in parts]


def _goes_on(earlier: str, part: str) -> bool:
    """Return whether a part is only more terms for the player before it, as in "Skubal, 2 years, $20M"."""
    (known, before), (terms, rest) = take_terms(earlier), take_terms(part)
    is_prospect = re.search(r"#|fv\b", before)
    return bool(terms) and not (rest.strip() or is_prospect or terms.given & known.given)


def _read_item(typed: str) -> TradeItem:
    terms, text = take_terms(typed)
    grade = re.search(r"\b[0-9]{2}\+? ?fv\b|\bfv ?[0-9]{2}\+?", text)
    rest = text.replace(grade[0], " ") if grade else text
    rank_pattern = r"(?:#|\bno\.? ?|(?<![\w.]))(?<!b\. )(-?[0-9]+(?:(?: ?/ ?| (?:out )?of )[0-9]+)*)\b"
    is_several = re.search(r"\b(?:hitter|pitcher|prospect)s\b", rest) or (grade and re.match(r" ?[0-9] +$", rest))
    if is_several or re.search(r"\btop[ -]?[0-9]", rest):
        raise Refusal(f"Give each prospect in {quote(text)} one rank or grade. Try {_PACKAGE_EXAMPLE}.")
    ranks = " ".join(re.findall(rank_pattern, rest))
    role = re.search(r"\b(?:hitter|pitcher)\b", rest)
    name = " ".join(without("hitter|pitcher", re.sub(rank_pattern, " ", rest)).split())
    name = re.sub(r"\([ ,;/]*\)", "", name).strip(" :/-" if terms else " ")
    if not without(_NO_NAME, name).strip(" -"):
        name = ""
    opinion = read_opinion(ranks or None, grade[0] if grade else None)
    if re.search(r"(?<![a-z])[fb]?war\b|\$", name) or (
        terms and (opinion or re.search(r"[$%0-9]", re.sub(r"b\. [0-9]{4}", "", name)))
    ):
        raise Refusal(
            f"I can't use all of {quote(typed)}. A prospect takes a rank or a grade, and a major leaguer takes "
            f"terms such as {TERMS_EXAMPLE}."
        )
    if not (name or opinion or terms):
        raise Refusal(f"{quote(text)} needs a name, a rank or a grade. Try {_PACKAGE_EXAMPLE}.")
    return TradeItem(name, opinion, Role(role[0]) if role else None, terms)
