"""Beliefs as fans type them: `8 or 16`, `8:30%, 16:70%`, `12-25`, `about .300`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.errors import Refusal
from core.guesses import Guess, Shape
from core.reading.stats import format_value, parse_value, samples, take_stat
from core.reading.text import NUMBER, quote, tidy, without
from core.stats import Stat, Style

MAX_LENGTH = 300
MAX_PARTS = 6
_LEAST_CHANCE = 0.1  # Percent.
_ROUNDING = 2.0  # Chances may miss 100% by this much, as 33%, 33%, 33% do.

_FILLER = (
    r"i'd|i|think|say|guess|he'll|he's|he|will|is|be|hits?|bats?|gets?|an?|the|either|maybe|probably|likely|else|"
    r"otherwise|somewhere|from|range|guy|hitter|pitcher|this|season|year|of|that|with|sure|for|like"
)
# Each token stands for one letter, so that a part's grammar is a short pattern over those letters.
_TOKEN = (
    rf" *(?:(?P<P>{NUMBER} ?%)|(?P<N>{NUMBER})"
    r"|(?P<A>~|≈|-?ish|about|around|roughly|approx(?:imately|\.(?= ))?|near|close to)"
    r"|(?P<X>exactly)|(?P<S>±|\+/?-|give or take|plus or minus)|(?P<T>-|to|thru|through|\.\.+)"
    r"|(?P<W>chance|probability|odds)|(?P<C>[:@=(\[]|at\b)|(?P<_>[)\]]))"
)
_SEPARATOR = r"[,;|&]|(?<!\+)/|(?<!give )(?<!plus )(?<![a-z])or(?![a-z])|\band\b|\bvs\b\.?"
_THOUSANDS = r"[0-9]+,0[0-9]+"
_DECIMAL_COMMA = r"(?<![0-9.:])[0-9]+,[0-9]{1,2}(?![0-9.])"
_VALUE = r"(?P<value>[NP](?:[TS][NP])?)"
_CHANCE_FIRST = rf"(?P<chance>P)W?C?{_VALUE}"
_CHANCE_LAST = rf"{_VALUE}(?:C|(?=P))(?P<chance>[NP])W?"


class _Part(NamedTuple):
    value: float
    high: float | None
    chance: str | None
    shape: Shape | None  # None where the fan did not say.


def belief_examples(stat: Stat) -> str:
    low, high = samples(stat)
    return f"`about {high}`, `{low}-{high}` or `{low} or {high}`"


def parse_belief(text: str, stat: Stat) -> tuple[Guess, ...]:
    """Read a belief about a stat. The guesses keep the order typed, and their weights sum to 1."""
    typed = tidy(text, limit=MAX_LENGTH, example=belief_examples(stat))
    plain, split = _take_split(_clarified(typed, stat))
    pieces = [piece for piece in re.split(_SEPARATOR, plain) if piece.strip()]
    if len(pieces) > MAX_PARTS:
        raise Refusal(f"A belief can have up to {MAX_PARTS} parts. Try {belief_examples(stat)}.")
    parts = [_read_part(piece, stat) for piece in pieces]
    if not parts or (split and (len(parts) != 2 or any(part.chance for part in parts))):
        raise _unreadable(text, stat)
    if len({(part.value, part.high) for part in parts}) < len(parts):
        raise Refusal(f"The same value is there twice. Try {belief_examples(stat)}.")
    if len(parts) > 1 and re.search("probably|likely", typed) and not split and not any(p.chance for p in parts):
        low, high = samples(stat)
        raise Refusal(f"Say how much likelier you find it. Try `{low}:30%, {high}:70%`.")
    if len(parts) == 1 and parts[0].shape is Shape.EXACTLY:
        raise Refusal(f"A belief with no doubt in it could never learn anything. Try {belief_examples(stat)}.")
    if len(parts) == 1 and parts[0].high is not None and parts[0].chance == "80%":
        parts = [parts[0]._replace(chance=None)]  # That is what a range means already.

    # "about 8 or 16" is about both.
    unsaid = Shape.ABOUT if len(parts) == 1 or any(part.shape is Shape.ABOUT for part in parts) else Shape.EXACTLY
    weights = _weights(split or [part.chance for part in parts], stat)
    return tuple(
        Guess(part.shape or unsaid, part.value, weight, part.high) for part, weight in zip(parts, weights, strict=True)
    )


def format_belief(guesses: Sequence[Guess], stat: Stat) -> str:
    """Write a belief so that `parse_belief` reads it back."""
    has_about = any(guess.shape is Shape.ABOUT for guess in guesses)

    def written(guess: Guess) -> str:
        value = format_value(guess.value, stat)
        if guess.high is not None:
            return f"{value} to {format_value(guess.high, stat)}"
        if guess.shape is Shape.ABOUT:
            return f"about {value}"
        return f"exactly {value}" if has_about else value

    if len({round(guess.weight, 9) for guess in guesses}) == 1:
        return " or ".join(map(written, guesses))
    return " or ".join(f"{written(guess)} ({100 * guess.weight:.6g}%)" for guess in guesses)


def _clarified(text: str, stat: Stat) -> str:
    """Drop the words that add nothing, and give each idea one spelling."""
    text = re.sub(r" ?(?:percent|per cent|pct)\b", "%", text)
    text = re.sub(r"\bor so\b", "~", text)
    text = re.sub(rf"between ({NUMBER}[^0-9]{{0,20}}?) and ", r"\1 to ", text)
    text = re.sub(r"\bhits (?=[0-9.~]|about)", " ", text)  # The verb.
    text = re.sub(r"(:[0-9.]{1,6}%) (?=[0-9.])", r"\1,", text)
    text = re.sub(r"^([0-9]{1,2}% [0-9.]{1,6}) (?=[0-9]{1,2}% [0-9.])", r"\1,", text)
    if re.search(r"[a-z] ?(?:/|per) ?9\b", text):
        raise Refusal(f"I don't project rates per nine innings. Try {belief_examples(stat)}.")
    if stat.style is Style.AVERAGE and re.fullmatch(rf"[^0-9]*(?:{NUMBER} ?/ ?){{2}}{NUMBER}[^0-9]*", text):
        raise Refusal(f"That looks like a slash line, and a prior is on one stat. Try {belief_examples(stat)}.")
    while (named := take_stat(text))[0]:
        stats, text = named
        if stat not in stats:
            raise Refusal(f"That speaks of {stats[0].noun}, but the stat is {stat.noun}. Try {belief_examples(stat)}.")
    if re.search(r"[<>≤≥]|\+(?!/?-)|\b(?:at least|at most|over|under|more|less|fewer)\b", text):
        raise Refusal(f"A belief needs both ends, or a middle. Try {belief_examples(stat)}.")
    if stat.style is Style.AVERAGE:
        text = re.sub(r"(?<![0-9.:])(0(?=,[0-9])|1(?=,[0-9]{3})),", r"\1.", text)
    elif comma := re.search(_THOUSANDS if stat.is_count else _DECIMAL_COMMA, text):
        raise Refusal(f"{quote(comma[0])} could be one number or two. Try {belief_examples(stat)}.")
    return without(rf"{_FILLER}|between", text).strip(" :=")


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
        shape = Shape.ABOUT if "A" in said else Shape.EXACTLY if "X" in said else None
        return _Part(parse_value(first, stat), None, chance, shape)
    low_end, high_end = _read_range(first, others[1], stat, is_margin="S" in letters)
    return _Part(low_end, high_end, chance, Shape.BETWEEN)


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
