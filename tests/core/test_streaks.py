import numpy as np
import pytest
from scipy.stats import binom

from core.outcomes import Line
from core.stats import MIX_STATS, STATS
from core.streaks import most_striking, rarity

MIX = Line(so=130, bb=48, ibb=2, hbp=6, single=85, double=27, triple=2, hr=24, out=270, sf=4, sh=1, ci=1).counts / 600
HR = STATS["hr"]


def test_the_chance_in_given_games_is_binomial_in_either_direction():
    streak = rarity(HR, MIX, Line(hr=6, out=34), games=10, season_pa=600)
    drought = rarity(HR, MIX, Line(out=120), games=30, season_pa=600)
    assert (streak.high, drought.high) == (True, False)
    assert streak.in_given_games == pytest.approx(binom.sf(5, 40, 0.04))
    assert drought.in_given_games == pytest.approx(0.96**120)


def test_the_chance_in_a_season_matches_a_search_of_every_stretch():
    running = np.random.default_rng(5).binomial(4, 0.04, (151, 4000)).cumsum(axis=0)
    seen = np.zeros(4000, dtype=bool)
    for length in range(1, 151):
        best = (running[length:] - running[:-length]).max(axis=0)
        seen |= binom.sf(best - 1, 4 * length, 0.04) <= binom.sf(5, 40, 0.04) * (1 + 1e-9)
    found = rarity(HR, MIX, Line(hr=6, out=34), games=10, season_pa=600)
    assert found.in_a_season == pytest.approx(seen.mean(), abs=0.04)
    assert found.in_a_season > 30 * found.in_given_games


@pytest.mark.parametrize(("key", "per_game", "games"), [("woba", 4, 100), ("fip", 24, 30)])
def test_the_best_stretch_of_a_lucky_season_is_seldom_called_rare(key, per_game, games):
    stat, random = STATS[key], np.random.default_rng(2)
    effect = stat.gradient(MIX)
    found = []
    for _ in range(60):
        running = random.multinomial(per_game, MIX, games + 1).cumsum(axis=0)
        first, last = np.triu_indices(games + 1, 1)
        best = ((running[last] - running[first]) @ effect / np.sqrt(last - first)).argmax()
        stretch = Line(*(running[last[best]] - running[first[best]]).tolist())
        found.append(rarity(stat, MIX, stretch, games=last[best] - first[best], season_pa=per_game * games))
    assert np.mean([each.in_given_games < 0.1 for each in found]) > 0.9
    assert np.mean([each.in_a_season < 0.1 for each in found]) < 0.2


@pytest.mark.parametrize("stat", MIX_STATS.values(), ids=MIX_STATS)
def test_absurd_stretches_have_small_chances_above_zero(stat):
    # A home run is neither a strikeout nor an out, so any number of them leaves K/9 where it was.
    for stretch in [Line(so=900)] if stat.key == "k9" else [Line(hr=900), Line(so=900)]:
        found = rarity(stat, MIX, stretch, games=30, season_pa=1000)
        assert 0 < found.in_given_games <= found.in_a_season < 0.001


def test_the_most_striking_stretch_starts_where_the_streak_did():
    games = [Line(single=1, out=3)] * 20 + [Line(hr=1, out=3)] * 7
    assert most_striking(HR, MIX, games, shortest=3) == 7
    assert most_striking(HR, MIX, games[:2], shortest=3) == 2
