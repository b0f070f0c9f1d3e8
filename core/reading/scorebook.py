"""The vocabulary of scorebooks and box scores, and the cutting of a clause into its terms."""

import re
from typing import NamedTuple

from core.errors import Refusal
from core.outcomes import Line, Outcome
from core.reading.stats import HOMER_WORDS
from core.reading.text import NUMBER, quote, with_digits, without

EXAMPLES = "`HR`, `HR, out, 1B, K` or `3-for-5, 2 HR, 1 K`"
OUTCOMES = dict(zip(Line._fields, Outcome, strict=False))
HITS = ("single", "double", "triple", "hr")

_TURNED = r"(?:[1-9](?:-[1-9]){2,5}|[4-9]-[23])"  # Fielders who cannot be hits and at-bats.
CODED_OUT = r"(?:[gflp]o?|e|fc|dp|u)-?[1-9](?:-?[1-9]){0,3}u?|[1-9]u"
_DOUBLE_PLAY = (
    r"(?:(?:ground(?:ed|s)?|hits?|line[ds]?|flie[ds]|bounce[ds]) into |gi|g)?(?:dps?|double[ -]plays?|triple[ -]play)"
)
ERROR = r"(?:reache[ds] |safe )?(?:on )?errors?|roe|e"
_BATTED = r"(?:ground|fly|pop)[ -]?(?:balls?|fly)|grounders?|line[ -]drives?|liners?|choppers?|dribblers?|bloopers?"
NAMED_OUT = (
    r"(?:ground(?:ed|s)?|fly|flied|flies|flew|lined?|lines|pop(?:ped|s)?|foul(?:ed|s)?|force|bunt|bounce[ds])"
    rf"[ -]?(?:outs?|ups?)|(?:{_BATTED})(?: outs?)?|infield fly|(?:reache[ds] on )?(?:fielder'?s?'? choice|fc)|[gfl]o"
)
DROPPED_THIRD = r"(?:reache[ds] )?(?:on )?(?:dropped|uncaught) (?:(?:third|3rd) strike|strike 3)|d3k"
_SLAM = r"grand[ -]?slams?|slams?|salami"
_HIT = rf"(?:(?:{_BATTED}|infield|bunt|bloop|broken[ -]bat|stand[ -]up) )?"
_HOMER = rf"{_HIT}(?:inside-park )?(?:{HOMER_WORDS}|shots?|blasts?|dongs?|jacks?)|homered"
_STRIKEOUT = r"str(?:ike|uck)s?[ -]?outs?|k'?[sd]|k[lc]?|ꓘ|sos?|punch(?:ed)?[ -]?outs?|fanned"

