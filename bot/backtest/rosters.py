"""Who was hurt, sent down or let go on a past morning, without the hindsight that the tables also hold."""

from collections.abc import Mapping
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path

import pandas as pd

from bot.backtest.tables import read_folder
from core.people import RosterStatus

_BACKDATED = pd.Timedelta(days=3)  # A stint may be announced this long after it is said to start.
_QUIET = pd.Timedelta(days=3)  # In season, this long without a move means that the table has ended.
_UNUSED = timedelta(days=12)  # Whoever is active and this long without a game left by a move that the table lacks.
_SPRING = timedelta(days=50)  # Before the first game. The lists of the season before are closed by then.
# In the order in which moves of one day take effect.
_MOVES = {
    "activated_from_il": RosterStatus.ACTIVE,
    "recalled": RosterStatus.ACTIVE,
    "selected": RosterStatus.ACTIVE,
    "designated": RosterStatus.INACTIVE,
    "optioned": RosterStatus.MINORS,
    "outrighted": RosterStatus.MINORS,
    "released": RosterStatus.INACTIVE,
    "placed_on_il": RosterStatus.SHORT_INJURY,
    "transferred_to_60_day": RosterStatus.LONG_INJURY,
}


class Rosters:
    """`last_games` has each player's latest game before `as_of`, which overrules any earlier move."""

    def __init__(self, data: Path) -> None:
        self._data = data

    def hurt(self, as_of: date, last_games: Mapping[int, date]) -> set[int] | None:
        """Return who is on an injured list, or None if there is no telling. Which list is hindsight."""
        rows, day = self._stints, pd.Timestamp(as_of)
        if rows is None:
            return None
        rows = rows[(rows.start.dt.year == as_of.year) & (rows.start + _BACKDATED <= day)]
        if rows.empty:
            return None
        rows = rows[~(rows.end < day)]
        stints = zip(rows.mlbam_id, rows.start.dt.date, strict=True)
        return {player_id for player_id, start in stints if last_games.get(player_id, start) <= start}

    def statuses(self, as_of: date, first_day: date, last_games: Mapping[int, date]) -> dict[int, RosterStatus]:
        """Return the status of everyone who has moved or played, or nothing if the moves do not reach `as_of`."""
        rows, day = self._moves, pd.Timestamp(as_of)
        if rows is None:
            return {}
        rows = rows[(rows.day >= pd.Timestamp(first_day - _SPRING)) & (rows.day < day)]
        if not (rows.day >= day - _QUIET).any():
            return {}
        rows = rows.drop_duplicates("mlbam_id", keep="last")
        news = {player_id: (played, RosterStatus.ACTIVE) for player_id, played in last_games.items()}
        for player_id, moved, status in zip(rows.mlbam_id, rows.day.dt.date, rows.status, strict=True):
            if last_games.get(player_id, moved) <= moved:
                news[player_id] = moved, status
        return {
            player_id: RosterStatus.UNKNOWN if status is RosterStatus.ACTIVE and as_of - since > _UNUSED else status
            for player_id, (since, status) in news.items()
        }

    @cached_property
    def _stints(self) -> pd.DataFrame | None:
        rows = read_folder(self._data, "injured_list", "mlbam_id start end")
        return None if rows is None else rows.assign(start=pd.to_datetime(rows.start), end=pd.to_datetime(rows.end))

    @cached_property
    def _moves(self) -> pd.DataFrame | None:
        rows = read_folder(self._data, "roster_moves", "date mlbam_id move list_days")
        if rows is None:
            return None
        rows = rows[rows.move.isin(_MOVES)]
        moves = rows.move.mask((rows.move == "placed_on_il") & (rows.list_days >= 45), "transferred_to_60_day")
        rows = rows.assign(day=pd.to_datetime(rows.date), order=moves.map(list(_MOVES).index))
        return rows.assign(status=pd.Series([_MOVES[move] for move in moves], rows.index, object)).sort_values(
            ["day", "order"], kind="stable"
        )
