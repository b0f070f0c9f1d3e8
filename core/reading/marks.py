"""What a player may reach: `40 HR`, `under 3.00 ERA`, `40/40`, `700 career HR`, `batting title`."""

import re
from contextlib import suppress
from math import ceil, floor
from typing import NamedTuple

from core.errors import Refusal
from core.outcomes import Role
from core.reading.stats import by_wording, counts_a_rate, for_role, parse_value, take_stat, with_nouns
from core.reading.text import NUMBER, quote, tidy, with_digits, without
from core.stats import STATS, Stat

MAX_JOINT = 4
_LONGEST_CAREER = 25  # Seasons of the most that one can hold.
_ROUND_CAREER = 50
# No major leaguer's season has come near these, so a round number from here up is a career's.
_SURELY_A_CAREER = {"hr": 100, "hits": 500, "rbi": 300, "r": 300, "sb": 200, "doubles": 100, "w": 50, "sv": 100}
_SURELY_A_CAREER |= {"p_so": 500, "ip": 500, "tb": 1000}
_FILLER = (
    r"he|she|to|will|can|hits?|bats?|batting|gets?|reach(?:es)?|has|have|an?|the|of|with|finish(?:es)?|this|season|"
    r"year|club|go(?:es)?|posts?|records?|throws?|pitch(?:es)?|hitter"
)
_DIRECTIONS = {
    "at least": r"at least|no (?:less|fewer) than|or (?:more|higher|above|over)|>=|≥|(?<=[0-9a-z%]) ?\+|plus",
    "at most": r"at most|no more than|or (?:less|fewer|lower|below|under)|<=|≤",
    "over": r"over|above|(?:more|higher) than|>",
    "under": r"under|below|(?:less|fewer|lower) than|sub|<",
    "better": r"or better",
}
_CAREER = r"(?:(?:in|for|of) (?:his|her|a) )?(?:career|lifetime)"
_TITLE = r"titles?|crown|champ(?:ion(?:ship)?)?|king|leads?|leader|most"
_LEAGUES = {"AL": r"al|american league", "NL": r"nl|national league", "MLB": r"mlb|majors|major leagues?|baseball"}
_AVERAGE = r"([01]?\.[0-9]{3})"


class Mark(NamedTuple):
    """Reached when the final figure is `threshold` or more (`at_least`), or else `threshold` or less."""

    stat: Stat
    threshold: float
    at_least: bool


class JointMark(NamedTuple):
    """Several marks in one season, each on its own stat."""

    marks: tuple[Mark, ...]


class CareerMark(NamedTuple):
    """A career total, reached by the end of this season."""

    mark: Mark


class Title(NamedTuple):
    stat: Stat
    league: str | None  # "AL", "NL" or "MLB"; None for his own.


Goal = Mark | JointMark | CareerMark | Title


def parse_mark(text: str, role: Role | None = None) -> Mark:
    """Read one mark for this season."""
    goal = parse_goal(text, role)
    if not isinstance(goal, Mark):
        raise Refusal(f"`/odds` takes {quote(text)}, but here I need one mark for this season. Try {_examples(role)}.")
    return goal


def parse_goal(text: str, role: Role | None = None) -> Goal:
    """Read a goal. With no direction, a count is "at least" and a rate is "this good or better"."""
    plain = with_digits(tidy(text, limit=100, example=_examples(role)))
    plain = re.sub(r"(?<![0-9.,])([0-9]{1,2}),([0-9]{3})(?![0-9.])", r"\1\2", re.sub(r" ?percent\b", "%", plain))
    plain = re.sub(r"\b(?:best|lowest) (era|whip|fip)\b", r"\1 title", plain)
    if re.search(rf"\b(?:{_TITLE})\b", plain.replace("at most", "")):
        return _read_title(plain, role)
    plain = with_nouns(_spelt_out(plain))
    if career := _read_career(plain, role):
        return career
    pieces = _pieces(plain)
    if len(pieces) == 1:
        return _read_mark(plain, role)
    if role is None:
        with suppress(Refusal):
            return _read_joint(pieces, Role.HITTER)
    joint = _read_joint(pieces, role or Role.PITCHER)
    # Of a two-way player, the home runs in "40 HR and 200 K" are not those that he allows.
    if role is None and "allow" not in plain and any(mark.stat is STATS["p_hr"] for mark in joint.marks):
        raise Refusal("I can't join his hitting and his pitching. Ask for one at a time, such as `40 HR`.")
    return joint


