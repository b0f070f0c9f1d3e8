"""A made-up game that shows a channel what its new follow will look like."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.clock import Clock
from bot.features.following.farm import farm_showings
from bot.features.following.follows import Followed
from bot.features.following.moments import Moment
from bot.features.following.recaps import Recap
from bot.features.following.showings import Box, box_of, lead_stat, showings
from bot.parameters import Parameters
from bot.seasons.directory import Directory
from bot.seasons.records import RecordBook
from bot.ui.caller import Caller
from core.games import Credit, Game, GameKind, GameLine, GameState, Play
from core.outcomes import Line, Outcome, Role
from core.people import Level, Player, Team
from core.stats import STATS, Stat
from storage.database import Database

_AFTER_REAL_GAMES = 9  # A game number that follows any played that day.


class Sample(NamedTuple):
    recap: Recap
    moment: Moment
    stat: Stat


@dataclass
class Samples:
    """Makes up a game for a new follow."""

    clock: Clock
    db: Database
    parameters: Parameters
    directory: Directory
    book: RecordBook

    async def sample_of(self, caller: Caller, followed: Followed) -> Sample | None:
        """Have the player, or the team's best-known one, hit a home run or strike someone out."""
        key = followed.follow.stat_key
        if not (player := _star(self.directory, followed.target, STATS[key].role if key else Role.HITTER)):
            return None
        role = STATS[key].role if key and STATS[key].role in player.roles else player.roles[0]
        part, box = (player.id, role), _made_up_game(self.clock, self.directory, player, role)
        async with self.db.read() as connection:
            in_majors = box.game.level is Level.MAJORS
            seasons = {part: await self.book.load_record(connection, caller, player, role)} if in_majors else {}
            farm = {} if in_majors else await farm_showings(self.clock, self.parameters, connection, box, [part])
        [showing] = showings(self.book, box, seasons, [(part, box.plays[0])])
        return Sample(Recap(box, {part: showing}, {}, farm), Moment(box.plays[0], showing), lead_stat(role, key))


def _star(directory: Directory, target: Team | Player, role: Role) -> Player | None:
    if isinstance(target, Player):
        return target
    club = (p for p in directory.players.values() if p.team_id == target.id and role in p.roles)
    return max(club, key=lambda player: (player.last_season, player.prominence), default=None)


def _made_up_game(clock: Clock, directory: Directory, player: Player, role: Role) -> Box:
    now, today, hits = clock.now(), clock.today(), role is Role.HITTER
    team = directory.teams.get(player.team_id or 0)
    outcome = Outcome.HOME_RUN if hits else Outcome.STRIKEOUT
    words = f"{player.name} {'homers to left field' if hits else 'gets a strikeout swinging'}."
    play = Play(0, player.id, player.id, outcome, 9, not hits, 1, 0, words, now)
    game = Game(
        *(-1, directory.season().year, today, 1, GameKind.REGULAR, GameState.FINAL, now, player.team_id or 0, 0),
        *("Home", "Visitors", 1, 0, team.level if team else player.level),
    )
    line = GameLine(
        *(game.id, player.id, role, game.season, today, _AFTER_REAL_GAMES, Line.of([outcome])),
        level=game.level,
        team_id=game.home_id,
        credits=(Credit(play.index, outcome, now.timestamp(), now.timestamp()),),
    )
    return box_of(directory, game, [play], [line], [player])
