"""Games in words: who played, the score, the inning and the chance of winning."""

from bot.features.following.game.view import GameView
from bot.ui import words
from core.game_night.course import Side
from core.games import Game, GameKind, Play, Situation
from core.people import Player
from core.prospects.record import LADDER

BASES = ("first", "second", "third")
_KINDS = {
    GameKind.SPRING: "Spring training",
    GameKind.POSTSEASON: "Postseason",
    GameKind.ALL_STAR: "All-Star Game",
    GameKind.EXHIBITION: "Exhibition",
}
_SUFFIXES = ("Jr.", "Sr.", "II", "III", "IV")


def marked(game: Game, title: str) -> str:
    """Put "Postseason" or "Double-A" before the title of a game that is not a regular major-league one."""
    level = LADDER[game.level].name if game.level in LADDER else ""
    return " · ".join(filter(None, (level, _KINDS.get(game.kind), title)))


def club(view: GameView, side: Side) -> str:
    return words.plain(view.teams[side].club)


def name(view: GameView, player_id: int) -> str:
    return words.plain(view.player(player_id).name)


def surname(full_name: str) -> str:
    """Print "De La Cruz" for Elly De La Cruz, and "Acuña" for Ronald Acuña Jr."""
    first, *rest = (word for word in full_name.split() if word not in _SUFFIXES)
    return " ".join(word for word in rest if not word.endswith(".")) or first


def short_name(player: Player) -> str:
    return words.plain(surname(player.name))


def matchup(view: GameView) -> str:
    """Print "Red Sox at Phillies, Apr 6", as plain text."""
    return f"{view.teams[0].club} at {view.teams[1].club}, {when(view.game)}"


def when(game: Game) -> str:
    return words.day(game.day) + (f", game {game.number}" if game.number > 1 else "")


def score(view: GameView, at: Game | Play) -> str:
    """Print "Red Sox 8, Phillies 0", the leader first."""
    sides = sorted(zip(Side, (at.away_score, at.home_score), strict=True), key=lambda side: -side[1])
    return ", ".join(f"{club(view, side)} {runs}" for side, runs in sides)


def inning(at: Play | Situation) -> str:
    """Print "Top 5th" or, after the third out, "Mid 5th"."""
    halves = ("Top", "Bottom") if at.outs < 3 else ("Mid", "End")
    return f"{halves[not at.top]} {ordinal(at.inning)}"


def outs_and_runners(at: Play | Situation) -> str:
    """Print "1 out, on first and third"."""
    taken = [base for base, runner in zip(BASES, at.runners, strict=True) if runner]
    runners = "bases loaded" if len(taken) == 3 else f"{'men' if taken[1:] else 'man'} on {words.join(taken)}"
    return "" if at.outs >= 3 else f"{at.outs} out" + f", {runners}" * bool(taken)


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{suffix}"


def a(noun: str) -> str:
    return f"{'an' if noun.startswith((*'aeiou8', 'RBI')) else 'a'} {noun}"


def lines(*each: str | None) -> str:
    return "\n".join(filter(None, each))


def paragraphs(*each: str | None) -> str:
    return "\n\n".join(filter(None, each))
