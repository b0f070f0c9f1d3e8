import pytest

from core.errors import Refusal
from core.outcomes import Role
from core.reading.club_marks import parse_club_mark
from core.reading.marks import CareerMark, JointMark, Title, parse_goal, parse_mark
from core.reading.stats import parse_stat
from core.stats import STATS

H, P = Role.HITTER, Role.PITCHER


@pytest.mark.parametrize(
    ("texts", "role", "expected"),
    [
        (
            "40 HR|40hr|forty homers|40+ homers|hits 40 home runs|over 39.5 HR|more than 39 HR|a 40-homer season",
            H,
            ("hr", 40, True),
        ),
        ("under 20 HR|19 HR or fewer|<20 hr|no more than 19 HR", None, ("hr", 19, False)),
        (".300|hit 300|bats .300|300 AVG|.300 or better|hits .300|batting average of .300", H, ("avg", 0.3, True)),
        ("200 hits|200 H|hits 200", None, ("hits", 200, True)),
        ("under 20% K|20% K|K% < 20|20 percent strikeout rate", H, ("k", 0.2, False)),
        ("1.000 OPS|OPS 1000", H, ("ops", 1, True)),
        ("slug .500", H, ("slg", 0.5, True)),
        ("200 K|200 strikeouts", None, ("p_so", 200, True)),
        ("30% K|30% strikeouts", P, ("p_k", 0.3, True)),
        ("3.00 FIP|sub-3 FIP", P, ("fip", 3, False)),
        ("100 RBI|drives in 100|drive in 100 runs|100 runs batted in|a 100-RBI season", None, ("rbi", 100, True)),
        ("100 runs|scores 100|100 R", H, ("r", 100, True)),
        ("40 steals|steal 40 bases|40 SB|40+ stolen bases", H, ("sb", 40, True)),
        ("40 doubles|40 2B", H, ("doubles", 40, True)),
        ("130 wRC+|wRC+ of 130|130+ wRC+", H, ("wrc_plus", 130, True)),
        ("3.50 ERA|ERA under 3.5|sub-3.50 ERA|3.50 ERA or better", None, ("era", 3.5, False)),
        ("20 wins|20-game winner|win 20|twenty wins|a 20-win season", None, ("w", 20, True)),
        ("30 saves|save 30 games|30 SV", P, ("sv", 30, True)),
        ("180 innings|throws 180 IP|over 179.2 IP", P, ("ip", 180, True)),
        ("10 K/9|10 strikeouts per nine|K/9 over 10", P, ("k9", 10, True)),
        ("1.00 WHIP", P, ("whip", 1, False)),
        ("10% walks|10% BB|walk rate 10", H, ("bb", 0.1, True)),
        ("30 HR", P, ("p_hr", 30, True)),
    ],
)
def test_marks(texts, role, expected):
    for text in texts.split("|"):
        mark = parse_mark(text, role)
        assert (mark.stat.key, mark.threshold, mark.at_least) == expected, text


@pytest.mark.parametrize(
    "text",
    [
        *("", "40", "HR", "20 K", "90 walks", "10 walks", "3.00 FIP", "0 HR", "under 0 HR", "-4 HR", ".900", "22,5 HR"),
        *("30/162", "150/500", "1/4", "20-30", "20-30 HR", "30/30 HR", "between 20 and 30 HR", "40 HR or 100 RBI"),
        *("not 40 HR", "40 HR-", "triple crown", "ERA title", "walks leader", ".300 career AVG", "30 HR in 100 games"),
        *("under 500 career HR", "40 HR by June", "200 hits allowed", "gold glove", "30 < HR", "hits 40", "15 wins"),
    ],
)
def test_unclear_or_unprojected_marks_are_refused(text):
    with pytest.raises(Refusal, match="`40 HR`"):
        parse_goal(text, H)


@pytest.mark.parametrize("text", ["150 OPS+", "OPS+ 150", "130 ERA+", "85 FIP-", "3 BB/9", "4 K/BB", "70 earned runs"])
def test_another_sites_stat_is_not_taken_for_ours(text):
    with pytest.raises(Refusal, match="don't project"):
        parse_goal(text)


