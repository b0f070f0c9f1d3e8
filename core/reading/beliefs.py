"""Beliefs as fans type them: `8 or 16`, `8:30%, 16:70%`, `12-25`, `about .300`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.errors import Refusal
from core.guesses import Guess, GuessShape
from core.outcomes import Role
from core.reading.club_marks import take_feat
from core.reading.stats import (
    by_wording,
    counts_a_rate,
    for_role,
    format_value,
    parse_value,
    samples,
    take_stat,
    with_nouns,
)
from core.reading.text import NUMBER, quote, tidy, with_digits, without
from core.stats import CLUB_STATS, TIME_STAT, Stat, Style

MAX_LENGTH = 300
MAX_PARTS = 6
_LEAST_CHANCE = 0.1  # Percent.
_ROUNDING = 2.0  # Chances may miss 100% by this much, as 33%, 33%, 33% do.

_FILLER = (
    r"i'd|i|think|say|guess|s?he'll|s?he's|s?he|they'll|they|we|go|throws?|team|will|is|be|hits?|bats?|gets?|an?|the|"
    r"either|maybe|probably|likely|else|"
    r"otherwise|somewhere|range|guy|hitter|pitcher|this|season|year|of|that|with|sure|for|like"
)
# Each token stands for one letter, so that a part's grammar is a short pattern over those letters.
_TOKEN = (
    rf" *(?:(?P<P>{NUMBER} ?%)|(?P<N>{NUMBER})"
    r"|(?P<A>~|≈|-?ish|about|around|roughly|approx(?:imately|\.(?= ))?|near|close to)"
    r"|(?P<X>exactly)|(?P<S>±|\+/?-|give or take|plus or minus)|(?P<T>-|to|thru|through|\.\.+)"
    r"|(?P<W>chance|probability|odds)|(?P<C>[:@=(\[]|at\b)|(?P<_>[)\]]))"
)
_SEPARATOR = r"[,;|&]|(?<=[%)]) ?/|(?<!give )(?<!plus )(?<![a-z])or(?![a-z])|\band\b|\bvs\b\.?"
_TWO_WITH_A_COMMA = r"(?<![0-9.:])([0-9]+),([0-9]+)(?![0-9.%:])"
_DECIMAL_COMMA = r"(?<![0-9.:])[0-9]+,[0-9]{1,2}(?![0-9.])"
_VALUE = r"(?P<value>[NP](?:[TS][NP])?)"
_CHANCE_FIRST = rf"(?P<chance>P)W?C?{_VALUE}"
_CHANCE_LAST = rf"{_VALUE}(?:C|(?=P))(?P<chance>[NP])W?"
_SEASON_GAMES = 162
_SHUT_DOWN = r"(?:out|done|lost|shut down) for (?:the )?(?:rest of the )?(?:year|season)|won't (?:play|pitch) again"
# The words, and the 80% range of what they bring in each of his club's games.
_WORKLOADS = {
    "pa": (r"(?:plays?|starts?) every ?day|every ?day player|full[ -]time(?: player)?", 3.7, 4.3),
    "ip": (r"makes? every start|full (?:season|year)|stays? in the rotation", 0.95, 1.2),
}


class SoFar(NamedTuple):
    """What words such as "plays every day" need to become a final total."""

    banked: float
    games_left: int  # His club's.


class _Part(NamedTuple):
    value: float
    high: float | None
    chance: str | None
    shape: GuessShape | None  # None where the fan did not say.


def belief_examples(stat: Stat) -> str:
    if stat.style is Style.CHANCE:
        return "`yes`, `no` or `60%`"
    low, high = samples(stat)
    return f"`about {high}`, `{low}-{high}` or `{low} or {high}`"


def stat_named(text: str, role: Role | None) -> Stat | None:
    """Return the player's stat that a belief's own words name, as `100 RBI` and `out for the year` do."""
    plain = with_nouns(tidy(text, limit=MAX_LENGTH, example="`about 25 HR`"))
    if re.search(_SHUT_DOWN, plain):
        return TIME_STAT[role or Role.HITTER]
    for stat in for_role(TIME_STAT.values(), role):
        if re.search(_WORKLOADS[stat.key][0], plain):
            return stat
    stats = take_stat(_without_verb(plain))[0]
    return next(iter(by_wording(for_role(stats, role) or for_role(stats, None), plain)), None)


def club_stat_named(text: str) -> Stat:
    """Return the club's stat that a belief is about: its wins, unless the words say otherwise."""
    feat = take_feat(_without_chance(tidy(text, limit=MAX_LENGTH, example="`about 88`"))[0])
    return feat[0] if feat else CLUB_STATS["wins"]


