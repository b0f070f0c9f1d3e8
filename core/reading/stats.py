"""Stats by the names that fans call them, and values in the way that each stat is written."""

import re
from decimal import Decimal

from core.errors import Refusal
from core.guesses import MAX_COUNT_RATE
from core.outcomes import Role
from core.projection import MAX_PA
from core.reading.text import quote, tidy
from core.stats import STATS, Stat, Style

HOMER_WORDS = r"hrs?|home[ -]?runs?|homers?|dingers?|bombs?|taters?|long ?balls?"
_RATE = r" ?(?:%|rate|pct|percent(?:age)?)"
_STRIKEOUTS = r"(?:k'?s|sos?|strike[ -]?outs?)"

# Each name, with the stats that it can mean, likeliest first. A name comes before any name that begins it.
_NAMES = (
    (rf"(?:{HOMER_WORDS}) (?:allowed|against)|hra", ("p_hr",)),
    (HOMER_WORDS, ("hr", "p_hr")),
    (r"woba|weighted on[ -]?base(?: average)?", ("woba",)),
    (r"ops|on[ -]?base plus slugging", ("ops",)),
    (rf"obp|on[ -]?base(?:{_RATE}| average)?", ("obp",)),
    (rf"(?:slg|slugging|slugs?)(?:{_RATE}| average)?", ("slg",)),
    (r"(?:batting )?(?:average|avg|ave)|ba", ("avg",)),
    (r"(?:base )?hits|h", ("hits",)),
    (rf"(?:{_STRIKEOUTS}|k){_RATE}", ("k", "p_k")),
    (_STRIKEOUTS, ("p_so", "k", "p_k")),
    (r"k", ("k", "p_k", "p_so")),
    (rf"(?:bbs?|walks?)(?:{_RATE})?", ("bb", "p_bb")),
    (r"fip|fielding[ -]independent pitching", ("fip",)),
)
_ANY_NAME = rf"(?<![a-z])(?:{'|'.join(f'({pattern})' for pattern, _ in _NAMES)})(?![a-z])"
_ROLE_WORDS = {Role.PITCHER: r"\bpitch(?:er'?s?|ing)\b", Role.HITTER: r"\b(?:hit|bat)t(?:er'?s?|ing)\b"}

_SAMPLES = {
    "hr": ("15", "25"),
    "hits": ("140", "170"),
    "avg": (".260", ".300"),
    "obp": (".320", ".360"),
    "slg": (".420", ".500"),
    "ops": (".750", ".850"),
    "woba": (".320", ".360"),
    "k": ("18%", "25%"),
    "bb": ("7%", "11%"),
    "fip": ("3.20", "4.00"),
    "so": ("150", "200"),
}


def samples(stat: Stat) -> tuple[str, str]:
    """Return a low and a high value as a fan would type them, for examples."""
    return _SAMPLES.get(stat.key.removeprefix("p_"), ("10", "20"))


def take_stat(text: str) -> tuple[list[Stat], str]:
    """Find a stat's name in tidy text. Return the stats that it can mean, and the text without it."""
    found = re.search(_ANY_NAME, text)
    if not found or not found.lastindex:
        return [], text
    return [STATS[key] for key in _NAMES[found.lastindex - 1][1]], f"{text[: found.start()]} {text[found.end() :]}"


def stat_choices(role: Role | None) -> str:
    labels = dict.fromkeys(f"`{stat.label}`" for stat in STATS.values() if role in (None, stat.role))
    return ", ".join(labels)


def parse_stat(text: str, role: Role | None = None) -> Stat:
    """Read a stat's key or name. Without a role, a name that both roles share is the hitter's."""
    name = tidy(text, limit=60, example="`HR`")
    stats, rest = ([STATS[name]], "") if name.startswith("p_") and name in STATS else take_stat(name)
    for named_role, words in _ROLE_WORDS.items():
        rest, said = re.subn(words, "", rest)
        stats = [stat for stat in stats if not said or stat.role is named_role]
    if not stats or rest.strip(" ()"):
        raise Refusal(f"I don't project {quote(text)}. Pick one of {stat_choices(role)}.")
    for stat in stats:
        if role in (None, stat.role):
            return stat
    raise Refusal(f"I don't project {stats[0].noun} for a {role}. Pick one of {stat_choices(role)}.")


def parse_value(text: str, stat: Stat) -> float:
    """Read one number, with or without a percent sign, in the fan's units: a total for a count, else a rate."""
    digits = text.rstrip("% ")
    number, is_percent = Decimal(digits), digits != text
    hint = f"Write {stat.noun} like `{samples(stat)[1]}`."
    if is_percent and stat.style is not Style.PERCENT and stat.key not in ("avg", "obp"):
        raise Refusal(f"{quote(text)} is a percentage. {hint}")
    if stat.is_count:
        if 0 < number < 1 and re.fullmatch(r"\.\d+|0\.\d{3,}", digits):
            raise Refusal(f"{quote(text)} looks like an average, and I need a season total. {hint}")
        if number > MAX_COUNT_RATE * MAX_PA:
            raise Refusal(f"Nobody gets to {quote(text)} {stat.noun} in a season. {hint}")
        return float(round(number, 2))
    if is_percent or (stat.style is Style.PERCENT and number >= 1):
        number /= 100
    elif stat.style is Style.PERCENT and number >= Decimal("0.5"):
        raise Refusal(f"{quote(text)} could be {plain(number)}% or {plain(number * 100)}%. {hint}")
    elif stat.style is Style.AVERAGE and "." not in digits and len(digits) > 1:
        if len(digits) == 2:
            raise Refusal(f"{quote(text)} could be .{digits}0 or .0{digits}. {hint}")
        number /= 1000
    if stat.key == "p_k" and number >= 1:
        hint += " For a total, pick `strikeouts`."
    if not Decimal("0.001") <= number < stat.ceiling:
        raise Refusal(f"{quote(text)} is not a possible {stat.noun}. {hint}")
    return float(round(number, 8))


def format_value(value: float, stat: Stat) -> str:
    """Write a value with every digit that it has, so that `parse_value` reads the same back."""
    number = round(Decimal(repr(float(value))), 8)
    if stat.style is Style.PERCENT:
        return f"{plain(number * 100)}%"
    if stat.is_count:
        return plain(number)
    whole, _, decimals = plain(number).partition(".")
    if stat.style is Style.AVERAGE:
        return f"{whole.lstrip('0')}.{decimals:0<3}"
    return f"{whole}.{decimals:0<2}"


def plain(number: Decimal) -> str:
    return f"{number.normalize():f}"
