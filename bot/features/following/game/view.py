"""A game as it is on record, with its people's names and its win probabilities."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property, lru_cache, partial

from bot.clock import baseball_day
from bot.features.following.stakes import RaceStakes
from bot.seasons.directory import Directory
from core.game_lines import GameLine
from core.game_night.course import Side, Step, course_of
from core.game_night.no_hitters import Bid, bids
from core.games import Game, Play
from core.outcomes import PlayerRole, Role
from core.people import Player, Team
from core.win_probability import Rules, WinProbability, WinProbabilityParameters


@dataclass(frozen=True, eq=False)
class GameView:
    game: Game
    teams: tuple[Team, Team]  # By `Side`.
    plays: Sequence[Play]
    lines: Mapping[PlayerRole, GameLine]  # In order of appearance.
    players: Mapping[int, Player]
    stakes: RaceStakes
    model: Callable[[], WinProbability]

    @cached_property
    def steps(self) -> list[Step]:
        return course_of(self.plays, self.model())

    @cached_property
    def bids(self) -> dict[tuple[int, int], Bid]:
        return bids(self.steps)

    @property
    def has_every_play(self) -> bool:
        """False if its feed died, and the result came from elsewhere."""
        return bool(self.plays) and len({(at.away_score, at.home_score) for at in (self.game, self.plays[-1])}) == 1

    def player(self, player_id: int) -> Player:
        return self.players.get(player_id) or Player(player_id, f"Player {player_id}")

    def side_of(self, part: PlayerRole, step: Step | None = None) -> Side:
        """Return whom he played for. A trade during a suspension can make that depend on the play."""
        if step:
            return step.batting if part[1] is Role.HITTER else step.batting.other
        return Side(self.lines[part].team_id == self.game.home_id)

    def time_of(self, play: Play | None = None) -> datetime:
        """Return when a play ended, by default the last."""
        play = play or (self.plays[-1] if self.plays else None)
        return (play and play.ended_at) or self.game.starts_at

    def day_of(self, moment: datetime) -> date:
        """Return the day on which that part of the game was played, which is later if it was suspended."""
        return max(self.game.day, baseball_day(moment))

    def actors_in(self, play: Play) -> list[PlayerRole]:
        """Return who made the play: the batter or the runners concerned, and the pitcher."""
        hitters = play.stole or play.put_out or play.scored if play.outcome is None else (play.batter_id, *play.stole)
        parts = [*((id_, Role.HITTER) for id_ in hitters), (play.pitcher_id, Role.PITCHER)]
        return [part for part in parts if part in self.lines]

    def parts_in(self, play: Play) -> list[PlayerRole]:
        """Return who made the play, and then who scored on it."""
        scorers = [(id_, Role.HITTER) for id_ in play.scored if (id_, Role.HITTER) in self.lines]
        return list(dict.fromkeys(self.actors_in(play) + scorers))


@dataclass
class GameViews:
    directory: Directory
    parameters: WinProbabilityParameters
    stakes: RaceStakes

    def __post_init__(self) -> None:
        self._model = lru_cache(100)(partial(WinProbability, self.parameters))

    def of(
        self, game: Game, plays: Sequence[Play] = (), lines: Sequence[GameLine] = (), met: Sequence[Player] = ()
    ) -> GameView:
        """Gather a game. `met` are the feed's people, of whom a newcomer is not yet in the directory."""
        named = (game.away_starter_id, game.home_starter_id, game.batter_id, game.pitcher_id)
        ids, known = {*named, *(line.player_id for line in lines)}, self.directory.players
        players = {player.id: player for player in met} | {id_: known[id_] for id_ in ids if id_ in known}
        away, home = (
            self.directory.teams.get(team_id) or Team(team_id, name, name, "")
            for team_id, name in zip(game.team_ids, (game.away_name, game.home_name), strict=True)
        )
        in_order = sorted(lines, key=lambda line: line.credits[0].key if line.credits else (len(plays), 0))
        by_part = {(line.player_id, line.role): line for line in in_order}
        model = partial(self._model, Rules.of(game), round(self.stakes.opening_chance(game), 2))
        return GameView(game, (away, home), plays, by_part, players, self.stakes, model)
