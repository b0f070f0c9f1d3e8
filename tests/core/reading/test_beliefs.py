import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Refusal
from core.guesses import Guess, GuessShape
from core.outcomes import Role
from core.reading.beliefs import SoFar, club_stat_named, format_belief, parse_belief, stat_named
from core.reading.stats import parse_stat
from core.stats import ALL_STATS, STATS

EVEN = [("exactly", 8, 0.5, None), ("exactly", 16, 0.5, None)]
LEANING = [("exactly", 8, 0.3, None), ("exactly", 16, 0.7, None)]
K_LEANING = [("exactly", 0.2, 0.3, None), ("exactly", 0.25, 0.7, None)]
READINGS = [
    ("hr", EVEN, ["8 or 16", "8, 16", "8,16", "either 8 or 16 homers", "8 HR or 16 HR.", "8 or 16, 50/50"]),
    ("hr", LEANING, ["8:30%, 16:70%", "30% 8, 70% 16", "8 (30%) or 16 (70%)", "8:30,16:70", "8:0.3; 16:.7"]),
    ("hr", LEANING, ["8 or 16:70%", "30% chance of 8, 70% chance of 16", "8 30%, 16 70%"]),
    (
        "hr",
        LEANING,
        ["8 or 16 (30/70)", "8:30% 16:70%", "30% 8 70% 16", "30%: 8, 70%: 16", "8 @ 30 percent\n16 @ 70 percent"],
    ),
    ("hr", [("between", 12, 1, 25)], ["12-25", "12 – 25", "12 to 25 home runs", "between 12 and 25", "25-12"]),
    ("hr", [("between", 12, 1, 25)], ["80% 12-25", "12..25", "18.5 ± 6.5", "18.5 +/- 6.5", "18.5 give or take 6.5"]),
    ("hr", [("about", 20, 1, None)], ["about 20", "20", "~20", "20ish", "20 or so", "I think he hits 20", "２０"]),
    ("hr", [("about", 8, 0.5, None), ("about", 16, 0.5, None)], ["about 8 or about 16", "About 8 or 16"]),
    ("hr", [("about", 0, 1, None)], ["0", "like 0"]),
    ("hr", LEANING, ["8 or 16, 30-70", "8, probably 16 (70%)"]),
    ("avg", [("about", 0.3, 1, None)], [".300", "300", "0.300", "0,300", ".3", "30%", "a .300 hitter", "about.300"]),
    ("avg", [("between", 0.28, 1, 0.32)], [".280-.320", "280-320", ".300 ± .020", "300 +- 20"]),
    ("ops", [("about", 1.05, 1, None)], ["1.050", "1050", "1.05 OPS"]),
    ("k", [("about", 0.25, 1, None)], ["25%", "25", ".25", "25 percent", "25% K", "K% 25"]),
    ("k", [("between", 0.2, 1, 0.25)], ["20-25%", "20%-25%", "22.5% ± 2.5"]),
    ("k", K_LEANING, ["20%:30%, 25%:70%", "30% chance of 20%, 70% chance of 25%", "20% (30%) or 25% (70%)"]),
    ("hr", [("between", 20, 1, 30)], ["between 20 & 30", "twenty to thirty", "from 20 to 30", "between 20-30 HR"]),
    ("rbi", [("about", 100, 1, None)], ["100 RBI", "drives in 100 runs", "a 100-RBI guy"]),
    ("sb", [("between", 30, 1, 40)], ["30-40 steals", "steals 30 to 40 bases"]),
    ("era", [("about", 3.5, 1, None)], ["3.50 ERA", "ERA around 3.5"]),
    ("k9", [("about", 10.5, 1, None)], ["10.5 K/9", "10.5 strikeouts per nine"]),
    ("wrc_plus", [("between", 120, 1, 140)], ["120-140 wRC+", "wRC+ 130 +/- 10"]),
    ("ip", [("about", 180.33, 1, None)], ["180.1 innings"]),
    ("w", [("about", 15, 1, None)], ["15 wins", "wins 15 games", "fifteen wins"]),
    ("wins", [("about", 88, 1, None)], ["about 88", "88 wins", "88-74", "74 losses", "they win 88"]),
    ("playoffs", [("about", 1, 1, None)], ["yes", "make the playoffs", "they won't miss the playoffs"]),
    ("playoffs", [("about", 0.7, 1, None)], ["70%", "70% to make the playoffs", "30% chance they miss the postseason"]),
    ("title", [("about", 0, 1, None)], ["no", "they don't win the World Series"]),
    ("fip", [("between", 3, 1, 3.75)], ["3-3.75", "3.00 to 3.75 FIP"]),
]
REFUSED = {
    "hr": [
        "",
        "lots",
        "-5",
        "25%",
        ".300",
        "9999",
        "8:30%, 16:30%",
        "70% 16",
        "8 or 8",
        "20+",
        "at least 20",
        "exactly 20",
        "12-12",
        "8 16",
        "1,2,3,4,5,6,7",
        "20 hits or so AVG",
        "8:0%, 16:100%",
        "5 ± 9",
        "1e3",
        "1,000",
        "nan",
        "8:120%, 16",
        "1.2.3",
        "9" * 400,
        "the",
        "probably 16, maybe 8",
        *("22,5", "30,25", "30/162", "150/500", "1/4", "30/30", "20 and 30", "between 20 or 30", "from 20", "20-5"),
        *("30 HR 100 RBI", "20 HR/FB", "mid 20s", "up to 30", "twenty five", "plays every day"),
    ],
    "avg": ["30", "1.200", "0", "3", "20 HR", ".300/.400/.500"],
    "k": ["70% 25%, 30% 20%", "120%", "0.8", "22,5", "9.5 K/9", "10 K per 9", "25 K", "150", "25 strikeouts"],
    "bb": ["70 walks", "70", "10 BB", "3 BB/9", "15 K-BB%"],
    "ops": ["150 OPS+", "150", "OPS+ 130"],
    "era": ["130 ERA+", "85 ERA-", "3,50"],
    "w": ["15-6"],
    "wins": ["72-90", "200", "make the playoffs"],
    "tb": ["1,200"],
    "division": ["make the playoffs", "120%", "88", "maybe"],
    "fip": ["345", "3,45", "30%"],
}


