"""What a game means for a club's season, which the posts about it take from elsewhere."""

from typing import Protocol

from core.games import Game
from core.win_probability import HOME_ADVANTAGE


class RaceStakes(Protocol):
    """Chances are the home club's. Each line is Markdown, and empty when there is nothing worth saying."""

    def opening_chance(self, game: Game) -> float: ...

    def before_game(self, game: Game, club_id: int) -> str: ...

    def during_game(self, game: Game, club_id: int, home_chance: float) -> str: ...

    def after_play(self, game: Game, club_id: int, before: float, after: float) -> str: ...

    def after_game(self, game: Game, club_id: int, delay: int = 0) -> str: ...


class NoStakes:
    """For games of which nothing else is known, as in a replay."""

    def opening_chance(self, game: Game) -> float:
        return HOME_ADVANTAGE

    def before_game(self, game: Game, club_id: int) -> str:
        return ""

    def during_game(self, game: Game, club_id: int, home_chance: float) -> str:
        return ""

    def after_play(self, game: Game, club_id: int, before: float, after: float) -> str:
        return ""

    def after_game(self, game: Game, club_id: int, delay: int = 0) -> str:
        return ""
