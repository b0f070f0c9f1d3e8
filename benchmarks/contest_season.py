"""Do the fans with truer beliefs lead? Thirty fans fill their entries, with players of their own choosing, in 2023.

python -m benchmarks.contest_season --data DIR
"""

import argparse
import asyncio
import tempfile
from pathlib import Path

import numpy as np
from scipy import stats

from core.contest.scoring import MAX_LIVE_CALLS
from tests.bot.features.contest.whole_season import ERRORS, play_season


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/contest.db"
        season = asyncio.run(play_season(options.data, url, entries=MAX_LIVE_CALLS, seed=options.seed))
    print("Ranks, the truest fan first:", *season.ranks)
    print("Mean points of each ten:", np.reshape(season.points, (3, 10)).mean(axis=1).round())
    print(f"Rank correlation: {stats.spearmanr(ERRORS, season.ranks).statistic:.2f}")


if __name__ == "__main__":
    main()
