"""The round numbers and feats that one plate appearance can complete."""

from typing import NamedTuple

from core.outcomes import Line, Outcome, Role

_SEASON_HOMERS = 10  # Every so many.
_SEASON_HUNDRED, _THEN_EVERY = 100, 50  # Of hits and of a pitcher's strikeouts.
_GAME_HOMERS, _GAME_HITS, _GAME_STRIKEOUTS = 2, 4, (10, 15, 20)


class Milestone(NamedTuple):
    number: int
    noun: str  # "home run", "hit", "strikeout" or "cycle"
    in_season: bool  # Otherwise in the game.


def milestones(role: Role, outcome: Outcome, game: Line, season: Line | None) -> list[Milestone]:
    """Return what the outcome completed. The lines include it, and a game that does not count has no `season`."""
    play, found = Line.of([outcome]), []
    if role is Role.PITCHER:
        if play.so and season and _is_round(season.so):
            found.append(Milestone(season.so, "strikeout", True))
        if play.so and game.so in _GAME_STRIKEOUTS:
            found.append(Milestone(game.so, "strikeout", False))
        return found
    if play.hits and game[outcome] == 1 and all((game.single, game.double, game.triple, game.hr)):
        found.append(Milestone(1, "cycle", False))
    if play.hr and season and season.hr % _SEASON_HOMERS == 0:
        found.append(Milestone(season.hr, "home run", True))
    if play.hits and season and _is_round(season.hits):
        found.append(Milestone(season.hits, "hit", True))
    if play.hr and game.hr >= _GAME_HOMERS:
        found.append(Milestone(game.hr, "home run", False))
    if play.hits and game.hits >= _GAME_HITS:
        found.append(Milestone(game.hits, "hit", False))
    return found


def _is_round(total: int) -> bool:
    return total >= _SEASON_HUNDRED and total % _THEN_EVERY == 0
