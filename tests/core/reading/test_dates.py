from datetime import date

import pytest

from core.errors import Refusal
from core.reading.dates import parse_day

TUESDAY = date(2015, 4, 7)


@pytest.mark.parametrize(
    "text",
    [
        "yesterday",
        "Last night",
        "1 day ago",
        "Monday",
        "last mon",
        "2015-04-06",
        "2015/4/6",
        "20150406",
        "Apr 6",
        "April 6th, 2015",
        "6 April 2015",
        "the 6th of April",
        "6-Apr-15",
        "Mon, Apr. 6",
        "4/6",
        "6.4.2015",
        "apr6",
    ],
)
def test_opening_day(text):
    assert parse_day(text, TUESDAY) == date(2015, 4, 6)


def test_numbers_alone_are_refused_only_when_both_orders_are_possible():
    july = date(2015, 7, 20)
    assert parse_day("4/16", july) == parse_day("16/4/15", july) == date(2015, 4, 16)
    assert parse_day("5/5", july) == date(2015, 5, 5)
    with pytest.raises(Refusal, match="`Apr 6 2015` or `Jun 4 2015`"):
        parse_day("4/6", july)


def test_in_winter_a_month_is_last_seasons():
    assert parse_day("Sept 28", date(2016, 1, 10)) == date(2015, 9, 28)


@pytest.mark.parametrize("text", ["", "soon", "Apr 8", "Feb 30", "April", "April 2015", "6", "Fri Apr 6", "0001-01-01"])
def test_refusals_show_a_date_that_works(text):
    with pytest.raises(Refusal, match="`2015-04-07`"):
        parse_day(text, TUESDAY)
