"""A game as one reading of its feed has it."""

from math import inf

from msgspec import Struct, structs

from core.game_lines import GameLine
from core.games import Game, Play
from core.people import Player

_LONGEST_DOUBT = 30


class Snapshot(Struct, frozen=True):
    """A game's feed at one moment."""

    game: Game
    stamp: str  # MLB's time for it, which sorts as text; empty where a saved feed has none.
    wait: float  # Seconds until it is worth reading again.
    plays: tuple[Play, ...]
    lines: tuple[GameLine, ...]  # Everyone who has batted, run or pitched. A credit's `seen_at` is not yet set.
    players: tuple[Player, ...]  # The same people.
    agrees: bool  # Whether the plate appearances add up to the box score.
    unreadable: int = 0  # Finished plays that lack a part, such as their result.
    doubt_ends_at: float = 0.0  # Until then the last play may yet be overturned.

    def is_in_doubt(self, now: float) -> bool:
        """Say whether the last play may yet be overturned. A slow host clock must not prolong the doubt."""
        return self.doubt_ends_at == inf or 0 < self.doubt_ends_at - now <= _LONGEST_DOUBT

    def without_last_play(self) -> "Snapshot":
        last = self.plays[-1]
        was = last.before or last.after
        game = structs.replace(
            self.game,
            situation=was,
            away_score=was.away_score,
            home_score=was.home_score,
            batter_id=last.batter_id,
            pitcher_id=last.pitcher_id,
        )
        lines = tuple(earlier for line in self.lines if (earlier := line.before(last)))
        return structs.replace(self, game=game, plays=self.plays[:-1], lines=lines, doubt_ends_at=0.0)
