"""Which plays the game itself makes big, whoever made them."""

from core.game_night.course import Side, Step
from core.game_night.ranks import Rank

LATE = 3  # Innings left: the sixth of nine.
# In win probability. Runs are news sooner than a rally that may yet come to nothing.
SCORING_SWING, OTHER_SWING, HUGE_SWING = 0.07, 0.12, 0.5


def game_rank(step: Step) -> Rank | None:
    swing = abs(step.gain(Side.HOME))
    if step.is_walk_off or (step.runs and swing >= HUGE_SWING):
        return Rank.BIG
    if (step.ties or step.goes_ahead) and step.innings_left <= LATE:
        return Rank.NOTABLE
    if step.ends_game:
        return None  # The recap is seconds away.
    is_large = swing >= (SCORING_SWING if step.runs else OTHER_SWING)
    return Rank.SMALL if is_large else None
