"""One play as it bears on one player, and whether it is a big moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bot.features.following.fan_moves import FanMove
from bot.features.following.showings import Showing
from bot.features.odds.questions import OVERALL_STAT
from core.games import Play
from core.milestones import Milestone, milestones
from core.outcomes import Outcome, Role
from core.stats import STATS, Stat

# In units of a good projection's error. One plate appearance rarely moves the house far, so its swing is the game's.
HOUSE_SWING = 0.3
FAN_SWING = 1 / 3
SCENARIO_SWING = 0.1  # In the chance of a fan's leading scenario.


class Swing(NamedTuple):
    """The house's view of a true talent at the first pitch, and now."""

    stat: Stat
    start: float
    now: float


@dataclass(frozen=True, eq=False)
class Moment:
    play: Play
    showing: Showing
    fans: Mapping[int, Sequence[FanMove]] = field(default_factory=dict)  # By server.
    _swings: dict[Stat, Swing | None] = field(default_factory=dict)

    @cached_property
    def milestones(self) -> list[Milestone]:
        return milestones(self.showing.role, self.play.outcome, self.showing.line, self.showing.season_line)

    @property
    def is_feat(self) -> bool:
        """Whether it is his home run, or a milestone."""
        return (self.showing.role is Role.HITTER and self.play.outcome is Outcome.HOME_RUN) or bool(self.milestones)

    def swing(self, lead: Stat) -> Swing | None:
        """Return the swing, in the lead stat or overall, that this play has made a real one for the first time."""
        if lead not in self._swings:
            self._swings[lead] = self._crossing(lead) or self._crossing(STATS[OVERALL_STAT[lead.role]])
        return self._swings[lead]

    def swings_a_fan(self, scope_id: int) -> bool:
        return any(
            move.size >= FAN_SWING or (move.leading and abs(move.leading.after - move.leading.before) >= SCENARIO_SWING)
            for move in self.fans.get(scope_id, ())
        )

    def _crossing(self, stat: Stat) -> Swing | None:
        if not (views := self.showing.outlooks):
            return None
        start, before, now = (views[place].hump(stat).mean for place in (0, -2, -1))
        # A belief moves in proportion to its variance, so every out would swing that about a newcomer.
        needed = HOUSE_SWING * stat.about_sd * max(views[0].hump(stat).sd / stat.about_sd, 1) ** 2
        crossed = abs(before - start) < needed <= abs(now - start)
        if crossed and all(abs(view.hump(stat).mean - start) < needed for view in self.showing.earlier()):
            return Swing(stat, start, now)
        return None
