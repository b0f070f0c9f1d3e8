"""Baseball Savant's leaderboard exports."""

import csv
import io
import math

from bot.mlb.errors import FeedError

LEADERBOARDS = ("statcast", "expected_statistics")
_NOT_MEASURES = ("player_id", "year")


def parse_leaderboard(body: bytes) -> dict[int, dict[str, float]]:
    """Return each player's numeric columns, by their names in the export."""
    try:
        rows = csv.DictReader(io.StringIO(body.decode("utf-8-sig"), newline=""), strict=True)
        if "player_id" not in (rows.fieldnames or ()):
            raise FeedError("Baseball Savant's leaderboard has no player_id column; its export may have changed.")
        return dict(map(_read_row, rows))
    except (csv.Error, ValueError) as error:
        raise FeedError("Baseball Savant's leaderboard is not CSV, or is cut off.") from error


def _read_row(row: dict[str, str]) -> tuple[int, dict[str, float]]:
    if None in row or None in row.values() or not 0 < (player_id := int(row["player_id"])) < 2**31:
        raise ValueError(row)
    numbers = {name: _number(text) for name, text in row.items() if name not in _NOT_MEASURES}
    return player_id, {name: number for name, number in numbers.items() if math.isfinite(number)}


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
