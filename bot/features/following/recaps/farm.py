"""A minor leaguer's game: his line, his season at that level, and his odds of becoming a regular."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.features.following.game.view import GameView
from bot.features.prospects.finding import is_established, tier_odds
from bot.parameters import Parameters
from core.game_lines import GameLine
from core.games import GameKind
from core.outcomes import Line, PlayerRole
from core.people import SeasonLine
from core.prospects.prospect import Opinion
from core.prospects.tiers import TierOdds
from storage import facts
from storage.prospects import rankings_of_player


@dataclass(frozen=True)
class FarmGame:
    season: Line | None  # At this level. Known only on the day itself.
    rankings: Mapping[int, Opinion]  # By server.
    odds: Mapping[
        Opinion, tuple[TierOdds, TierOdds]
    ]  # Before and after. Empty for a major leaguer on a rehab assignment.

    def odds_in(self, scope_id: int) -> tuple[TierOdds, TierOdds] | None:
        return self.odds.get(self.rankings.get(scope_id, Opinion()))


@dataclass
class Farm:
    clock: Clock
    parameters: Parameters

    async def games(
        self, connection: AsyncConnection, view: GameView, parts: Collection[PlayerRole]
    ) -> dict[PlayerRole, FarmGame]:
        game, ids = view.game, {player_id for player_id, _ in parts}
        if game.kind is not GameKind.REGULAR:
            return {}
        # Whenever these are fetched, they stop at yesterday. So a game is added to them only on its own day.
        careers, is_today = await facts.past_lines(connection, ids), game.day >= self.clock.today()
        today = [line for line in await facts.season_games(connection, ids, game.season) if line.day == game.day]
        found = {}
        for part in parts:
            player, role = view.player(part[0]), part[1]
            if role not in player.roles:
                continue
            before = after = [row for row in careers if (row.player_id, row.role) == part]
            if is_today:
                for line in today:
                    if (line.player_id, line.role) == part and line.number < game.number:
                        before = _with_game(before, line)
                after = _with_game(before, view.lines[part])
            rankings = await rankings_of_player(connection, player.id)
            odds_of = partial(tier_odds, self.parameters.prospects, self.clock.today(), player, role)
            opinions = () if is_established(player, after, self.clock.today()) else {Opinion(), *rankings.values()}
            odds = {opinion: (odds_of(before, opinion), odds_of(after, opinion)) for opinion in opinions}
            season = Line.total(row.line for row in after if (row.season, row.level) == (game.season, game.level))
            found[part] = FarmGame(season if is_today else None, rankings, odds)
        return found


def _with_game(career: Sequence[SeasonLine], game: GameLine) -> list[SeasonLine]:
    stint = SeasonLine(game.player_id, game.role, game.season, game.line, game.level)
    same = [row for row in career if (row.season, row.level) == (game.season, game.level)]
    total = Line.total(row.line for row in (stint, *same))
    return [*(row for row in career if row not in same), structs.replace(stint, line=total)]
