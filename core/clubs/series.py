"""Postseason series, and the bracket of them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from core.clubs.formats import CLUBS, ROW, Bracket, Format, Round
from core.clubs.schedule import Games, between_clubs, finished_before, last_day_of
from core.clubs.strength import Strengths
from core.games import Game, GameKind
from core.outcomes import Floats, Ints

Scores = Mapping[tuple[int, int], tuple[int, int]]  # Games won in a series, by its two rows.
_HOME_FIELD = {"H": 1, "A": -1, "N": 0}


def series_chance(gap: Floats, home_field: Floats | float, stage: Round, wins: int = 0, losses: int = 0) -> Floats:
    """Return the better seed's chance, given its lead in strength as log odds and the games already decided."""
    if max(wins, losses) >= stage.wins_needed:
        return np.full_like(gap, wins > losses)
    # Playing out the games that would not be needed changes no winner.
    more = np.zeros((len(stage.hosts) + 1, *np.shape(gap)))
    more[wins] = 1
    for host in stage.hosts[wins + losses :]:
        chance = expit(gap + home_field * _HOME_FIELD[host])
        more = more * (1 - chance) + np.roll(more, 1, axis=0) * chance
    return np.asarray(more[stage.wins_needed :].sum(axis=0))


class Series(NamedTuple):
    """The furthest series that a club has reached, from its side."""

    stage: Round
    opponent: int | None  # Unknown while it waits for one.
    wins: int
    losses: int
    chance: float


class October:
    """Exact odds once the field is set."""

    def __init__(
        self, day: date, games: Iterable[Game], fields: Sequence[Ints], shares: Floats, rules: Format, strong: Strengths
    ) -> None:
        """`fields` has each league's rows by seed, and `shares` every club's winning percentage."""
        games = [game for game in games if between_clubs(game) and game.kind is GameKind.POSTSEASON]
        played = [game for game in games if finished_before(game, day)]
        self.tonight = Games.of(game for game in games if last_day_of(game) == day)
        self._beat = Games.of(played).wins(np.array([1.0 * (game.home_score > game.away_score) for game in played]))
        self._fields, self._rules, self._strong = fields, rules, strong
        seed = np.zeros(len(CLUBS))
        for field in fields:
            seed[field] = np.arange(len(field))
        record = shares - np.arange(len(CLUBS)) * 1e-9
        self._hosts = [record[:, None] > record, *[seed[:, None] < seed] * (len(rules.rounds) - 1)]
        self._states: dict[tuple[int, int, int], Floats] = {}
        self._pairings = [self._pairings_of(depth) for depth in range(len(rules.rounds))]
        self._this_morning = self._through(np.full(len(self.tonight.ids), 0.5))

    def odds(self, chances: Floats, supposed: Scores | None = None) -> Floats:
        """Return every club's chances of the pennant and the title, given the home clubs' in tonight's games."""
        return self._through(chances, supposed)[[1, 0]]

    def series(self, club: int, chances: Floats) -> Series | None:
        """Return the series that the club is in, waits for, won tonight, or ended its season with."""
        row, through = ROW[club], self._through(chances)
        for depth, stage in enumerate(self._rules.rounds):
            for sides in self._pairings[depth]:
                for own, other in (sides, sides[::-1]):
                    if row in own and (len(own) == 1 or self._this_morning[depth + 1][row] == 1):
                        rivals = [rival for rival in other if len(other) == 1 or through[depth + 1][rival] == 1]
                        beat = self._beat + self.tonight.wins(chances)
                        wins, losses = int(beat[row, other].sum()), int(beat[other, row].sum())
                        return Series(stage, CLUBS[rivals[0]] if rivals else None, wins, losses, through[depth][row])
        return None

    def _pairings_of(self, depth: int) -> list[tuple[list[int], list[int]]]:
        """Return the rows that could meet in each series of a round."""
        if depth == 0:
            return [(self._fields[0].tolist(), self._fields[1].tolist())]
        nodes = [self._rules.bracket]
        for _ in range(depth - 1):
            nodes = [side for node in nodes if isinstance(node, tuple) for side in node]
        series = [node for node in nodes if isinstance(node, tuple)]
        return [(_rows(one, field), _rows(other, field)) for field in self._fields for one, other in series]

    def _through(self, chances: Floats, supposed: Scores | None = None) -> Floats:
        """Return each club's chance of getting past each round, indexed [rounds before the last, club]."""
        through = np.zeros((len(self._rules.rounds) + 1, len(CLUBS)))
        through[:, np.concatenate(self._fields)] = 1
        tonight, scores = {}, dict(supposed or {})
        scores |= {(rival, club): (losses, wins) for (club, rival), (wins, losses) in scores.items()}
        for home, away, chance in zip(self.tonight.home, self.tonight.away, chances.tolist(), strict=True):
            tonight[home, away], tonight[away, home] = chance, 1 - chance
        for depth in reversed(range(len(self._rules.rounds))):
            alive = through[depth + 1]
            through[depth] = alive
            for one, other in self._pairings[depth]:
                winning: Counter[int] = Counter()
                for club in filter(alive.__getitem__, one):
                    for rival in filter(alive.__getitem__, other):
                        if score := scores.get((club, rival)):
                            chance = float(self._from(depth, *score)[club, rival])
                        else:
                            chance = self._beats(depth, club, rival, tonight.get((club, rival)))
                        winning.update({club: alive[rival] * chance, rival: alive[club] * (1 - chance)})
                through[depth, list(winning)] *= list(winning.values())
        return through

    def _beats(self, depth: int, club: int, rival: int, tonight: float | None) -> float:
        wins, losses = int(self._beat[club, rival]), int(self._beat[rival, club])
        if tonight is None or max(wins, losses) >= self._rules.rounds[depth].wins_needed:
            return float(self._from(depth, wins, losses)[club, rival])
        won, lost = self._from(depth, wins + 1, losses), self._from(depth, wins, losses + 1)
        return float(tonight * won[club, rival] + (1 - tonight) * lost[club, rival])

    def _from(self, depth: int, wins: int, losses: int) -> Floats:
        """Return each club's chance against each other from one score in a series."""
        if (key := (depth, wins, losses)) not in self._states:
            mean, stage = self._strong.mean, self._rules.rounds[depth]
            home_field = np.where(self._hosts[depth], self._strong.home_field, -self._strong.home_field)
            # Two gaps, one standard deviation to either side, stand for the doubt about both clubs.
            gaps = mean[:, None] - mean + np.sqrt(2) * self._strong.doubt * np.array([-1, 1])[:, None, None]
            self._states[key] = series_chance(gaps, home_field, stage, wins, losses).mean(axis=0)
        return self._states[key]


def _rows(bracket: Bracket, field: Ints) -> list[int]:
    return (
        [int(field[bracket - 1])] if isinstance(bracket, int) else [r for side in bracket for r in _rows(side, field)]
    )
