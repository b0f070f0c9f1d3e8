"""The vocabulary of scorebooks and box scores, and the cutting of typed results into its terms."""

import re
from typing import NamedTuple

from core.errors import Refusal
from core.reading.stats import HOMER_WORDS
from core.reading.text import NUMBER, quote, without

EXAMPLES = "`HR`, `HR, out, 1B, K` or `3-for-5, 2 HR, 1 K`"

_FIELDERS = r"[1-9](?:-[1-9]){1,5}"
_DOUBLE_PLAY = r"(?:(?:ground(?:ed|s)|hits?|line[ds]) into |gi|g)?(?:dps?|double[ -]plays?|triple[ -]play)"
_OUT_WORDS = (
    r"(?:ground(?:ed|s)?|fly|flied|flies|flew|lined?|lines|pop(?:ped|s)?|foul(?:ed|s)?|force)[ -]?(?:outs?|ups?)"
    r"|outs?|grounder|(?:ground|fly) ?ball|fielder'?s?'? choice|fc|(?:reached )?(?:on )?errors?|roe|[gflp]o|e|o"
)
_CODED_OUT = r"(?:[gflp]o?|e|fc|dp|u)-?[1-9](?:-?[1-9]){0,3}u?|[1-9]u"

# Names that are fields of `Line` are outcomes. A term comes before any term that begins it.
_TERMS = {
    "ibb": r"ibbs?|iw|intentional(?:ly)? (?:walk(?:s|ed)?|bb)",
    "hbp": r"hbps?|hp|hb|hit[ -]by[ -]pitch(?:es)?|hit batters?|plunked|beaned",
    "sf": r"sf[1-9]|sfs?|sac(?:rifice)?[ -]?fl(?:y|ies)",
    "sh": r"sac(?:rifice)?[ -]?(?:bunts?|hits?)|sh|sac",
    "ci": r"ci|(?:catcher'?s? )?interference",
    "so": r"(?:str(?:ike|uck)s?[ -]?outs?|k'?s|k[lc]?|ꓘ|sos?|punch[ -]?outs?|fanned)(?: looking| swinging| 2-3)?",
    "bb": r"bbs?|walk(?:s|ed)?|base on balls",
    "out": rf"(?:{_FIELDERS} )?{_DOUBLE_PLAY}(?: {_FIELDERS})?|{_CODED_OUT}|{_OUT_WORDS}",
    "hr": rf"(?:grand slam |inside[ -]the[ -]park )?(?:{HOMER_WORDS})|homered|shot|dong|grand slams?",
    "triple": r"3b'?s?|triple[sd]?|t[7-9]",
    "double": r"2b'?s?|(?:ground[ -]rule )?double[sd]?|d[7-9]",
    "single": r"1b'?s?|(?:infield |bunt |bloop )?single[sd]?|(?:base|infield) hit|s[7-9]",
    "hits": r"hits?|h",
    "ab": r"abs?|at[ -]?bats?",
    "pa": r"pas?|plate appearances?|t?bf|batters(?: faced)?",
    "innings": r"ip|innings?(?: pitched)?|inn",
    "games": r"games?|gp?",
    "starts": r"starts?|gs",
    "w": r"w",  # A walk to a hitter, and a win to a pitcher.
    "ignored": r"rbi'?s?|(?:earned )?runs?(?: scored| batted in)?|e?r|sbs?|cs|steals?|stolen bases?|caught stealing"
    r"|lob|tb|pitches|era|whip|wins?|loss|l|nd|sv|saves?|qs|wp|cg|sho|np|p(?!-)",
}
_TOKEN = (
    r" *(?:(?P<line>[0-9]{1,3}(?:[ -]?(?:for|of|fer)[ -]?| ?/ ?)[0-9]{1,3})"
    + "".join(rf"|(?P<{name}>{pattern})(?![a-z0-9])" for name, pattern in _TERMS.items())
    + rf"|(?P<dashed>[0-9]{{1,3}}-[0-9]{{1,3}}(?:-[1-9]){{0,4}})|(?P<number>{NUMBER}))"
)
_COUNT_WORDS = "zero one two three four five six seven eight nine ten"
_ASIDES = (
    r"\([0-9]{1,3}\)"  # Box scores number a homer within the season.
    r"|\b[wl],? ?\(?[0-9]{1,2}-[0-9]{1,2}\)?(?=.*\bip\b)"
    r"|\b[0-2]-out\b|\b2 out(?= [a-z])|\bwalk[ -]?off\b|\blead[ -]?off\b|\bin the [0-9]{1,2}(?:st|nd|rd|th)\b"
    r"|\bto (?:deep )?(?:(?:left|right)[ -]center|left|right|cent(?:er|re)|short(?:stop)?|first|second|third|"
    r"[123]b|ss|[lcr]f|pitcher|catcher)(?: field| base)?\b|\bhits? (?=an? )"
)
_FILLER = r"he|she|went|was|is|had|has|an?|another|solo|in|today|tonight|allowed"


