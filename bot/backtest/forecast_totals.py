"""The file of rest-of-season totals."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import pandas as pd

from bot.backtest.archive import Archive
from bot.backtest.jobs import ForecastJob
from bot.backtest.tables import read_folder
from core.errors import Refusal
from core.house.model import House
from core.house.parameters import HouseParameters
from core.house.totals.parameters import TotalsParameters
from core.outcomes import EMPTY, Role
from core.outlook import project_all
from core.stats import STATS

SCORED = {Role.HITTER: ("pa", "hr", "r", "rbi", "sb"), Role.PITCHER: ("ip", "p_so", "w", "sv", "era", "whip")}


def totals_forecasts(job: ForecastJob) -> pd.DataFrame:
    house, totals = job.parameters.get("house", HouseParameters), job.parameters.get("totals", TotalsParameters)
    rows = forecast_totals(job.archive, House(house, totals), job.days)
    for year in sorted({day.year for day in job.days}):
        if not any(job.archive.published(role, year) for role in Role):
            job.warn(f"There are no Steamer or ZiPS lines for {year}, so jobs are judged from the players' records.")
    job.warn_if_seen(max(house.fitted_on[-1], totals.fitted_on[-1]))
    return rows


def forecast_totals(archive: Archive, house: House, days: Sequence[date]) -> pd.DataFrame:
    rows, published = [], {role: read_folder(archive.data, f"published_{role}_lines") for role in Role}
    for day in days:
        league = archive.league(day)
        for role, keys in SCORED.items():
            players = archive.players(role, day, also=_listed(published[role], day))
            if not players:
                raise Refusal(f"{archive.data} has no {role}s in {day.year} or the three seasons before it.")
            # With nothing banked, the final line is the rest of the season.
            outlooks = [replace(view, banked=EMPTY) for view in house.outlooks(players, league)]
            for stat in (STATS[key] for key in keys):
                for facts, projection in zip(players, project_all(stat, outlooks), strict=True):
                    spread = projection.final.spread
                    # A rate over all his innings is his true one. The mean of short seasons' rates is another thing.
                    mean = spread.mean if stat.is_count else projection.basis.rate.humps[0].mean
                    rows.append((day.isoformat(), facts.player.id, stat.key, mean, spread.p10, spread.p90))
    return pd.DataFrame(rows, columns=["as_of", "mlbam_id", "stat", "mean", "p10", "p90"])


def _listed(published: pd.DataFrame | None, day: date) -> list[int]:
    """Return whom any publisher has listed this season. He gets a row, and the listing changes nothing in it."""
    if published is None:
        return []
    known = (published.season == day.year) & ((published.kind == "preseason") | (published.as_of <= day.isoformat()))
    return [int(player_id) for player_id in published.mlbam_id[known].dropna().unique()]
