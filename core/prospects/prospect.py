"""What is known about one prospect."""

from statistics import fmean

from msgspec import Struct

from core.outcomes import Role
from core.prospects.record import Stint
from core.prospects.tiers import Odds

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


class Opinion(Struct, frozen=True):
    """What people think of him. Tier odds replace the rest; rankings and a grade count equally."""

    ranks: tuple[int, ...] = ()
    grade: str | None = None  # A key of `GRADE_WAR`.
    odds: Odds | None = None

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
