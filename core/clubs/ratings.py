"""What the house's projection of each player is worth to his club."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from core.clubs.formats import CLUBS, ROW
from core.outcomes import Floats, Line, Role
from core.outlook import Outlook
from core.people import Player, Season, SeasonLine

_RUNS = Line(so=-27, bb=31, ibb=17, hbp=33, single=46, double=76, triple=104, hr=140, out=-26, sf=-5, sh=-15, ci=30)
_COMMAND = Line(so=100, bb=-100)
_PA_A_GAME = 38  # A club's in a game.
_LAST_RATED = timedelta(days=10)
_FIELDING_BALLAST = 2500  # Balls in play.
_RUNS_A_HIT = 0.75
# A hitter's edge by his side and the starter's hand, in units of the usual left-hander's loss against a left-hander.
_PLATOON = {("L", "L"): -1.0, ("L", "R"): 0.3, ("R", "L"): 0.55, ("R", "R"): -0.25}


class Projected(NamedTuple):
    player: Player
    role: Role
    pace: float  # Plate appearances for each of his club's games.
    mix: Floats
    banked: Line

    @classmethod
    def of(cls, player: Player, role: Role, outlook: Outlook, games_left: int) -> "Projected":
        """Keep what a rating needs of an outlook. `games_left` is his club's, as the outlook counted them."""
        return cls(player, role, outlook.time.mean / max(games_left, 1), outlook.mix, outlook.banked)


class Rating(NamedTuple):
    """One player in one role."""

    runs: float  # A game, above average, if he took every PA.
    pace: float  # The PA that he is expected to get for each of his club's games.
    command: float = 0.0  # A pitcher's strikeouts less walks in a game, above average.
    starting: float = 0.0  # The share of a pitcher's games that he starts.
    hand: str = ""
    club: int | None = None


_STAND_INS = {Role.HITTER: Rating(-1.0, 0.5), Role.PITCHER: Rating(-0.6, 0.5, -1.5)}  # For a player just called up.


class ClubRating(NamedTuple):
    """What a club brings to a game, or to an average one of those to come."""

    batting: float
    regulars: float  # Its hitters' mean pace. Those who play most also field and run best.
    platoon: float
    starter: float
    starter_command: float
    starter_pace: float  # A starter who is trusted with more is better than his rates, and spares the bullpen.
    bullpen: float
    bullpen_command: float
    fielding: float  # Runs a game saved on balls in play.


@dataclass(frozen=True, eq=False)
class Ratings:
    players: dict[tuple[int, Role], Rating]
    usual: list[ClubRating]  # By club, weighting its players by the playing time that they have to come.
    used: Floats  # By club: the runs a game that today's ratings give the players whom it has used so far.

    def side(self, club: int, lineup: Sequence[int], starter_id: int, facing_id: int) -> ClubRating:
        """Return a club as it takes the field. Its usual players stand in for what is not yet posted."""
        side = self.usual[ROW[club]]
        if starter_id:
            starter = self._of(starter_id, Role.PITCHER)
            side = side._replace(starter=starter.runs, starter_command=starter.command, starter_pace=starter.pace)
        # A pitcher who bats is left out, as the other side's is.
        batting = [id_ for id_ in lineup if id_ != starter_id or (id_, Role.HITTER) in self.players]
        if hitters := [self._of(id_, Role.HITTER) for id_ in batting]:
            facing = self._of(facing_id, Role.PITCHER).hand
            rows = [(hitter.runs, hitter.pace, _PLATOON.get((hitter.hand, facing), 0.0)) for hitter in hitters]
            runs, pace, platoon = (sum(column) / len(rows) for column in zip(*rows, strict=True))
            side = side._replace(batting=runs, regulars=pace, platoon=platoon)
        return side

    def _of(self, player_id: int, role: Role) -> Rating:
        return self.players.get((player_id, role), _STAND_INS[role])


def rating_day(day: date, season: Season) -> date:
    """Return the morning to project players from. Playing time says little in the last days, and nothing after them."""
    return min(day, season.last_day - _LAST_RATED)


