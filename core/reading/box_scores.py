"""A box score's columns, which overlap and leave things to be worked out, as a line of outcomes."""

import re
from collections import Counter
from collections.abc import Sequence

from core.errors import Refusal
from core.outcomes import OUTCOME_COUNT, OUTS_PER_OUTCOME, Line, Outcome
from core.reading import left_out
from core.reading.scorebook import EXAMPLES, HITS, Term
from core.reading.text import quote

TOTALS_EXAMPLE = "`425 PA, 111 H, 19 2B, 12 HR, 38 BB, 51 K`"
_PITCHING_EXAMPLE = "`6.1 IP, 5 H, 2 ER, 2 BB, 8 K, 1 HR`"
_MOST_OUTS_WITHOUT_HITS = 6  # "7 IP, 10 K" is hardly ever a no-hitter.
_THIRDS = {"": 0, "0": 0, "00": 0, "1": 1, "3": 1, "33": 1, "2": 2, "7": 2, "66": 2, "67": 2}
_NEED_A_NUMBER = ("ab", "pa", "faced", "games", "starts", "tb", "rate")
_RATE_SLACK = {"avg": 0.002, "ba": 0.002, "obp": 0.012, "slg": 0.015, "ops": 0.025, "whip": 0.02}


def read_columns(terms: Sequence[Term], *, is_list: bool, is_totals: bool) -> Counter[str]:
    """Add the terms up by name. `bb` leaves out `ibb`, and `innings` is in outs."""
    box: Counter[str] = Counter()
    counted = set()
    for term in terms:
        if term.name in _NEED_A_NUMBER and term.amount is None:
            raise Refusal(f"{quote(term.text)} needs a number. Try {EXAMPLES}.")
        if term.name in ("rate", "remark", "pitching_remark"):
            continue
        if term.name == "line":
            found = dict(zip(("hits", "ab"), map(int, re.findall(r"[0-9]+", term.text)), strict=True))
        elif term.name == "innings":
            found = {"innings": _outs_in(term)}
        else:
            found = {"pa" if term.name == "faced" else term.name: term.times}
        # "HR, HR" is two, and so is "solo HR, 2-run HR". "2 HR, HR" may be two or three.
        is_column = term.name in ("line", "innings") or (term.amount and not term.is_apart and term.rbi is None)
        repeated = [name for name in found if name in counted or (is_column and name in box)]
        is_same_again = any(box[name] or found[name] for name in repeated) and term.name != "out"
        if is_same_again and not is_list:
            raise Refusal(f"That gives {quote(term.text)} twice, and I take one line at a time. Try {EXAMPLES}.")
        counted |= set(found) if is_column else set()
        box.update(found)
    if 0 < box["ibb"] <= box["bb"] and not is_list and not any(term.is_apart for term in terms if term.name == "ibb"):
        if not is_totals:
            raise Refusal("I can't tell whether the `IBB` is one of the walks. Try `1-for-3, 2 BB (1 IBB)`.")
        box["bb"] -= box["ibb"]  # As in every table of seasons.
    return box