def parse_belief(text: str, stat: Stat, so_far: SoFar | None = None) -> tuple[Guess, ...]:
    """Read a belief about a stat. The guesses keep the order typed, and their weights sum to 1."""
    typed = with_digits(tidy(text, limit=MAX_LENGTH, example=belief_examples(stat)))
    if stat.style is Style.CHANCE:
        return (_read_chance(typed, stat),)
    if so_far and (workload := _read_workload(typed, stat, so_far)):
        return (workload,)
    plain, split = _take_split(_clarified(typed, stat))
    pieces = [piece for piece in re.split(_SEPARATOR, plain) if piece.strip()]
    if len(pieces) > MAX_PARTS:
        raise Refusal(f"A belief can have up to {MAX_PARTS} parts. Try {belief_examples(stat)}.")
    parts = [_read_part(piece, stat) for piece in pieces]
    if not parts or (split and (len(parts) != 2 or any(part.chance for part in parts))):
        raise _unreadable(text, stat)
    if re.search(r"&|\band\b", plain) and not split and not any(part.chance for part in parts):
        raise Refusal(f"{quote(text)} could be a range or a choice. Try {belief_examples(stat)}.")
    if len({(part.value, part.high) for part in parts}) < len(parts):
        raise Refusal(f"The same value is there twice. Try {belief_examples(stat)}.")
    if len(parts) > 1 and re.search("probably|likely", typed) and not split and not any(p.chance for p in parts):
        low, high = samples(stat)
        raise Refusal(f"Say how much likelier you find it. Try `{low}:30%, {high}:70%`.")
    if len(parts) == 1 and parts[0].shape is GuessShape.EXACTLY:
        raise Refusal(f"A belief with no doubt in it could never learn anything. Try {belief_examples(stat)}.")
    if len(parts) == 1 and parts[0].high is not None and parts[0].chance == "80%":
        parts = [parts[0]._replace(chance=None)]  # That is what a range means already.

    # "about 8 or 16" is about both.
    unsaid = (
        GuessShape.ABOUT
        if len(parts) == 1 or any(part.shape is GuessShape.ABOUT for part in parts)
        else GuessShape.EXACTLY
    )
    weights = _weights(split or [part.chance for part in parts], stat)
    return tuple(
        Guess(part.shape or unsaid, part.value, weight, part.high) for part, weight in zip(parts, weights, strict=True)
    )


def format_belief(guesses: Sequence[Guess], stat: Stat) -> str:
    """Write a belief so that `parse_belief` reads it back."""
    if stat.style is Style.CHANCE:
        return {0.0: "no", 1.0: "yes"}.get(guesses[0].value, format_value(guesses[0].value, stat))
    if len(guesses) == 1 and guesses[0].shape is GuessShape.EXACTLY:
        return "out for the year"
    has_about = any(guess.shape is GuessShape.ABOUT for guess in guesses)

    def written(guess: Guess) -> str:
        value = format_value(guess.value, stat)
        if guess.high is not None:
            return f"{value} to {format_value(guess.high, stat)}"
        if guess.shape is GuessShape.ABOUT:
            return f"about {value}"
        return f"exactly {value}" if has_about else value

    if len({round(guess.weight, 9) for guess in guesses}) == 1:
        return " or ".join(map(written, guesses))
    return " or ".join(f"{written(guess)} ({100 * guess.weight:.6g}%)" for guess in guesses)


def _without_chance(text: str) -> tuple[str, float | None]:
    chance = rf"\(?(?:about |~)?({NUMBER}) ?(?:%|percent)\)?(?: chance| odds)?(?: of| that)?"
    found = re.search(rf"{chance}|\b50[/-]50\b", text)
    if not found:
        return text, None
    return f"{text[: found.start()]} {text[found.end() :]}".strip(" ,:"), float(found[1] or 50) / 100


def _read_chance(text: str, stat: Stat) -> Guess:
    """Read a belief about a yes or a no, as its chance. 1 and 0 are a plain yes and no."""
    words, chance = _without_chance(text)
    feat = {"yes": (stat, True), "no": (stat, False)}.get(words) or take_feat(words)
    if not words and chance is not None:
        feat = (stat, True)
    if not feat or (chance or 0) > 1:
        raise _unreadable(text, stat)
    if feat[0] is not stat:
        raise Refusal(f"That speaks of {feat[0].noun}, but the stat is {stat.noun}. Try {belief_examples(stat)}.")
    chance = 1.0 if chance is None else chance
    return Guess(GuessShape.ABOUT, round(chance if feat[1] else 1 - chance, 8))


