"""The facts of a finished game's story: who won, how, and who had most to do with it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from core.game_night.course import Side, Step
from core.game_night.no_hitters import Bid, Stage, bids
from core.outcomes import Line, Role

_RUNS_A_WIN = 10
_RUNS_AN_OUT = 0.165  # What an average pitcher allows.


class Story(NamedTuple):
    winner: Side
    decider: Step  # The play that put the winner ahead for good.
    deficit: int  # The most that it trailed by.
    last_deficit: int  # What it trailed by when the deciding half-inning began.
    lead_lost_by: int  # The pitcher against whom it last caught up, or 0.
    closest_call: float  # Its lowest chance after the decider, from the next-to-last inning on.
    big_inning: tuple[int, int]  # The one in which it scored most, and the runs.
    no_hitter: Bid | None


def story_of(steps: Sequence[Step]) -> Story | None:
    """Return None for a tie."""
    if not steps or not (lead := Side.HOME.lead(steps[-1].play)):
        return None
    winner = Side(lead > 0)
    place = max((place for place, step in enumerate(steps) if winner.lead(step.before) <= 0), default=0)
    decider = steps[place]
    half = next(step for step in steps if (step.play.inning, step.batting) == (decider.play.inning, winner))
    runs = Counter(step.play.inning for step in steps if step.batting is winner for _ in range(step.runs))
    return Story(
        winner,
        decider,
        max(0, *(-winner.lead(step.play) for step in steps)),
        max(0, -winner.lead(half.before)),
        next((step.play.pitcher_id for step in reversed(steps) if winner.lead(step.before) < 0), 0),
        min((winner.chance(step.chance_after) for step in steps[place:] if step.innings_left <= 1), default=1.0),
        max(runs.items(), key=lambda inning: inning[1], default=(1, 0)),
        next((bid for bid in bids(steps).values() if bid.stage is Stage.FINISHED), None),
    )


def chance_added(steps: Sequence[Step]) -> dict[tuple[int, Role], float]:
    """Return the win probability that each player added, as a hitter or runner and as a pitcher."""
    added: dict[tuple[int, Role], float] = defaultdict(float)
    for step in steps:
        play, gain = step.play, step.gain(step.batting)
        added[play.pitcher_id, Role.PITCHER] -= gain
        doers = (play.batter_id,) if play.outcome is not None else play.stole or play.put_out
        for player_id in doers:
            added[player_id, Role.HITTER] += gain / len(doers)
    return added


def merit(role: Role, line: Line, added: float) -> float:
    """Rate a player's game in wins: what it did to this game, plus what it would be worth in any game.

    The first alone would pass over three home runs in a rout, and the second a walk-off single.
    """
    if role is Role.PITCHER:
        runs = _RUNS_AN_OUT * line.outs_recorded - line.runs + 0.05 * (line.so - line.hits - line.walks)
        return 0.7 * (added + runs / _RUNS_A_WIN)  # His fielders have a share in it.
    hits = 0.45 * line.single + 0.75 * line.double + 1.05 * line.triple + 1.4 * line.hr
    runs = hits + 0.3 * (line.walks + line.hbp) + 0.2 * (line.sb + line.rbi) - 0.27 * (line.so + line.out + line.cs)
    return added + runs / _RUNS_A_WIN
