"""Stats by the names that fans call them, and values in the way that each stat is written."""

import re
from collections.abc import Iterable
from decimal import Decimal

from core.errors import Refusal
from core.outcomes import Role
from core.reading.text import quote, tidy
from core.stats import ALL_STATS, STATS, Stat, Style

HOMER_WORDS = r"hrs?|home[ -]?runs?|homers?|dingers?|bombs?|taters?|long ?balls?"
_RATE = r" ?(?:%|rate|pct|percent(?:age)?)"
_STRIKEOUTS = r"(?:k'?s|sos?|strike[ -]?outs?)"

# Each name, with the stats that it can mean, likeliest first. A name comes before any name that begins it.
_NAMES = (
    (rf"(?:{HOMER_WORDS}) (?:allowed|against)|hra", ("p_hr",)),
    (HOMER_WORDS, ("hr", "p_hr")),
    (r"wrc ?\+|wrc[ _]plus|weighted runs created plus", ("wrc_plus",)),
    (r"woba|weighted on[ -]?base(?: average)?", ("woba",)),
    (r"ops|on[ -]?base plus slugging", ("ops",)),
    (rf"obp|on[ -]?base(?:{_RATE}| average)?", ("obp",)),
    (rf"(?:slg|slugging|slugs?)(?:{_RATE}| average)?", ("slg",)),
    (r"(?:batting )?(?:average|avg|ave)|ba", ("avg",)),
    (r"(?:base )?hits|h", ("hits",)),
    (r"rbi'?s?|ribbies|runs? (?:batted|driven) in", ("rbi",)),
    (r"era|earned[ -]run average", ("era",)),
    (r"runs?(?: scored)?|r", ("r",)),
    (r"sb'?s?|steals?|stolen[ -]bases?|bags", ("sb",)),
    (r"doubles?|(?<![0-9.])2b'?s?", ("doubles",)),
    (r"tb|total bases", ("tb",)),
    (r"pa'?s?|plate appearances?", ("pa",)),
    (r"ip|innings?(?: pitched)?", ("ip",)),
    (r"whip", ("whip",)),
    (r"wins?|w|victories", ("w", "wins")),
    (r"svs?|saves?", ("sv",)),
    (rf"(?:{_STRIKEOUTS}|k)(?: ?/ ?| per |)(?<![ks] )(?:9(?![0-9.%])|nine)(?: innings| ip)?", ("k9",)),
    (rf"(?:{_STRIKEOUTS}|k){_RATE}", ("k", "p_k")),
    (_STRIKEOUTS, ("p_so", "k", "p_k")),
    (r"k", ("k", "p_k", "p_so")),
    (rf"(?:bbs?|walks?)(?:{_RATE})?", ("bb", "p_bb")),
    (r"fip|fielding[ -]independent pitching", ("fip",)),
)
_ANY_NAME = rf"(?<![a-z])(?:{'|'.join(f'({pattern})' for pattern, _ in _NAMES)})(?![a-z])"
# Stats of other sites whose names hold one of ours.
_LOOKALIKES = (
    r"(?<![a-z])(?:(?:ops|era|fip|woba|whip|avg|obp|slg)(?:\+|[ -]plus\b(?! slug))|(?:era|fip)(?:-(?![0-9.])| minus)"
    r"|(?:hr|bb|h|walks|hits|homers) ?(?:/|per) ?(?:9|nine|fb)|k ?[/-] ?bb%?|(?:earned|unearned) runs(?! av))"
)
# A verb before a number, and the stat that it names.
_VERBS = (
    (r"(?:drives?|knocks?|bats?) in", "runs", "rbi"),
    (r"scores?", "runs", "runs"),
    (r"steals?|swipes?", "bases|bags", "sb"),
    (r"wins?", "games", "wins"),
    (r"saves?", "games", "saves"),
    (r"strikes? out|fans?", "batters|hitters", "strikeouts"),
)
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
    "r": ("70", "90"),
    "rbi": ("70", "100"),
    "sb": ("10", "30"),
    "doubles": ("25", "35"),
    "tb": ("220", "300"),
    "wrc_plus": ("100", "130"),
    "pa": ("450", "600"),
    "era": ("3.20", "4.00"),
    "whip": ("1.10", "1.30"),
    "k9": ("8.5", "10.5"),
    "w": ("10", "15"),
    "sv": ("15", "30"),
    "ip": ("140", "180"),
    "wins": ("80", "90"),
}
# Without its percent sign, a figure from here up is likelier a season's count.
_LIKELY_A_COUNT = {"k": 50, "bb": 25}
_LEAST_BARE_OPS = 300  # "150" is an OPS+.
_INNING_THIRDS = {Decimal("0.1"): Decimal("0.33"), Decimal("0.2"): Decimal("0.67")}


def samples(stat: Stat) -> tuple[str, str]:
    """Return a low and a high value as a fan would type them, for examples."""
    return _SAMPLES.get(stat.key.removeprefix("p_"), ("10", "20"))


