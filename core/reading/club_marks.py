"""What a club may reach: `90 wins`, `make the playoffs`, `win the division`."""

import re

from core.errors import Refusal
from core.reading.marks import Mark, count_mark, take_direction
from core.reading.text import NUMBER, quote, tidy, without
from core.stats import CLUB_STATS, Stat

EXAMPLES = "`90 wins`, `make the playoffs`, `win the division` or `win the World Series`"
_FILLER = r"i|think|they|we|they'll|we'll|will|to|the|an?|their|our|this|season|year|finish(?:es)?|with|go|have|gets?"
_NOT = r"not|no|won't|don't|doesn't|miss(?:es|ing)?(?: out on)?|fails?"
_FEATS = {
    "playoffs": r"(?:(?:mak(?:es?|ing)|reach(?:es)?|clinch(?:es)?|in|into)(?: it)? )?"
    r"(?:(?:play-?offs?|post-?season)(?: spot| berth| odds)?|october)",
    "division": r"(?:(?:win(?:s|ning)?|takes?|clinch(?:es)?) )?division(?: title| crown| champs| odds)?|first place"
    r"|(?:win(?:s|ning)? )(?:[an]l )?(?:east|central|west)",
    "title": r"(?:win(?:s|ning)? )?(?:world series(?: title| champs| odds)?|ws|championship|title)|wins? it all",
}


def take_feat(text: str) -> tuple[Stat, bool] | None:
    """Return the yes-or-no stat that tidy text is about, and whether it says yes."""
    rest, denials = re.subn(rf"(?<![a-z])(?:{_NOT})(?![a-z])", " ", text)
    rest = " ".join(without(_FILLER, rest).split())
    key = next((key for key, words in _FEATS.items() if re.fullmatch(words, rest)), None)
    return (CLUB_STATS[key], denials % 2 == 0) if key else None


def parse_club_mark(text: str, games: int = 162) -> Mark:
    """Read a mark for a club whose season has this many games. Losses become wins."""
    plain = tidy(text, limit=100, example=EXAMPLES)
    if feat := take_feat(plain):
        return Mark(feat[0], float(feat[1]), feat[1])
    plain = " ".join(without(_FILLER, plain).split())
    plain = {"winning record": "over .500", "winning": "over .500"}.get(plain, plain)
    plain = {"losing record": "under .500", "losing": "under .500"}.get(plain, plain)
    direction, rest = take_direction(re.sub(r"\b(sub|under|over)-", r"\1 ", plain))
    rest = " ".join(rest.split())
    record = re.fullmatch(r"([0-9]{1,3})-([0-9]{1,3})", rest)
    won = re.fullmatch(rf"(?:wins? )?({NUMBER})(?:[ -]?(?:wins?|w|games|victories))?", rest)
    lost = re.fullmatch(rf"loses? ({NUMBER})(?: games)?|({NUMBER})[ -]?(?:loss(?:es)?|l)", rest)
    if record and int(record[1]) + int(record[2]) == games:
        wins = float(record[1])
    elif won:
        wins = float(won[1]) * (games if re.fullmatch(r"0?\.[0-9]+", rest) else 1)
    elif lost:
        wins = games - float(lost[1] or lost[2])
        opposites = {"": "at most", "at least": "at most", "at most": "at least", "over": "under", "under": "over"}
        direction = opposites.get(direction, direction)
    else:
        raise Refusal(f"I can't read {quote(text)} as a mark for a club. Try {EXAMPLES}.")
    mark = count_mark(CLUB_STATS["wins"], wins, direction)
    if not (mark.at_least <= mark.threshold <= games - (not mark.at_least)):
        raise Refusal(f"The season has {games} games, so nobody needs odds on {quote(text)}. Try {EXAMPLES}.")
    return mark
