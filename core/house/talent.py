"""Each link's belief: a heavy-tailed prior from history, nudged by all else, and updated on its own results."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from core.belief import bayes
from core.house import links
from core.house.features import Features, Linear
from core.house.history import PA_A_GAME, History
from core.house.links import GAMES, PA, STARTS, Link
from core.house.parameters import InSeasonParameters
from core.house.preseason import Expected
from core.house.signs import Sign
from core.house.tally import CONTEXT, LATELY, LINKS, MONTH, SEASON, SIGNS, SUCCESSES, TRACKED_BY, TRIALS, Tally
from core.outcomes import Floats, Role

TAIL = 8.0  # The prior is Student's t with this many degrees of freedom, so a real breakout is believed sooner.
# With no facts at all he could be any major leaguer, or no major leaguer.
# The strikeout scale is held down because hitters who strike out more make most of it back in power.
_STRANGER_SCALE = {
    Role.HITTER: (0.22, 0.3, 0.4, 0.33, 0.16, 0.2, 0.4, 0.5, 0.5, 0.3),
    Role.PITCHER: (0.25, 0.25, 0.35, 0.15, 0.1, 0.03, 0.03, 0.3, 0.03, 0.3),
}


class LinkPrior(NamedTuple):
    """Log odds above the league in a neutral park, shaped (rows, links)."""

    centre: Floats
    scale: Floats


class Posterior(NamedTuple):
    """Candidate log odds above the league and their chances, shaped (rows, links, nodes)."""

    nodes: Floats
    weights: Floats

    def moments(self) -> tuple[Floats, Floats]:
        mean = np.vecdot(self.weights, self.nodes)
        return mean, np.vecdot(self.weights, np.square(self.nodes - mean[..., None]))


@cache
def _steps() -> tuple[Floats, Floats]:
    steps = np.linspace(-1.55, 1.55, 15)
    return 2.8 * np.sinh(steps), np.log(np.cosh(steps))


def glance(prior: LinkPrior, successes: Floats, tries: Floats, setting: Floats) -> tuple[Floats, Floats]:
    """Return roughly how far the results move each link, and the doubt left, by a conjugate update."""
    expected, precision = prior.centre + setting, prior.scale**-2.0
    move = _moved(successes, tries, expit(expected), precision)
    rate = expit(expected + move)
    return move, (precision + tries * (rate - rate * rate)) ** -0.5


def _moved(successes: Floats, tries: Floats, rate: Floats, precision: Floats) -> Floats:
    """Return log((k (1 - r) + P) / ((n - k) r + P)): `links.shrunken` with a ballast of P / (r (1 - r))."""
    shared = precision - successes * rate
    return np.asarray(np.log((successes + shared) / (tries * rate + shared)))


def update(prior: LinkPrior, successes: Floats, tries: Floats, setting: Floats) -> Posterior:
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


def use_features(role: Role, history: History, tally: Tally, share_played: Floats) -> Features:
    """Return what his manager seems to think, and whether he has moved between the rotation and the bullpen."""
    days, past = np.maximum(tally.day, 0), history.features
    trust = days / (days + 15)
    lately, month, season = (tally.use[:, view] for view in (LATELY, MONTH, SEASON))
    before, planned = PA_A_GAME[role] * np.exp(past["pa_a_game"]), history.opinions.starting(past["starting"])
    started = (season[:, STARTS] + 0.5 * planned) / (season[:, GAMES] + 0.5)
    starting = (lately[:, STARTS] + 0.2 * started) / (lately[:, GAMES] + 0.2)
    own = {
        "under_way": trust,
        "share_played": share_played,
        "workload": np.minimum(season[:, PA] / (3.2 * days + 10), 1.5),
        "unseen": trust * np.exp(-season[:, PA] / 10),
        "away": np.minimum(tally.idle, 30) / 30,
        "longer_games": np.log((month[:, PA] + 2 * before) / (month[:, GAMES] + 2) / before).clip(-1.5, 1.5),
        "starting_more_than_before": starting - past["starting"],
        "starting_more_than_planned": starting - planned,
        "starting_more_lately": starting - started,
    }
    return {
        **own,
        **{f"{name}_if_new": values * past["newness"] for name, values in own.items()},
        **{name: past[name] * trust for name in ("past_prime", "pa_a_game", "starting", "played_1_back")},
    }


def spread_features(history: History) -> Features:
    """Return the features of the prior's scale. Each is shaped (players, links)."""
    by_player = {name: history.features[name] for name in ("constant", "past_prime", "starting")}
    by_player["published"] = history.opinions.given
    return {
        **{name: np.broadcast_to(values[:, None], history.record.shape) for name, values in by_player.items()},
        "unknown": history.unknown,
        "record": np.tanh(2 * history.record) / 2,
    }


class Start(NamedTuple):
    """What no result of today changes. A row is a player, or a moment of one player's season."""

    prior: LinkPrior
    nudge: Floats  # From how he has been used, and from whatever else waits for the next day.
    heeding: Floats  # 0 for a stranger, who may be no major leaguer: each link hears only its own results.
    setting: Floats  # The league's log odds so far.
    sign_rates: Floats  # What is expected of him on each sign.
    sign_precision: Floats
    sign_worth: Floats