def take_stat(text: str) -> tuple[list[Stat], str]:
    """Find a stat's name in tidy text. Return the stats that it can mean, and the text without it."""
    if other := re.search(_LOOKALIKES, text):
        raise Refusal(f"I don't project {quote(other[0].upper())}. Pick one of {stat_choices(None)}.")
    found = re.search(_ANY_NAME, text)
    if not found or not found.lastindex:
        return [], text
    before = re.sub(r"(?<=[0-9])-$", "", text[: found.start()])  # "40-homer"
    return [ALL_STATS[key] for key in _NAMES[found.lastindex - 1][1]], f"{before} {text[found.end() :]}"


def with_nouns(text: str) -> str:
    """Turn `drives in 100 runs` and `20-game winner` into a number and a stat's name."""
    for verb, things, stat in _VERBS:
        amount = r"((?:(?:at least|over|under|about|around) )?[0-9]+(?:(?:-| to | or )[0-9]+)?\+?)"
        phrase = rf"(?<![0-9] )\b(?:{verb}) {amount}(?: (?:{things})\b|(?=$|,| and | with ))"
        text = re.sub(phrase, rf"\1 {stat}", text)
    return re.sub(r"([0-9])[ -]game winner", r"\1 wins", text)


def for_role(stats: Iterable[Stat], role: Role | None) -> list[Stat]:
    """Keep the players' stats, and of those the role's."""
    return [stat for stat in stats if not stat.is_club and role in (None, stat.role)]


def counts_a_rate(stat: Stat, text: str) -> bool:
    """Whether the text has `walks` or `K` as things counted, where the stat is their rate."""
    return stat.style is Style.PERCENT and not re.search(rf"{_RATE}|(?<![1-9])\.[0-9]", text)


def by_wording(stats: list[Stat], text: str) -> list[Stat]:
    """Put first what the text speaks of: `200 K` is a total, and `20% K` a rate."""
    wants_total = any(counts_a_rate(stat, text) for stat in stats)
    return sorted(stats, key=lambda stat: stat.is_count != wants_total)


def stat_choices(role: Role | None) -> str:
    labels = dict.fromkeys(f"`{stat.label}`" for stat in STATS.values() if role in (None, stat.role))
    return ", ".join(labels)


def parse_stat(text: str, role: Role | None = None) -> Stat:
    """Read a stat's key or name. Without a role, a name that both roles share is the hitter's."""
    name = tidy(text, limit=60, example="`HR`")
    stats, rest = ([STATS[name]], "") if name.startswith("p_") and name in STATS else take_stat(name)
    stats = for_role(stats, None)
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
        if stat.key == "ip":
            number = int(number) + _INNING_THIRDS.get(number % 1, number % 1)
        if number > stat.most:
            raise Refusal(f"Nobody gets to {quote(text)} {stat.noun} in a season. {hint}")
        return float(round(number, 2))
    if not is_percent and number >= _LIKELY_A_COUNT.get(stat.key.removeprefix("p_"), number + 1):
        total = " For a total, pick `strikeouts`." * (stat.key == "p_k")
        raise Refusal(f"{quote(text)} looks like a season's total, and this is a rate.{total} {hint}")
    if stat.style is Style.INDEX and "." in digits and number < 10:
        raise Refusal(f"{quote(text)} is not on the scale of {stat.label}, where 100 is average. {hint}")
    if stat.key == "ops" and "." not in digits and 100 <= number < _LEAST_BARE_OPS:
        raise Refusal(f"{quote(text)} looks like an OPS+, and the nearest that I project is `wRC+`. {hint}")
    if is_percent or (stat.style is Style.PERCENT and number >= 1):
        number /= 100
    elif stat.style is Style.PERCENT and number >= Decimal("0.5"):
        raise Refusal(f"{quote(text)} could be {plain(number)}% or {plain(number * 100)}%. {hint}")
    elif stat.style is Style.AVERAGE and "." not in digits and len(digits) > 1:
        if len(digits) == 2:
            raise Refusal(f"{quote(text)} could be .{digits}0 or .0{digits}. {hint}")
        number /= 1000
    if not Decimal("0.001") <= number < stat.ceiling:
        raise Refusal(f"{quote(text)} is not a possible {stat.noun}. {hint}")
    return float(round(number, 8))


def format_value(value: float, stat: Stat) -> str:
    """Write a value with every digit that it has, so that `parse_value` reads the same back."""
    number = round(Decimal(repr(float(value))), 8)
    if stat.style in (Style.PERCENT, Style.CHANCE):
        return f"{plain(number * 100)}%"
    if stat.key == "ip":
        thirds = {part: typed for typed, part in _INNING_THIRDS.items()}
        return plain(int(number) + thirds.get(round(number % 1, 2), number % 1))
    if stat.is_count or stat.style is Style.INDEX:
        return plain(number)
    whole, _, decimals = plain(number).partition(".")
    if stat.style is Style.AVERAGE:
        return f"{whole.lstrip('0')}.{decimals:0<3}"
    return f"{whole}.{decimals:0<{1 if stat.key == 'k9' else 2}}"


def plain(number: Decimal) -> str:
    return f"{number.normalize():f}"
