"""No-hitters and perfect games: under way, broken up or finished."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from core.game_night.course import Side, Step
from core.game_night.ranks import Rank
from core.outcomes import Line, Outcome

_WORTH_TELLING = 6  # Innings, of nine.
_OUTS = (Outcome.STRIKEOUT, Outcome.OUT)


class Stage(Enum):
    ALIVE = auto()
    BLEMISHED = auto()  # No longer perfect, but still a no-hitter.
    BROKEN = auto()
    FINISHED = auto()


class Bid(NamedTuple):
    stage: Stage
    perfect: bool  # Until this play.
    side: Side  # The pitchers'.
    pitcher_ids: tuple[int, ...]
    outs: int
    rank: Rank


def bids(steps: Sequence[Step]) -> dict[tuple[int, int], Bid]:
    """Return the news of each side's bid, by the key of the play that made it."""
    return {key: bid for side in Side for key, bid in _bids_of(side, steps)}


def _bids_of(side: Side, steps: Sequence[Step]) -> Iterator[tuple[tuple[int, int], Bid]]:
    perfect, told, pitchers = True, False, dict[int, None]()
    for step in (step for step in steps if step.batting is not side):
        play, was_perfect, stage = step.play, perfect, None
        pitchers[play.pitcher_id] = None
        hit = play.outcome is not None and bool(Line.of([play.outcome]).hits)
        if play.outcome is not None:
            # An error or a dropped third strike is an out in the box score, with the batter standing on first.
            perfect &= play.outcome in _OUTS and play.outs > step.before.outs and play.batter_id not in play.runners
        if hit:
            stage = Stage.BROKEN if told else None
        elif step.ends_game:
            stage = Stage.FINISHED if side.lead(play) > 0 else None
        elif play.outs == 3 and (play.inning >= _WORTH_TELLING or step.innings_left <= 2):
            stage, told = Stage.ALIVE, True
        elif told and was_perfect and not perfect:
            stage = Stage.BLEMISHED
        if stage:
            perfect_so_far = perfect if stage in (Stage.ALIVE, Stage.FINISHED) else was_perfect
            outs = 3 * (play.inning - 1) + (step.before.outs if hit else play.outs)
            yield play.key, Bid(stage, perfect_so_far, side, tuple(pitchers), outs, _rank(stage, step))
        if hit:
            return


def _rank(stage: Stage, step: Step) -> Rank:
    if stage is Stage.FINISHED:
        return Rank.HISTORIC
    return Rank.BIG if stage is Stage.ALIVE and step.innings_left <= 2 else Rank.NOTABLE
