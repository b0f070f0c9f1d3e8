"""What is known about one prospect."""

from datetime import date
from statistics import fmean

from msgspec import Struct

from core.outcomes import Role
from core.prospects.record import Stint
from core.prospects.tiers import TierOdds

# Major-league plate appearances, or batters faced, past which a minor-league record no longer says what he is.
ESTABLISHED_PA = 300
# Average WAR under club control by future value grade, for hitters and pitchers: Ben Clemens, FanGraphs, 2026.
GRADE_WAR = {
    "70": (27.5, 27.0),
    "65": (13.5, 13.5),
    "60": (12.5, 11.0),
    "55": (8.0, 7.0),
    "50": (7.0, 5.0),
    "45+": (3.2, 2.6),
    "45": (2.5, 1.6),
    "40+": (1.2, 1.0),
    "40": (0.75, 0.55),
    "35+": (0.3, 0.25),
}


class Opinion(Struct, frozen=True, omit_defaults=True):
    """What people think of him. Tier odds replace the rest; rankings and a grade count equally."""

    ranks: tuple[int, ...] = ()
    grade: str | None = None  # A key of `GRADE_WAR`.
    odds: TierOdds | None = None
    day: date | None = None  # When they thought so. By default, the last preseason.
    seen: tuple[Stint, ...] | None = None  # His season until that day, if it fell in mid-season and MLB has said.

    @property
    def rank(self) -> float | None:
        return fmean(self.ranks) if self.ranks else None

    def __bool__(self) -> bool:
        return bool(self.ranks or self.grade or self.odds)


class Prospect(Struct, frozen=True):
    role: Role
    opinion: Opinion
    age: float | None = None
    stints: tuple[Stint, ...] = ()
    debut: date | None = None  # His first day in the majors.
