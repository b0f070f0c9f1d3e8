"""A finished game, worked out once and then read by each channel that follows a part of it."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.features.following.game.fan_moves import FanMoves, fan_moves, load_shares
from bot.features.following.game.interests import Interests, interests_in
from bot.features.following.game.performances import Performance, Performances
from bot.features.following.game.view import GameView
from bot.features.following.recaps.farm import Farm, FarmGame
from core.game_night.course import Side
from core.game_night.ranks import Rank
from core.game_night.story import Story, chance_added, merit, story_of
from core.outcomes import PlayerRole
from core.people import Level

# In wins. A record is the story of the night even if he did nothing else.
_MILESTONE_MERIT = {Rank.SMALL: 0.0, Rank.NOTABLE: 0.05, Rank.BIG: 0.3, Rank.HISTORIC: 1.0}


@dataclass(frozen=True, eq=False)
class Recap:
    view: GameView
    performances: Mapping[PlayerRole, Performance]  # Of those whom anyone follows.
    fans: Mapping[PlayerRole, FanMoves] = field(default_factory=dict)
    farm: Mapping[PlayerRole, FarmGame] = field(default_factory=dict)
    _followed: dict[Interests, list[Performance]] = field(default_factory=dict)

    @cached_property
    def story(self) -> Story | None:
        return story_of(self.view.steps) if self.view.has_every_play else None

    @cached_property
    def merits(self) -> dict[PlayerRole, float]:
        added = chance_added(self.view.steps)
        return {part: merit(part[1], line.line, added.get(part, 0.0)) for part, line in self.view.lines.items()}

    def best_of(self, side: Side) -> PlayerRole | None:
        parts = (part for part in self.view.lines if self.view.side_of(part) is side)
        return max(parts, key=self.merits.__getitem__, default=None)

    def followed(self, interests: Interests) -> list[Performance]:
        """Return the games of those whom a channel follows, the best first."""

        def worth(his: Performance) -> float:
            return self.merits[his.part] + (_MILESTONE_MERIT[his.milestones[0].rank] if his.milestones else 0)

        if interests not in self._followed:
            theirs = (his for part, his in self.performances.items() if interests_in(self.view, interests, part))
            self._followed[interests] = sorted(theirs, key=worth, reverse=True)
        return self._followed[interests]


@dataclass
class Recapper:
    performances: Performances
    farm: Farm

    async def recap(
        self, connection: AsyncConnection, view: GameView, interests: Interests, scope_ids: Collection[int]
    ) -> Recap:
        parts, ended = [part for part in view.lines if interests_in(view, interests, part)], view.time_of()
        seasons = await self.performances.seasons_at(connection, view, parts, ended)
        games, fans = {part: self.performances.of(view, seasons, part) for part in parts}, {}
        # The house is far quicker with all of them at once.
        await asyncio.to_thread(self.performances.book.outlooks, [r for his in games.values() for r in his.records])
        for part in seasons:
            shares = await load_shares(connection, [part], view.game.season, scope_ids, ended.timestamp())
            fans[part] = await fan_moves(games[part], shares)
        farm = {} if view.game.level is Level.MAJORS else await self.farm.games(connection, view, parts)
        return Recap(view, games, fans, farm)
