"""Games in words: who played, the score, the inning, and the notices about a game that was not finished."""

from bot.features.following.showings import Box
from bot.ui import words
from bot.ui.card import Card
from core.games import Game, GameKind, GameState, Play
from core.prospects.record import LADDER

_KINDS = {GameKind.SPRING: "Spring training", GameKind.POSTSEASON: "Postseason", GameKind.EXHIBITION: "Exhibition"}


def marked(game: Game, title: str) -> str:
    """Put "Postseason" or "Double-A" before the title of a game that is not a regular major-league one."""
    level = LADDER[game.level].name if game.level in LADDER else ""
    return " · ".join(filter(None, (level, _KINDS.get(game.kind), title)))


def counting_note(game: Game) -> str:
    kind = _KINDS.get(game.kind)
    return f"{kind} games leave the regular season's line and projection alone." if kind else ""


def matchup(box: Box) -> str:
    """Print "Red Sox at Phillies, Apr 6"."""
    return f"{box.clubs[0]} at {box.clubs[1]}, {when(box.game)}"


def when(game: Game) -> str:
    return words.day(game.day) + (f", game {game.number}" if game.number > 1 else "")


def score(box: Box, at: Game | Play) -> str:
    """Print "Red Sox 8, Phillies 0", the leader first."""
    sides = sorted(zip(box.clubs, (at.away_score, at.home_score), strict=True), key=lambda side: -side[1])
    return ", ".join(f"{words.plain(club)} {runs}" for club, runs in sides)


def inning(play: Play) -> str:
    return f"{'Top' if play.top else 'Bottom'} {ordinal(play.inning)}"


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def called_off_card(box: Box, *, had_begun: bool) -> Card:
    game, teams = box.game, words.plain(" at ".join(box.clubs))
    erased = " The plays so far do not count." if had_begun else ""
    if game.state is GameState.CANCELLED:
        return Card(marked(game, f"Cancelled: {teams}"), f"The game of {when(game)} will not be made up.{erased}")
    day = game.postponed_from or game.day
    makeup = (
        f"It is to be made up on {when(game)}." if game.day > day else "The makeup will be followed when it is played."
    )
    return Card(marked(game, f"Postponed: {teams}"), f"No game on {words.day(day)}. {makeup}{erased}")


def suspended_card(box: Box) -> Card:
    return Card(
        marked(box.game, f"Suspended: {score(box, box.game)}"),
        f"The game of {when(box.game)} goes on later. The plays so far stand, and the recap comes when it ends.",
    )
