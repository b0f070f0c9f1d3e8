"""What a channel cares about in a game. Channels with the same interests share the same cards."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.features.following.game.view import GameView
from core.game_night.course import Side, Step
from core.outcomes import PlayerRole
from core.stats import STATS, Stat
from storage.follows import Follow, Mode


class Interest(NamedTuple):
    is_team: bool
    target_id: int
    stat_key: str | None = None
    mode: Mode = Mode.POSTGAME

    @property
    def stat(self) -> Stat | None:
        return STATS[self.stat_key] if self.stat_key else None


Interests = tuple[Interest, ...]


def interests_of(follows: Iterable[Follow]) -> Interests:
    return tuple(Interest(follow.is_team, follow.target_id, follow.stat_key, follow.mode) for follow in follows)


def interests_in(view: GameView, interests: Interests, part: PlayerRole, step: Step | None = None) -> list[Interest]:
    """Return the interests that cover a player, his own before his club's."""
    names = ((False, part[0]), (True, view.game.team_ids[view.side_of(part, step)]))
    return [each for name in names for each in interests if each[:2] == name]


def is_named(interests: Interests, player_id: int) -> bool:
    """Say whether he is followed himself, and not only through his club."""
    return any(each[:2] == (False, player_id) for each in interests)


def fixed_stat(view: GameView, interests: Interests, part: PlayerRole) -> Stat | None:
    """Return the stat that the channel has chosen for him, if any."""
    stats = (each.stat for each in interests_in(view, interests, part))
    return next((stat for stat in stats if stat and stat.role is part[1]), None)


def followed_clubs(view: GameView, interests: Interests) -> list[Side]:
    return [side for side in Side if any(each[:2] == (True, view.game.team_ids[side]) for each in interests)]


def rooting_for(view: GameView, interests: Interests) -> Side | None:
    """Return the one side that the channel follows or, following neither club, has players on."""
    players = {each.target_id for each in interests if not each.is_team}
    sides = set(followed_clubs(view, interests)) or {view.side_of(part) for part in view.lines if part[0] in players}
    return sides.pop() if len(sides) == 1 else None