# A term comes before any term that begins it. Those named for a field of `Line` are counted in it.
_TERMS = {
    "ibb": r"ibbs?|iw|intentional(?:ly)? (?:walk(?:s|ed)?|bbs?)|walked intentionally|intentional",
    "hbp": r"hbps?|hp|hb|hit[ -]by[ -]pitch(?:es)?|hit bat(?:ters?|sm[ae]n)|plunked|beaned",
    "sf": r"sf-?[1-9]|sfs?|sac(?:rifice)?[ -]?fl(?:y|ies)",
    "sh": r"sac(?:rifice)?[ -]?(?:bunts?|hits?)|sh|sac",
    "ci": r"ci|(?:reache[ds] on )?(?:catcher'?s? )?interference",
    "so": rf"(?:{_STRIKEOUT})(?: 2-3| {DROPPED_THIRD}|[ -](?:pb|wp))?|{DROPPED_THIRD}",
    "bb": r"bbs?|walk(?:s|ed)?|bases? on balls|free pass(?:es)?",
    "slam": rf"(?:{_SLAM})(?: (?:{HOMER_WORDS}))?|gs hr",
    "hr": _HOMER,
    "double_play": rf"{_TURNED} {_DOUBLE_PLAY}|{_DOUBLE_PLAY}(?: {_TURNED})?",
    "triple": rf"{_HIT}(?:3b'?s?|triple[sd]?)|3[ -]base hit|t[7-9]",
    "double": rf"(?:ground[ -]rule |automatic |{_HIT})(?:2b'?s?|double[sd]?)|2[ -]base hit|d[7-9]",
    "single": rf"{_HIT}(?:1b'?s?|single[sd]?|base (?:hit|knock)s?)|(?:infield|bunt|bloop) hits?|s[7-9]",
    "out": rf"{CODED_OUT}|{NAMED_OUT}|{ERROR}|outs?|o",
    "holds": r"holds?|hlds?|hd",
    "hits": r"hits?|h",
    "ab": r"abs?|at[ -]?bats?",
    "pa": r"pas?|plate appearances?",
    "faced": r"t?bf|batters(?: faced)?",
    "innings": r"ip|innings?(?: pitched)?|inn|frames?",
    "games": r"games?|gp?",
    "starts": r"starts?|gs",
    "rbi": r"rbi'?s?|ribbies?|runs? (?:batted|driven) in|dr(?:ove|ives) in",
    "earned_runs": r"ers?|earned(?: runs?)?",
    "unearned": r"unearned(?: runs?)?",
    "runs": r"runs?(?: scored)?|r|score[ds](?: run)?",
    "cs": r"cs|caught stealing(?: (?:second|third|home|2nd|3rd|[23]b))?",
    "sb": r"sb'?s?|(?:stole|steal of|(?<![0-9] )steals) (?:second|third|home|2nd|3rd|[23]b|base)|steals?|stolen bases?",
    "w": r"w",  # A walk or a win.
    "wins": r"wins?",
    "losses": r"loss(?:es)?|l",
    "saves": r"svs?|saves?",
    "tb": r"tb|total bases",
    "rate": r"avg|ba|obp|slg|ops|era|whip",
    # True of the game, and nothing that is projected turns on them.
    "remark": r"lob|left on base",
    "pitching_remark": r"pitches|strikes|np|p(?!-)|nd|no[ -]decision|qs|quality start|wp|wild pitch(?:es)?|bk|balks?"
    r"|cg|complete game|bs|blown save",
}
_TOKEN = (
    r" *(?:(?P<line>[0-9]{1,3}(?:[ -]?(?:for|of|fer)[ -]?| ?/ ?)[0-9]{1,3})(?![0-9.])"
    r"|(?P<driving>[1-4]-(?:run|rbi)|[2-4] ?run(?= [a-z]| [123]b)(?! scored| batted)|solo|bases[ -](?:loaded|clearing))"
    + "".join(rf"|(?P<{name}>{pattern})(?![a-z0-9])" for name, pattern in _TERMS.items())
    + r"|(?P<dashed>[0-9]{1,3}-[0-9]{1,3}(?:-[1-9]){0,4})(?![0-9.])"
    + rf"|(?P<number>{NUMBER})|[x×:=] ?(?P<times>{NUMBER}))"
)
_ORDINAL = r"(?:[0-9]{1,3}(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth)"
_FIELDER = r"short(?:stop)?|(?:first|second|third)(?: base(?:man)?)?|pitcher|catcher"
_FIELD = r"(?:(?:left|right)[ -]cent(?:er|re)|left|right|cent(?:er|re))(?:[ -]field(?:er)?)?"
_SEASON = r"(?:(?:of|on|for) the|this) (?:season|year)"
# Where, when and how hard: color that changes no count.
_COLOR = (
    rf"(?:(?:{_FIELDER}) )?to (?:the )?(?:deep |shallow |dead )?(?:{_FIELD}|{_FIELDER}|[123]b|ss|[lcr]f|mound|gap)"
    r"|up the middle|down the line|off the wall|opposite[ -]field|oppo|walk[ -]?off|lead[ -]?off|go[ -]ahead"
    r"|game[ -](?:tying|winning)|pinch[ -]hit|first[ -]pitch|(?<=[a-z] )[lcr]f"
    r"|(?:on an? )?full[ -]count|on an? [0-3]-[0-2] (?:count|pitch)"
    rf"|in the (?:(?:top|bottom) of the )?{_ORDINAL}(?: inning)?|(?:his|her) {_ORDINAL}(?: {_SEASON})?"
    rf"|{_ORDINAL} {_SEASON}|[0-9]{{2,3}}(?:\.[0-9])?[ -]?(?:ft|feet|foot|mph)|[0-9]{{1,2}}-pitch|[34] pitch(?= [a-z])"
    r"|[0-2]-out(?= )|with (?:[0-2]|nobody) outs?|deep|looking|swinging|called(?= out| strike)|so far"
)
_FILLER = (
    r"he|she|went|goes|was|is|had|has|gets?|got|an?|another|the|in|over|today|tonight|allow(?:ed|s|ing)|gave up|"
    r"threw|throws|drew|draws|(?<!innings )(?<!inning )pitched"
)
_SAYINGS = (
    (r"\boh?(?=[ -]f[oe]r)|\bno\b(?![ -]decision|\.|-)", "0"),
    (r"\b(?:went|goes|go|gone) (?:deep|yard)\b", "hr"),
    (r"\binside[ -]the[ -]park\b", "inside-park"),
    (r"\btwice\b", "x2"),
    (r"\bonce\b", "x1"),
    (r"\b([0-9]) times\b", r"x\1"),
    (r"\b(?:pair|couple) of\b", "2"),
    (r"(?<![a-z])([0-9]) ?[x×](?= ?[a-z]| [123]b)", r"\1 "),
    (r"\bw/", "with "),
    (r"(?:([0-9])(?: and | |-))?(?<![0-9])([12])/3(?: of an)?(?= ?(?:ip|inn))", r"0\1.\2"),
    (r"([0-9])\+(?= ?(?:ip|inn))", r"\1"),  # He faced batters in one more, and got none out.
    (r"\b1-2-3 inning\b", "1 perfect inning"),
    (r"\b(scoreless|shutout|hitless|perfect) (ip|innings?|frames?)\b", r"\2, \1,"),
    (r"\bscoreless\b|\bshutout\b|\bsho\b", ", 0 r,"),
    (r"\bhitless,|\b(?:no-|0 )hitter\b", ", 0 h,"),
    (r"\bperfect,", ", 0 h, 0 r,"),
    (r"\bstr(?:uck|ikes) out the side\b", "3 k"),
    (r"\bk{2,5}\b", lambda run: ", ".join(run[0])),
    (r"\b(1b|2b|3b|hr|bb|k|hbp|out)-(?=1b|2b|3b|hr|bb|k|hbp|out)", r"\1,"),
    (rf"(^|, ?)(?:{HOMER_WORDS}) (?:{_SLAM})(?=,|$)", r"\1slam"),
    (r"(^|, |he |and |then )(?:hits?|smacked|belted|crushed) (?=an? |another |[1-4][ -][a-z])", r"\1"),
    (r"^([0-9]{1,3}) ([/-]) ([0-9]{1,3})(?=,|$| [a-z])", r"\1\2\3"),
    (r" / ", ", "),
    # Each of these says that two numbers are hits and at-bats. The bar is in MLB's summaries: "2-4 | HR, K".
    (r"\b(?:went|goes|go|is|was) ([0-9]{1,3})(?:-| ?/ ?|[ -]for[ -])([0-9]{1,3})\b", r"\1 for \2"),
    (r"^([0-9])-([0-9]) ?(?:\||with )", lambda m: f"{m[1]} for {m[2]}," if m[1] <= m[2] else m[0]),
    (r"(?<![0-9])([01]?\.[0-9]{3})/([01]?\.[0-9]{3})/([0-4]?\.[0-9]{3})", r",\1 avg,\2 obp,\3 slg,"),
    (r"(?<![0-9.])([01]?\.[0-9]{3})(?=[,)]|$)(?<!avg \.[0-9]{3})(?<!obp \.[0-9]{3})(?<!slg \.[0-9]{3})", r"\1 avg"),
    (r"\b(?:caught looking|called out on strikes)", "k"),
    (rf"(?<![a-z0-9-])(?:{_COLOR})(?![a-z0-9])", " "),
)
_COUNTS_FOLLOW = r"struck out|strikes out|fanned|walked|dr(?:ove|ives) in|scored"


