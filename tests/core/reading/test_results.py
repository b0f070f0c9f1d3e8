import re

import pytest

from core.errors import Refusal
from core.outcomes import Line, Outcome, Role
from core.reading.results import parse_results

SPELLINGS = {
    Outcome.HOME_RUN: "HR|homer|Home run!|hit a 2-run homer|grand slam|solo HR to left|walk-off homer|HR (12)|1 HR|"
    "HR (grand slam)|HR grand slam|went deep|450-foot homer in the 7th|HR on a 3-2 count|3R HR|fly ball HR|"
    "inside the park home run|inside-the-park HR|HR RF",
    Outcome.SINGLE: "1B|single|base hit|RBI single|two-out single to right|S7|infield single|"
    "ground ball single|single with 2 outs",
    Outcome.DOUBLE: "2B|doubled|2 RBI double|ground-rule double|two base hit|line drive double",
    Outcome.TRIPLE: "3b|triple",
    Outcome.STRIKEOUT: "K|SO|strikeout|struck out looking|ꓘ|strike out|Kc|dropped third strike|K (looking)|K WP",
    Outcome.WALK: "BB|walk|walked|W|walk, SB",
    Outcome.INTENTIONAL_WALK: "IBB|intentional walk|BB (intentional)",
    Outcome.HIT_BY_PITCH: "HBP|hit by pitch",
    Outcome.OUT: "out|6-3|F8|L7|P4|3U|G1-3|4-6-3|6-4-3 DP|GIDP|double play|E6|FC|fielder's choice|6-3 groundout|"
    "fly out to center|reached on an error|popup|grounded out to 2B|F-8|groundout 2B|lineout 4|flyout F8|"
    "out (6-3)|FC 6-4|deep flyout",
    Outcome.SAC_FLY: "SF|sac fly|SF8|sac fly F8",
    Outcome.SAC_BUNT: "SH|sac bunt|sac bunt 1-3",
    Outcome.INTERFERENCE: "CI|catcher's interference",
}
AMBIGUOUS = (
    "3-2 HR|0-2 K|K 0-2|4-2, HR|4-3, 2 HR|HR, 1-3|2-4, 1-3|2-4, W 5-3|2-4, HR, L|HR 2|K (3)|3-4, HR (2)|"
    "HR, grand slam|groundout, 6-3|1B E7|E5 2B|out 2B|single 7|walk BB|lineout DP|2 outs HR|1B, PO|"
    "K, dropped third strike|3-4, 2 HR, HR|1-for-3, BB, IBB|2-4, 5 TB|111-for-381, .320|HR, 2 runs|"
    "HR, 1B, RBI|2-4, grand slam, 2 RBI|2-4, 2 HR, 1 R|K, 2 RBI, 9 SB|2-4, .300 on the season|not a HR|"
    "6 IP, 5 H, 1 W|180 IP, 150 H, 15 W|6 IP, 5 H, 1 R, 2 ER|W, SV, 1 IP|6 IP, 5 H, 2-4, HR"
)
OPENING_DAY = Line(so=1, single=1, hr=2, out=1)
SEASON = Line(so=51, bb=38, single=79, double=19, triple=1, hr=12, out=219, hbp=2, sf=4)


def read(text):
    """The results without their runs, steals and decisions."""
    line, outcomes, is_totals, *_ = parse_results(text)
    return Line(*line[: Line._fields.index("runs")]), outcomes, is_totals


@pytest.mark.parametrize(("outcome", "text"), [(o, t) for o, texts in SPELLINGS.items() for t in texts.split("|")])
def test_one_outcome(outcome, text):
    assert read(text) == (Line.of([outcome]), (outcome,), False)


@pytest.mark.parametrize(
    "text",
    [
        "HR, out, HR, 1B, K",
        "hr out hr 1b k",
        "homer; 1-3; homer; single; strikeout",
        "HR/F8/HR/1B/K",
        "HR-out-HR-1B-K",
        "HR\n6-3\nHR\n1B\nK",
        "a homer, then a groundout, another homer, a single and a strikeout",
    ],
)
def test_a_game_keeps_its_order(text):
    order = (Outcome.HOME_RUN, Outcome.OUT, Outcome.HOME_RUN, Outcome.SINGLE, Outcome.STRIKEOUT)
    assert read(text) == (OPENING_DAY, order, False)


