"""Every section that `fit` writes, and every kind that `forecast` makes."""

from collections.abc import Callable

import pandas as pd

from bot.backtest.club_fit import fit_clubs
from bot.backtest.club_forecast import game_forecasts, team_forecasts
from bot.backtest.fit import fit_house
from bot.backtest.fit_totals import fit_totals
from bot.backtest.fit_win_probability import fit_win_probability
from bot.backtest.forecast import player_forecasts
from bot.backtest.forecast_totals import totals_forecasts
from bot.backtest.jobs import FitJob, ForecastJob
from bot.backtest.prospect_fit import fit_prospects
from bot.backtest.prospect_forecast import prospect_forecasts
from core.outcomes import Role

# In the order of fitting, since a section may build on those above it. Each name is a field of `Parameters`.
SECTIONS: dict[str, Callable[[FitJob], object]] = {
    "house": lambda job: fit_house(job.archive, job.before, job.progress),
    "totals": fit_totals,
    "clubs": fit_clubs,
    "prospects": lambda job: fit_prospects(job.archive.data, job.before),
    "win_probability": lambda job: fit_win_probability(job.archive.data, job.before),
}

KINDS: dict[str, Callable[[ForecastJob], pd.DataFrame]] = {
    "hitters": lambda job: player_forecasts(job, Role.HITTER),
    "pitchers": lambda job: player_forecasts(job, Role.PITCHER),
    "totals": totals_forecasts,
    "games": game_forecasts,
    "teams": team_forecasts,
    "prospects": prospect_forecasts,
}
