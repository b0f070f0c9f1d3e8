from bot.ui import words
from core.stats import STATS


def test_one_of_anything_is_singular():
    ones = [words.amount(STATS[key], 1.2) for key in ("sv", "w", "p_so", "hits", "r", "doubles", "hr")]
    assert ones == ["1 save", "1 win", "1 strikeout", "1 hit", "1 run", "1 double", "1 HR"]
    assert words.amount(STATS["sv"], 1.2, fine=True) == "1.2 saves"
