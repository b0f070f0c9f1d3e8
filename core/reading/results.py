"""Results as fans type them: one outcome, a game in order, a box-score line or season totals."""

import re
from collections import Counter
from typing import NamedTuple

from core.errors import Refusal
from core.outcomes import OUTCOME_COUNT, OUTS_PER_OUTCOME, Line, Outcome
from core.reading.scoring import EXAMPLES, Term, read_terms
from core.reading.text import quote, tidy
from core.stats import STATS

MAX_LENGTH = 500
MAX_OUTCOMES = 60
MAX_SEASON_PA = 1500
_MOST_IN_A_GAME = 10  # Plate appearances. A longer line is a season's.
_MOST_OUTS_IN_A_GAME = 33
_MOST_OUTS_WITHOUT_HITS = 6  # "7 IP, 10 K" is hardly ever a no-hitter.
_MOST_WITHOUT_TURNS = 4  # "12 HR" alone is surely a total whose plate appearances were forgotten.
_SURELY_LEFT_OUT = 6  # Expected of an average player, so that none at all would be a one-in-400 shock.
_DOUBLES_PER_HIT = 0.2
_TOTALS_EXAMPLE = "`425 PA, 111 H, 19 2B, 12 HR, 38 BB, 51 K`"
_PITCHING_EXAMPLE = "`6.1 IP, 5 H, 2 BB, 8 K, 1 HR`"
_USUAL_AT_BATS = (4, 5)  # "2-4" is a day at the plate: a batter is put out at first base, which is 3.
_TOTALS_WORDS = r"\b(?:(?:on the|for the|this) )?(?:season|year|totals?|so far|to date|ytd)\b"
_OUTCOMES = dict(zip(Line._fields, Outcome, strict=False))
_THIRDS = {"": 0, "0": 0, "00": 0, "1": 1, "3": 1, "33": 1, "2": 2, "7": 2, "66": 2, "67": 2}


class TypedResults(NamedTuple):
    line: Line
    outcomes: tuple[Outcome, ...]  # Empty where the order is unknown.
    is_totals: bool
    estimated: tuple[str, ...] = ()  # What totals left out, filled in at league rates.
    says_totals: bool = False  # In words, and not by its length alone.
    is_pitching: bool = False  # It gives innings or batters faced.


def parse_results(text: str) -> TypedResults:
    """Read results. As in a box score, what a line leaves out did not happen."""
    plain, said_totals = re.subn(_TOTALS_WORDS, " ", tidy(text, limit=MAX_LENGTH, example=EXAMPLES))
    terms = _settled(read_terms(plain))
    if any(term.name in ("line", "ab", "pa", "innings") for term in terms):
        results = _read_line(terms, bool(said_totals))
    elif said_totals:
        raise Refusal(f"Totals need plate appearances, at-bats or innings. Try {_TOTALS_EXAMPLE}.")
    else:
        results = _read_outcomes(terms)
    if not results.line.pa:
        raise Refusal(f"There is no plate appearance in {quote(text)}. Try {EXAMPLES}.")
    if results.line.pa > MAX_SEASON_PA:
        raise Refusal(f"That is more than a season's {MAX_SEASON_PA:,} plate appearances. Try {_TOTALS_EXAMPLE}.")
    return results


def _settled(terms: list[Term]) -> list[Term]:
    """Decide what depends on the company that it keeps: `W`, and `1-3` as a groundout or one hit in three."""
    is_pitching = any(term.name == "innings" for term in terms)
    settled = []
    for place, term in enumerate(terms):
        name = term.name
        if name == "w":
            name = "ignored" if is_pitching else "bb"
        elif name == "dashed":
            name = "ignored" if is_pitching else _dashed_meaning(term.text, terms[1:] if place == 0 else None)
        if name != "ignored":
            settled.append(term._replace(name=name))
    return settled


def _dashed_meaning(text: str, following: list[Term] | None) -> str:
    """`following` is None unless the term comes first, which is the only place for a box-score line."""
    first, second, *more = map(int, text.split("-"))
    if not (1 <= first <= 9 and 1 <= second <= 9) or (first == second and not more):
        if more:
            raise Refusal(f"I can't read {quote(text)} as a play. Try `6-4-3`.")
        return "line"
    if more or first > second or following is None or any(term.name in ("out", "dashed") for term in following):
        return "out"
    if second in _USUAL_AT_BATS or any(term.amount for term in following):
        return "line"
    raise Refusal(f"{quote(text)} could be a box-score line or an out. Type `{first}-for-{second}` or `G{text}`.")


