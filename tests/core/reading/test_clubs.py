import pytest

from core.errors import Refusal
from core.reading.clubs import club_id, find_club, suggest_clubs
from core.reading.stretches import parse_stretch
from tests.fakes.mlb.clubs import CLUBS

NICKNAMES = {"A's": 133, "O’s": 110, "Nats": 120, "the Yanks": 147, "Cards": 138, "NY Mets": 121, "CHW": 145}
NICKNAMES |= {"SFG": 137, "D-backs": 109, "Chicago Sox": 145, "st louis": 138, "KC Royals": 118, "LA Angels": 108}
STRETCHES = {
    (3, 0): "sweep|sweep the series|win 3 straight|a 3-game winning streak|WWW|what if they win the next three?",
    (0, 3): "get swept|lose 3 in a row|3 losses|go 0-3",
    (7, 3): "go 7-3|7-3|win 7 of 10|win 7 of their next 10|lose 3 out of 10|7 wins, 3 losses|go 7-3 in the next 10",
    (1, 0): "win|win tonight|W|win the next game",
    (2, 2): "split the next 4|W, L, L, W",
    (20, 0): "win out",
}


def test_every_club_is_known_by_its_own_names():
    for club, (code, place, name, *_) in CLUBS.items():
        assert club_id(code) == club_id(name) == club_id(f"{place} {name}") == club
    assert sorted(suggest_clubs("")) == sorted(CLUBS)


def test_nicknames_and_other_publishers_codes():
    assert {text: find_club(text) for text in NICKNAMES} == NICKNAMES


@pytest.mark.parametrize("text", ["Sox", "New York", "LA", "Chicago"])
def test_a_name_that_two_clubs_share_is_never_guessed(text):
    assert club_id(text) is None
    with pytest.raises(Refusal, match="could be"):
        find_club(text)


def test_a_beginning_is_enough_only_where_a_club_is_wanted():
    assert (find_club("dodg"), club_id("dodg"), club_id("Tyler Austin Texas")) == (119, None, None)


@pytest.mark.parametrize(("record", "text"), [(r, t) for r, texts in STRETCHES.items() for t in texts.split("|")])
def test_stretches(record, text):
    assert parse_stretch(text, series_games=3, games_left=20) == record


@pytest.mark.parametrize("text", ["split", "win the series", "win 11 of 10", "win 21", "0-0", "7-3 in 12", "win 5-3"])
def test_unclear_or_impossible_stretches_are_refused(text):
    with pytest.raises(Refusal):
        parse_stretch(text, series_games=3, games_left=20)
