"""Each link's belief: a heavy-tailed prior from history, nudged by the other links, and updated on its own results."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from core.belief import bayes
from core.house import links
from core.house.history import History
from core.house.links import GAMES, PA, STARTS
from core.house.parameters import TalentParameters
from core.house.tally import Tally
from core.outcomes import Floats, Role

TAIL = 8.0  # The prior is Student's t with this many degrees of freedom, so a real breakout is believed sooner.
# With no facts at all he could be any major leaguer, or no major leaguer.
# The strikeout scale is held down because hitters who strike out more make most of it back in power.
_STRANGER_SCALE = {
    Role.HITTER: (0.22, 0.3, 0.4, 0.33, 0.16, 0.2, 0.4, 0.5, 0.5, 0.3),
    Role.PITCHER: (0.25, 0.25, 0.35, 0.15, 0.1, 0.03, 0.03, 0.3, 0.03, 0.3),
}


class Prior(NamedTuple):
    """Log odds above the league in a neutral park, shaped (rows, links)."""

    centre: Floats
    scale: Floats


class Posterior(NamedTuple):
    """Candidate log odds above the league and their chances, shaped (rows, links, nodes)."""

    nodes: Floats
    weights: Floats

    def moments(self) -> tuple[Floats, Floats]:
        mean = np.einsum("...n,...n->...", self.weights, self.nodes)
        return mean, np.einsum("...n,...n->...", self.weights, (self.nodes - mean[..., None]) ** 2)


@cache
def _steps() -> tuple[Floats, Floats]:
    steps = np.linspace(-1.55, 1.55, 15)
    return 2.8 * np.sinh(steps), np.log(np.cosh(steps))


def glance(prior: Prior, successes: Floats, tries: Floats, setting: Floats) -> tuple[Floats, Floats]:
    """Return roughly how far the results move each link, and the doubt left, by a conjugate update."""
    rate = expit(prior.centre + setting)
    ballast = 1 / (prior.scale**2 * rate * (1 - rate))
    move = links.shrunken(successes, tries, rate, ballast)
    moved = expit(prior.centre + setting + move)
    return move, 1 / np.sqrt(1 / prior.scale**2 + tries * moved * (1 - moved))


def update(prior: Prior, successes: Floats, tries: Floats, setting: Floats) -> Posterior:
    """Update on results that came in a `setting` of league and parks. Nodes go where the posterior will be."""
    move, doubt = glance(prior, successes, tries, setting)
    steps, log_widths = _steps()
    offsets = move[..., None] + doubt[..., None] * steps
    log_prior = log_widths - (TAIL + 1) / 2 * np.log1p((offsets / prior.scale[..., None]) ** 2 / TAIL)
    log_odds = offsets + (prior.centre + setting)[..., None]
    log_likelihood = successes[..., None] * log_odds - tries[..., None] * np.log1p(np.exp(log_odds))
    return Posterior(offsets + prior.centre[..., None], np.exp(bayes(log_prior, log_likelihood)[0]))


def expected_log_odds(mean: Floats, variance: Floats, setting: Floats) -> Floats:
    """Return the log odds of the mean rate, which is nearer one half than the mean of the log odds is."""
    return mean + setting + variance * (0.5 - expit(mean + setting))


def signs(role: Role, history: History, use: Tally, share_played: Floats) -> Floats:
    """Return what his manager seems to think: features of how he has been used this season."""
    days = np.maximum(use.day, 0)
    trust = days / (days + 15)
    season, month = use.use[:, -1], use.use[:, -2]
    usual = 3.3 if role is Role.HITTER else 8.0
    before = usual * np.exp(history.pace[:, 0])
    pace_change = np.log((month[:, PA] + 2 * before) / (month[:, GAMES] + 2) / before).clip(-1.5, 1.5)
    start_change = (month[:, STARTS] + 0.5 * history.pace[:, 1]) / (month[:, GAMES] + 0.5) - history.pace[:, 1]
    workload = np.minimum(season[:, PA] / (3.2 * days + 10), 1.5)
    unseen = trust * np.exp(-season[:, PA] / 10)
    away = np.minimum(use.idle, 30) / 30
    own = np.column_stack([trust, share_played, workload, unseen, away, pace_change, start_change])
    others = [history.years_past_prime, history.pace[:, 0], history.pace[:, 1], history.time[:, 3]]
    return np.column_stack([own, own * history.newness[:, None], np.column_stack(others) * trust[:, None]])


def nudges(prior: Prior, tally: Tally, signs: Floats, so_far: Floats) -> Floats:
    """Return the features that shift each link's prior: how the other links' results have moved them, and his use."""
    move, _ = glance(prior, tally.successes, tally.tries, so_far + tally.park)
    return np.column_stack([move, signs])


class Talent:
    def __init__(self, parameters: TalentParameters) -> None:
        self._preseason = np.array(parameters.preseason)
        self._spread = np.array(parameters.spread)
        self._in_season = np.array(parameters.in_season)
        self._doubt = np.array(parameters.doubt)
        self._correlation = np.array(parameters.correlation)

    def prior(self, history: History) -> Prior:
        return Prior(history.talent @ self._preseason, np.exp(np.einsum("pfl,fl->pl", history.spread, self._spread)))

    def nudged(self, prior: Prior, tally: Tally, signs: Floats, so_far: Floats) -> Prior:
        return Prior(prior.centre + nudges(prior, tally, signs, so_far) @ self._in_season, prior.scale)

    def newcomers_doubt(self, history: History) -> Floats:
        """Return the variance to add for players with little record, who also change more within a season."""
        return np.outer(history.newness, self._doubt[2])

    def believe(
        self, prior: Prior, tally: Tally, so_far: Floats, to_come: Floats, more_doubt: Floats | float = 0.0
    ) -> tuple[Floats, Floats]:
        """Return the rest of the season's mix of outcomes and the covariance of its true shares."""
        mean, variance = update(prior, tally.successes, tally.tries, so_far + tally.park).moments()
        mix, slopes = links.mix_of(expected_log_odds(mean, variance, to_come))
        slopes *= np.sqrt(variance * self._doubt[0] + self._doubt[1] + more_doubt)[:, None, :]
        return mix, slopes @ self._correlation @ slopes.transpose(0, 2, 1)


def for_strangers(role: Role, prior: Prior, strangers: Floats, league: Floats) -> Prior:
    """Give each player of whom nothing is on record a wide prior whose mean rate is the league's."""
    if not strangers.any():
        return prior
    scale = np.array(_STRANGER_SCALE[role])
    centre = league - expected_log_odds(np.zeros_like(scale), scale**2 * TAIL / (TAIL - 2), league)
    unknown = strangers[:, None] > 0
    return Prior(np.where(unknown, centre, prior.centre), np.where(unknown, scale, prior.scale))