class Term(NamedTuple):
    name: str
    text: str
    amount: str | None = None  # As typed, because innings and rates are not whole numbers.
    rbi: int | None = None  # Of each such play, where its words say: "2-run homer".
    is_apart: bool = False  # Known not to be among those that another term counts.

    @property
    def times(self) -> int:
        if self.amount is not None and not self.amount.isdigit():
            raise Refusal(f"{quote(self.text)} needs a whole number. Try {EXAMPLES}.")
        return int(self.amount or 1)


def plainly(text: str) -> str:
    """Give each saying in tidy text one spelling."""
    text = with_digits(text)
    for saying, meaning in _SAYINGS:
        text = re.sub(saying, meaning, text)
    return text


def cut(clause: str, *, labels_first: bool) -> list[Term]:
    """Return a clause's terms, each with its count. `labels_first` is for lines such as `AB 5, H 3, HR 2`."""
    clause = " ".join(without(_FILLER, clause).split()).strip(":")
    tokens, position = [], 0
    pattern = re.compile(_TOKEN)
    while position < len(clause):
        found = pattern.match(clause, position)
        if not found or not found.lastgroup:
            raise Refusal(f"I can't read {quote(clause[position:])} as a result. Try {EXAMPLES}.")
        tokens.append(Term(found.lastgroup, found[found.lastgroup]))
        position = found.end() + bool(re.match(r": (?![0-9.]+(?: |$))", clause[found.end() :]))
    return _with_runs_driven_in(_counted(tokens, labels_first))


