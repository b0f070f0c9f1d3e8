"""A game play by play, with what each play did to the score and to the chance of winning."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from core.games import Play, Situation
from core.win_probability import WinProbability


class Side(IntEnum):
    AWAY = 0
    HOME = 1

    @property
    def other(self) -> "Side":
        return Side(1 - self)

    def lead(self, at: Situation | Play) -> int:
        return (at.home_score - at.away_score) * (1 if self else -1)

    def chance(self, home_chance: float) -> float:
        return home_chance if self else 1 - home_chance


class Step(NamedTuple):
    """A play in its place in the game. The chances are the home club's."""

    play: Play
    before: Situation
    chance_before: float
    chance_after: float
    innings_left: int  # After this one, in a game of the scheduled length. Below zero in extra innings.

    @property
    def batting(self) -> Side:
        return Side.AWAY if self.play.top else Side.HOME

    @property
    def runs(self) -> int:
        return self.batting.lead(self.play) - self.batting.lead(self.before)

    @property
    def ties(self) -> bool:
        return self.batting.lead(self.before) < 0 == self.batting.lead(self.play)

    @property
    def goes_ahead(self) -> bool:
        return self.batting.lead(self.before) <= 0 < self.batting.lead(self.play)

    @property
    def is_walk_off(self) -> bool:
        return self.goes_ahead and self.batting is Side.HOME and self.innings_left <= 0

    @property
    def ends_game(self) -> bool:
        lead = Side.HOME.lead(self.play)
        is_decided = self.play.outs == 3 and (lead > 0 if self.play.top else lead != 0)
        return self.is_walk_off or (self.innings_left <= 0 and is_decided)

    def gain(self, side: Side) -> float:
        """Return the win probability that the play added for a side."""
        return side.chance(self.chance_after) - side.chance(self.chance_before)


def course_of(plays: Sequence[Play], model: WinProbability) -> list[Step]:
    steps, last = [], Situation()
    chance = model.at(last)
    for play in plays:
        after = model.at(play.after)
        steps.append(Step(play, play.before or last, chance, after, model.rules.innings - play.inning))
        last, chance = play.after, after
    return steps
