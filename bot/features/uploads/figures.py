"""A projection row's numbers, turned into the stats that the bot projects."""

import re
import unicodedata
from math import inf
from typing import NamedTuple

from core.constants import LATEST
from core.errors import Refusal
from core.outcomes import Role
from core.projection import MAX_PA
from core.reading.text import quote
from core.stats import STATS

BATTERS_PER_INNING = 4.27
_OUTS_PER_INNING = 2.86  # Made by batters. Runners make the rest.
_AT_BAT_SHARE = 0.89
_HIT_BATTER_SHARE = 0.01
_SACRIFICE_SHARE = 0.009
_LARGEST_FRACTION = 0.7  # No projected rate is above 70% or below 0.7%.
_BLANKS = frozenset(("", "-", "--", "---", "–", "—", ".", "na", "n/a", "#n/a", "nan", "null", "none", "\\n", "#div/0!"))
_AVERAGES = ("avg", "obp", "slg", "ops", "woba")
_RATES = ("k_rate", "bb_rate")
_BELIEF = r"[0-9%] ?(?:-|to|or) ?[0-9.]|about"
_MOST = {"avg": 1, "obp": 1, "slg": 3, "ops": 3.5, "woba": 1.5, "k_rate": 1, "bb_rate": 1, "fip": 20, "era": 30}
_MOST |= {"whip": 10, "k9": 27, "bb9": 27, "hr9": 27, "w": 60, "sv": 100}
_FEWEST_STRIKEOUTS_AN_INNING = 0.15
_SURE_INNINGS = 50
_PITCHING = ("ip", "bf", "era", "whip", "fip", "k9", "sv")


class Figures(NamedTuple):
    role: Role
    pa: float | None  # Plate appearances or batters faced, where the file gives them.
    playing_time: float | None  # The same, or else worked out from at-bats or innings.
    values: dict[str, float]  # By stat key: totals for counts, otherwise rates.
    is_reliever: bool = False


def is_blank(cell: str) -> bool:
    return cell.strip().casefold() in _BLANKS


def read_figure(column: str, cell: str) -> float | None:
    """Read one cell. No figure here reaches a thousand with decimals, so a comma is always a decimal point."""
    cell = unicodedata.normalize("NFKC", cell)
    if column in _AVERAGES:
        cell = re.sub(r" ?\([0-9.]+/[0-9.]+\) ?$", "", cell)  # ".280 (154/550)"
    try:
        number = float(cell.replace(",", ".").strip().lstrip("'").rstrip("%"))
    except ValueError:
        number = float("nan")
    if number != number and is_blank(cell):
        return None
    if column == "wrc_plus" and number < 0:
        return None  # A pitcher at the plate.
    if not 0 <= number < 10_000 or "_" in cell or ("%" in cell and column not in (*_RATES, *_AVERAGES)):
        hint = "; a range or a choice needs the columns `player, stat, belief`" * bool(re.search(_BELIEF, cell))
        raise Refusal(f"{quote(cell)} is not a possible {column.replace('_rate', '%').upper()}{hint}")
    if "%" in cell and 0 < number <= _LARGEST_FRACTION:
        raise Refusal(f"{quote(cell)} could be a fraction or a percentage; drop the sign or move the point")
    if "%" in cell or (column in _RATES and number > _LARGEST_FRACTION):
        number /= 100
    elif column in _AVERAGES and number >= 100:
        number /= 1000
    if number > _MOST.get(column, number):
        raise Refusal(f"{quote(cell)} is not a possible {column.replace('_rate', '%').upper()}")
    if column in ("pa", "bf", "ab") and re.fullmatch(r"1,[0-9]{3}", cell.strip()):
        raise Refusal(f"{quote(cell)} could be a thousand or one; write it without the comma")
    return number


def bats_and_pitches(row: dict[str, float]) -> bool:
    return bool(row.get("rbi")) and any(row.get(column) for column in _PITCHING)


