"""Forecast a year's top 100 with the code that values a prospect in the bot."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import pandas as pd
from msgspec.structs import replace

from bot.backtest import prospect_history as history
from bot.backtest.jobs import ForecastJob
from core.errors import Refusal
from core.outcomes import Role
from core.prospects.default import careers_of
from core.prospects.parameters import ProspectParameters
from core.prospects.tiers import TIERS


def prospect_forecasts(job: ForecastJob) -> pd.DataFrame:
    prospects = job.parameters.get("prospects", ProspectParameters)
    rows = forecast_prospects(job.archive.data, job.days, prospects)
    job.warn_if_seen(prospects.last_list)
    return rows


def forecast_prospects(data: Path, days: Sequence[date], parameters: ProspectParameters) -> pd.DataFrame:
    """Return `as_of`, `mlbam_id` and the four tiers' odds, from that year's list and the seasons over by each day."""
    top = history.read_listings(data).dropna(subset=["rank", "mlbam_id"])
    minors = history.read_minors(data)
    rows = []
    for day in dict.fromkeys(days):
        listings = top[top.year == day.year].assign(day=day)
        if listings.empty:
            years = ", ".join(map(str, top.year.unique()))
            raise Refusal(f"The data has no top-100 list for {day.year}. It has these years: {years}.")
        # The seasons since the fit have their own averages, and these are known by the day.
        since = history.environment_before(minors[Role.HITTER], day.year)
        known = replace(parameters, environment=parameters.environment | since)
        debuts = history.debuts_before(data, day) if day > history.list_day(day.year) else {}
        for player, prospect in zip(listings.mlbam_id, history.prospects_of(listings, minors, debuts), strict=True):
            rows.append((day.isoformat(), int(player), *careers_of(prospect, day, known).odds))
    return pd.DataFrame(rows, columns=["as_of", "mlbam_id", *TIERS])