def _count(term: Term) -> int:
    if term.amount is None and term.name in _OUTCOMES:
        return 1
    if term.amount is None or not term.amount.isdigit():
        raise Refusal(f"{quote(term.text)} needs a whole number. Try {EXAMPLES}.")
    return int(term.amount)


def _read_outcomes(terms: list[Term]) -> TypedResults:
    outcomes: list[Outcome] = []
    for term in terms:
        if term.name == "hits" and not term.amount:
            raise Refusal("Say which kind of hit: `1B`, `2B`, `3B` or `HR`.")
        if term.name not in _OUTCOMES or _count(term) > _MOST_WITHOUT_TURNS:
            raise Refusal(f"Say in how many turns. Try `3-for-5, 2 HR` or {_TOTALS_EXAMPLE}.")
        outcomes += [_OUTCOMES[term.name]] * _count(term)
    if len(outcomes) > MAX_OUTCOMES:
        raise Refusal(f"That is more than {MAX_OUTCOMES} outcomes. Give totals, such as {_TOTALS_EXAMPLE}.")
    in_order = len(set(outcomes)) == 1 or not any(term.amount for term in terms)
    return TypedResults(Line.of(outcomes), tuple(outcomes) if in_order else (), is_totals=False)


def _columns(terms: list[Term]) -> Counter[str]:
    columns: Counter[str] = Counter()
    for term in terms:
        if term.name == "line":
            found = dict(zip(("hits", "ab"), map(int, re.findall(r"[0-9]+", term.text)), strict=True))
        elif term.name == "innings":
            whole, _, part = (term.amount or "?").partition(".")
            if part not in _THIRDS or whole == "?":
                raise Refusal(f"Innings go in thirds: 6, 6.1 or 6.2. Try {_PITCHING_EXAMPLE}.")
            found = {"innings": 3 * int(whole or 0) + _THIRDS[part]}
        else:
            found = {term.name: _count(term)}
        if term.name not in _OUTCOMES and any(name in columns for name in found):
            raise Refusal(f"That holds two lines, and I take one at a time. Try {EXAMPLES}.")
        columns.update(found)
    return columns


def _read_line(terms: list[Term], said_totals: bool) -> TypedResults:
    box = _columns(terms)
    is_pitching = "innings" in box
    # Without innings, only "BF" tells a pitcher's long game from a hitter's short season.
    faced = any(term.name == "pa" and term.text.startswith(("b", "t")) for term in terms)
    is_totals = said_totals or max(box["games"], box["starts"]) > 1
    if is_pitching or faced:
        is_totals |= box["innings"] > _MOST_OUTS_IN_A_GAME or box["pa"] > MAX_OUTCOMES
    else:
        is_totals |= max(box["pa"], box["ab"]) > _MOST_IN_A_GAME
    example = _PITCHING_EXAMPLE if is_pitching else _TOTALS_EXAMPLE if is_totals else "`3-for-5, 2 HR, 1 K`"

    has_hits = "hits" in box or "single" in box
    if is_pitching and not has_hits and "pa" not in box and (is_totals or box["innings"] > _MOST_OUTS_WITHOUT_HITS):
        raise Refusal(f"Say how many hits he allowed, even if it is `0 H`. Try {example}.")
    estimated = (_fill_gaps(box) if has_hits else _fill_in(box)) if is_totals else ()
    named_hits = sum(box[name] for name in ("single", "double", "triple", "hr"))
    hits = box.get("hits", named_hits)
    if named_hits > hits:
        raise Refusal(f"That names {named_hits} hits but counts only {hits}. Try {example}.")
    if 0 < box["bb"] < box["ibb"] or "bb" not in box:
        box["bb"] += box["ibb"]  # Box scores count intentional walks among walks.
    line = Line.from_box(
        ab=hits + box["so"],
        h=hits,
        walks=max(box["bb"], box["ibb"]),
        outs_recorded=box["innings"],
        **{name: box[name] for name in ("double", "triple", "hr", "ibb", "so", "hbp", "sf", "sh", "ci")},
        games=box["games"],
        starts=box["starts"],
    )
    line = line._replace(out=_other_outs(line, box, is_totals))
    if line.out < box["out"] or line.pa > box.get("pa", line.pa):
        raise Refusal(f"Those numbers don't add up: there are more results than turns. Try {example}.")
    if (unexplained := box.get("pa", line.pa) - line.pa) > 0:
        # Turns that were not at-bats were walks, unless the walks are given: then mostly hit batters and sacrifices.
        flies = unexplained // 2 if "sf" not in box and "hbp" not in box else unexplained * ("hbp" in box)
        if not box["bb"] and not any(term.name == "bb" for term in terms):
            line = line._replace(bb=unexplained)
        else:
            line = line._replace(sf=line.sf + flies, hbp=line.hbp + unexplained - flies)
    return TypedResults(line, (), is_totals, estimated, said_totals, is_pitching or faced)