def work_out(row: dict[str, float]) -> Figures:
    """Derive every stat that the row's columns allow."""
    pitches = any(row.get(column) for column in _PITCHING) or ("w" in row and row.keys() <= {"w", "so", "sv", "gs"})
    bats = bool(row.get("rbi")) if pitches else True  # A pitchers' sheet may have PA and AVG against, but never RBI.
    if bats and pitches and not (row.get("ab") and abs(row.get("h", 0) / row["ab"] - row.get("avg", 1)) < 0.01):
        raise Refusal("he both bats and pitches, and I can't tell whose the shared columns are")
    figures = _hitter(row) if bats else _pitcher(row)
    pa = figures.playing_time
    if pa is not None and pa > 1.2 * MAX_PA:
        raise Refusal("more playing time than a season has")
    for key, value in figures.values.items():
        stat = STATS[key]
        if value > (min((pa or MAX_PA) * stat.ceiling + 1, stat.most) if stat.is_count else stat.ceiling):
            raise Refusal(f"{value:g} is not a possible figure for {stat.noun}")
    if row.get("ip", 0) >= _SURE_INNINGS and not bats and row.get("so", inf) < _FEWEST_STRIKEOUTS_AN_INNING * row["ip"]:
        raise Refusal(f"{row['so']:g} strikeouts is not a possible projection for {row['ip']:g} innings")
    if row.get("hr", 0) > row.get("h", MAX_PA) + 1 or row.get("ab", 0) > row.get("pa", 2 * MAX_PA) + 1:
        raise Refusal("the numbers don't add up; are the columns shifted?")
    return figures


def _hitter(row: dict[str, float]) -> Figures:
    pa, at_bats = row.get("pa"), row.get("ab")
    if pa is None and at_bats is not None:
        pa = at_bats / _AT_BAT_SHARE
        if "bb" in row:
            sacrifices = row.get("sf", _SACRIFICE_SHARE * pa) + row.get("sh", 0)
            pa = at_bats + row["bb"] + row.get("hbp", _HIT_BATTER_SHARE * pa) + sacrifices
    values = {"hr": row.get("hr"), "hits": row.get("h"), **{key: row.get(key) for key in _AVERAGES}}
    if at_bats and "h" in row and "avg" not in row:
        values["avg"] = row["h"] / at_bats
    if at_bats and "avg" in row and "h" not in row:
        values["hits"] = row["avg"] * at_bats
    if "obp" in row and "slg" in row and "ops" not in row:
        values["ops"] = row["obp"] + row["slg"]
    values |= {"k": _rate(row, "k_rate", "so", pa), "bb": _rate(row, "bb_rate", "bb", pa)}
    values |= {key: row.get(key) for key in ("r", "rbi", "sb", "doubles", "tb", "wrc_plus", "pa")}
    if "tb" not in row and row.keys() >= {"h", "doubles", "triples", "hr"}:
        values["tb"] = row["h"] + row["doubles"] + 2 * row["triples"] + 3 * row["hr"]
    return Figures(Role.HITTER, row.get("pa"), pa, _known(values))


def _pitcher(row: dict[str, float]) -> Figures:
    innings, faced = row.get("ip"), row.get("bf", row.get("pa"))
    pa = faced
    if innings is not None:
        per_nine = {"so": "k9", "bb": "bb9", "hr": "hr9"}
        row = {count: row[rate] * innings / 9 for count, rate in per_nine.items() if rate in row} | row
        if faced is None and "h" in row and "bb" in row:
            pa = _OUTS_PER_INNING * innings + row["h"] + row["bb"] + row.get("hbp", _hit_batters(innings))
        elif faced is None:
            pa = BATTERS_PER_INNING * innings
    values = {
        "fip": row.get("fip", _fip(row)),
        "era": row.get("era", 9 * row["er"] / innings if innings and "er" in row else None),
        "p_so": row.get("so"),
        "p_k": _rate(row, "k_rate", "so", pa),
        "p_bb": _rate(row, "bb_rate", "bb", pa),
        "p_hr": row.get("hr"),
        "whip": row.get("whip", (row["h"] + row["bb"]) / innings if innings and row.keys() >= {"h", "bb"} else None),
        "k9": row.get("k9", 9 * row["so"] / innings if innings and "so" in row else None),
        **{key: row.get(key) for key in ("w", "sv", "ip")},
    }
    return Figures(Role.PITCHER, faced, pa, _known(values), is_reliever=row.get("gs") == 0)


def _fip(row: dict[str, float]) -> float | None:
    if not (row.get("ip") and row.keys() >= {"so", "bb", "hr"}):
        return None
    free_passes = row["bb"] + row.get("hbp", _hit_batters(row["ip"]))
    return (13 * row["hr"] + 3 * free_passes - 2 * row["so"]) / row["ip"] + LATEST.fip


def _hit_batters(innings: float) -> float:
    return _HIT_BATTER_SHARE * BATTERS_PER_INNING * innings


def _rate(row: dict[str, float], rate: str, count: str, pa: float | None) -> float | None:
    return row.get(rate, row[count] / pa if pa and count in row else None)


def _known(values: dict[str, float | None]) -> dict[str, float]:
    return {key: value for key, value in values.items() if value is not None and value >= 0}