def rate(projected: Sequence[Projected], stints: Iterable[SeasonLine]) -> Ratings:
    """`stints` are this season's lines so far, one for each player and club.

    Parks are left in: what one adds to a club's hitters it takes from its pitchers.
    """
    found: dict[tuple[int, Role], Rating] = {}
    for role in Role:
        if group := [each for each in projected if each.role is role]:
            found |= _rate_role(group, role)
    return add_up(found, stints)


def _rate_role(group: Sequence[Projected], role: Role) -> dict[tuple[int, Role], Rating]:
    pitching = role is Role.PITCHER
    paces = np.array([each.pace for each in group])
    worth = np.array([_RUNS.counts * (-1 if pitching else 1), _COMMAND.counts * pitching]).T * _PA_A_GAME / 100
    values = np.array([each.mix for each in group]) @ worth
    values -= np.average(values, axis=0, weights=paces * [each.player.team_id in ROW for each in group] + 1e-12)
    ratings = {}
    for (player, _, pace, _, banked), (runs, command) in zip(group, values.tolist(), strict=True):
        # Before he has pitched, only a starter's workload marks him as one.
        starts = banked.starts + min(max(pace - 1.6, 0), 1)
        starting = pitching * starts / (banked.games + 1)
        hand = player.throws if pitching else player.bats
        ratings[player.id, role] = Rating(runs, pace, command, starting, hand, player.team_id)
    return ratings


def add_up(players: dict[tuple[int, Role], Rating], stints: Iterable[SeasonLine]) -> Ratings:
    stints = [stint for stint in stints if stint.team_id in ROW]
    members: dict[tuple[int | None, Role], list[Rating]] = {}
    for (_, role), rating in players.items():
        members.setdefault((rating.club, role), []).append(rating)
    usual = []
    for club, fielding in zip(CLUBS, _fielding(stints).tolist(), strict=True):
        hitters, pitchers = (members.get((club, role), []) for role in Role)
        lineup = _blend(hitters, [hitter.pace for hitter in hitters], Role.HITTER)
        rotation = _blend(pitchers, [pitcher.pace * pitcher.starting for pitcher in pitchers], Role.PITCHER)
        pen = _blend(pitchers, [pitcher.pace * (1 - pitcher.starting) for pitcher in pitchers], Role.PITCHER)
        starters = rotation.runs, rotation.command, rotation.pace
        usual.append(ClubRating(lineup.runs, lineup.pace, 0.0, *starters, pen.runs, pen.command, fielding))
    used = np.zeros(len(CLUBS))
    for role in Role:
        rated = [stint for stint in stints if stint.role is role and (stint.player_id, role) in players]
        runs = _by_club(rated, [stint.line.pa * players[stint.player_id, role].runs for stint in rated])
        used += runs / np.maximum(_by_club(rated, [stint.line.pa for stint in rated]), 1)
    return Ratings(players, usual, used)


def _blend(group: Sequence[Rating], pa: Sequence[float], role: Role) -> Rating:
    """Average a group by playing time. A call-up has a small share, which grows as the others' time is lost."""
    rows = [(rating.runs, rating.pace, rating.command) for rating in (*group, _STAND_INS[role])]
    return Rating(*np.average(rows, axis=0, weights=[*pa, 2.0]).tolist())


def _fielding(stints: Sequence[SeasonLine]) -> Floats:
    pitched = [stint for stint in stints if stint.role is Role.PITCHER]
    hits = _by_club(pitched, [stint.line.hits - stint.line.hr for stint in pitched])
    in_play = hits + _by_club(pitched, [stint.line.out + stint.line.sf for stint in pitched])
    saved = in_play * hits.sum() / max(in_play.sum(), 1) - hits
    return np.asarray(27 * _RUNS_A_HIT * saved / (in_play + _FIELDING_BALLAST))


def _by_club(stints: Sequence[SeasonLine], values: Sequence[float]) -> Floats:
    rows = np.array([ROW[stint.team_id or 0] for stint in stints], dtype=np.int64)
    return np.bincount(rows, np.array(values, dtype=np.float64), len(CLUBS)).astype(np.float64)
