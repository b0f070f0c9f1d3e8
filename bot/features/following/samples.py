"""A made-up play that shows a channel what its new follow will look like."""

import asyncio
from dataclasses import dataclass, replace

from msgspec import structs

from bot.clock import Clock
from bot.features.following.follows import Followed
from bot.features.following.game.interests import Interest
from bot.features.following.game.view import GameView, GameViews
from bot.features.following.plays.card import play_card
from bot.features.following.plays.choice import telling_of
from bot.features.following.plays.moments import Moment
from bot.features.following.recaps.card import for_server, recap_card
from bot.features.following.recaps.recap import Recap, Recapper
from bot.features.following.stakes import NoStakes
from bot.seasons.directory import Directory
from bot.ui.caller import Caller
from bot.ui.card import Card
from core.game_lines import Credit, GameLine, credited
from core.games import Game, GameKind, GameState, Play, Situation
from core.outcomes import Outcome, Role
from core.people import Level, Player, Team
from core.stats import STATS
from storage.database import Database
from storage.follows import Mode

_AFTER_REAL_GAMES = 9  # A game number that follows any played that day.
_FOOTER = "This is made up, and counts for nothing. Real posts also show the priors that fans have shared here."


@dataclass
class Samples:
    clock: Clock
    db: Database
    views: GameViews
    recapper: Recapper

    async def sample_of(self, caller: Caller, followed: Followed) -> Card | None:
        """Have the player, or the team's best-known one, hit a home run or strike someone out."""
        key, performances = followed.follow.stat_key, self.recapper.performances
        if not (player := _star(self.views.directory, followed.target, STATS[key].role if key else Role.HITTER)):
            return None
        role = STATS[key].role if key and STATS[key].role in player.roles else player.roles[0]
        part, view, interests = (player.id, role), self._made_up_game(player, role), (Interest(False, player.id, key),)
        seasons, farm, in_majors = {}, {}, view.game.level is Level.MAJORS
        async with self.db.read() as connection:
            if in_majors:
                # As this channel may see it, and with no milestone that might be taken for a real one.
                record = await performances.book.load_record(connection, caller, player, role)
                seasons[part] = replace(performances.season_of(record), is_whole=False, career=None)
            else:
                farm = await self.recapper.farm.games(connection, view, [part])
        his = performances.of(view, seasons, part)

        def write() -> Card:
            if in_majors and followed.follow.mode is not Mode.POSTGAME:
                return play_card(view, telling_of(view, view.steps[0], interests, {part: Moment(his)}))
            recap = Recap(view, {part: his}, farm=farm)
            return for_server(recap_card(recap, interests), recap, interests, caller.scope_id)

        card = await asyncio.to_thread(write)
        title = f"Sample post · {card.title}"
        return structs.replace(card, title=title, footer=_FOOTER, chart=None, buttons=(), private=True)

    def _made_up_game(self, player: Player, role: Role) -> GameView:
        now, today, directory = self.clock.now(), self.clock.today(), self.views.directory
        team, hits = directory.teams.get(player.team_id or 0), role is Role.HITTER
        outcome = Outcome.HOME_RUN if hits else Outcome.STRIKEOUT
        before = Situation(8, not hits, 1, home_score=0 if hits else 1)
        ids = (player.id, 0) if hits else (0, player.id)
        play = Play(0, *ids, outcome, 8, not hits, 1, 0, "", now, before=before, outs=1 if hits else 2, rbi=int(hits))
        game = Game(
            *(-1, directory.season().year, today, 1, GameKind.REGULAR, GameState.FINAL, now, player.team_id or 0, 0),
            *("Home", "Visitors", 1, 0, team.level if team else player.level),
        )
        scored = {"runs": 1, "rbi": 1} if hits else {"outs": 1}
        credit = structs.replace(Credit(play.index, outcome, now.timestamp(), now.timestamp()), **scored)
        line = GameLine(
            *(game.id, player.id, role, game.season, today, _AFTER_REAL_GAMES, credited([credit], role)),
            level=game.level,
            team_id=game.home_id,
            credits=(credit,),
        )
        return replace(self.views, stakes=NoStakes()).of(game, [play], [line], [player, Player(0, "the batter")])


def _star(directory: Directory, target: Team | Player, role: Role) -> Player | None:
    if isinstance(target, Player):
        return target
    club = (p for p in directory.players.values() if p.team_id == target.id and role in p.roles)
    return max(club, key=lambda player: (player.last_season, player.prominence), default=None)
