"""A prospect's ranking, grade and line, as a fan types them."""

import re
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from core.errors import Refusal
from core.outcomes import Role
from core.people import Level
from core.prospects import classic
from core.prospects.dates import latest_season, ranked_on, read_day, share_since
from core.prospects.parameters import ProspectParameters
from core.prospects.prospect import GRADE_WAR, Opinion, Prospect
from core.prospects.record import Stint
from core.prospects.valuation import Method
from core.reading.stats import parse_value
from core.reading.text import NUMBER, quote, tidy
from core.stats import STATS

WORST_RANK = 500
MAX_RANKS = 10
_LIST_LENGTH = 100
MAX_RECORD_PA = 5_000
AGES = (15, 40)
_MOST_RUNS_PER_PA = 0.2
_WAR_PER_PA = (-0.02, 0.04)
_LEVELS = {
    Level.TRIPLE_A: ("aaa", "triplea", "3a"),
    Level.DOUBLE_A: ("aa", "doublea", "2a"),
    Level.HIGH_A: ("a+", "higha", "hia", "advanceda"),
    Level.SINGLE_A: ("a", "singlea", "lowa", "loa"),
    Level.SHORT_A: ("a-", "shorta", "shortseason", "shortseasona"),
    Level.ROOKIE: ("r", "rk", "rok", "rookie", "rookieball", "complex", "cpx", "acl", "fcl", "dsl"),
}


class TypedLine(Struct, frozen=True):
    """Without a level, the wOBA or WAR is a major-league equivalent already."""

    level: str | None = None
    pa: int | None = None
    woba: str | None = None
    war: float | None = None
    strikeouts: str | None = None
    walks: str | None = None

    def __bool__(self) -> bool:
        return self != TypedLine()


class ValueRequest(Struct, frozen=True):
    """Everything typed about one prospect. Each part given replaces what is known of him."""

    opinion: Opinion
    line: TypedLine = TypedLine()
    role: Role | None = None
    age: float | None = None
    method: Method = Method.DEFAULT
    fielding_runs: float | None = None
    position: str | None = None
    level_weights: bool = False
    before_rank: bool = False  # Whether the typed line was.


def read_request(
    request: ValueRequest, known: Prospect, today: date, parameters: ProspectParameters
) -> tuple[Prospect, classic.Extras]:
    if request.age is not None and not AGES[0] <= request.age <= AGES[1]:
        raise Refusal(f"A prospect's age is from {AGES[0]} to {AGES[1]}. Try `21`.")
    if request.level_weights and request.line and request.line.level is None:
        raise Refusal("Level weights need the level of his line, such as `AAA`.")
    if request.before_rank and not request.line:
        raise Refusal("Only a typed line can be put before the rank. For his real record, give the ranking's date.")
    opinion, stints = request.opinion or known.opinion, known.stints
    if request.line:
        season, day = latest_season(today), request.opinion.day
        # A ranking typed with a date since which nothing has been played has seen the line.
        after_rank = not request.before_rank and (day is None or share_since(day, season, today) > 0)
        season = max(season, ranked_on(opinion, today).year) if after_rank else season
        stints = (replace(_read_line(request.line, known.role, season, parameters), after_rank=after_rank),)
    prospect = replace(known, opinion=opinion, age=request.age or known.age, stints=stints)
    return prospect, _read_extras(request, sum(stint.pa for stint in stints))


def read_opinion(ranks: str | None, grade: str | None) -> Opinion:
    return Opinion(() if ranks is None else _read_ranks(ranks), None if grade is None else _read_grade(grade))


def dated(opinion: Opinion, text: str | None, today: date) -> Opinion:
    """Give an opinion the date that was typed for it, if one was."""
    if text is not None and not opinion:
        raise Refusal("A date needs the rank or grade that he had then, such as rank `22`.")
    return opinion if text is None else replace(opinion, day=read_day(text, today))


