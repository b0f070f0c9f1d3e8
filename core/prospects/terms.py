"""A major leaguer's WAR, control and pay, as a fan types them."""

import re

from msgspec import Struct

from core.errors import Refusal
from core.reading.text import NUMBER, quote

TERMS_EXAMPLE = "`4 WAR 2 years $15M`"
_WAR_RANGE, _AGES = (-3, 12), (18, 50)
_LEAST_PAY = 100_000  # Below this, "$20" has lost its "M".
_START = r"(?<![\w.$#-])(?:(?:with|at|on|making|owed) )?"
_A_YEAR = r"(?: ?(?:/|a|per|each) ?(?:year|yr|season)| aav)"
_MONEY = rf"(?:\$ ?(?P<number>[0-9]{{7,10}}|{NUMBER})|(?P<bare>{NUMBER})(?= ?m)) ?(?P<unit>million|mil|mm?|k)?"
_YEARS = r"(?:years?|yrs?|seasons?)"
# In the order that they are taken out. "3 years/$60M" and "3 years for $60M" are how a whole contract is written.
_PATTERNS = (
    ("salary", rf"{_START}(?:for )?{_MONEY}{_A_YEAR}"),
    ("total", rf"{_START}(?:for )?{_MONEY} (?:in )?total"),
    ("total", rf"(?:(?<=years)|(?<=yrs)|(?<=yr)|(?<=year))(?: ?/ ?| for ){_MONEY}"),
    ("salary", rf"{_START}{_MONEY}(?: salary)?"),
    ("war", rf"{_START}(?P<number>-?{NUMBER})[ -]?[fb]?war{_A_YEAR}?"),
    ("age", rf"{_START}(?:aged? (?P<number>{NUMBER})|(?P<bare>{NUMBER})[ -]?(?:{_YEARS}[ -]old|yo))"),
    ("years", rf"{_START}(?:for )?(?:(?P<number>{NUMBER})[ -]?{_YEARS}(?: of control| left)?|rental)"),
    ("through", rf"{_START}(?:through|thru) (?P<number>[0-9]{{4}})"),
    ("arbitration", rf"{_START}(?:pre-?)?arb(?:itration)?"),
)
_SAME_THING = {"through": "years", "total": "salary", "arbitration": "salary"}


class ContractTerms(Struct, frozen=True):
    war: float | None = None  # In a full season, as he is now.
    years: float | None = None  # Counting the season under way.
    through: float | None = None  # In place of years: his last season.
    salary: float | None = None  # A year.
    total: float | None = None  # In place of a salary: for all of those seasons, in full.
    arbitration: float | None = None  # In place of a salary: 1 for the usual pay of his last years of control.
    age: float | None = None

    @property
    def given(self) -> set[str]:
        return {_SAME_THING.get(name, name) for name in self.__struct_fields__ if getattr(self, name) is not None}

    def __bool__(self) -> bool:
        return bool(self.given)


def take_terms(text: str) -> tuple[ContractTerms, str]:
    """Return the terms in tidied text, and the rest of it."""
    found: dict[str, float] = {}
    rest = text
    for name, pattern in _PATTERNS:
        while match := re.search(rf"{pattern}(?![\w.])", rest):
            if _SAME_THING.get(name, name) in ContractTerms(**found).given:
                raise Refusal(f"{quote(text)} gives one thing twice. Try {TERMS_EXAMPLE}.")
            parts = match.groupdict()
            unit = {"m": 1e6, "k": 1e3}.get((parts.get("unit") or " ")[0], 1)
            found[name] = float(parts.get("number") or parts.get("bare") or 1) * unit
            rest = f"{rest[: match.start()]} {rest[match.end() :]}"
    return _checked(ContractTerms(**found)), rest


def _checked(terms: ContractTerms) -> ContractTerms:
    if terms.war is not None and not _WAR_RANGE[0] <= terms.war <= _WAR_RANGE[1]:
        raise Refusal(f"Give his WAR in one season, from {_WAR_RANGE[0]} to {_WAR_RANGE[1]}. Try `4 WAR`.")
    if terms.age is not None and not _AGES[0] <= terms.age <= _AGES[1]:
        raise Refusal(f"A major leaguer's age is from {_AGES[0]} to {_AGES[1]}. Try `age 29`.")
    if any(0 < (pay or 0) < _LEAST_PAY for pay in (terms.salary, terms.total)):
        raise Refusal("Give his pay in millions or thousands, such as `$15M` or `$800K`.")
    return terms