@pytest.mark.parametrize(
    ("texts", "parts"),
    [
        ("40/40|40-40|a 40/40 season|goes 40/40|40 HR and 40 SB|40 HR/40 SB|40 HR 40 SB", ["40 HR", "40 SB"]),
        (".300 and 30 HR|hit .300 with 30 homers|.300, 30 HR", [".300", "30 HR"]),
        ("30/100", ["30 HR", "100 RBI"]),
        (".300/30/100", [".300", "30 HR", "100 RBI"]),
        (".300/.400/.500", [".300", ".400 OBP", ".500 SLG"]),
        ("sub-3 ERA & 200 K|under 3.00 ERA with 200 strikeouts", ["3.00 ERA", "200 K"]),
    ],
)
def test_joint_marks(texts, parts):
    for text in texts.split("|"):
        assert parse_goal(text) == JointMark(tuple(map(parse_mark, parts))), text
        with pytest.raises(Refusal, match="one mark"):
            parse_mark(text)


def test_career_marks_and_titles():
    for text in ("700 career HR", "700 HR", "his 700th home run", "career 700 homers", "700 HR for his career"):
        assert parse_goal(text) == CareerMark((STATS["hr"], 700, True)), text
    assert parse_goal("3,000 hits") == CareerMark((STATS["hits"], 3000, True))
    titles = {"HR title": ("hr", None), "win the batting title": ("avg", None), "AL ERA crown": ("era", "AL")}
    titles |= {"lead the majors in steals": ("sb", "MLB"), "strikeout title": ("p_so", None), "most wins": ("w", None)}
    for text, (key, league) in titles.items():
        assert parse_goal(text) == Title(STATS[key], league), text


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ("90 wins|90|win 90 games|90+ wins|over 89.5|90-72|a 90-win season|72 losses or fewer", ("wins", 90, True)),
        ("100 losses|lose 100 games|under 63 wins", ("wins", 62, False)),
        ("winning record|over .500|a winning season", ("wins", 82, True)),
        (".500", ("wins", 81, True)),
        ("make the playoffs|playoffs|we make the postseason", ("playoffs", 1, True)),
        ("miss the playoffs|don't make the playoffs", ("playoffs", 0, False)),
        ("win the division|division title", ("division", 1, True)),
        ("win the World Series|WS|win it all", ("title", 1, True)),
    ],
)
def test_a_clubs_marks(texts, expected):
    for text in texts.split("|"):
        mark = parse_club_mark(text)
        assert (mark.stat.key, mark.threshold, mark.at_least) == expected, text


@pytest.mark.parametrize("text", ["make the World Series", "win the pennant", "85-90", "170 wins", "40 HR"])
def test_what_is_not_projected_of_a_club_is_refused(text):
    with pytest.raises(Refusal, match="`90 wins`"):
        parse_club_mark(text)


@pytest.mark.parametrize("stat", STATS.values(), ids=STATS)
def test_a_stat_is_known_by_key_label_and_noun(stat):
    assert parse_stat(stat.key) is stat
    assert {parse_stat(name, stat.role) for name in (stat.key, stat.label, stat.noun)} == {stat}


def test_a_role_can_be_named():
    assert parse_stat("K% (pitching)").key == "p_k"
    assert parse_stat("hr", P).key == "p_hr"


@pytest.mark.parametrize(("text", "role"), [("WAR", None), ("FIP", H), ("avg", P), ("hr/9", P), ("xwOBA", H)])
def test_other_stats_are_refused_with_the_choices(text, role):
    with pytest.raises(Refusal, match="`HR`"):
        parse_stat(text, role)


def test_a_two_way_player_s_home_runs_are_not_taken_for_those_he_allows():
    for text in ("40 HR and 200 K", "30 homers, 10 wins"):
        with pytest.raises(Refusal, match="his hitting and his pitching"):
            parse_goal(text)
    assert [mark.stat.key for mark in parse_goal("15 wins and 200 K").marks] == ["w", "p_so"]


def test_the_lowest_era_is_the_era_title():
    assert parse_goal("lowest ERA in the NL", P) == Title(STATS["era"], "NL")
