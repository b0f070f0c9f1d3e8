"""The many names that files give each major-league club."""

import re
from functools import cache

from core.reading.names import name_words

# MLB's, FanGraphs', Retrosheet's and others' codes, then nicknames and places that only one club has.
_CLUBS = (
    "ari az diamondbacks dbacks arizona",
    "atl braves atlanta",
    "bal orioles baltimore",
    "bos redsox boston",
    "chc chn cubs",
    "cws chw cha whitesox",
    "cin reds cincinnati",
    "cle guardians indians cleveland",
    "col rockies colorado",
    "det tigers detroit",
    "hou astros houston",
    "kc kcr kca kan royals kansascity",
    "laa ana angels anaheim",
    "lad lan la dodgers",
    "mia fla flo marlins miami florida",
    "mil brewers milwaukee",
    "min twins minnesota",
    "nym nyn mets",
    "nyy nya yankees",
    "ath oak sac athletics as oakland",
    "phi phillies philadelphia",
    "pit pirates pittsburgh",
    "sd sdp sdn padres sandiego",
    "sf sfg sfn giants sanfrancisco",
    "sea mariners seattle",
    "stl sln cardinals stlouis",
    "tb tbr tba tam rays tampabay",
    "tex rangers texas",
    "tor bluejays jays toronto",
    "wsh wsn was nationals nats washington",
)


@cache
def _by_name() -> dict[str, str]:
    return {name: names.split()[0] for names in _CLUBS for name in names.split()}


def club_of(team: str) -> str | None:
    """Return one code for the club, or None for a free agent or anything unknown."""
    words, _ = name_words(re.sub(r",.*", "", team))
    return next((_by_name()[end] for i in range(len(words)) if (end := "".join(words[i:])) in _by_name()), None)
