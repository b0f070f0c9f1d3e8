"""A minor leaguer's game: his line, his season at that level, and his odds of becoming a regular."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.features.following.showings import Box, Part
from bot.features.prospects.valuing import is_established, tier_odds
from bot.parameters import Parameters
from core.games import GameKind, GameLine
from core.outcomes import Line
from core.people import SeasonLine
from core.prospects.prospect import Opinion
from core.prospects.tiers import Odds
from storage import facts
from storage.prospects import rankings_of_player


@dataclass(frozen=True)
class FarmShowing:
    season: Line | None  # At this level. Known only on the day itself.
    rankings: Mapping[int, Opinion]  # By server.
    odds: Mapping[Opinion, tuple[Odds, Odds]]  # Before and after. Empty for a major leaguer on a rehab assignment.

    def odds_in(self, scope_id: int) -> tuple[Odds, Odds] | None:
        return self.odds.get(self.rankings.get(scope_id, Opinion()))


async def farm_showings(
    clock: Clock, parameters: Parameters, connection: AsyncConnection, box: Box, parts: Collection[Part]
) -> dict[Part, FarmShowing]:
    game, ids = box.game, {player_id for player_id, _ in parts}
    if game.kind is not GameKind.REGULAR:
        return {}
    # Whenever these are fetched, they stop at yesterday.
    careers = await facts.past_lines(connection, ids)
    earlier = [
        line
        for line in await facts.season_games(connection, ids, game.season)
        if line.day == game.day and line.number < game.number
    ]
    found = {}
    for part in parts:
        player, role = box.players[part[0]], part[1]
        if role not in player.roles:
            continue
        before = [row for row in careers if (row.player_id, row.role) == part]
        for line in earlier:
            if (line.player_id, line.role) == part:
                before = _with_game(before, line)
        after = _with_game(before, box.lines[part])
        rankings = await rankings_of_player(connection, player.id)
        odds = {
            opinion: (
                tier_odds(clock, parameters, player, role, before, opinion),
                tier_odds(clock, parameters, player, role, after, opinion),
            )
            for opinion in (() if is_established(player) else {Opinion(), *rankings.values()})
        }
        season = Line.total(row.line for row in after if (row.season, row.level) == (game.season, game.level))
        found[part] = FarmShowing(season if game.day == clock.today() else None, rankings, odds)
    return found


def _with_game(career: Sequence[SeasonLine], game: GameLine) -> list[SeasonLine]:
    stint = SeasonLine(game.player_id, game.role, game.season, game.line, game.level)
    same = [row for row in career if (row.season, row.level) == (game.season, game.level)]
    total = Line.total(row.line for row in (stint, *same))
    return [*(row for row in career if row not in same), structs.replace(stint, line=total)]
