"""Results as fans type them: one outcome, a game in order, a box-score line or season totals."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from core.errors import Refusal
from core.outcomes import Line, Outcome, Role
from core.reading import left_out
from core.reading.box_scores import TOTALS_EXAMPLE, check_rates, read_box, read_columns
from core.reading.clauses import is_play, read_terms
from core.reading.scorebook import CODED_OUT, EXAMPLES, HITS, OUTCOMES, Term, plainly
from core.reading.text import quote, tidy

MAX_LENGTH = 500
MAX_OUTCOMES = 60
MAX_SEASON_PA = 1500
_MOST_IN_A_GAME = 10  # Plate appearances. A longer line is a season's.
_MOST_OUTS_IN_A_GAME = 33
_MOST_WITHOUT_PA = 4  # "12 HR" alone is surely a total whose plate appearances were forgotten.
_MOST_STEALS_IN_A_GAME = 7
_USUAL_AT_BATS = (4, 5)  # "2-4" is a day at the plate: a batter is put out at first base, which is 3.
_TOTALS_WORDS = r"(?:(?:on the|for the|this) )?(?:season|year|totals?(?! bases)|to date|ytd)(?: totals?| to date)?"
_SIZES = ("line", "ab", "pa", "faced", "innings")
_DECISIONS = ("wins", "losses", "saves", "holds")
_PITCHERS_ONLY = ("innings", "faced", "earned_runs", "unearned", "pitching_remark", *_DECISIONS)


class TypedResults(NamedTuple):
    line: Line
    outcomes: tuple[Outcome, ...]  # Empty where the order is unknown.
    is_totals: bool
    estimated: tuple[str, ...] = ()  # What it left out, filled in at league rates.
    says_totals: bool = False  # In words, and not by its length alone.
    is_pitching: bool = False


def parse_results(text: str, role: Role | None = None, *, is_amateur: bool = False) -> TypedResults:
    """Read results. Without a role they are a hitter's, unless they hold something that only a pitcher has.

    An amateur may really have had no strikeouts or home runs, so totals that give the hits are taken as they are.
    """
    plain = plainly(tidy(text, limit=MAX_LENGTH, example=EXAMPLES)).strip()
    plain, says_totals = re.subn(rf"^{_TOTALS_WORDS}\b:?|(?<!avg )(?<!era )\b{_TOTALS_WORDS}$", " ", plain)
    terms = read_terms(plain.strip())
    pitchers_only = next((term for term in terms if term.name in _PITCHERS_ONLY), None)
    is_pitching = role is Role.PITCHER or bool(pitchers_only)
    if pitchers_only and (role is Role.HITTER or (role is None and _is_batting_line(terms))):
        raise Refusal(f"{quote(pitchers_only.text)} belongs in a pitcher's line. For a hitter, try `2-for-4, 1 HR`.")
    terms = _settled(terms, is_pitching)
    is_list = not any(term.name in _SIZES for term in terms)
    if is_list and says_totals:
        raise Refusal(f"Totals need plate appearances, at-bats or innings. Try {TOTALS_EXAMPLE}.")
    is_totals = bool(says_totals) or _is_long(terms)
    terms = _with_w_settled(terms, is_pitching, is_totals)
    box = read_columns(terms, is_list=is_list, is_totals=is_totals)
    outcomes = _read_list(terms) if is_list else []
    line, estimated = (
        (Line.of(outcomes), ()) if is_list else read_box(box, is_totals=is_totals, has_gaps=not is_amateur)
    )
    if line.pa > MAX_SEASON_PA:
        raise Refusal(f"That is more than a season's {MAX_SEASON_PA:,} plate appearances. Try {TOTALS_EXAMPLE}.")
    if is_pitching:
        line, more = _with_pitchers_runs(line, terms, box, is_totals)
    else:
        line, more = _with_hitters_runs(line, terms, box, is_list=is_list, is_totals=is_totals)
    if line.is_blank and not any(box[name] for name in _DECISIONS):
        raise Refusal(f"There is no result in {quote(text)}. Try {EXAMPLES}.")
    if line.sb + line.cs > _MOST_STEALS_IN_A_GAME and not is_totals:
        raise Refusal(f"That is too many steals for one game. For a season, try {TOTALS_EXAMPLE}.")
    check_rates(line, terms, is_totals=is_totals)
    in_order = len(set(outcomes)) == 1 or not any(term.amount for term in terms if is_play(term))
    order = tuple(outcomes) if in_order else ()
    return TypedResults(line, order, is_totals, estimated + more, bool(says_totals), is_pitching)


def _is_batting_line(terms: Sequence[Term]) -> bool:
    names = {term.name for term in terms}
    return not names & {"innings", "faced"} and bool(names & {"line", "dashed", "ab", "pa", "rbi"})


def _is_long(terms: Sequence[Term]) -> bool:
    most = {"games": 1, "starts": 1, "innings": _MOST_OUTS_IN_A_GAME / 3, "faced": MAX_OUTCOMES}
    if not any(term.name in ("innings", "faced") for term in terms):
        most |= dict.fromkeys(("line", "ab", "pa"), _MOST_IN_A_GAME)
    sizes = ((term, re.findall("[0-9]+", term.text)[-1] if term.name == "line" else term.amount) for term in terms)
    return any(float(size or 0) > most[term.name] for term, size in sizes if term.name in most)


def _settled(terms: list[Term], is_pitching: bool) -> list[Term]:
    """Decide what depends on the company that it keeps: `GS`, and `1-3` as a groundout, a line or a record."""
    has_innings = any(term.name in ("innings", "faced") for term in terms)
    settled = []
    for place, term in enumerate(terms):
        if term.text == "gs" and term.amount is None and not is_pitching:
            term = Term("hr", term.text, rbi=4)
        elif term.name == "dashed" and has_innings:
            after_decision = place and terms[place - 1].name in ("w", "wins", "losses") and not terms[place - 1].amount
            if term.text.count("-") > 1 or not (after_decision or _is_long(terms)):
                raise Refusal(f"I can't tell what {quote(term.text)} is. Try `W, 6 IP, 5 H, 2 ER, 8 K`.")
            if not after_decision:
                wins, losses = term.text.split("-")
                settled += [Term("wins", "wins", wins), Term("losses", "losses", losses)]
            continue  # Beside a game's decision it is his record, or the score.
        elif term.name == "dashed":
            term = term._replace(name=_dashed_meaning(term.text, terms[:place], terms[place + 1 :]))
        settled.append(term)
    return settled


def _dashed_meaning(text: str, before: list[Term], after: list[Term]) -> str:
    first, second, *more = map(int, text.split("-"))
    others = before + after
    either = Refusal(f"{quote(text)} could be a box-score line or an out. Type `{first}-for-{second}` or `G{text}`.")
    if not (1 <= first <= 9 and 1 <= second <= 9) or (first == second and not more):
        if more:
            raise Refusal(f"I can't read {quote(text)} as a play. Try `6-4-3`.")
        return "line"
    if more:
        return "out" if len(more) > 1 or more[0] != 3 else "double_play"
    in_scorebook = any(term.name == "dashed" or re.fullmatch(CODED_OUT, term.text) for term in others)
    if first > second:
        # A score, a count, or at-bats before hits as much of the world writes them.
        is_usual_out = second == 3 or text in ("3-1", "6-4", "5-4")
        is_score = bool(before) and before[-1].name == "w"
        heads_counts = not before and any(term.amount for term in others if is_play(term))
        if is_score or heads_counts or any(t.name in _SIZES for t in others) or not (is_usual_out or in_scorebook):
            raise Refusal(f"I can't tell what {quote(text)} is. Type `{second}-for-{first}`, or `G{text}` for an out.")
        return "out"
    if second in _USUAL_AT_BATS:
        if any(term.name == "dashed" for term in others):
            raise either
        return "line"
    if not in_scorebook and any(term.amount or term.name in ("runs", "sb") for term in others):
        return "line"
    hits = sum(term.times for term in others if term.name in HITS)
    outs = sum(term.times for term in others if term.name in ("so", "out", "double_play", "dashed"))
    could_be_games = any(term.name == "dashed" and term.text[0] <= term.text[2] for term in others)
    if not could_be_games and (hits > first or outs > second - first or (in_scorebook and before)):
        return "out"
    raise either


def _with_w_settled(terms: list[Term], is_pitching: bool, is_totals: bool) -> list[Term]:
    """A `W` is a walk for a hitter. For a pitcher it is a win, unless there are more than a game can hold."""
    names = {term.name for term in terms}

    def meaning(term: Term) -> str:
        if not is_pitching and "bb" not in names:
            return "bb"
        if is_pitching and ("bb" in names or (names & {"losses", "saves"} and is_totals)):
            return "wins"
        if is_pitching and not is_totals:
            if term.amount is None and (names & {"innings", "faced"} or len(terms) == 1):
                return "wins"
            if term.amount is not None and (term.times != 1 or names & {*_DECISIONS}):
                return "bb"
        raise Refusal("`W` could be a walk or a win. Write `BB` or `win`, as in `6 IP, 5 H, 3 BB, 8 K, win`.")

    return [term._replace(name=meaning(term)) if term.name == "w" else term for term in terms]


def _read_list(terms: Sequence[Term]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for term in terms:
        if term.name == "hits" and not term.amount:
            raise Refusal("Say which kind of hit: `1B`, `2B`, `3B` or `HR`.")
        if term.name in ("hits", "games", "starts") or (is_play(term) and term.times > _MOST_WITHOUT_PA):
            raise Refusal(f"Say in how many plate appearances. Try `3-for-5, 2 HR` or {TOTALS_EXAMPLE}.")
        if is_play(term):
            outcomes += [OUTCOMES.get(term.name, Outcome.OUT)] * term.times
    if len(outcomes) > MAX_OUTCOMES:
        raise Refusal(f"That is more than {MAX_OUTCOMES} outcomes. Give totals, such as {TOTALS_EXAMPLE}.")
    return outcomes


def _with_hitters_runs(
    line: Line, terms: Sequence[Term], box: Counter[str], *, is_list: bool, is_totals: bool
) -> tuple[Line, tuple[str, ...]]:
    rbi, runs = (_tally(name, terms, is_list) for name in ("rbi", "runs"))
    line = line._replace(rbi=max(rbi, line.hr), runs=max(runs, line.hr), sb=box["sb"], cs=box["cs"])
    forced_in = line.walks + line.hbp + line.ci
    most_rbi = 4 * line.hr + 3 * (line.pa - line.hr - line.so - forced_in) + forced_in
    is_too_many = any(term.rbi and term.rbi > 3 + (term.name == "hr") for term in terms)
    if is_too_many or line.rbi > most_rbi or line.runs > max(line.pa, 1):
        raise Refusal("Those plays could not bring in so many runs. Try `2-for-4, HR, 3 RBI, 2 R`.")
    return left_out.fill_hitters_totals(line, box) if is_totals else (line, ())


def _tally(name: str, terms: Sequence[Term], is_list: bool) -> int:
    """Count `rbi` or `runs`. A figure is the game's total, except within a list, where it is the last play's."""

    def implied(play: Term) -> int:
        if name == "runs":
            return play.times * (play.name == "hr")
        return play.times * (play.name in ("hr", "sf") if play.rbi is None else play.rbi)

    plays = [place for place, term in enumerate(terms) if is_play(term)]
    said = [place for place, term in enumerate(terms) if term.name == name]
    of_plays = {place: implied(terms[place]) for place in plays}
    if not said:
        return sum(of_plays.values())
    total = sum(terms[place].times for place in said)
    unclear = Refusal(f"Give the game's {'RBI' if name == 'rbi' else name} as one number. Try `HR, 1B, 3 RBI, 2 R`.")
    if is_list and plays and said[0] > plays[0] and (len(said) > 1 or said[0] < plays[-1]):
        for place in said:
            if of_plays.pop(max(play for play in plays if play < place), total + 1) > terms[place].times:
                raise unclear
        return total + sum(of_plays.values())
    may_be_one_more = is_list and plays and terms[said[0]].amount is None and not of_plays[plays[-1]]
    if total < sum(of_plays.values()) or (may_be_one_more and any(of_plays.values())):
        raise unclear
    return total


def _with_pitchers_runs(
    line: Line, terms: Sequence[Term], box: Counter[str], is_totals: bool
) -> tuple[Line, tuple[str, ...]]:
    if "rbi" in box:
        raise Refusal("A pitcher's line has runs, not RBI. Try `6 IP, 5 H, 2 ER, 8 K`.")
    line = line._replace(**{name: box[name] for name in _DECISIONS})
    if not is_totals and line.wins + line.saves + max(line.losses, line.holds) > 1:
        raise Refusal("A game gives a pitcher one decision. Try `W, 6 IP, 5 H, 2 ER, 8 K`.")
    estimated: tuple[str, ...] = ()
    era = next((term for term in terms if term.text == "era" and term.amount), None)
    if "earned_runs" in box:
        earned = box["earned_runs"]
    elif era and is_totals:
        earned = round(float(era.amount or 0) * line.outs_recorded / 27)
    elif "runs" in box or "unearned" in box:
        earned = max(box["runs"] - box["unearned"], 0)
    elif any(term.name in _SIZES for term in terms):
        earned = max(left_out.usual_runs_allowed(line), sum((term.rbi or 0) * term.times for term in terms if term.rbi))
        estimated = ("earned runs",) * bool(line.hits + line.walks + line.hbp)
    else:
        earned = _tally("rbi", terms, is_list=True)
    runs = box.get("runs", earned + box["unearned"])
    if runs < earned + box["unearned"] or ("runs" in box and runs < line.hr):
        raise Refusal("Those runs don't add up. Try `6 IP, 5 H, 3 R, 2 ER, 1 HR`.")
    if is_totals and not any(name in box for name in _DECISIONS) and (wins := left_out.usual_wins(line)):
        line, estimated = line._replace(wins=wins), (*estimated, "wins")
    return line._replace(runs=max(runs, line.hr), earned_runs=earned), estimated