def _read_workload(text: str, stat: Stat, so_far: SoFar) -> Guess | None:
    words = re.sub(r"^(?:i think )?(?:s?he(?:'s|'ll| is| will)? )?(?:an? )?", "", text)
    if stat.is_count and not stat.is_club and re.fullmatch(_SHUT_DOWN, words):
        return Guess(GuessShape.EXACTLY, round(so_far.banked, 2))
    if stat.key in _WORKLOADS and so_far.games_left and re.fullmatch(_WORKLOADS[stat.key][0], words):
        low, high = (round(so_far.banked + rate * so_far.games_left) for rate in _WORKLOADS[stat.key][1:])
        return Guess(GuessShape.BETWEEN, float(low), high=float(max(high, low + 1)))
    return None


def _without_verb(text: str) -> str:
    return re.sub(r"(?<![0-9] )\bhits (?=[0-9.~]|about|around|between)", " ", text)


def _clarified(text: str, stat: Stat) -> str:
    """Drop the words that add nothing, and give each idea one spelling."""
    text = re.sub(r" ?(?:percent|per cent|pct)\b", "%", text)
    text = re.sub(r"\bor so\b", "~", text)
    text = re.sub(rf"(?:between|from) ({NUMBER}[^0-9]{{0,20}}?) ?(?:\band\b|&|\bto\b|-) ?", r"\1 to ", text)
    text = _without_verb(with_nouns(text))
    if stat.key in ("w", "wins"):
        text = _without_record(text, stat)
    text = re.sub(r"(:[0-9.]{1,6}%) (?=[0-9.])", r"\1,", text)
    text = re.sub(r"^([0-9]{1,2}% [0-9.]{1,6}) (?=[0-9]{1,2}% [0-9.])", r"\1,", text)
    if stat.style is Style.AVERAGE and re.fullmatch(rf"[^0-9]*(?:{NUMBER} ?/ ?){{2}}{NUMBER}[^0-9]*", text):
        raise Refusal(f"That looks like a slash line, and a prior is on one stat. Try {belief_examples(stat)}.")
    if take_stat(text)[0] and counts_a_rate(stat, text):
        raise Refusal(f"That reads as a total, and the stat is {stat.noun}. Try {belief_examples(stat)}.")
    while (named := take_stat(text))[0]:
        stats, text = named
        if stat not in stats:
            raise Refusal(f"That speaks of {stats[0].noun}, but the stat is {stat.noun}. Try {belief_examples(stat)}.")
    if re.search(r"[<>≤≥]|\+(?!/?-)|\b(?:at least|at most|over|under|more|less|fewer)\b", text):
        raise Refusal(f"A belief needs both ends, or a middle. Try {belief_examples(stat)}.")
    if stat.style is Style.AVERAGE:
        text = re.sub(r"(?<![0-9.:])(0(?=,[0-9])|1(?=,[0-9]{3})),", r"\1.", text)
    elif comma := _decimal_comma(text, stat):
        raise Refusal(f"{quote(comma)} could be one number or two. Try {belief_examples(stat)}.")
    return without(_FILLER, text).strip(" :=")


def _decimal_comma(text: str, stat: Stat) -> str | None:
    """Find `22,5` or `1,200`. Of a count, `8,16` can only be two."""
    if not stat.is_count and stat.style is not Style.INDEX:
        return next(iter(re.findall(_DECIMAL_COMMA, text)), None)
    for found in re.finditer(_TWO_WITH_A_COMMA, text):
        first, second = found.groups()
        if len(second) == 1 or second[0] == "0" or int(second) < int(first) or len(second) > len(first) + 1:
            return found[0]
    return None


def _without_record(text: str, stat: Stat) -> str:
    """Take a club's `90-72` or `72 losses` for its wins. A pitcher's `15-6`, or `72-90`, may be a range too."""
    if stat.is_club and (lost := re.fullmatch(r"(?:about )?([0-9]{2}|1[0-5][0-9]) losses", text)):
        return str(_SEASON_GAMES - int(lost[1]))
    found = re.search(r"(?<![0-9.])([0-9]{1,3})-([0-9]{1,3})(?![0-9.])", text)
    if not found or " or " in text:
        return text
    wins, losses = int(found[1]), int(found[2])
    is_whole_season = stat.is_club and wins + losses == _SEASON_GAMES
    if is_whole_season and wins >= losses:
        return text.replace(found[0], found[1])
    if wins > losses or is_whole_season:
        low, high = sorted((wins, losses))
        raise Refusal(f"{quote(found[0])} could be a record or a range. Type `{low} to {high}` or `about {wins}`.")
    return text


