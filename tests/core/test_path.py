import numpy as np
import pytest

from core.belief import Belief, Hump
from core.house.facts import Outlook
from core.outcomes import Line
from core.path import house_finishes, prior_finishes
from core.projection import PlayingTime, Projection
from core.stats import STATS
from tests.core.samples import MIX

MONTH = Line(so=22, bb=9, single=17, double=5, hr=4, out=43)
WEIGHTS = np.array([0.05, 0.15, 0.3, 0.5])


def moments():
    """Opening Day, when nothing is banked, each month's end, and the last day, when nothing is left."""
    for months in range(7):
        yield Line.total([MONTH] * months), PlayingTime(np.array([0, 30, 70, 100]) * (6 - months), WEIGHTS)


@pytest.mark.parametrize("stat", STATS.values(), ids=STATS)
def test_the_house_s_path_is_its_projection_at_each_moment(stat):
    mixes = np.random.default_rng(1).dirichlet(MIX * 1500, 7)
    views = [
        Outlook(mix, (np.diag(mix) - np.outer(mix, mix)) / 500, time, banked)
        for mix, (banked, time) in zip(mixes, moments(), strict=True)
    ]
    for view, finish in zip(views, house_finishes(stat, views), strict=True):
        alone = view.project(stat).final
        assert finish.banked == view.banked
        assert finish.final.spread == pytest.approx(alone.spread, abs=0.01 if stat.is_count else stat.about_sd / 50)


@pytest.mark.parametrize("key", ["hr", "avg", "ops", "fip"])
@pytest.mark.parametrize("smooth", [False, True])
def test_a_prior_s_path_is_its_projection_at_each_moment(key, smooth):
    stat = STATS[key]
    belief = Belief.of(stat, [Hump(stat.typical * share, stat.about_sd * smooth, 0.5) for share in (0.6, 1.2)], MIX)
    views = [Projection(belief.updated(banked), banked, time) for banked, time in moments()]
    for view, finish in zip(views, prior_finishes(views), strict=True):
        assert finish.final.spread == pytest.approx(view.final.spread, rel=1e-6)