def _read_ranks(text: str) -> tuple[int, ...]:
    plain = tidy(text, limit=100, example="`22`")
    # "22/100" is his place on a list of a hundred, and so is "22 of the top 100".
    of_list = r"(?<![0-9/#])(#?[0-9]+)(?:st|nd|rd|th)? ?(?:/|(?:out )?of|in|on) ?(?:the )?(?:top )?100\b(?! ?/)"
    plain = re.sub(of_list, _on_list, plain)
    if re.fullmatch(r"[^/]*[0-9] ?/ ?[0-9]+[^/]*|.*[0-9],0[0-9].*", plain):
        raise Refusal(
            f"{quote(text)} could be one rank or two. Give his place among all prospects: `22`, or `31, 14` to average."
        )
    words = re.sub(r"[#,;/&]|\b(?:and|overall)\b|\bno\.?|(?<=[0-9])(?:st|nd|rd|th)", " ", plain).split()
    if not (0 < len(words) <= MAX_RANKS and all(re.fullmatch("[0-9]+", w) and 0 < int(w) <= WORST_RANK for w in words)):
        raise Refusal(
            f"I can't use {quote(text)}. A rank is his place among all prospects, from 1 (the best) to {WORST_RANK}. "
            f"Try `22`, or up to {MAX_RANKS} to average: `31, 14, 22`."
        )
    return tuple(map(int, words))


def _on_list(found: re.Match[str]) -> str:
    return found[1] if int(found[1].lstrip("#")) <= _LIST_LENGTH else found[0]


def _read_grade(text: str) -> str:
    grade = re.sub(r"^fv ?| ?fv$| (?=\+)", "", tidy(text, limit=20, example="`55`"))
    if grade not in GRADE_WAR and grade not in ("75", "80"):
        raise Refusal(f"{quote(text)} is not a future value grade that I know. Try one of {', '.join(GRADE_WAR)}.")
    return grade if grade in GRADE_WAR else "70"


def _read_level(text: str) -> Level:
    word = re.sub(r"[ _]|-(?!$)", "", tidy(text, limit=30, example="`AA`"))
    for level, spellings in _LEVELS.items():
        if word in spellings:
            return level
    raise Refusal(f"I don't know the minor-league level {quote(text)}. Try `AAA`, `AA`, `A+`, `A`, `A-` or `Rookie`.")


def _read_extras(request: ValueRequest, pa: float) -> classic.Extras:
    fielding_runs, position = request.fielding_runs, request.position
    if position is not None and (position := position.strip().upper()) not in classic.POSITION_RUNS:
        raise Refusal(f"I don't know the position {quote(position)}. Try one of {', '.join(classic.POSITION_RUNS)}.")
    if fielding_runs and not abs(fielding_runs) <= _MOST_RUNS_PER_PA * pa:
        raise Refusal(f"Nobody fields {fielding_runs:g} runs from average in {pa:,.0f} PA. Try `5` in `600`.")
    return classic.Extras(fielding_runs or 0.0, position, request.level_weights)


def _read_line(typed: TypedLine, role: Role, season: int, parameters: ProspectParameters) -> Stint:
    level = None if typed.level is None else _read_level(typed.level)
    woba, strikeouts, walks = _rate(typed.woba, "woba"), _rate(typed.strikeouts, "k"), _rate(typed.walks, "bb")
    if typed.pa is None or (woba, typed.war, strikeouts, walks) == (None,) * 4:
        raise Refusal(
            f"His line is missing {'its plate appearances' if typed.pa is None else 'how he did'}. "
            "Give pa with woba or with strikeout and walk rates, such as level `AA`, pa `450` and woba `.370`."
        )
    if not 0 < typed.pa <= MAX_RECORD_PA:
        raise Refusal(f"A line has from 1 to {MAX_RECORD_PA:,} plate appearances. Try `450`.")
    if (strikeouts or 0) + (walks or 0) > 1:
        raise Refusal("His strikeout and walk rates add up to over 100%. Try `22%` and `9%`.")
    if level is None and (strikeouts or walks):
        raise Refusal("Strikeout and walk rates need the level where he had them, such as `AA`.")
    equivalent = woba if level is None else None
    if typed.war is not None:
        if woba is not None or not _WAR_PER_PA[0] <= typed.war / typed.pa <= _WAR_PER_PA[1]:
            raise Refusal("Give a wOBA or a WAR that his plate appearances could earn, not both: `4.2` in `1056`.")
        equivalent = classic.as_hitter(role, classic.woba_of(typed.war, typed.pa))
    level = level or Level.TRIPLE_A
    if equivalent is not None:
        woba = equivalent / classic.translation(role, level, season, parameters)
    return Stint(season, level, typed.pa, woba, strikeouts, walks, equivalent=equivalent)


def _rate(text: str | None, stat: str) -> float | None:
    if text is None:
        return None
    example = "`.349`" if stat == "woba" else "`12%`"
    if not re.fullmatch(rf"{NUMBER} ?%?", plain := tidy(text, limit=20, example=example)):
        raise Refusal(f"I can't read {quote(text)} as a {STATS[stat].noun}. Try {example}.")
    return parse_value(plain, STATS[stat]) if float(plain.rstrip(" %")) else 1e-9
