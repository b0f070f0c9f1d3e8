"""The invented games that the tracker is tested on."""

from datetime import UTC, date, datetime, timedelta

from tests.fakes.mlb.games import invented_game

BOSTON, LEADOFF, SECOND = 111, 111001, 111002
DAY = date(2015, 4, 2)
ONE_DAY = timedelta(days=1)
OUTS = ["strikeout", "field_out", "field_out"]
EVENTS = ["home_run", "field_error", *OUTS, "walk", *OUTS, "single", *OUTS, *OUTS]


def noon(day):
    return datetime(day.year, day.month, day.day, 16, tzinfo=UTC)


def other_game(mlb, pk=2, **options):
    return mlb.add(invented_game(pk, DAY, EVENTS, **{"away": 112, "home": 113, **options}))
