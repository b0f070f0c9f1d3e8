"""Filling in what a typed line leaves out, where it is too common to have never happened."""

from collections import Counter

from core.outcomes import Line
from core.reading.scorebook import HITS

_SURELY_LEFT_OUT = 6  # Expected of an average player, so that none at all would be a one-in-400 shock.
_PER_PA = {"hr": 0.031, "hits": 0.225, "so": 0.225, "bb": 0.085}
_DOUBLES_PER_HIT = 0.2
_STEALS_PER_TIME_ON_FIRST = 0.07
_SCORED_PER_TIME_ON = 0.3
_RBI_PER_HOMER, _RBI_PER_OTHER_HIT = 1.6, 0.33
_WINS_PER_INNING = 1 / 18


def fill_gaps(box: Counter[str]) -> tuple[str, ...]:
    """Complete totals that give the hits, such as `425 PA, 111 H`. Return what was filled in, in words."""
    named_hits = sum(box[name] for name in HITS)
    hits = box.get("hits", named_hits)
    outside_at_bats = sum(box[name] for name in ("bb", "ibb", "hbp", "sf", "sh", "ci"))
    at_bats = box.get("ab", box["pa"] - outside_at_bats if "pa" in box else box["innings"] + hits)
    pa = box.get("pa", at_bats + outside_at_bats)
    filled = []

    def fill(name: str, words: str, expected: float, room: int) -> int:
        if name in box or "out" in box or expected < _SURELY_LEFT_OUT or room <= 0:
            return 0
        box[name] = min(round(expected), room)
        filled.append(words)
        return box[name]

    named_hits += fill("hr", "home runs", _PER_PA["hr"] * pa, (hits - named_hits) * ("single" not in box))
    if "innings" not in box:  # A pitcher's line never gives doubles, and none of his stats needs them.
        fill("double", "doubles", _DOUBLES_PER_HIT * hits, (hits - named_hits) * ("single" not in box))
    if "ab" not in box and "ibb" not in box:  # At-bats say how many walks there were, or leave them no room.
        at_bats -= fill("bb", "walks", _PER_PA["bb"] * pa, at_bats - hits - box["so"]) * ("pa" in box)
    fill("so", "strikeouts", _PER_PA["so"] * pa, at_bats - hits)
    return tuple(filled)


def fill_in(box: Counter[str]) -> tuple[str, ...]:
    """Complete totals such as `425 PA, 12 HR`, which would otherwise read as a .028 hitter who never walks."""
    tries = box.get("ab", box["pa"])
    outside_at_bats = () if "ab" in box else ("bb", "ibb", "hbp", "sf", "sh", "ci")
    room = tries - sum(box[name] for name in ("double", "triple", "hr", "so", "out", *outside_at_bats))
    typical = {
        "hr": ("home runs", _PER_PA["hr"]),
        "single": ("other hits", _PER_PA["hits"] - _PER_PA["hr"] - (box["double"] + box["triple"]) / max(tries, 1)),
        "so": ("strikeouts", _PER_PA["so"]),
        "bb": ("walks", _PER_PA["bb"]),
    }
    filled = []
    for name, (words, rate) in typical.items():
        if name not in box and not (name == "bb" and "ab" in box):
            box[name] = max(min(round(rate * tries), room), 0)
            room -= box[name]
            filled.append(words)
    return tuple(filled)


def fill_hitters_totals(line: Line, box: Counter[str]) -> tuple[Line, tuple[str, ...]]:
    """Add the runs, RBI and steals that such a season usually brings, where it does not give them."""
    on_first = line.single + line.walks + line.hbp
    usual = {
        "runs": ("runs", line.hr + _SCORED_PER_TIME_ON * (on_first + line.double + line.triple)),
        "rbi": ("RBI", _RBI_PER_HOMER * line.hr + _RBI_PER_OTHER_HIT * (line.hits - line.hr) + line.sf),
        "sb": ("steals", _STEALS_PER_TIME_ON_FIRST * on_first),
    }
    missing = {name: guess for name, guess in usual.items() if name not in box and guess[1] >= _SURELY_LEFT_OUT}
    return line._replace(**{name: round(count) for name, (_, count) in missing.items()}), tuple(
        words for words, _ in missing.values()
    )


def usual_wins(line: Line) -> int:
    """Return the wins of a season of this length, or none for one so short that it may well have had none."""
    wins = line.outs_recorded / 3 * _WINS_PER_INNING
    return round(wins) if wins >= _SURELY_LEFT_OUT else 0


def usual_runs_allowed(line: Line) -> int:
    """Return David Smyth's Base Runs: runners * advance / (advance + outs) + home runs."""
    free = line.walks + line.hbp
    bases = line.single + 2 * line.double + 3 * line.triple + 4 * line.hr
    if not line.double + line.triple:  # A pitcher's line does not name them.
        bases += round(_DOUBLES_PER_HIT * line.hits)
    advance = 1.02 * (1.4 * bases - 0.6 * line.hits - 3 * line.hr + 0.1 * free)
    outs = max(line.so + line.out + line.sf + line.sh, 3)  # His runners have the rest of the inning to get through.
    return line.hr + round((line.hits - line.hr + free) * advance / (advance + outs))