def take_direction(text: str) -> tuple[str, str]:
    """Return the text's direction, such as "at least", if it has one, and the text without it."""
    for name, words in _DIRECTIONS.items():
        if said := re.search(words, text):
            return name, f"{text[: said.start()]} {text[said.end() :]}"
    return "", text


def count_mark(stat: Stat, number: float, direction: str) -> Mark:
    """Return the mark on a count, whose threshold is a total that can happen."""
    at_least, steps = direction not in ("at most", "under"), round(number / stat.step, 1 if stat.step < 1 else 6)
    strict = {"over": floor(steps) + 1, "under": ceil(steps) - 1}
    return Mark(stat, strict.get(direction, ceil(steps) if at_least else floor(steps)) * stat.step, at_least)


def _examples(role: Role | None) -> str:
    return "`200 K`, `under 3.00 ERA` or `15 wins`" if role is Role.PITCHER else "`40 HR`, `.300` or `100 RBI`"


def _spelt_out(text: str) -> str:
    """Name the stats in the figures that every fan knows by their shape."""
    text = re.sub(rf"(?<![0-9]){_AVERAGE}/{_AVERAGE}/{_AVERAGE}(?![0-9/])", r"\1 avg, \2 obp, \3 slg", text)
    text = re.sub(rf"(?<![0-9/]){_AVERAGE}[/-]([1-7][05])[/-]([0-9]{{2,3}})(?![0-9/])", r"\1 avg, \2 hr, \3 rbi", text)
    pair = re.search(r"(?<![0-9./-])([1-7][05]) ?([/-]) ?([1-9][05]|1[0-5]0)(?![0-9./-])", text)
    if not pair or take_stat(re.split(r",|\band\b|\bwith\b", text[pair.end() :])[0])[0]:
        return text
    homers, other = int(pair[1]), int(pair[3])
    if pair[2] == "-" and other not in (homers, 100):
        return text  # A range.
    return f"{text[: pair.start()]}{homers} hr, {other} {'rbi' if other >= 100 else 'sb'}{text[pair.end() :]}"


def _pieces(text: str) -> list[str]:
    """Cut the text between marks. Words with no number, such as "finishes with", stay with the next."""
    pieces, waiting = [], ""
    for piece in re.split(r"[,;&]| \+ |\b(?:and|with)\b|(?<=[a-z%]) ?/ ?(?=[0-9.]+ ?[a-z0-9%])", text):
        waiting += f" {piece}"
        if re.search("[0-9]", piece):
            pieces.append(waiting.strip())
            waiting = ""
    if len(pieces) == 1 and re.fullmatch(rf"(?:{NUMBER}\+? ?[a-z]+ ?){{2,{MAX_JOINT}}}", text):
        return re.findall(rf"{NUMBER}\+? ?[a-z]+", text)
    return [*pieces[:-1], pieces[-1] + waiting] if pieces else [text]


def _read_joint(pieces: list[str], role: Role) -> JointMark:
    marks = tuple(_read_mark(piece, role) for piece in pieces)
    example = "`15 wins and 200 K`" if role is Role.PITCHER else "`.300 and 30 HR`"
    if len(marks) > MAX_JOINT or len({mark.stat for mark in marks}) < len(marks):
        raise Refusal(f"I can join up to {MAX_JOINT} marks, each on its own stat. Try {example}.")
    if not marks[0].at_least and marks[0].stat.is_count and not all(take_direction(piece)[0] for piece in pieces):
        raise Refusal(f"Say of each mark whether it is `under` or `over`. Try {example}.")
    return JointMark(marks)


