"""A club's coming games as a fan imagines them: `sweep`, `win the next 5`, `go 7-3`."""

import re
from typing import NamedTuple

from core.errors import Refusal
from core.reading.text import quote, tidy, with_digits, without

_EXAMPLES = "`sweep`, `win the next 5` or `go 7-3`"
_FILLER = r"what if|if|they|we|their|our|the|this|an?|next|games?|straight|in a row|more|in|over"
_WIN, _LOSE = r"(?:wins?|won|takes?|w)", r"(?:loses?|lost|loss(?:es)?|drops?|l)"
_COUNT = r"([0-9]{1,3})"


class Stretch(NamedTuple):
    """The club's record over its next `wins + losses` games."""

    wins: int
    losses: int


def parse_stretch(text: str, *, series_games: int, games_left: int) -> Stretch:
    """Read a stretch. `series_games` are still to be played in the club's present series, or else its next."""
    plain = with_digits(tidy(text, limit=100, example=_EXAMPLES))
    stretch = _read(" ".join(without(_FILLER, plain.replace("-game", " ")).split()), series_games, games_left)
    if not games_left:
        raise Refusal("The regular season has no games left to imagine.")
    if stretch is None or min(stretch) < 0 or not sum(stretch):
        raise Refusal(f"I can't read {quote(text)} as games won and lost. Try {_EXAMPLES}.")
    if sum(stretch) > games_left:
        raise Refusal(f"That is {sum(stretch)} games, and the schedule has {games_left} left. Try `win out`.")
    return stretch


def _read(text: str, series: int, left: int) -> Stretch | None:
    if found := re.fullmatch(rf"(?:(?:go|goes|went) )?{_COUNT} ?(?:-|and) ?{_COUNT}(?: {_COUNT})?", text):
        stretch = Stretch(int(found[1]), int(found[2]))
        return stretch if int(found[3] or sum(stretch)) == sum(stretch) else None
    if found := re.fullmatch(rf"{_WIN} {_COUNT},? (?:and )?{_LOSE} {_COUNT}", text) or re.fullmatch(
        rf"{_COUNT} ?{_WIN},? (?:and )?{_COUNT} ?{_LOSE}", text
    ):
        return Stretch(int(found[1]), int(found[2]))
    if re.fullmatch(r"[wl](?:[ ,-]*[wl])+", text):
        return Stretch(text.count("w"), text.count("l"))
    if found := re.fullmatch(rf"(?:{_COUNT} )?(sweeps?|(?:(?:gets?|got|are) )?swept)(?: series)?", text):
        games = int(found[1] or series)
        return Stretch(games, 0) if found[2].startswith("sweep") else Stretch(0, games)
    if found := re.fullmatch(rf"splits?(?: {_COUNT}| series)?", text):
        games = int(found[1] or series)
        return None if games % 2 else Stretch(games // 2, games // 2)
    for verb, streak, order in ((_WIN, "win(?:ning)?", 1), (_LOSE, "losing", -1)):
        if found := re.fullmatch(rf"{verb} {_COUNT} (?:out )?of {_COUNT}", text):
            return Stretch(*(int(found[1]), int(found[2]) - int(found[1]))[::order])
        if found := re.fullmatch(rf"{verb} (?:all )?{_COUNT}|{_COUNT} (?:{verb}|{streak} streak)", text):
            return Stretch(*(int(found[1] or found[2]), 0)[::order])
        if found := re.fullmatch(rf"{verb}(?: (out|both|tonight|today))?", text):
            return Stretch(*({"out": left, "both": 2}.get(found[1], 1), 0)[::order])
    return None
