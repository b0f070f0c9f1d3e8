"""Steamer's and ZiPS's preseason lines, which MLB's API serves. They are optional inputs, never shown as ours."""

from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from core.outcomes import Line, Role

# What a pitcher's line leaves out, at the league's usual rates.
_BATTERS_RETIRED_AN_OUT = 0.957
_HIT_BATTERS_AN_OUT = 0.015


class Publisher(StrEnum):
    STEAMER = "steamer"  # Its playing time comes from depth charts, so it says who has a job.
    ZIPS = "zips"  # It gives minor leaguers full seasons, so its playing time says little.


class PublishedLine(Struct, frozen=True, omit_defaults=True, dict=True):
    """One publisher's line for one season, in a box score's columns. A pitcher's are what he allows."""

    player_id: int
    role: Role
    season: int
    publisher: Publisher
    games: int = 0
    h: int = 0
    hr: int = 0
    walks: int = 0
    so: int = 0
    war: float | None = None
    # A hitter's only.
    pa: int = 0
    ab: int = 0
    double: int = 0
    triple: int = 0
    hbp: int = 0
    runs: int = 0
    rbi: int = 0
    sb: int = 0
    # A pitcher's only.
    outs: int = 0
    starts: int = 0
    wins: int = 0
    saves: int = 0
    era: float = 0.0

    @property
    def is_placeholder(self) -> bool:
        """Steamer gives one plate appearance or one inning to thousands whom it does not expect to play."""
        return self.pa <= 1 and self.outs <= 3

    @cached_property
    def line(self) -> Line:
        """The same figures as outcomes. Batters faced are worked out, since not every source has them."""
        if self.role is Role.HITTER:
            ab, hbp, sf = self.ab, self.hbp, max(self.pa - self.ab - self.walks - self.hbp, 0)
        else:
            ab, hbp, sf = round(_BATTERS_RETIRED_AN_OUT * self.outs) + self.h, round(_HIT_BATTERS_AN_OUT * self.outs), 0
        line = Line.from_box(
            ab=ab,
            h=self.h,
            double=self.double,
            triple=self.triple,
            hr=self.hr,
            walks=self.walks,
            so=self.so,
            hbp=hbp,
            sf=sf,
            outs_recorded=self.outs,
            games=self.games,
            starts=self.starts,
            runs=self.runs,
            rbi=self.rbi,
            sb=self.sb,
            earned_runs=round(self.era * self.outs / 27),
            wins=self.wins,
            saves=self.saves,
        )
        return Line._make(max(count, 0) for count in line)  # Each column was rounded by itself.
