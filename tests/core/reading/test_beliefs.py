import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Refusal
from core.guesses import Guess, Shape
from core.reading.beliefs import format_belief, parse_belief
from core.stats import STATS

EVEN = [("exactly", 8, 0.5, None), ("exactly", 16, 0.5, None)]
LEANING = [("exactly", 8, 0.3, None), ("exactly", 16, 0.7, None)]
K_LEANING = [("exactly", 0.2, 0.3, None), ("exactly", 0.25, 0.7, None)]
READINGS = [
    ("hr", EVEN, ["8 or 16", "8, 16", "8,16", "8/16", "either 8 or 16 homers", "8 HR or 16 HR.", "8 or 16, 50/50"]),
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
    ],
    "avg": ["30", "1.200", "0", "3", "20 HR", ".300/.400/.500"],
    "k": ["70% 25%, 30% 20%", "120%", "0.8", "22,5", "9.5 K/9", "10 K per 9"],
    "fip": ["345", "3,45", "30%"],
}


@pytest.mark.parametrize(("key", "expected", "text"), [(k, e, t) for k, e, texts in READINGS for t in texts])
def test_reads_and_writes_back(key, expected, text):
    guesses = parse_belief(text, STATS[key])
    assert [tuple(guess) for guess in guesses] == [pytest.approx(parts) for parts in expected]
    assert parse_belief(format_belief(guesses, STATS[key]), STATS[key]) == guesses


@pytest.mark.parametrize(("key", "text"), [(key, text) for key, texts in REFUSED.items() for text in texts])
def test_refuses_with_an_example_that_works(key, text):
    with pytest.raises(Refusal) as refusal:
        parse_belief(text, STATS[key])
    assert parse_belief(re.findall("`(.+?)`", str(refusal.value))[-1], STATS[key])


@pytest.mark.parametrize("stat", STATS.values(), ids=STATS)
def test_every_stat_has_examples(stat):
    with pytest.raises(Refusal) as refusal:
        parse_belief("?", stat)
    shapes = [parse_belief(example, stat)[0].shape for example in re.findall("`(.+?)`", str(refusal.value))]
    assert shapes == [Shape.ABOUT, Shape.BETWEEN, Shape.EXACTLY]


@given(
    st.sampled_from(list(STATS.values())),
    st.lists(
        st.tuples(st.sampled_from(Shape), st.integers(1, 400), st.integers(1, 9)),
        min_size=2,
        max_size=6,
        unique_by=lambda part: part[1],
    ),
)
def test_any_belief_survives_being_written(stat, parts):
    unit = 1 if stat.is_count else 1000
    total = sum(weight for _, _, weight in parts)
    guesses = [
        Guess(shape, value / unit, weight / total, (value + 7) / unit if shape is Shape.BETWEEN else None)
        for shape, value, weight in parts
    ]
    read = parse_belief(format_belief(guesses, stat), stat)
    assert [tuple(guess) for guess in read] == [pytest.approx(tuple(guess), abs=1e-5) for guess in guesses]
