"""Forecast files: the bot's own outlooks, as they would have stood on past days."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd

from bot.backtest.archive import Archive
from bot.backtest.jobs import ForecastJob
from bot.backtest.tables import OUTCOMES
from core.errors import Refusal
from core.house.facts import PlayerFacts
from core.house.model import House
from core.house.parameters import HouseParameters
from core.house.totals.parameters import TotalsParameters
from core.outcomes import Floats, Role
from core.outlook import project_all
from core.stats import STATS

_RATES = {
    Role.HITTER: ["so", "bb", "hbp", "hr", "single", "double", "triple"],
    Role.PITCHER: ["so", "bb", "hbp", "hr"],
}
_UNSCORED = ["ibb", "sh", "ci"]  # A forecast file's rates are shares of the other outcomes.


def player_forecasts(job: ForecastJob, role: Role) -> pd.DataFrame:
    house = job.parameters.get("house", HouseParameters)
    rows = forecast_players(job.archive, House(house, job.parameters.get("totals", TotalsParameters)), role, job.days)
    for year in sorted({day.year for day in job.days}):
        if job.archive.games(role, year).empty:
            job.warn(f"There are no plate appearances for {year}, so its forecasts are preseason ones.")
    job.warn_if_seen(house.fitted_on[-1])
    return rows


def forecast_players(archive: Archive, house: House, role: Role, days: Sequence[date]) -> pd.DataFrame:
    parts = []
    for day in days:
        players = archive.players(role, day)
        if not players:
            raise Refusal(f"{archive.data} has no {role}s in {day.year} or the three seasons before it.")
        outlooks = house.outlooks(players, archive.league(day))
        rows = rate_rows(players, np.array([view.mix for view in outlooks]), day)
        if role is Role.HITTER:
            rows["hr_pmf"] = [_written(view.totals.pmf.round(6)) for view in project_all(STATS["hr"], outlooks)]
        parts.append(rows)
    return pd.concat(parts, ignore_index=True)


def rate_rows(players: Sequence[PlayerFacts], mixes: Floats, day: date) -> pd.DataFrame:
    shares = pd.DataFrame(mixes, columns=OUTCOMES).drop(columns=_UNSCORED)
    rates = shares.div(shares.sum(axis=1), axis=0)[_RATES[players[0].role]]
    return pd.DataFrame({"as_of": day.isoformat(), "mlbam_id": [facts.player.id for facts in players]}).join(rates)


def _written(chances: Floats) -> str:
    return " ".join(f"{chance:g}" for chance in chances[: np.flatnonzero(chances)[-1] + 1].tolist())