def _take_split(text: str) -> tuple[str, list[str | None]]:
    """Take the chances off the end of `8 or 16, 30/70`."""
    found = re.search(r"[ ,(]([0-9]{1,2}) ?[/-] ?([0-9]{1,2})\)?$", text)
    if found and " or " in text and int(found[1]) + int(found[2]) == 100:
        before = text[: found.start()].rstrip(" ,(")
        if not before.endswith(" or"):
            return before, [found[1], found[2]]
    return text, []


def _read_part(text: str, stat: Stat) -> _Part:
    tokens = [(token.lastgroup or "", token[0]) for token in re.finditer(_TOKEN, text)]
    if "".join(word for _, word in tokens) != text.rstrip() or re.search(r"\.[0-9]+\.[0-9]", text):
        raise _unreadable(text, stat)
    said = {kind for kind, _ in tokens}
    letters = "".join(kind for kind, _ in tokens if kind not in "AX_")
    words = [word.replace(" ", "") for kind, word in tokens if kind not in "AX_"]

    patterns = [_VALUE, _CHANCE_FIRST, _CHANCE_LAST]
    if stat.style is Style.PERCENT and "C" in letters and "W" not in letters:
        patterns = [_CHANCE_LAST]  # Both sides of `20%:70%` are percentages, so only the order can tell.
    readings = [reading for pattern in patterns if (reading := re.fullmatch(pattern, letters))]
    if len(readings) > 1 and "N" not in letters:
        low, high = samples(stat)
        raise Refusal(f"In {quote(text)} I can't tell the value from its chance. Try `{low}:30%, {high}:70%`.")
    if not readings or {"A", "X"} <= said:
        raise _unreadable(text, stat)

    reading = readings[0]
    chance = words[reading.start("chance")] if "chance" in reading.groupdict() else None
    first, *others = words[reading.start("value") : reading.end("value")]
    if not others:
        shape = GuessShape.ABOUT if "A" in said else GuessShape.EXACTLY if "X" in said else None
        return _Part(parse_value(first, stat), None, chance, shape)
    low_end, high_end = _read_range(first, others[1], stat, is_margin="S" in letters)
    return _Part(low_end, high_end, chance, GuessShape.BETWEEN)


def _read_range(first: str, second: str, stat: Stat, *, is_margin: bool) -> tuple[float, float]:
    low = parse_value(first, stat)
    if is_margin:
        margin = float(second.rstrip("%"))
        if second.endswith("%") and stat.style is not Style.PERCENT:
            raise _unreadable(f"{first} ± {second}", stat)
        if stat.style is Style.AVERAGE and margin >= 1:
            margin /= 1000  # Points.
        elif stat.style is Style.PERCENT and (second.endswith("%") or first.endswith("%") or float(first) >= 1):
            margin /= 100
        if margin > low:
            raise Refusal(f"That range reaches below zero. Try {belief_examples(stat)}.")
        low, high = (parse_value(format_value(end, stat), stat) for end in (low - margin, low + margin))
    else:
        if first.isdigit() and second.isdigit() and len(second) < len(first):
            raise _unreadable(f"{first}-{second}", stat)  # "120-30" may be short for 120-130.
        low, high = sorted((low, parse_value(second, stat)))
    if high - low < (0.1 if stat.is_count else 0.0009):
        raise Refusal(f"A range needs two different ends. Try {belief_examples(stat)}.")
    return low, high


def _weights(chances: Sequence[str | None], stat: Stat) -> list[float]:
    """Turn stated chances into weights. Parts with none share what is left."""
    stated = [float(chance.rstrip("%")) for chance in chances if chance]
    if all(not chance.endswith("%") and float(chance) < 1 for chance in chances if chance):
        stated = [100 * fraction for fraction in stated]
    unstated = len(chances) - len(stated)
    share = (100 - sum(stated)) / unstated if unstated else 0.0
    remaining = iter(stated)
    percents = [next(remaining) if chance else share for chance in chances]
    low, high = samples(stat)
    example = f"Try `{low}:30%, {high}:70%`."
    if abs(sum(percents) - 100) > _ROUNDING or share < 0:
        raise Refusal(f"Those chances add up to {sum(stated):g}%, not 100%. {example}")
    weights = [percent / sum(percents) for percent in percents]
    if round(100 * min(weights), 6) < _LEAST_CHANCE:
        raise Refusal(f"Each part needs a chance of at least {_LEAST_CHANCE}%. {example}")
    return weights


def _unreadable(text: str, stat: Stat) -> Refusal:
    return Refusal(f"I can't read {quote(text)} as a belief about {stat.noun}. Try {belief_examples(stat)}.")