@pytest.mark.parametrize(("key", "expected", "text"), [(k, e, t) for k, e, texts in READINGS for t in texts])
def test_reads_and_writes_back(key, expected, text):
    guesses = parse_belief(text, ALL_STATS[key])
    assert [tuple(guess) for guess in guesses] == [pytest.approx(parts) for parts in expected]
    assert parse_belief(format_belief(guesses, ALL_STATS[key]), ALL_STATS[key]) == guesses


@pytest.mark.parametrize(("key", "text"), [(key, text) for key, texts in REFUSED.items() for text in texts])
def test_refuses_with_an_example_that_works(key, text):
    with pytest.raises(Refusal) as refusal:
        parse_belief(text, ALL_STATS[key])
    example = re.findall("`(.+?)`", str(refusal.value))[-1]
    assert parse_stat(example) if "Pick one of" in str(refusal.value) else parse_belief(example, ALL_STATS[key])


@pytest.mark.parametrize("stat", STATS.values(), ids=STATS)
def test_every_stat_has_examples(stat):
    with pytest.raises(Refusal) as refusal:
        parse_belief("?", stat)
    shapes = [parse_belief(example, stat)[0].shape for example in re.findall("`(.+?)`", str(refusal.value))]
    assert shapes == [GuessShape.ABOUT, GuessShape.BETWEEN, GuessShape.EXACTLY]


@given(
    st.sampled_from(list(STATS.values())),
    st.lists(
        st.tuples(st.sampled_from(GuessShape), st.integers(1, 50), st.integers(1, 9)),
        min_size=2,
        max_size=6,
        unique_by=lambda part: part[1],
    ),
)
def test_any_belief_survives_being_written(stat, parts):
    unit = 1 if stat.is_count or stat.key == "wrc_plus" else 100
    total = sum(weight for _, _, weight in parts)
    guesses = [
        Guess(shape, value / unit, weight / total, (value + 7) / unit if shape is GuessShape.BETWEEN else None)
        for shape, value, weight in parts
    ]
    read = parse_belief(format_belief(guesses, stat), stat)
    assert [tuple(guess) for guess in read] == [pytest.approx(tuple(guess), abs=1e-5) for guess in guesses]


def test_playing_time_in_words_counts_from_what_he_has():
    halfway = SoFar(banked=200, games_left=80)
    assert parse_belief("He plays every day", STATS["pa"], halfway) == (Guess(GuessShape.BETWEEN, 496, 1, 544),)
    assert parse_belief("out for the year", STATS["ip"], halfway) == (Guess(GuessShape.EXACTLY, 200),)
    with pytest.raises(Refusal):
        parse_belief("not out for the year", STATS["pa"], halfway)


def test_a_belief_can_name_its_stat():
    hitters = {"100 RBI": "rbi", "he hits 30": None, "200 hits": "hits", "plays every day": "pa", "steals 40": "sb"}
    pitchers = {"200 K": "p_so", "30% K": "p_k", "out for the year": "ip", "15 wins": "w", "about 3.50": None}
    for role, named in ((Role.HITTER, hitters), (Role.PITCHER, pitchers)):
        assert {text: stat_named(text, role) for text in named} == {text: STATS.get(key) for text, key in named.items()}
    assert [club_stat_named(text).key for text in ("about 88", "20% to win the division")] == ["wins", "division"]
