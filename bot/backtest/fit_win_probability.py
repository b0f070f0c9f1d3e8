"""Fitting the runs that follow each state of a half-inning, from the `events` of a history folder."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from bot.backtest.tables import read_table, seasons_in
from core.errors import Refusal
from core.outcomes import Floats
from core.win_probability import BASE_STATES, MOST_RUNS, WinProbabilityParameters, is_late_and_close

_COLUMNS = (
    "game_id inning home_batting outs away_score home_score runner1_id runner2_id runner3_id "
    "batter_to runner1_to runner2_to runner3_to"
)
_SCORED = 4  # And above, in a `_to` column.
_BORROWED = 200  # A state's rarer kinds of inning start from this many of the commoner kind.


def fit_win_probability(data: Path, before: int) -> WinProbabilityParameters:
    """Fit on the seasons before `before`."""
    states = read_states(data, [year for year in seasons_in(data / "events") if year < before])
    if states is None:
        raise Refusal(f"{data} has no season before {before} in `events`, so there is no win probability to fit.")
    left = (states.innings - states.inning).clip(lower=0).to_numpy()
    late = is_late_and_close(left, np.where(states.top, states.lead, -states.lead))
    # The home club stops batting once it has won, so those half-innings say only whether it scored.
    may_end_early = (left == 0) & ~states.top
    first = states.inning == 1
    runs = _shares(states[~first & ~late & ~may_end_early], 0.5 ** np.arange(MOST_RUNS + 1) / _BORROWED)
    late_runs = _shares(states[late & ~may_end_early], runs)
    last_runs = _shares(states[may_end_early & (states.lead == 0)], late_runs)
    scores = 1 - last_runs[:, :1]
    last_runs[:, 1:] = scores * late_runs[:, 1:] / late_runs[:, 1:].sum(axis=1, keepdims=True)
    first_runs = (_shares(states[first & (states.top == top)], runs) for top in (True, False))
    return WinProbabilityParameters(*(table.round(5).tolist() for table in (runs, *first_runs, late_runs, last_runs)))


def read_states(data: Path, years: Iterable[int]) -> pd.DataFrame | None:
    """Return the state before each event, with the runs that followed in its half-inning and who won the game."""
    tables = [
        _states(rows, year) for year in years if (rows := read_table(data, f"events/{year}", _COLUMNS)) is not None
    ]
    return pd.concat(tables, ignore_index=True) if tables else None


def _states(events: pd.DataFrame, year: int) -> pd.DataFrame:
    top, game = events.home_batting == 0, events.game_id
    scored = (events[["batter_to", "runner1_to", "runner2_to", "runner3_to"]] >= _SCORED).sum(axis=1)
    half = scored.groupby([game, events.inning, top])
    lead = events.home_score - events.away_score
    final_lead = (lead + scored.where(~top, -scored)).groupby(game).transform("last")
    bases = sum(events[f"runner{base}_id"].notna() * 2 ** (base - 1) for base in (1, 2, 3))
    return pd.DataFrame(
        {
            "game_id": game,
            "season": year,
            "innings": _scheduled_innings(events, year),
            "inning": events.inning,
            "top": top,
            "outs": events.outs,
            "bases": bases,
            "lead": lead,
            "runs": half.transform("sum") - half.cumsum() + scored,
            "home_won": final_lead > 0,
        }
    )


def _scheduled_innings(events: pd.DataFrame, year: int) -> "pd.Series[int]":
    """In 2020 and 2021 a doubleheader's games had seven innings, unless the eighth began with the bases empty."""
    eighth = events[events.inning == 8].drop_duplicates("game_id")
    full_length = events.game_id.isin(eighth.game_id[eighth.runner2_id.isna()])
    short = (year in (2020, 2021)) & ~events.game_id.str.endswith("0") & ~full_length
    return 9 - 2 * short.astype(int)


def _shares(states: pd.DataFrame, start: Floats) -> Floats:
    counts = np.zeros((3 * BASE_STATES, MOST_RUNS + 1)) + _BORROWED * start
    np.add.at(counts, (states.outs * BASE_STATES + states.bases, states.runs.clip(upper=MOST_RUNS)), 1)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))