class Term(NamedTuple):
    name: str
    text: str
    amount: str | None = None  # As typed, because innings are not a plain number.


def read_terms(text: str) -> list[Term]:
    """Cut tidy text into terms, each with the count that goes with it."""
    for number, word in enumerate(_COUNT_WORDS.split()):
        text = re.sub(rf"\b{word}\b", str(number), text)
    text = re.sub(r"\bno\b", "0", re.sub(r"\boh?(?=[ -]f[oe]r)", "0", text))
    text = re.sub(r"(?:([0-9]) )?(?<![0-9])([12])/3(?= ?(?:ip|inn))", lambda m: f"{m[1] or 0}.{m[2]}", text)
    text = re.sub(r"\bk{2,5}\b", lambda run: ", ".join(run[0]), text)
    text = re.sub(_ASIDES, " ", text)
    text = re.sub(r"\b(1b|2b|3b|hr|bb|k|hbp|out)-(?=1b|2b|3b|hr|bb|k|hbp|out)", r"\1,", text)
    if re.search(r"for|[0-9] ?h(?:its)?\b", text):  # With the hits given, an average says nothing more.
        text = re.sub(r"(?<![0-9.])[01]?\.[0-9]{3}\b(?: (?:avg|ba|obp|slg|ops)\b)?", " ", text)
    text = re.sub(r"(?<=[0-9])-(?=run)|[:=]|(?<![a-z])[x×](?= ?[0-9])|(?<=[0-9])[x×]", " ", text)
    text = re.sub(r"^ *([0-9]{1,3})-([0-9]{1,3}) ?\|", r"\1/\2,", text)  # MLB's own summaries: "2-4 | HR, K".
    clauses = re.split(r"[,;|()&+>]|->|\. | - |(?<![0-9] )(?<![0-9])/|/(?! ?[0-9]+\b)|\b(?:and|then|with|plus)\b", text)
    return [term for clause in clauses for term in _read_clause(" ".join(without(_FILLER, clause).split()))]


def _read_clause(clause: str) -> list[Term]:
    play = rf"(?:{_FIELDERS}|{_CODED_OUT})"
    if re.fullmatch(rf"{play} (?:{_OUT_WORDS})|(?:{_OUT_WORDS}) {play}", clause):
        return [Term("out", clause)]  # One out, said twice: "6-3 groundout".
    tokens, position = [], 0
    pattern = re.compile(_TOKEN)
    while position < len(clause):
        found = pattern.match(clause, position)
        if not found:
            raise Refusal(f"I can't read {quote(clause[position:])} as a result. Try {EXAMPLES}.")
        tokens.append(Term(found.lastgroup or "", found[0].strip()))
        position = found.end()

    # Counts come first ("2 HR") unless the clause ends in one ("PA 425 HR 12").
    counts_follow = bool(tokens) and tokens[-1].name == "number"
    terms, count = [], None
    for token in reversed(tokens) if counts_follow else tokens:
        if count and token.name in ("number", "line", "dashed"):
            break
        if token.name == "number":
            count = token.text
        else:
            terms.append(token._replace(amount=count))
            count = None
    if count:
        raise Refusal(f"I can't tell what {quote(count)} counts. Try {EXAMPLES}.")
    return terms[::-1] if counts_follow else terms