class Moves(NamedTuple):
    """How far his results have moved each link and each sign from what was expected, in log odds."""

    links: Floats
    signs: Floats
    tracked: Floats  # The share of his results that each sign saw.

    @classmethod
    def of(cls, start: Start, results: Floats) -> "Moves":
        rates = np.concatenate([expit(start.prior.centre + evidence(start, results)[2]), start.sign_rates], axis=1)
        precision = np.concatenate([start.prior.scale**-2.0, start.sign_precision], axis=1)
        moves = _moved(results[:, SUCCESSES], results[:, TRIALS], rates, precision)
        tracked = results[:, CONTEXT, SIGNS] / (results[:, TRIALS].take(TRACKED_BY, axis=1) + 1e-9)
        return cls(moves[:, LINKS], moves[:, SIGNS] * start.sign_worth, tracked)

    def inputs(self, usual_signs: Floats) -> Floats:
        """Return the `nudges`. A sign counts for what his results do not already say, so an untracked one is zero."""
        return np.concatenate([self.links, self.signs - self.tracked * self.links.dot(usual_signs)], axis=1)


def link_moves() -> list[str]:
    """Name the columns of `Moves.links`."""
    return [f"result:{link.name.lower()}" for link in Link]


def nudges() -> list[str]:
    """Name the columns of `Moves.inputs`."""
    return [*link_moves(), *(f"sign:{sign.name.lower()}" for sign in Sign)]


def evidence(start: Start, results: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each link's successes and trials, and the setting of league and parks that they came in."""
    tries = results[:, TRIALS, LINKS]
    return results[:, SUCCESSES, LINKS], tries, start.setting + results[:, CONTEXT, LINKS] / (tries + 1e-9)


def start_of(expected: Expected, scale: Floats, setting: Floats, sign_levels: Floats) -> Start:
    sign_rates = expit(expected.signs + sign_levels)
    setting = np.broadcast_to(setting, scale.shape)
    prior, heeding = LinkPrior(expected.links, scale), np.ones((len(scale), 1))
    precision = expected.sign_ballast * sign_rates * (1 - sign_rates)
    return Start(prior, np.zeros_like(scale), heeding, setting, sign_rates, precision, expected.sign_worth)


class Talent:
    def __init__(self, parameters: InSeasonParameters) -> None:
        self._spread = {name: np.array(weights) for name, weights in parameters.spread.items()}
        self._usual_signs = np.array([parameters.usual_signs[name] for name in link_moves()])
        self._nudges = np.array([parameters.nudges[name] for name in nudges()])
        self._overnight = np.array([parameters.overnight[name] for name in nudges()])
        self._use = Linear(parameters.use)
        self._doubt = {name: np.array(weights) for name, weights in parameters.doubt.items()}
        self._correlation = np.array(parameters.correlation)

    def scale(self, history: History) -> Floats:
        features = spread_features(history)
        return np.asarray(np.exp(sum(features[name] * weights for name, weights in self._spread.items())))

    def lasting_doubt(self, newness: Floats) -> Floats:
        """Return the variance that no results remove. Players with little record change more within a season."""
        return np.asarray(self._doubt["constant"] + np.outer(newness, self._doubt["newness"]))

    def morning(self, start: Start, use: Features, earlier: Floats, watched: Floats) -> Start:
        """Add the nudges that wait for the next day."""
        overnight = Moves.of(start, earlier).inputs(self._usual_signs) @ self._overnight
        return start._replace(nudge=self._use(use) * watched[:, None] + overnight)

    def posterior(self, start: Start, results: Floats) -> tuple[Floats, Floats]:
        """Return each link's mean and variance."""
        nudge = start.nudge + Moves.of(start, results).inputs(self._usual_signs).dot(self._nudges)
        return update(
            LinkPrior(start.prior.centre + nudge * start.heeding, start.prior.scale), *evidence(start, results)
        ).moments()

    def mixes(self, mean: Floats, variance: Floats, to_come: Floats, more_doubt: Floats) -> tuple[Floats, Floats]:
        """Return the rest of the season's mix of outcomes and the covariance of its true shares."""
        mix, slopes = links.mix_of(expected_log_odds(mean, variance, to_come))
        slopes *= np.sqrt(variance * self._doubt["posterior"] + more_doubt)[:, None, :]
        return mix, slopes @ self._correlation @ slopes.mT


def for_strangers(role: Role, start: Start, strangers: Floats, league: Floats) -> Start:
    """Give each player of whom nothing is on record a wide prior whose mean rate is the league's."""
    if not strangers.any():
        return start
    scale = np.array(_STRANGER_SCALE[role])
    centre = league - expected_log_odds(np.zeros_like(scale), scale**2 * TAIL / (TAIL - 2), league)
    unknown = strangers[:, None] > 0
    prior = LinkPrior(np.where(unknown, centre, start.prior.centre), np.where(unknown, scale, start.prior.scale))
    return start._replace(prior=prior, heeding=np.where(unknown, 0.0, 1.0))
