"""A finished game, worked out once and then read by each channel that follows a part of it."""

import asyncio
import heapq
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.features.following.fan_moves import FanMove, fan_moves, load_shares
from bot.features.following.farm import FarmShowing, farm_showings
from bot.features.following.showings import Box, Part, Showing, lead_stat, seasons_at, showings
from bot.parameters import Parameters
from bot.seasons.directory import Directory
from bot.seasons.records import RecordBook
from core.people import Level
from core.stats import Stat
from storage.follows import Follow

_PRIORS_SHOWN = 3
_REAL_EDGE = 1.05


class Interest(NamedTuple):
    """A team or a player that a recap is about, and the stat to lead with."""

    is_team: bool
    target_id: int
    stat_key: str | None


Rows = tuple[tuple[Part, Stat], ...]


@dataclass(frozen=True)
class Recap:
    box: Box
    showings: Mapping[Part, Showing]
    fans: Mapping[Part, Mapping[int, Sequence[FanMove]]]  # By server.
    farm: Mapping[Part, FarmShowing]

    def gainers(self, scope_id: int, rows: Rows) -> list[FanMove]:
        """Return the server's priors that most outdid the house in foreseeing this game."""
        moves = (move for part, _ in rows for move in self.fans.get(part, {}).get(scope_id, ()))
        gained = (move for move in moves if move.edge >= _REAL_EDGE)
        return heapq.nlargest(_PRIORS_SHOWN, gained, key=lambda move: (move.edge, -move.prior.id))


def interests_of(follows: Iterable[Follow]) -> tuple[Interest, ...]:
    return tuple(Interest(follow.is_team, follow.target_id, follow.stat_key) for follow in follows)


def rows_for(box: Box, interests: Iterable[Interest]) -> Rows:
    """Return whose lines a recap shows, each in one stat. A player's own stat comes before his team's."""
    chosen = {(interest.is_team, interest.target_id): interest.stat_key for interest in interests}
    rows = []
    for part, line in box.lines.items():
        if keys := [chosen[name] for name in ((False, line.player_id), (True, line.team_id or 0)) if name in chosen]:
            rows.append((part, lead_stat(line.role, keys[0] or keys[-1])))
    return tuple(rows)


@dataclass
class Recapper:
    """Works out what a game did."""

    clock: Clock
    parameters: Parameters
    directory: Directory
    book: RecordBook

    async def work_out_recap(
        self, connection: AsyncConnection, box: Box, rows: Collection[tuple[Part, Stat]], scope_ids: Collection[int]
    ) -> Recap:
        parts, ended = list(dict.fromkeys(part for part, _ in rows)), box.time_of()
        seasons = await seasons_at(self.directory, self.book, connection, box, parts, ended)
        farm = (
            {}
            if box.game.level is Level.MAJORS
            else await farm_showings(self.clock, self.parameters, connection, box, parts)
        )

        def weigh(part: Part) -> Showing:
            [showing] = showings(self.book, box, seasons, [(part, None)])
            if showing.records:  # Ranges are worked out on first use, which would make the card one long step.
                _ = [each.expected for row, stat in rows if row == part for each in showing.projections(stat)]
            return showing

        shown, fans = {}, {}
        for part in parts:
            shown[part] = await asyncio.to_thread(weigh, part)
            if part in seasons:
                shares = await load_shares(connection, [part], box.game.season, scope_ids, ended.timestamp())
                fans[part] = await fan_moves(shown[part], shares)
        return Recap(box, shown, fans, farm)
