"""What a change in the facts did to a projection."""

from typing import NamedTuple

from core.projection import Projection
from core.stats import STATS, Stat


class Shift(NamedTuple):
    """One projection, before and after."""

    before: Projection
    after: Projection

    @property
    def stat(self) -> Stat:
        return STATS[self.after.stat.key]

    @property
    def size(self) -> float:
        """The change in units of a good projection's error. Good news is positive."""
        change = (self.after.expected - self.before.expected) / self.stat.yardstick
        return -change if self.stat.lower_is_better else change
