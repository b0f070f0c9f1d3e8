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
from core.prospects import classic, default
from core.prospects.parameters import ProspectParameters
from core.prospects.prospect import Opinion
from core.prospects.tiers import TIER_FLOORS

BEFORE, FOLDS = 2010, 5
FIRST_SCORED = 1994  # The minor-league lines begin in 1992.


def odds_by_method(march, october, year, parameters):
    day = history.list_day(year)
    return {
        "ranking group": parameters.roles[march.role].group_odds[classic.group_of(march.opinion.rank)],
        "classic": classic.careers_of(march, day, parameters, classic.Extras())[1].odds,
        "default, before the record": default.revise(march, day, parameters)[0].odds,
        "default, rank withheld": default.careers_of(replace(march, opinion=Opinion()), day, parameters).odds,
        "default": default.careers_of(march, day, parameters).odds,
        "default, in October": default.careers_of(october, history.season_over(year), parameters).odds,
    }


def held_out_losses(data):
    seasons, minors, majors = history.read(data, "war_seasons"), history.read_minors(data), major_league_lines(data)
    listings = judged_listings(history.read_listings(data), seasons, BEFORE)
    environment = history.environment_before(minors[Role.HITTER], BEFORE)
    seasons = seasons[seasons.season < BEFORE]
    debuts = history.debuts_of(seasons)
    for role in Role:
        rows, lines = listings[listings.role == role], minors[role].query("season < @BEFORE")
        for fold in range(FOLDS):
            held = rows.mlbam_id % FOLDS == fold
            fitted = fit_role(role, rows[~held], lines, majors[role], seasons, environment)
            parameters = ProspectParameters({role: fitted}, environment, BEFORE - 1)
            scored = rows[held & rows["rank"].notna() & (rows.year >= FIRST_SCORED)]
            in_march = history.prospects_of(scored, {role: lines}, debuts)
            later = scored.assign(day=scored.year.map(history.season_over))
            in_october = history.prospects_of(later, {role: lines}, debuts)
            for march, october, year, war in zip(in_march, in_october, scored.year, scored.war, strict=True):
                for method, odds in odds_by_method(march, october, year, parameters).items():
                    yield role, method, -np.log(max(odds[np.searchsorted(TIER_FLOORS, war)], 1e-9))


if __name__ == "__main__":
    losses = pd.DataFrame(held_out_losses(Path(sys.argv[1])), columns=["role", "method", "log_loss"])
    print(losses.groupby(["role", "method"], sort=False).log_loss.agg(["size", "mean"]).round(3))