def _counted(tokens: list[Term], labels_first: bool) -> list[Term]:
    terms: list[Term] = []
    waiting = None
    for place, token in enumerate(tokens):
        last = terms[-1] if terms and not waiting and terms[-1].amount is None else None
        if token.name == "times" or (token.name == "number" and last and labels_first):
            if not last or last.name in ("line", "dashed"):
                raise _uncounted(token.text)
            terms[-1] = last._replace(amount=token.text)
        elif token.name == "number" and last and place == len(tokens) - 1:
            if re.fullmatch(_COUNTS_FOLLOW, last.text) or last.name == "rate":
                terms[-1] = last._replace(amount=token.text)
            elif len(token.text) > 1 or not (re.fullmatch(f"{NAMED_OUT}|{ERROR}", last.text) or last.name == "sf"):
                raise _uncounted(token.text)  # Otherwise it is the fielder: "lineout 4".
        elif token.name == "number" and last and len(token.text) == 1 and re.fullmatch(NAMED_OUT, last.text):
            raise _uncounted(token.text)  # The fielder, or a count of what follows.
        elif waiting and token.name in ("number", "line", "dashed"):
            raise _uncounted(waiting)
        elif token.name == "number":
            waiting = token.text
        else:
            terms.append(token._replace(amount=waiting))
            waiting = None
    if waiting:
        raise _uncounted(waiting)
    return terms


def _with_runs_driven_in(terms: list[Term]) -> list[Term]:
    """Join words such as `2-run` and `RBI` to the play that they stand before."""
    joined: list[Term] = []
    for term in terms:
        if term.name == "slam":
            term = term._replace(name="hr", rbi=4)
        before = joined[-1] if joined else Term("", "")
        is_play = (term.name in OUTCOMES or term.name == "double_play") and term.amount is None
        if before.name == "driving":
            rbi = _runs_driven_in(before.text, term)
            if not is_play or rbi is None or term.rbi not in (None, rbi):
                raise Refusal(f"I can't read {quote(f'{before.text} {term.text}')}. Try `2-run HR` or `RBI single`.")
            joined[-1] = term._replace(amount=before.amount, rbi=rbi)
        elif is_play and before.name == "rbi" and len(terms) == 2:
            is_plural = term.text.endswith("s") and before.amount
            joined[-1] = term._replace(amount=before.amount, rbi=1) if is_plural else term._replace(rbi=before.times)
        elif is_play and term.name == "hr" and before.text == "r" and before.amount in ("2", "3"):
            if len(terms) > 2 and not any(other.name in ("line", "dashed", "ab", "innings") for other in terms):
                raise _uncounted(f"{before.amount} r")
            joined[-1:] = [term._replace(rbi=before.times)] if len(terms) == 2 else [before, term]  # "3R HR"
        else:
            joined.append(term)
    return joined


def _runs_driven_in(words: str, play: Term) -> int | None:
    if words == "solo":
        return 1 if play.name == "hr" else None
    if words.endswith("clearing"):
        return 3 if play.name in ("double", "triple") else None
    if words.endswith("loaded"):
        return {"bb": 1, "ibb": 1, "hbp": 1, "sf": 1, "hr": 4, "triple": 3, "so": 0}.get(play.name)
    return int(words[0])


def _uncounted(number: str) -> Refusal:
    return Refusal(f"I can't tell what {quote(number)} counts. Try {EXAMPLES}.")
