import pytest

from core.constants import constants_of
from core.outcomes import Line
from core.stats import STATS

PEDROIA_2014 = Line.from_box(ab=551, h=153, double=33, hr=7, walks=51, ibb=1, so=75, hbp=1, sf=6)


@pytest.mark.parametrize(
    ("key", "printed"),
    [
        ("hr", 7),
        ("hits", 153),
        ("avg", 0.278),
        ("obp", 0.337),
        ("slg", 0.376),
        ("ops", 0.712),
        ("k", 0.123),
        ("bb", 0.084),
    ],
)
def test_stats_match_the_back_of_the_card(key, printed):
    assert STATS[key].of(PEDROIA_2014) == pytest.approx(printed, abs=5e-4)


def test_woba_leaves_out_intentional_walks_and_bunts():
    assert STATS["woba"].of(Line(hr=2, single=1, out=2, ibb=1, sh=1)) == pytest.approx((2 * 2.037 + 0.882) / 5)


def test_fip_uses_real_innings():
    line = Line(so=8, bb=2, hbp=1, hr=1, single=4, out=9, outs_recorded=18)
    assert STATS["fip"].of(line) == pytest.approx((13 + 9 - 16) / 6 + 3.135)


def test_a_rate_of_nothing_is_undefined():
    assert STATS["avg"].of(Line(bb=2)) is None
    assert STATS["hr"].of(Line()) == 0
    assert STATS["fip"].of(Line(hr=2, bb=1, single=3)) is None
    assert STATS["fip"].of(Line(so=1)) == 0  # The formula gives -2.87.


def test_each_season_has_its_own_constants():
    """Acuña and Cole in 2023. FanGraphs prints a .428 wOBA and a 3.16 FIP, and a wRC+ of about 170."""
    acuna = Line.from_box(ab=643, h=217, double=35, triple=4, hr=41, walks=80, ibb=3, so=84, hbp=9, sf=3)
    cole = Line(so=222, bb=48, hbp=7, hr=20, single=137, out=387, outs_recorded=627, earned_runs=61)
    season = constants_of(2023, park=1.03)
    assert STATS["woba"].under(season).of(acuna) == pytest.approx(0.428, abs=5e-4)
    assert STATS["wrc_plus"].under(season).of(acuna) == pytest.approx(171, abs=1.5)
    figures = [STATS[key].under(season).of(cole) for key in ("fip", "era", "whip", "k9", "ip")]
    assert figures == pytest.approx([3.16, 2.63, 0.98, 9.56, 209], abs=0.005)
    assert STATS["tb"].of(acuna) == 383
