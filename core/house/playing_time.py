"""How much more a player will play: the chance of each pace, in plate appearances for each of his club's games."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from core.house import links
from core.house.history import History
from core.house.links import GAMES, PA, STARTS, Link
from core.house.parameters import TimeParameters
from core.house.talent import Prior, glance
from core.house.tally import USE_DAYS, Tally
from core.outcomes import Floats, Role
from core.people import RosterStatus
from core.projection import MAX_PA, PlayingTime

# The games that a listed player has yet to miss, on average. These are judgements: no history of rosters was at hand.
GAMES_MISSED = {
    RosterStatus.SHORT_INJURY: 20.0,
    RosterStatus.LONG_INJURY: 90.0,
    RosterStatus.MINORS: 70.0,
    RosterStatus.INACTIVE: 300.0,
}
_USUAL_REST = {Role.HITTER: 1.0, Role.PITCHER: 4.0}  # Days.
_STRANGER_PACE = {Role.HITTER: (3.2, 0.9), Role.PITCHER: (2.6, 1.3)}  # The mean and spread, for one with no facts.
_QUALITY = {  # Roughly what each link is worth to his club.
    Role.HITTER: {Link.STRIKEOUT: -1.4, Link.WALK: 0.7, Link.HOME_RUN: 1.1, Link.HIT: 2.7},
    Role.PITCHER: {Link.STRIKEOUT: 2.5, Link.WALK: -1.1, Link.HOME_RUN: -1.5, Link.HIT: -2.0},
}


@cache
def paces(role: Role) -> Floats:
    if role is Role.HITTER:
        return np.concatenate([[0, 0.1], np.arange(1, 16) * 0.25, [4, 4.15, 4.3, 4.45, 4.6, 4.85, 5.5]])
    return np.concatenate([[0, 0.1], np.arange(1, 11) * 0.22, np.arange(2.5, 6.1, 0.35), [6.8, 8.5, 13, 26]])


def shared_out(values: Floats, role: Role) -> Floats:
    """Share each value between the two paces beside it, keeping its mean. The result has one more axis."""
    nodes = paces(role)
    place = np.interp(values, nodes, np.arange(len(nodes)))
    return np.asarray(np.maximum(1 - np.abs(place[..., None] - np.arange(len(nodes))), 0))


def features(role: Role, history: History, prior: Prior, use: Tally, so_far: Floats, games_left: Floats) -> Floats:
    move, _ = glance(prior, use.successes, use.tries, so_far + use.park)
    days = np.maximum(use.day, 0)[:, None]
    scales = np.array(USE_DAYS)
    per_day = use.use / (-scales * np.expm1(-days / scales) + 1)[:, :, None]
    per_game = use.use[:, 1:3] / (use.use[:, 1:3, GAMES, None] + 0.05)
    worth = np.zeros(links.LINK_COUNT)
    worth[list(_QUALITY[role])] = list(_QUALITY[role].values())
    idle = use.idle[:, None]
    return np.column_stack(
        [
            history.time,
            prior.centre @ worth,
            move @ worth,
            np.minimum(per_day[:, :, PA], 8) / 2,
            np.minimum(per_day[:, 1:, GAMES], 1.2) * 2,
            np.log1p(np.minimum(per_game[:, :, PA], 30)),
            per_game[:, :, STARTS],
            np.exp(-idle / [2, 6, 25]),
            np.exp(-days / [4, 25]),
            np.exp(-use.use[:, -1, PA] / 10),
            games_left / 81,
            np.exp(-games_left / 12),
        ]
    )


def network(inputs: Floats, hidden: Floats, output: Floats) -> tuple[Floats, Floats]:
    """Return the hidden layer and the chance of each pace."""
    layer = np.tanh(inputs @ hidden[:-1] + hidden[-1])
    scores = layer @ output[:-1] + output[-1]
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    return layer, chances / chances.sum(axis=1, keepdims=True)


class Timekeeper:
    def __init__(self, role: Role, parameters: TimeParameters) -> None:
        self._role = role
        self._hidden, self._output = np.array(parameters.hidden), np.array(parameters.output)

    def excused(self, use: Tally, statuses: Sequence[RosterStatus], watched: Floats) -> Tally:
        """Overlook an absence that the roster already explains, or that may be only a gap in the record."""
        known = np.array([status is not RosterStatus.UNKNOWN for status in statuses]) | (watched == 0)
        rest = np.where(use.use[:, -1, PA] > 0, _USUAL_REST[self._role], 0)
        return use.rewound(np.maximum(use.idle - rest, 0) * known)

    def predict(
        self, inputs: Floats, games_left: Floats, today: Floats, statuses: Sequence[RosterStatus], strangers: Floats
    ) -> PlayingTime:
        nodes = paces(self._role)
        _, chances = network(inputs, self._hidden, self._output)
        if strangers.any():
            mean, sd = _STRANGER_PACE[self._role]
            vague = np.exp(-(((nodes - mean) / sd) ** 2) / 2) * np.gradient(nodes)
            chances[strangers > 0] = vague / vague.sum()
        for row, status in enumerate(statuses):
            if status is RosterStatus.ACTIVE:
                # The network's "never again" is mostly players who are on no roster.
                chances[row, 0] *= max(np.exp(-games_left[row] / 10), 0.02)
                chances[row] /= chances[row].sum()
            elif status in GAMES_MISSED:
                chances[row] = self._after_absence(chances[row], games_left[row] / GAMES_MISSED[status])
        pa = np.clip(np.rint(nodes * games_left[:, None] - today[:, None]), 0, MAX_PA)
        return PlayingTime(pa.astype(np.int64), chances)

    def _after_absence(self, chances: Floats, returns: float) -> Floats:
        """Allow for a wait that is as likely to end on any day. `returns` is the games left over its mean length."""
        edges = np.linspace(0, 1, 9)
        still_out = np.exp(-returns * edges)
        shares = np.append(1 - (edges[:-1] + edges[1:]) / 2, 0)
        weights = np.append(-np.diff(still_out), still_out[-1])
        moved = shared_out(np.outer(shares, paces(self._role)), self._role)
        return np.asarray(np.einsum("s,p,spn->n", weights, chances, moved))
