import pytest

from core.errors import Refusal
from core.outcomes import Role
from core.reading.marks import parse_mark
from core.reading.stats import parse_stat
from core.stats import STATS

H, P = Role.HITTER, Role.PITCHER


@pytest.mark.parametrize(
    ("texts", "role", "expected"),
    [
        ("40 HR|40hr|40+ homers|hits 40 home runs|over 39.5 HR|more than 39 HR|a 40-homer season", H, ("hr", 40, True)),
        ("under 20 HR|19 HR or fewer|<20 hr|no more than 19 HR", None, ("hr", 19, False)),
        (".300|hit 300|bats .300|300 AVG|.300 or better|hits .300|batting average of .300", H, ("avg", 0.3, True)),
        ("200 hits|200 H|hits 200", None, ("hits", 200, True)),
        ("under 20% K|20% K|K% < 20|20 percent strikeout rate", H, ("k", 0.2, False)),
        ("1.000 OPS|OPS 1000", H, ("ops", 1, True)),
        ("slug .500", H, ("slg", 0.5, True)),
        ("200 K|200 strikeouts", None, ("p_so", 200, True)),
        ("30% K|30% strikeouts", P, ("p_k", 0.3, True)),
        ("3.00 FIP|sub-3 FIP", P, ("fip", 3, False)),
        ("30 HR", P, ("p_hr", 30, True)),
    ],
)
def test_marks(texts, role, expected):
    for text in texts.split("|"):
        mark = parse_mark(text, role)
        assert (mark.stat.key, mark.threshold, mark.at_least) == expected, text


@pytest.mark.parametrize(
    "text", ["", "40", "HR", "40/40", "100 RBI", "20 K", "90 walks", "3.00 FIP", "0 HR", "under 0 HR", "-4 HR", ".900"]
)
def test_unclear_or_unprojected_marks_are_refused(text):
    with pytest.raises(Refusal, match="`40 HR`"):
        parse_mark(text, H)


@pytest.mark.parametrize("stat", STATS.values(), ids=STATS)
def test_a_stat_is_known_by_key_label_and_noun(stat):
    assert parse_stat(stat.key) is stat
    assert {parse_stat(name, stat.role) for name in (stat.key, stat.label, stat.noun)} == {stat}


def test_a_role_can_be_named():
    assert parse_stat("K% (pitching)").key == "p_k"
    assert parse_stat("hr", P).key == "p_hr"


@pytest.mark.parametrize(("text", "role"), [("RBI", None), ("FIP", H), ("avg", P), ("hr/9", P), ("xwOBA", H)])
def test_other_stats_are_refused_with_the_choices(text, role):
    with pytest.raises(Refusal, match="`HR`"):
        parse_stat(text, role)