def _read_title(text: str, role: Role | None) -> Title:
    league = next((name for name, words in _LEAGUES.items() if re.search(rf"\b(?:{words})\b", text)), None)
    rest = without(_LEAGUES[league], text) if league else text
    rest = re.sub(r"\bbatting(?! av)", "avg", re.sub(r"^(?:(?:he|will|to) )*wins? (?=the |an? )", "", rest))
    stats, rest = take_stat(without(rf"{_TITLE}|league|in", rest))
    stats = [stat for stat in for_role(stats, role) if not counts_a_rate(stat, text)]
    if not stats or without(_FILLER, rest).strip(" -") or ("most" in text and not _is_most(stats[0])):
        titles = "`ERA title` or `strikeout title`" if role is Role.PITCHER else "`HR title` or `batting title`"
        raise Refusal(f"I can't give odds on {quote(text)}. Try {titles}, or {_examples(role)}.")
    return Title(stats[0], league)


def _is_most(stat: Stat) -> bool:
    """Whether its title goes to whoever has the most."""
    return stat.is_count and not stat.lower_is_better


def _read_career(text: str, role: Role | None) -> CareerMark | None:
    rest, is_said = re.subn(rf"\b{_CAREER}\b", " ", text)
    stats, rest = take_stat(rest)
    stat = next((stat for stat in for_role(stats, role) if stat.is_count), None)
    total = re.fullmatch(r"(?:#|no\. ?)?([0-9]{1,5})(?:\+|st|nd|rd|th)?", without(f"{_FILLER}|his", rest).strip(" -"))
    if stat and total and not rest.lstrip().startswith("-"):
        count = int(total[1])
        is_plain = count >= _SURELY_A_CAREER.get(stat.key, count + 1) and not count % _ROUND_CAREER
        if is_plain or (is_said and 0 < count <= _LONGEST_CAREER * stat.most):
            return CareerMark(Mark(stat, float(count), True))
    if is_said:
        example = "`3000 career strikeouts`" if role is Role.PITCHER else "`500 career HR`"
        raise Refusal(f"A career mark is one total to reach. Try {example}, or {_examples(role)}.")
    return None


def _read_mark(text: str, role: Role | None) -> Mark:
    examples = _examples(role)
    is_batting = bool(re.search(r"\b(?:hits?|bats?|batting) [0-9.]|[0-9] hitter", text))
    stats, rest = take_stat(re.sub(r"\bhits (?=[0-9.])(?=.*[a-z]|0?\.|(?:2[7-9]|[34][0-9])[0-9]$)", "", text))
    is_unclear = re.search(r"[0-9].*[<>≤≥]|^hits [0-9]{1,2}$", text)  # "Hits 40" of what?
    direction, rest = take_direction(re.sub(r"\b(sub|under|over)-", r"\1 ", rest))
    found = re.fullmatch(rf"({NUMBER} ?%?)", without(_FILLER, rest).strip(" :"))
    if not found or is_unclear:
        raise Refusal(f"I can't read {quote(text)} as a mark. Try {examples}.")
    number = found[1].strip()

    if not stats and (re.fullmatch(r"0?\.[0-4][0-9]{0,2}", number) or (is_batting and len(number) == 3)):
        stats = [STATS["avg"]]
    if not stats:
        raise Refusal(f"Say which stat {quote(number)} is for. Try {examples}.")
    stats = by_wording(for_role(stats, role), text)
    if stats and counts_a_rate(stats[0], text):
        raise Refusal(f"I project his {stats[0].noun}, and not the total. Try `10% {stats[0].label[:-1]}`, {examples}.")
    if not stats:
        raise Refusal(f"I don't project {quote(text)}{f' for a {role}' if role else ''}. Try {examples}.")

    stat, threshold = stats[0], parse_value(number, stats[0])
    if direction == "better" or not (direction or stat.is_count):
        direction = "at most" if stat.lower_is_better else "at least"
    if not stat.is_count:
        return Mark(stat, threshold, direction not in ("at most", "under"))
    mark = count_mark(stat, threshold, direction)
    if mark.threshold < 0 or (mark.at_least and not mark.threshold):
        raise Refusal(f"Nobody needs odds on {quote(text)}. Try {examples}.")
    return mark