@pytest.mark.parametrize(
    "text",
    [
        "3-for-5, 2 HR, 1 K",
        "3 for 5 with two homers and a strikeout",
        "3/5 2HR K",
        "3-5, 2 HR, K, 2 RBI, 2 R, SB",
        "3-5 | 2 HR, K",
        "5 AB, 3 H, 2 HR, 1 SO",
        "AB: 5 H: 3 HR: 2 K: 1",
        "went 3-for-5 (HR, HR, K)",
        "2 HR, 1B, K, out",
        "5 PA, 2 HR, 1 1B, 1 K",
        "3-for-5, HR x2, K",
    ],
)
def test_a_box_score_line_has_no_order(text):
    assert read(text) == (OPENING_DAY, (), False)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("0-4", Line(out=4)),
        ("4-4, 2B", Line(single=3, double=1)),
        ("1-for-4, .250 AVG", Line(single=1, out=3)),
        ("0-for-0, 2 BB", Line(bb=2)),
        ("1-for-3, 2 BB (1 IBB), SF", Line(bb=1, ibb=1, single=1, out=2, sf=1)),
        ("2-4, GIDP", Line(single=2, out=2)),
        ("1-4, ROE", Line(single=1, out=3)),
        ("HR, 2-4", Line(single=1, hr=1, out=2)),
        ("2-for-3 so far", Line(single=2, out=1)),
        ("went 1-3 with a walk", Line(bb=1, single=1, out=2)),
        ("2-4, HR, his 12th of the season, 5 TB", Line(single=1, hr=1, out=2)),
        ("2 BB (1 IBB)", Line(bb=1, ibb=1)),
        ("6 IP, 5 H, 3 W, 8 K", Line(so=8, bb=3, single=5, out=10, outs_recorded=18)),
        ("6 IP, 5 H, struck out 8, walked 2, 1 DP", Line(so=8, bb=2, single=5, out=9, outs_recorded=18)),
        ("1-for-3, 4 PA", Line(bb=1, single=1, out=2)),
        ("6 IP, 5 H, 2 BB, 8 K, 1 HR", Line(so=8, bb=2, single=4, hr=1, out=10, outs_recorded=18)),
        ("W, 6.1 IP, 5 H, 2 ER, 0 BB, 8 K, 98 pitches", Line(so=8, single=5, out=11, outs_recorded=19)),
        ("6⅔ innings, 8 Ks, 3 hits, 24 BF", Line(so=8, single=3, out=13, outs_recorded=20)),
        ("1/3 IP, 2 H", Line(single=2, out=1, outs_recorded=1)),
        ("1 IP, 4 K", Line(so=4, outs_recorded=3)),
    ],
)
def test_game_lines(text, line):
    assert read(text) == (line, (), False)


def test_season_totals():
    assert read("111-for-381, 19 2B, 1 3B, 12 HR, 38 BB, 51 K, 2 HBP, 425 PA") == (SEASON, (), True)
    assert parse_results("season: 2-for-8").is_totals
    pitching = parse_results("180 IP, 150 H, 50 BB, 200 K, 20 HR, 30 GS")
    assert (pitching.is_totals, pitching.line.pa, pitching.line.starts) == (True, 720, 30)


def test_partial_totals_keep_what_was_typed_and_name_what_was_not():
    results = parse_results("425 PA, 12 HR")
    assert (results.line.pa, results.line.hr) == (425, 12)
    assert 0.22 < results.line.hits / results.line.ab < 0.27
    assert results.estimated == ("other hits", "strikeouts", "walks", "runs", "RBI", "steals")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "banana",
        "1-3",
        "1-3, HR",
        "5-for-3",
        "1-for-4, 2 HR",
        "3-for-4, 2 K",
        "12 HR",
        "2 RBI",
        "hit",
        "8",
        "1.5 HR",
        "6.5 IP",
        "1 IP, 9 K",
        "2-for-4, 1-for-3",
        "9999 PA",
        "K " * 61,
        "K" * 600,
        "3 PA, 1-for-4",
        "season: 2 HR",
        "180 IP, 200 K",
        "7 IP, 10 K",
        "1 IP, 2 ER, BS",
        "425 PA, 12 HR, .291 AVG",
        "-1 HR",
        "0-for-0",
        *AMBIGUOUS.split("|"),
    ],
)
def test_refuses_with_an_example_that_works(text):
    with pytest.raises(Refusal) as refusal:
        parse_results(text)
    assert parse_results(re.findall("`(.+?)`", str(refusal.value))[-1]).line.pa


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        ("2-4", "2-for-4"),
        ("3-5, HR, 2B", "3-for-5, HR, 2B"),
        ("K 2-3", "K"),
        ("KKK", "K, K, K"),
        ("hits a three-run shot", "HR, 3 RBI"),
        ("grounds into double play", "out"),
        ("CG, 9 IP, 3 H, 10 K, 98 P", "9 IP, 3 H, 10 K"),
    ],
)
def test_ballpark_talk(text, plainly):
    assert parse_results(text) == parse_results(plainly)


