"""Cross-validate the prospect methods within the lists to 2009, with each player in one fold.

python -m benchmarks.prospect_cross_validation HISTORY_FOLDER
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec.structs import replace

from bot.backtest import prospect_history as history
from bot.backtest.prospect_fit import fit_role, judged_listings, major_league_lines
from core.outcomes import Role
from core.prospects import calibrated, classic
from core.prospects.parameters import ProspectParameters
from core.prospects.prospect import Opinion
from core.prospects.tiers import TIER_FLOORS

BEFORE, FOLDS = 2010, 5
FIRST_SCORED = 1994  # The minor-league lines begin in 1992.


def odds_by_method(prospect, day, parameters):
    before, after = calibrated.outlooks(prospect, day, parameters)
    return {
        "ranking group": parameters.roles[prospect.role].group_odds[classic.group_of(prospect.opinion.rank)],
        "classic": classic.outlooks(prospect, day, parameters, classic.Extras())[1].odds,
        "default, before the record": before.odds,
        "default, rank withheld": calibrated.outlooks(replace(prospect, opinion=Opinion()), day, parameters)[1].odds,
        "default": after.odds,
    }


def held_out_losses(data):
    listings, minors, majors = judged_listings(data, BEFORE), history.read_minors(data), major_league_lines(data)
    environment = history.environment_before(minors[Role.HITTER], BEFORE)
    for role in Role:
        rows, lines = listings[listings.role == role], minors[role].query("season < @BEFORE")
        for fold in range(FOLDS):
            held = rows.mlbam_id % FOLDS == fold
            fitted = fit_role(role, rows[~held], lines, majors[role], environment)
            parameters = ProspectParameters({role: fitted}, environment, BEFORE - 1)
            scored = rows[held & rows["rank"].notna() & (rows.year >= FIRST_SCORED)]
            tiers = np.searchsorted(TIER_FLOORS, scored.war)
            for prospect, day, tier in zip(history.prospects_of(scored, {role: lines}), scored.day, tiers, strict=True):
                for method, odds in odds_by_method(prospect, day, parameters).items():
                    yield role, method, -np.log(max(odds[tier], 1e-9))


if __name__ == "__main__":
    losses = pd.DataFrame(held_out_losses(Path(sys.argv[1])), columns=["role", "method", "log_loss"])
    print(losses.groupby(["role", "method"], sort=False).log_loss.agg(["size", "mean"]).round(3))
