"""One play as it bears on one player: all that could make it news to his fans."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.features.following.game.fan_moves import FanMoves
from bot.features.following.game.performances import Performance
from bot.features.following.game.view import GameView
from core.game_lines import GameLine
from core.game_night.course import Step
from core.game_night.ranks import Rank
from core.games import Play
from core.house.speed import SpeedChange, fastball_change
from core.outcomes import Role
from core.reading.marks import Mark
from core.stats import STATS, Stat
from storage.chases import Chase

# In units of a good projection's error. One plate appearance rarely moves the house far, so its swing is the game's.
HOUSE_SWING = 0.3
FAN_SWING = 1 / 3
SCENARIO_SWING = 0.1  # In the chance of a fan's leading scenario.
_OVERALL = {Role.HITTER: "woba", Role.PITCHER: "fip"}


class TalentSwing(NamedTuple):
    """The house's view of a true talent at the first pitch, and now."""

    stat: Stat
    start: float
    now: float


@dataclass(frozen=True, eq=False)
class Moment:
    performance: Performance
    speed: SpeedChange | None = None
    swing: TalentSwing | None = None
    fans: FanMoves = field(default_factory=dict)
    chases: Mapping[int, Mark] = field(default_factory=dict)  # The one that he has just reached, by server.

    @property
    def rank(self) -> int:
        """How big it is in any server, or 0."""
        his = self.performance
        notable = his.is_debut or (his.role is Role.HITTER and his.did.hr > 0)
        return max(Rank.NOTABLE * notable, bool(self.speed or self.swing), *(each.rank for each in his.milestones))

    def rank_in(self, scope_id: int) -> int:
        """How big a server's own chases and priors make it."""
        if scope_id in self.chases:
            return Rank.BIG
        return Rank.SMALL * any(
            move.size >= FAN_SWING or (move.leading and abs(move.leading.after - move.leading.before) >= SCENARIO_SWING)
            for _, move in self.fans.get(scope_id, ())
        )


def chases_reached(performance: Performance, chases: Sequence[Chase]) -> dict[int, Mark]:
    def is_reached(mark: Mark) -> bool:
        before, after = (mark.stat.of(record.line) or 0 for record in performance.records)
        return before < mark.threshold <= after

    counts = (chase for chase in chases if chase.at_least and chase.mark.stat.is_count)
    return {c.scope_id: c.mark for c in counts if c.mark.stat.role is performance.role and is_reached(c.mark)}


def speed_news(view: GameView, step: Step, performance: Performance) -> SpeedChange | None:
    """Return a change in his fastball, at the end of the first inning that shows it."""
    if performance.role is not Role.PITCHER or step.play.outs < 3 or not performance.season:
        return None
    usual = [(n, mph) for n, mph in (game.fastballs for game in performance.season.record.official) if mph]

    def change(game: GameLine | None) -> SpeedChange | None:
        count, mph = game.fastballs if game else (0, None)
        return fastball_change(usual, (count, mph)) if mph else None

    if not (now := change(performance.game_after)):
        return None
    ends = (play for play in _earlier_plays(view, step, performance) if play.outs == 3)
    return None if any(change(view.lines[performance.part].through(play)) for play in ends) else now


def talent_news(view: GameView, step: Step, performance: Performance) -> TalentSwing | None:
    """Return a rise in the house's opinion of him that this play has made a real one for the first time."""
    if not (season := performance.season) or not season.is_whole:
        return None
    if any(key < step.play.key and performance.player.id in bid.pitcher_ids for key, bid in view.bids.items()):
        return None  # His no-hit bid has had posts of its own.
    stat, book = STATS[_OVERALL[performance.role]], performance.book
    start, before, now = (each.hump(stat) for each in (*book.outlooks([season.record]), *performance.outlooks))
    # A belief moves in proportion to its variance, so every hit would swing that about a newcomer.
    needed = HOUSE_SWING * stat.about_sd * max(start.sd / stat.about_sd, 1) ** 2
    sign = -1 if stat.lower_is_better else 1
    if not sign * (before.mean - start.mean) < needed <= sign * (now.mean - start.mean):
        return None
    whole = view.lines[performance.part]
    earlier = book.outlooks([season.plus(whole.through(play)) for play in _earlier_plays(view, step, performance)])
    is_first = all(sign * (each.hump(stat).mean - start.mean) < needed for each in earlier)
    return TalentSwing(stat, start.mean, now.mean) if is_first else None


def _earlier_plays(view: GameView, step: Step, performance: Performance) -> list[Play]:
    return [play for play in view.plays if play.key < step.play.key and performance.part in view.actors_in(play)]
