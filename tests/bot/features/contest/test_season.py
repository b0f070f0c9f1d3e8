import numpy as np
from scipy import stats

from tests.bot.features.contest.whole_season import ERRORS, play_season

BRAVES, RED_SOX = 144, 111


async def test_over_a_real_season_the_fans_with_truer_beliefs_lead(shared_data, sqlite_url):
    # With so few entries, the luck of picking different players would drown much of the difference between fans.
    season = await play_season(shared_data, sqlite_url, entries=5, teams={BRAVES, RED_SOX}, same_players=True)
    truest, middle, wildest = np.reshape(season.points, (3, 10)).mean(axis=1)
    assert truest > middle > wildest
    assert truest > 0 > wildest
    assert stats.spearmanr(ERRORS, season.ranks, alternative="greater").pvalue < 0.01
    assert season.champion_named
