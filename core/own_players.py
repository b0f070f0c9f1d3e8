"""The house's view of a server's own player, who may be a professional abroad or a softball shortstop.

For each kind of league, its level is Dirichlet about that kind's usual mix of outcomes, and each player's mix is
Dirichlet about the level. The server's other players teach the level, and everyone's results say which kind it is.
The figures are judgments, chosen to be wide: there is no record of such leagues to fit them on.
"""

from collections.abc import Sequence
from math import log, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, softmax

from core.belief import Hump
from core.outcomes import OUTCOME_COUNT, OUTS_PER_OUTCOME, Floats, Line, Role
from core.outlook import Outlook
from core.projection import PlayingTime, Rate
from core.stats import STATS

_LONG_SEASON = 300  # Plate appearances. Amateurs hardly ever have so many.
_USUALLY = 0.95  # How often a season's length tells the kind of league.
_LIKE_SEASONS = 2.5  # Players whose seasons differ by more than this factor are in different leagues.
_COUNTED = {
    Role.HITTER: {"r": "runs", "rbi": "rbi", "sb": "sb"},
    Role.PITCHER: {"era": "earned_runs", "w": "wins", "sv": "saves"},
}
_RARE_WORTH = 0.3  # Steals and saves differ far more between players than hits do.


class _League(NamedTuple):
    usual: Line  # A thousand plate appearances.
    level_worth: float  # How many plate appearances `usual` is worth, as a guess at this league's level.
    player_worth: float  # How many the level is worth, as a guess at one player.


_PROFESSIONAL = _League(
    Line(205, 80, 4, 11, 148, 44, 4, 29, 462, 7, 5, 1, runs=120, rbi=115, sb=16, earned_runs=110, wins=13, saves=6),
    level_worth=400,
    player_worth=250,
)
_AMATEUR = _League(
    Line(130, 90, 3, 12, 240, 55, 14, 18, 418, 14, 5, 1, runs=220, rbi=190, sb=25, earned_runs=180, wins=16, saves=3),
    level_worth=15,
    player_worth=45,
)


def is_amateur(season_pa: int | None) -> bool:
    return season_pa is not None and season_pa < _LONG_SEASON


def share_a_league(season_pa: int, other_season_pa: int) -> bool:
    return max(season_pa, other_season_pa) <= _LIKE_SEASONS * min(season_pa, other_season_pa)


def own_outlook(role: Role, season_pa: int, line: Line, others: Sequence[Line]) -> Outlook:
    """Return the outlook for a player with this line so far, given the lines of the others in the league."""
    professional = 1 - _USUALLY if is_amateur(season_pa) else _USUALLY
    log_chances, posteriors = [log(professional), log(1 - professional)], []
    for kind, league in enumerate((_PROFESSIONAL, _AMATEUR)):
        start = np.array(league.usual, dtype=np.float64) * league.level_worth / league.usual.pa
        # n PA of one player say as much about the level as n k / (n + k) PA of many, for k = player_worth.
        shares = np.array([league.player_worth / (other.pa + league.player_worth) for other in others])
        taught = shares @ np.reshape(others, (len(others), len(line)))
        level = start + taught
        level_worth = _outcomes(level).sum()
        prior = level / level_worth / (1 / level_worth + 1 / league.player_worth)
        log_chances[kind] += _log_chance(start, taught) + _log_chance(prior, np.array(line))
        posteriors.append((prior, prior + np.array(line)))
    weights = softmax(log_chances)

    worths = np.array([_outcomes(posterior).sum() for _, posterior in posteriors])
    mixes = np.array([_outcomes(posterior) for _, posterior in posteriors]) / worths[:, None]
    mix = weights @ mixes
    covariance = sum(
        weight * ((np.diag(each) - np.outer(each, each)) / (worth + 1) + np.outer(each - mix, each - mix))
        for weight, each, worth in zip(weights, mixes, worths, strict=True)
    )
    rates = {
        key: Rate((_rate(key, field, line, [prior for prior, _ in posteriors], weights),))
        for key, field in _COUNTED[role].items()
    }
    return Outlook(mix, np.asarray(covariance), PlayingTime.fixed(season_pa, line.pa), line, rates)


def _outcomes(counts: Floats) -> Floats:
    return counts[:OUTCOME_COUNT]


def _log_chance(prior: Floats, seen: Floats) -> float:
    """The Dirichlet-multinomial chance of a sequence: B(prior + seen) / B(prior)."""
    before, after = _outcomes(prior), _outcomes(prior + seen)
    return float((gammaln(after) - gammaln(before)).sum() - gammaln(after.sum()) + gammaln(before.sum()))


def _rate(key: str, field: str, line: Line, priors: Sequence[Floats], weights: Floats) -> Hump:
    """Gamma-Poisson in each kind of league: mean = count / exposure, variance = dispersion * mean / exposure."""
    stat, share = STATS[key], _RARE_WORTH if key in ("sb", "sv") else 1.0
    totals = share * np.array(priors) + np.array(line)
    outcomes = totals[:, :OUTCOME_COUNT]
    exposures = outcomes.sum(axis=1) if stat.is_count else outcomes @ OUTS_PER_OUTCOME / 27
    means = np.minimum(totals[:, Line._fields.index(field)] / exposures, 0.9 * stat.ceiling)
    mean = float(weights @ means)
    return Hump(mean, sqrt(weights @ (stat.dispersion * means / exposures + (means - mean) ** 2)))
