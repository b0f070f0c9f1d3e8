from datetime import date

import pytest

from core.errors import Refusal
from core.people import Level
from core.prospects.dates import last_preseason, read_day, split_record
from core.prospects.prospect import Opinion
from core.prospects.record import Stint

TODAY = date(2026, 8, 10)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("today", "2026-08-10"),
        ("Preseason", "2026-03-01"),
        ("2025", "2025-03-01"),
        ("midseason 2025", "2025-07-01"),
        ("July", "2026-07-01"),
        ("Sept. 3rd", "2025-09-03"),
        ("July 15, 2024", "2024-07-15"),
        ("2026-07-15", "2026-07-15"),
        ("7/15/2026", "2026-07-15"),
    ],
)
def test_dates_as_people_type_them(text, day):
    assert read_day(text, TODAY).isoformat() == day


@pytest.mark.parametrize("text", ["2027", "Dec 2026", "1999", "Feb 30", "15/7", "July 2025 2026", "soon", "7", "-"])
def test_any_other_date_is_refused(text):
    with pytest.raises(Refusal):
        read_day(text, TODAY)


def test_the_last_preseason_begins_with_the_new_lists():
    days = (date(2027, 1, 2), date(2027, 2, 2), date(2027, 11, 1))
    assert list(map(last_preseason, days)) == [date(2026, 3, 1), date(2027, 2, 2), date(2027, 3, 1)]


def test_a_season_is_divided_at_the_ranking():
    old, low, high = (
        Stint(2025, Level.SINGLE_A, 500, 0.3, 0.2, 0.1),
        Stint(2026, Level.HIGH_A, 300, 0.4, 0.2, 0.1),
        Stint(2026, Level.DOUBLE_A, 100, 0.35, 0.2, 0.1),
    )
    assert split_record([old, low, high], Opinion((9,)), TODAY) == ([old], [low, high])
    seen = Stint(2026, Level.HIGH_A, 200, 0.45, 0.2, 0.1)
    earlier, (rest, promoted) = split_record([old, low, high], Opinion(day=date(2026, 6, 1), seen=(seen,)), TODAY)
    assert earlier == [old, seen]
    assert (rest.pa, rest.woba, promoted.pa, promoted.woba) == pytest.approx((100, 0.3, 100, 0.35))