def read_box(box: Counter[str], *, is_totals: bool, has_gaps: bool) -> tuple[Line, tuple[str, ...]]:
    """Return the line, and what had to be filled in. As in a box score, what a game leaves out did not happen."""
    is_pitching = "innings" in box
    example = _PITCHING_EXAMPLE if is_pitching else TOTALS_EXAMPLE if is_totals else "`3-for-5, 2 HR, 1 K`"
    if is_pitching and "ab" in box and not is_totals:
        raise Refusal(f"Give his pitching and his hitting one at a time. Try {example}.")
    has_hits = "hits" in box or "single" in box
    runs_need_hits = box["earned_runs"] > sum(box[name] for name in (*HITS, "bb", "ibb", "hbp"))
    needs_hits = is_totals or box["innings"] > _MOST_OUTS_WITHOUT_HITS or (runs_need_hits and not box["hr"])
    if is_pitching and needs_hits and not has_hits and "pa" not in box:
        raise Refusal(f"Say how many hits he allowed, even if it is `0 H`. Try {example}.")
    gives_walks = "bb" in box or "ibb" in box
    estimated: tuple[str, ...] = ()
    if is_totals and (has_gaps or not has_hits):
        estimated = left_out.fill_gaps(box) if has_hits else left_out.fill_in(box)
    named_hits = sum(box[name] for name in HITS)
    hits = box.get("hits", named_hits)
    if named_hits > hits:
        raise Refusal(f"That names {named_hits} hits but counts only {hits}. Try {example}.")
    line = Line(
        single=box["single"] + hits - named_hits,
        outs_recorded=box["innings"],
        **{name: box[name] for name in ("double", "triple", "hr", "bb", "ibb", "so", "hbp", "sf", "sh", "ci")},
        games=box["games"],
        starts=box["starts"],
    )
    line = line._replace(out=_other_outs(line, box, is_totals))
    if line.out < box["out"] + box["double_play"] or line.pa > box.get("pa", line.pa):
        raise Refusal(f"Those numbers don't add up: there are more results than turns. Try {example}.")
    if (unexplained := box.get("pa", line.pa) - line.pa) > 0:
        # Turns that were not at-bats were walks, unless the walks are given: then mostly hit batters and sacrifices.
        flies = unexplained // 2 if "sf" not in box and "hbp" not in box else unexplained * ("hbp" in box)
        if gives_walks or box["bb"]:
            line = line._replace(sf=line.sf + flies, hbp=line.hbp + unexplained - flies)
        else:
            line = line._replace(bb=unexplained)
    return line, estimated


def check_rates(line: Line, terms: Sequence[Term], *, is_totals: bool) -> None:
    """Refuse a line that its own total bases or rates contradict. Beside one game, a rate is his season's."""
    bases = line.single + 2 * line.double + 3 * line.triple + 4 * line.hr
    on_base = (line.hits + line.walks + line.hbp) / max(line.ab + line.walks + line.hbp + line.sf, 1)
    average, slugging, innings = line.hits / max(line.ab, 1), bases / max(line.ab, 1), max(line.outs_recorded, 1) / 3
    rates = {"avg": average, "ba": average, "obp": on_base, "slg": slugging, "ops": on_base + slugging}
    rates |= {"era": 9 * line.earned_runs / innings, "whip": (line.hits + line.walks) / innings}
    slack = _RATE_SLACK | {"era": 0.01 + 4.5 / innings}  # Half a run.
    for term in terms:
        if term.name == "tb":
            fits = term.times == bases
        else:
            is_checked = term.name == "rate" and is_totals
            fits = not is_checked or abs(float(term.amount or 0) - rates[term.text]) <= slack[term.text]
        if not fits:
            raise Refusal(
                f"The counts there don't come to {quote(f'{term.amount} {term.text.upper()}')}. "
                f"Give each kind of hit and the walks, as in {TOTALS_EXAMPLE}."
            )


def _outs_in(innings: Term) -> int:
    whole, _, part = (innings.amount or ("1" if innings.text == "inning" else "?")).partition(".")
    if part not in _THIRDS or whole == "?":
        raise Refusal(f"Innings go in thirds: 6, 6.1 or 6.2. Try {_PITCHING_EXAMPLE}.")
    return 3 * int(whole or 0) + _THIRDS[part]


def _other_outs(line: Line, box: Counter[str], is_totals: bool) -> int:
    """Count the outs on balls in play, which box scores leave to be worked out."""
    if "ab" in box:
        return box["ab"] - line.ab
    if "pa" in box:
        return box["pa"] - line.pa
    if not is_totals:
        on_batters = line.outs_recorded - box["double_play"] - box["cs"]
        # A dropped third strike is a strikeout and no out, so an inning can hold four.
        return max(on_batters - line.so - line.sf - line.sh, min(on_batters + 1 - line.so, 0))
    recorded = sum(count * outs for count, outs in zip(line[:OUTCOME_COUNT], OUTS_PER_OUTCOME, strict=True))
    return round((line.outs_recorded - recorded) / OUTS_PER_OUTCOME[Outcome.OUT])