def test_a_season_is_not_taken_to_have_none_of_what_its_totals_leave_out():
    hitter = parse_results("425 PA, 111 H, 12 HR")
    assert (hitter.line.pa, hitter.line.hits, hitter.line.hr) == (425, 111, 12)
    assert hitter.estimated[:3] == ("doubles", "walks", "strikeouts")
    assert (hitter.line.double, hitter.line.bb, hitter.line.so) == (22, 36, 96)
    pitcher = parse_results("180 IP, 150 H, 200 K")
    assert (pitcher.line.outs_recorded, pitcher.line.hits, pitcher.line.so) == (540, 150, 200)
    assert pitcher.estimated == ("home runs", "walks", "earned runs", "wins")
    assert (
        parse_results("400 AB, 120 H, 0 HR, 0 2B, 0 K, 9 R, 9 RBI, 0 SB").estimated
        == parse_results("7-for-11").estimated
        == ()
    )


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("HR", {"runs": 1, "rbi": 1}),
        ("HR (grand slam)", {"runs": 1, "rbi": 4}),
        ("2 HR (1 grand slam)", {"runs": 2, "rbi": 5}),
        ("two 2-run homers", {"runs": 2, "rbi": 4}),
        ("2-4, GS", {"runs": 1, "rbi": 4}),
        ("3-4, 2 HR (12, 13), 5 RBI, 3 R, SB, CS", {"runs": 3, "rbi": 5, "sb": 1, "cs": 1}),
        ("2-4, 2-run HR, 3 RBI", {"runs": 1, "rbi": 3}),
        ("1B, RBI, HR, 2B, 2 RBI", {"runs": 1, "rbi": 4}),
        ("sac fly, bases-loaded walk", {"rbi": 2}),
        ("1B, stole second, scored", {"runs": 1, "sb": 1}),
        ("SB", {"sb": 1}),
        ("W (12-3), 7 IP, 4 H, 3 R (2 ER), 2 BB", {"runs": 3, "earned_runs": 2, "wins": 1}),
        ("L, 5 IP, 8 H, 4 runs (1 unearned)", {"runs": 4, "earned_runs": 3, "losses": 1}),
        ("1 IP, 2 K, SV (30)", {"saves": 1}),
        ("1 scoreless inning, 2 H, hold", {"holds": 1}),
        ("15-6, 180 IP, 150 H, 3.10 ERA", {"runs": 62, "earned_runs": 62, "wins": 15, "losses": 6}),
    ],
)
def test_runs_steals_and_decisions(text, counts):
    line = parse_results(text).line
    assert {
        name: count for name, count in list(line._asdict().items())[Line._fields.index("runs") :] if count
    } == counts


def test_a_start_that_names_no_runs_is_not_taken_for_a_shutout():
    start = parse_results("6 IP, 9 H, 3 BB, 2 HR")
    assert start.estimated == ("earned runs",)
    assert 4 <= start.line.earned_runs <= 7


def test_the_role_says_whose_runs_they_are():
    assert parse_results("K, 2-run HR", Role.PITCHER).line == Line(so=1, hr=1, runs=2, earned_runs=2)
    assert parse_results("W", Role.PITCHER).line == Line(wins=1)
    with pytest.raises(Refusal, match="pitcher's line"):
        parse_results("6 IP, 5 H", Role.HITTER)


def test_an_amateur_is_not_given_a_major_leaguers_strikeouts():
    assert parse_results("30-for-58").line.so > 0 == parse_results("30-for-58", is_amateur=True).line.so
