"""Forecast files: the bot's own outlooks, as they would have stood on past days."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd

from bot.backtest.archive import Archive
from bot.backtest.tables import OUTCOMES
from core.errors import Refusal
from core.house.facts import Outlook
from core.house.model import House
from core.outcomes import Role
from core.projection import Totals
from core.stats import STATS

_RATES = {
    Role.HITTER: ["so", "bb", "hbp", "hr", "single", "double", "triple"],
    Role.PITCHER: ["so", "bb", "hbp", "hr"],
}
UNSCORED = ["ibb", "sh", "ci"]  # A forecast file's rates are shares of the other outcomes.


def forecast_players(archive: Archive, house: House, role: Role, days: Sequence[date]) -> pd.DataFrame:
    parts = []
    for day in days:
        players = archive.players(role, day)
        if not players:
            raise Refusal(f"{archive.data} has no {role}s in {day.year} or the three seasons before it.")
        outlooks = house.outlooks(players, archive.league(day))
        rows = rates_of(outlooks)[_RATES[role]]
        rows.insert(0, "mlbam_id", [facts.player.id for facts in players])
        rows.insert(0, "as_of", day.isoformat())
        parts.append(rows.assign(hr_pmf=list(map(_home_runs, outlooks))) if role is Role.HITTER else rows)
    return pd.concat(parts, ignore_index=True)


def rates_of(outlooks: Sequence[Outlook]) -> pd.DataFrame:
    mixes = pd.DataFrame(np.array([outlook.mix for outlook in outlooks]), columns=OUTCOMES).drop(columns=UNSCORED)
    return mixes.div(mixes.sum(axis=1), axis=0)


def _home_runs(outlook: Outlook) -> str:
    rest = outlook.project(STATS["hr"]).rest
    assert isinstance(rest, Totals)
    return " ".join(f"{chance:g}" for chance in np.trim_zeros(rest.pmf.round(6), "b").tolist())
