"""Lahman's season tables, which a record that is kept from the loopback MLB's feeds must add up to."""

import csv
import gzip
from collections import Counter

_SHARED = {"HR": "hr", "SO": "so", "IBB": "ibb", "HBP": "hbp", "SF": "sf", "SH": "sh", "R": "runs"}
_HITTING = {"2B": "double", "3B": "triple", "RBI": "rbi", "SB": "sb", "CS": "cs"}
_PITCHING = {"IPOuts": "outs_recorded", "ER": "earned_runs", "W": "wins", "L": "losses", "SV": "saves", "GS": "starts"}


def season_tables(shared_data, year, clubs, *, whole_seasons=False):
    """Return each (player, role, field of a line)'s count with these clubs; or only of those who had no other."""
    counts, elsewhere = Counter(), set()
    for name, role, columns in (("batting", "hitter", _HITTING), ("pitching", "pitcher", _PITCHING)):
        with gzip.open(shared_data / "history" / f"{name}_seasons.csv.gz", "rt") as file:
            for row in csv.DictReader(line for line in file if f",{year}," in line or "yearID" in line):
                if row["teamID"] not in clubs:
                    elsewhere.add(int(row["mlbam_id"]))
                    continue
                line = {ours: int(row[theirs]) for theirs, ours in (_SHARED | columns).items()}
                line["bb"] = int(row["BB"]) - line["ibb"]
                if role == "hitter":
                    line["single"] = int(row["H"]) - line["double"] - line["triple"] - line["hr"]
                    line["out"] = int(row["AB"]) - int(row["H"]) - line["so"]
                counts.update({(int(row["mlbam_id"]), role, field): count for field, count in line.items()})
    return {key: count for key, count in counts.items() if not (whole_seasons and key[0] in elsewhere)}
