"""A made-up game that shows a channel what its new follow will look like."""

from typing import NamedTuple

from bot.app import App
from bot.services.caller import Caller
from bot.services.facts import load_record
from bot.services.following.farm import farm_showings
from bot.services.following.follows import Followed
from bot.services.following.moments import Moment
from bot.services.following.recaps import Recap
from bot.services.following.showings import Box, box_of, lead_stat, showings
from core.games import Game, GameKind, GameLine, GameState, Play, Turn
from core.outcomes import Line, Outcome, Role
from core.people import Level, Player, Team
from core.stats import STATS, Stat

_AFTER_REAL_GAMES = 9  # A game number that follows any played that day.


class Sample(NamedTuple):
    recap: Recap
    moment: Moment
    stat: Stat


async def sample_of(app: App, caller: Caller, followed: Followed) -> Sample | None:
    """Have the player, or the team's best-known one, hit a home run or strike someone out."""
    key = followed.follow.stat_key
    if not (player := _star(app, followed.target, STATS[key].role if key else Role.HITTER)):
        return None
    role = STATS[key].role if key and STATS[key].role in player.roles else player.roles[0]
    part, box = (player.id, role), _made_up_game(app, player, role)
    async with app.db.read() as connection:
        in_majors = box.game.level is Level.MAJORS
        seasons = {part: await load_record(app, connection, caller, player, role)} if in_majors else {}
        farm = {} if in_majors else await farm_showings(app, connection, box, [part])
    [showing] = showings(app, box, seasons, [(part, box.plays[0])])
    return Sample(Recap(box, {part: showing}, {}, farm), Moment(box.plays[0], showing), lead_stat(role, key))


def _star(app: App, target: Team | Player, role: Role) -> Player | None:
    if isinstance(target, Player):
        return target
    club = (p for p in app.directory.players.values() if p.team_id == target.id and role in p.roles)
    return max(club, key=lambda player: (player.last_season, player.prominence), default=None)


def _made_up_game(app: App, player: Player, role: Role) -> Box:
    now, today, hits = app.clock.now(), app.today(), role is Role.HITTER
    team = app.directory.teams.get(player.team_id or 0)
    outcome = Outcome.HOME_RUN if hits else Outcome.STRIKEOUT
    words = f"{player.name} {'homers to left field' if hits else 'gets a strikeout swinging'}."
    play = Play(0, player.id, player.id, outcome, 9, not hits, 1, 0, words, now)
    game = Game(
        *(-1, app.season().year, today, 1, GameKind.REGULAR, GameState.FINAL, now, player.team_id or 0, 0),
        *("Home", "Visitors", 1, 0, team.level if team else player.level),
    )
    line = GameLine(
        *(game.id, player.id, role, game.season, today, _AFTER_REAL_GAMES, Line.of([outcome])),
        level=game.level,
        team_id=game.home_id,
        turns=(Turn(play.index, outcome, now.timestamp(), now.timestamp()),),
    )
    return box_of(app, game, [play], [line], [player])
