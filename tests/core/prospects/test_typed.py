from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.parameters import load_parameters
from core.errors import Refusal
from core.outcomes import Role
from core.people import Level
from core.prospects.packages import TradeItem, read_package
from core.prospects.prospect import Opinion, Prospect
from core.prospects.record import LADDER
from core.prospects.tiers import TierOdds
from core.prospects.typed import TypedLine, ValueRequest, read_opinion, read_request

PARAMETERS = load_parameters().prospects


def read(line, **others):
    request = ValueRequest(Opinion(), line, **others)
    return read_request(request, Prospect(Role.HITTER, Opinion()), date(2026, 7, 1), PARAMETERS)[0].stints[0]


@pytest.mark.parametrize("text", ["31, 14, 22", "31 14 22", "#31/#14/#22", "No. 31, 14th and 22nd"])
def test_rankings_as_people_type_them(text):
    assert read_opinion(text, "45+ FV") == Opinion((31, 14, 22), "45+")


@pytest.mark.parametrize(
    "text",
    [
        "0",
        "-3",
        "22, 0",
        "501",
        "2.5",
        "first",
        "3/30",
        "22/50",
        "150/100",
        "1,000",
        "top 100",
        "20-30",
        " ",
        "1 " * 11,
    ],
)
def test_impossible_ranks_are_refused_with_an_example(text):
    with pytest.raises(Refusal, match="`22`"):
        read_opinion(text, None)


@pytest.mark.parametrize("text", ["22/100", "#22 / 100", "22 of 100", "22nd in the top 100", "22 overall"])
def test_the_length_of_a_list_is_not_a_rank(text):
    assert read_opinion(text, None) == Opinion((22,))


@pytest.mark.parametrize("text", ["top 100 pitcher", "2 50 FV", "2 pitchers", "Al Ito 3/30"])
def test_a_package_takes_no_other_number_for_a_rank(text):
    with pytest.raises(Refusal):
        read_package(text)


def test_levels_and_rates_as_people_type_them():
    spellings = {"aaa": Level.TRIPLE_A, "Double A": Level.DOUBLE_A, "A+": Level.HIGH_A, "A-": Level.SHORT_A}
    for text, level in (spellings | {rung.name: level for level, rung in LADDER.items()}).items():
        stint = read(TypedLine(text, 400, "349", strikeouts="21%", walks=".1"))
        assert (stint.season, stint.level, stint.woba, stint.strikeouts, stint.walks) == (2026, level, 0.349, 0.21, 0.1)


@pytest.mark.parametrize(
    ("line", "others", "words"),
    [
        (TypedLine("AAAA", 400, ".350"), {}, "level `AAAA`"),
        (TypedLine("AA", None, ".350"), {}, "missing its plate appearances"),
        (TypedLine("AA", 400), {}, "missing how he did"),
        (TypedLine("AA", 0, ".350"), {}, "from 1 to"),
        (TypedLine("AA", 400, "good"), {}, "can't read"),
        (TypedLine("AA", 400, "3.5"), {}, "not a possible"),
        (TypedLine("AA", 400, ".350", war=2), {}, "not both"),
        (TypedLine("AA", 400, war=float("nan")), {}, "could earn"),
        (TypedLine("AA", 400, strikeouts="70%", walks="40%"), {}, "over 100%"),
        (TypedLine(None, 400, strikeouts="20"), {}, "need the level"),
        (TypedLine(None, 400, ".350"), {"level_weights": True}, "need the level"),
        (TypedLine("AA", 400, ".350"), {"age": 0}, "age"),
        (TypedLine("AA", 400, ".350"), {"fielding_runs": float("nan")}, "Nobody fields"),
        (TypedLine("AA", 400, ".350"), {"position": "goalie"}, "position"),
    ],
)
def test_a_bad_line_is_refused_by_its_cause(line, others, words):
    with pytest.raises(Refusal, match=words):
        read(line, **others)


def test_odds_may_be_rounded_but_must_add_up():
    assert sum(TierOdds.of_percentages([33, 33, 33, 0])) == pytest.approx(1)
    for percentages in ([50, 50, 50, 50], [0, 0, 0, 0], [110, -10, 0, 0], [float("nan"), 50, 25, 25]):
        with pytest.raises(Refusal, match="add up to 100"):
            TierOdds.of_percentages(percentages)


def test_a_package():
    assert read_package(
        "Bobby Witt, Jr. #2, Luis Garcia (SS, b. 2000) 55 FV; no. 22 pitcher + FV 45+ and Al Ito (7)"
    ) == [
        TradeItem("bobby witt, jr.", Opinion((2,)), None),
        TradeItem("luis garcia (ss, b. 2000)", Opinion(grade="55"), None),
        TradeItem("", Opinion((22,)), Role.PITCHER),
        TradeItem("", Opinion(grade="45+"), None),
        TradeItem("al ito", Opinion((7,)), None),
    ]


@given(st.text("ab #019+-,.()fv&", max_size=25))
def test_any_package_is_read_or_refused(text):
    try:
        pieces = read_package(text)
    except Refusal:
        return
    assert all(piece.name or piece.opinion or piece.terms for piece in pieces)


def test_an_article_is_not_a_prospect_s_name():
    assert read_package("the #5 overall prospect and a 45 FV pitcher") == read_package("#5, 45 FV pitcher")