def _other_outs(line: Line, box: Counter[str], is_totals: bool) -> int:
    """Count the outs on balls in play, which box scores leave to be worked out."""
    if "ab" in box:
        return box["ab"] - line.ab
    if "pa" in box:
        return box["pa"] - line.pa
    if not is_totals:
        # A dropped third strike is a strikeout and no out, so an inning can hold four.
        return max(line.outs_recorded - line.so - line.sf - line.sh, min(line.outs_recorded + 1 - line.so, 0))
    recorded = sum(count * outs for count, outs in zip(line[:OUTCOME_COUNT], OUTS_PER_OUTCOME, strict=True))
    return round((line.outs_recorded - recorded) / OUTS_PER_OUTCOME[Outcome.OUT])


def _fill_gaps(box: Counter[str]) -> tuple[str, ...]:
    """Complete totals such as `425 PA, 111 H`, where what is left out is too common to have never happened."""
    named_hits = sum(box[name] for name in ("single", "double", "triple", "hr"))
    hits = box.get("hits", named_hits)
    outside_at_bats = sum(box[name] for name in ("bb", "hbp", "sf", "sh", "ci")) + box["ibb"] * ("bb" not in box)
    at_bats = box.get("ab", box["pa"] - outside_at_bats if "pa" in box else box["innings"] + hits)
    turns = box.get("pa", at_bats + outside_at_bats)
    filled = []

    def fill(name: str, words: str, expected: float, room: int) -> int:
        if name in box or "out" in box or expected < _SURELY_LEFT_OUT or room <= 0:
            return 0
        box[name] = min(round(expected), room)
        filled.append(words)
        return box[name]

    named_hits += fill("hr", "home runs", STATS["hr"].typical * turns, (hits - named_hits) * ("single" not in box))
    if "innings" not in box:  # A pitcher's line never gives doubles, and none of his stats needs them.
        fill("double", "doubles", _DOUBLES_PER_HIT * hits, (hits - named_hits) * ("single" not in box))
    if "ab" not in box and "ibb" not in box:  # At-bats say how many walks there were, or leave them no room.
        at_bats -= fill("bb", "walks", STATS["bb"].typical * turns, at_bats - hits - box["so"]) * ("pa" in box)
    fill("so", "strikeouts", STATS["k"].typical * turns, at_bats - hits)
    return tuple(filled)


def _fill_in(box: Counter[str]) -> tuple[str, ...]:
    """Complete totals such as `425 PA, 12 HR`, which would otherwise read as a .028 hitter who never walks."""
    turns = box.get("ab", box["pa"])
    outside_at_bats = () if "ab" in box else ("bb", "hbp", "sf", "sh", "ci")
    room = turns - sum(box[name] for name in ("double", "triple", "hr", "so", "out", *outside_at_bats))
    typical = {
        "hr": ("home runs", STATS["hr"].typical),
        "single": (
            "other hits",
            STATS["hits"].typical - STATS["hr"].typical - (box["double"] + box["triple"]) / max(turns, 1),
        ),
        "so": ("strikeouts", STATS["k"].typical),
        "bb": ("walks", STATS["bb"].typical),
    }
    filled = []
    for name, (words, rate) in typical.items():
        if name not in box and not (name == "bb" and "ab" in box):
            box[name] = max(min(round(rate * turns), room), 0)
            room -= box[name]
            filled.append(words)
    return tuple(filled)
