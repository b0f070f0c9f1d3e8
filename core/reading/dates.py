"""Days as fans type them: `yesterday`, `Apr 6`, `2015-04-06`."""

import re
from contextlib import suppress
from datetime import date, timedelta

from core.errors import Refusal
from core.reading.text import quote, tidy, without

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_DAYS_AGO = {"today": 0, "tonight": 0, "now": 0, "yesterday": 1, "last night": 1, "day before yesterday": 2}
_FIRST_YEAR = 1871
_SPRING = 3  # Until March, "Sep 28" can only mean last season's.


def parse_day(text: str, today: date) -> date:
    """Read a day that is not in the future."""
    examples = f"`yesterday`, `{today:%b} {today.day}` or `{today}`"
    plain = " ".join(without("on|of|the", tidy(text, limit=40, example=examples)).split())
    readings = _relative(plain, today) or _on_calendar(plain, today)
    if not readings:
        raise Refusal(f"I can't read {quote(text)} as a date. Try {examples}.")
    past = sorted(day for day in readings if day <= today)
    if not past:
        raise Refusal(f"{min(readings)} hasn't come yet. Try {examples}.")
    if len(past) > 1:
        either = " or ".join(f"`{day:%b} {day.day} {day.year}`" for day in past)
        raise Refusal(f"{quote(text)} could be {either}. Type the one you mean.")
    return past[0]


def _place(word: str, names: str) -> int | None:
    """Return where a name, or at least its first three letters, stands among the names."""
    return next((i for i, name in enumerate(names.split()) if len(word) >= 3 and name.startswith(word)), None)


def _relative(text: str, today: date) -> set[date]:
    days = _DAYS_AGO.get(text)
    if ago := re.fullmatch(r"([0-9]{1,3}|an?) (day|week)s? ago", text):
        days = (int(ago[1]) if ago[1].isdigit() else 1) * (7 if ago[2] == "week" else 1)
    elif (weekday := _place(text.removeprefix("last "), _WEEKDAYS)) is not None:
        days = (today.weekday() - weekday) % 7 or (7 if text.startswith("last ") else 0)
    return set() if days is None else {today - timedelta(days)}


def _on_calendar(text: str, today: date) -> set[date]:
    text = re.sub(r"(?<=[0-9])(?:st|nd|rd|th)\b", "", text)
    text = re.sub(r"^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", text)
    words = re.findall(r"[0-9]+|[^0-9 ,./'-]+", text)
    weekday = _place(words[0], _WEEKDAYS) if words else None
    words = words[weekday is not None :]
    numbers = [word for word in words if word.isascii() and word.isdigit()]
    months = [_place(word, _MONTHS) for word in words if word not in numbers]

    orders: list[tuple[str, int, str]] = []  # Year, month, day.
    if len(months) == 1 and months[0] is not None and len(numbers) in (1, 2):
        day, year = [*numbers, ""][:2]
        orders = [(day, months[0] + 1, year) if len(day) == 4 else (year, months[0] + 1, day)]
    elif not months and len(numbers) == 3 and len(numbers[0]) == 4:
        orders = [(numbers[0], int(numbers[1]), numbers[2])]
    elif not months and len(numbers) in (2, 3):
        first, second, year = [*numbers, ""][:3]
        orders = [(year, int(first), second), (year, int(second), first)]

    days = set()
    for year, month, day in orders:
        with suppress(ValueError, OverflowError):
            days.add(date(_year(year, month, today), month, int(day)))
    return {day for day in days if day.year >= _FIRST_YEAR and weekday in (None, day.weekday())}


def _year(typed: str, month: int, today: date) -> int:
    if typed:
        return int(typed) + (2000 if len(typed) == 2 else 0)
    return today.year - (today.month < _SPRING <= month)
