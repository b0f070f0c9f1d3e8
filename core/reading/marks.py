"""Marks that a player may reach: `40 HR`, `.300`, `under 20% K`."""

import re
from math import ceil, floor
from typing import NamedTuple

from core.errors import Refusal
from core.outcomes import Role
from core.reading.stats import parse_value, take_stat
from core.reading.text import NUMBER, quote, tidy, without
from core.stats import STATS, Stat, Style

_FILLER = r"he|to|will|hits?|bats?|batting|gets?|reach(?:es)?|has|have|an?|of|with|finish(?:es)?|this|season|year|club"
_DIRECTIONS = {
    "at least": r"at least|no (?:less|fewer) than|or (?:more|higher|above|over)|>=|≥|\+|plus",
    "at most": r"at most|no more than|or (?:less|fewer|lower|below|under)|<=|≤",
    "over": r"over|above|more than|>",
    "under": r"under|below|(?:less|fewer) than|sub|<",
    "better": r"or better",
}


class Mark(NamedTuple):
    """Reached when the final figure is `threshold` or more (`at_least`), or else `threshold` or less."""

    stat: Stat
    threshold: float
    at_least: bool


def parse_mark(text: str, role: Role | None = None) -> Mark:
    """Read a mark. With no direction, a count is "at least" and a rate is "this good or better"."""
    examples = "`200 K`, `under 3.00 FIP` or `30% K`" if role is Role.PITCHER else "`40 HR`, `.300` or `under 20% K`"
    plain = tidy(text, limit=100, example=examples)
    is_batting = bool(re.search(r"\b(?:hits?|bats?|batting) [0-9.]", plain))
    plain = re.sub(r" ?percent\b", "%", re.sub(r"\bhits (?=[0-9.])(?=.*[a-z]|0?\.)", "", plain))
    stats, rest = take_stat(plain)
    direction = ""
    for name, words in _DIRECTIONS.items():
        if not direction and (said := re.search(words, rest)):
            direction, rest = name, rest.replace(said[0], " ", 1)
    # A hyphen may join words ("sub-3", "40-homer") but is not a minus sign.
    found = re.fullmatch(rf"({NUMBER} ?%?)", without(_FILLER, rest).strip(" -:"))
    if not found or plain.startswith("-"):
        raise Refusal(f"I can't read {quote(text)} as a mark. Try {examples}.")
    number = found[1].strip()

    if not stats and (re.fullmatch(r"0?\.[0-4][0-9]{0,2}", number) or (is_batting and len(number) == 3)):
        stats = [STATS["avg"]]
    if not stats:
        raise Refusal(f"Say which stat {quote(number)} is for. Try {examples}.")
    stats = [stat for stat in stats if role in (None, stat.role) and _fits(number, stat, plain)]
    if not stats:
        raise Refusal(f"I don't project {quote(text)}{f' for a {role}' if role else ''}. Try {examples}.")

    stat, threshold = stats[0], parse_value(number, stats[0])
    if direction == "better" or not (direction or stat.is_count):
        direction = "at most" if stat.lower_is_better else "at least"
    at_least = direction not in ("at most", "under")
    if stat.is_count:
        strict = {"over": floor(threshold) + 1, "under": ceil(threshold) - 1}
        threshold = float(strict.get(direction, ceil(threshold) if at_least else floor(threshold)))
        if threshold < at_least:
            raise Refusal(f"Nobody needs odds on {quote(text)}. Try {examples}.")
    return Mark(stat, threshold, at_least)


def _fits(number: str, stat: Stat, text: str) -> bool:
    """Tell a count from a rate: `20 K` is twenty strikeouts, and `20% K` is a strikeout rate."""
    is_rate = "%" in text or "rate" in text or float(number.rstrip("%")) < 1
    return is_rate if stat.style is Style.PERCENT else not (stat.key == "p_so" and is_rate)
