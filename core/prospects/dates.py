"""When a ranking was made, and which part of a record came after it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from msgspec.structs import replace

from core.errors import Refusal
from core.prospects.prospect import Opinion
from core.prospects.record import Stint
from core.reading.text import quote, tidy

# As (month, day).
_FIRST_LISTS, _PRESEASON, _MIDSEASON = (1, 15), (3, 1), (7, 1)
_OPENING, _CLOSING = (4, 1), (9, 25)  # Of the minor leagues.
_OLDEST_YEARS = 10
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:length]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for length in (3, 4, len(name))}
_EXAMPLE = "`preseason`, `today`, `July 15` or `March 2025`"


def last_preseason(today: date) -> date:
    return min(date(today.year - (today < date(today.year, *_FIRST_LISTS)), *_PRESEASON), today)


def ranked_on(opinion: Opinion, today: date) -> date:
    return min(opinion.day or last_preseason(today), today)


def is_preseason(day: date) -> bool:
    return day <= date(day.year, *_OPENING)


def is_midseason(day: date) -> bool:
    return date(day.year, *_OPENING) < day < date(day.year, *_CLOSING)


def latest_season(today: date) -> int:
    return today.year - is_preseason(today)


def share_since(day: date, season: int, today: date) -> float:
    """Return the share of a season's days so far that came from `day` on."""
    first, last = date(season, *_OPENING), min(date(season, *_CLOSING), today)
    return 1.0 if day <= first else max((last - day).days, 0) / max((last - first).days, 1)


def split_record(stints: Sequence[Stint], opinion: Opinion, today: date) -> tuple[list[Stint], list[Stint]]:
    """Return his record before the ranking and since. A season is shared out by the calendar if nothing says how."""
    day, earlier, since = ranked_on(opinion, today), [], []
    for stint in stints:
        if stint.after_rank is None and opinion.seen is not None and stint.season == day.year:
            seen = next((each for each in opinion.seen if each.level is stint.level), replace(stint, pa=0))
            earlier.append(seen)
            since.append(_less(stint, seen))
        else:
            share = share_since(day, stint.season, today) if stint.after_rank is None else stint.after_rank
            earlier.append(replace(stint, pa=stint.pa * (1 - share)))
            since.append(replace(stint, pa=stint.pa * share))
    return [stint for stint in earlier if stint.pa > 0], [stint for stint in since if stint.pa > 0]


def _less(whole: Stint, part: Stint) -> Stint:
    if (pa := whole.pa - part.pa) <= 0:
        return replace(whole, pa=0)
    rates = {
        name: max((getattr(whole, name) * whole.pa - getattr(part, name) * part.pa) / pa, 0.0)
        for name in ("woba", "strikeouts", "walks")
    }
    return replace(whole, pa=pa, **rates)


def read_day(text: str, today: date) -> date:
    """Read when a ranking was made. Without a year it is the latest such day, and a year alone is its preseason."""
    plain = tidy(text, limit=40, example=_EXAMPLE)
    if plain in ("today", "now"):
        return today
    if re.fullmatch("(last |this )?(pre-?season|spring)", plain):
        return last_preseason(today)
    if not (days := _days_meant(plain, today)):
        raise Refusal(f"I can't read {quote(text)} as the date of a ranking. Try {_EXAMPLE}.")
    day = next((day for day in days if day <= today), None)
    if day is None or day.year < today.year - _OLDEST_YEARS:
        raise Refusal(f"A ranking's date is today or in the last {_OLDEST_YEARS} years. Try {_EXAMPLE}.")
    return day


def _days_meant(text: str, today: date) -> list[date]:
    """Return the days that the words could mean, latest first."""
    named = re.search(r"\b[12][0-9]{3}\b", text)
    rest = (text.replace(named[0], "", 1) if named else text).strip(" ,/-")
    if named and re.fullmatch("(pre-?season|spring)?", rest):
        day = date(int(named[0]), *_PRESEASON)
        return [min(day, today) if day.year == today.year else day]
    if re.fullmatch("mid-?season", rest):
        month, number = _MIDSEASON
    elif found := re.fullmatch("([0-9]{1,2})[/-]([0-9]{1,2})", rest):
        month, number = int(found[1]), int(found[2])
    elif found := re.fullmatch(r"([a-z]+)\.?(?: ([0-9]{1,2})(?:st|nd|rd|th)?)?", rest):
        month, number = _MONTHS.get(found[1], 0), int(found[2] or 1)
    else:
        return []
    days = []
    for year in [int(named[0])] if named else [today.year, today.year - 1]:
        with suppress(ValueError):
            days.append(date(year, month, number))
    return days
