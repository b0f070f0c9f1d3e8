"""What the tracker needs from whoever posts about games, and what it tells them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from sqlalchemy.ext.asyncio import AsyncConnection

from core.game_lines import GameLine
from core.games import Game, Play
from core.people import Player, RosterMove


@dataclass(frozen=True)
class Following:
    team_ids: frozenset[int] = frozenset()
    player_ids: frozenset[int] = frozenset()  # The tracker finds their clubs, in the minors too.


@dataclass(frozen=True)
class GameChange:
    """One game, before and after news from its feed or from the schedule, which has no plays or lines."""

    before: Game | None
    after: Game
    plays_before: tuple[Play, ...] = ()
    plays: tuple[Play, ...] = ()
    lines_before: tuple[GameLine, ...] = ()
    lines: tuple[GameLine, ...] = ()
    players: tuple[Player, ...] = ()  # Those in `lines`, since a newcomer is not yet in the directory.
    was_settled: bool = False
    # Final, and the plays agree with the box score or have had their time to. Once true, it stays so while final.
    settled: bool = False

    @property
    def added(self) -> tuple[Play, ...]:
        """The new plays. After an outage that can be a whole game, hours old."""
        known = {play.key for play in self.plays_before}
        return tuple(play for play in self.plays if play.key not in known)

    @property
    def removed(self) -> tuple[Play, ...]:
        kept = {play.key for play in self.plays}
        return tuple(play for play in self.plays_before if play.key not in kept)

    @property
    def corrected(self) -> tuple[tuple[Play, Play], ...]:
        """Each play, old and new, that was ruled or charged otherwise. New wording is no correction."""
        known = {play.key: play for play in self.plays_before}
        return tuple(
            (old, new) for new in self.plays if (old := known.get(new.key)) and _ruling(old, old) != _ruling(new, old)
        )

    @property
    def postponed(self) -> bool:
        """Whether it has just been called off. `after` may already describe the makeup."""
        called_off = self.after.postponed_from
        return bool(self.before and called_off and self.before.postponed_from != called_off >= self.before.day)


def _ruling(play: Play, old: Play) -> tuple[object, ...]:
    on_the_bases = (play.scored, play.stole, play.put_out, play.rbi) if old.before else ()
    return (play.outcome, play.batter_id, play.pitcher_id, *on_the_bases)


class Watcher(Protocol):
    async def following(self, connection: AsyncConnection) -> Following:
        """Return what anyone follows. It is asked every few seconds."""

    async def prepare(self, change: GameChange) -> None:
        """Do the slow work for a change that is about to be written, while others can still write."""

    async def game_changed(self, connection: AsyncConnection, change: GameChange) -> None:
        """Queue the posts for a change, to any game, followed or not.

        The change is already written in this transaction. If this raises, it is undone and comes again.
        """

    async def prepare_moves(self, moves: Sequence[RosterMove]) -> None:
        """Do the slow work for new moves, as `prepare` does for a game."""

    async def roster_moved(self, connection: AsyncConnection, moves: Sequence[RosterMove]) -> None:
        """Queue the posts for new moves, likewise. The directory still has the players as they were."""


class Unwatched:
    """Keeps the record and posts nothing."""

    async def following(self, connection: AsyncConnection) -> Following:
        return Following()

    async def prepare(self, change: GameChange) -> None:
        pass

    async def game_changed(self, connection: AsyncConnection, change: GameChange) -> None:
        pass

    async def prepare_moves(self, moves: Sequence[RosterMove]) -> None:
        pass

    async def roster_moved(self, connection: AsyncConnection, moves: Sequence[RosterMove]) -> None:
        pass
