"""What a play or a game did to many fans' priors on one stat."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.belief import Belief
from core.ledger import Ledger
from core.outcomes import Floats
from core.outlook import Outlook
from core.priors import Prior, evidence_for
from core.projection import Forecast
from core.reweighting import reweigh_many
from core.stats import Style

_UNMOVED = 1e-9
_LARGEST_LOG_EDGE = 7.0


class ScenarioMove(NamedTuple):
    """The chance of one of a prior's guesses."""

    place: int
    before: float
    after: float


class PriorMove(NamedTuple):
    prior: Prior
    before: float  # A count's expected final total, or a rate's true talent.
    after: float
    size: float  # The change, in units of a good projection's error.
    edge: float  # How many times as likely as the house it had made what happened.
    leading: ScenarioMove | None  # For a prior of several guesses.


def prior_moves(priors: Sequence[Prior], outlooks: Sequence[Outlook], ledgers: Sequence[Ledger]) -> list[PriorMove]:
    """Return the priors that moved. `outlooks` and `ledgers` are each a before and an after."""
    moves = []
    if on_totals := [prior for prior in priors if prior.on_total]:
        moves += total_moves(on_totals, *(view.project(priors[0].stat) for view in outlooks))
    on_talent = [prior for prior in priors if not prior.on_total]
    for measure in {prior.measure for prior in on_talent}:
        moves += _talent_moves([prior for prior in on_talent if prior.measure is measure], outlooks, ledgers)
    return moves


def total_moves(priors: Sequence[Prior], before: Forecast, after: Forecast) -> list[PriorMove]:
    """Return the priors on a player's or a club's total that moved."""
    old, new = (reweigh_many([prior.terms.weights for prior in priors], house) for house in (before, after))
    figures = np.array([each.pmfs @ each.totals for each in (old, new)])
    sizes = np.abs(figures[1] - figures[0]) / after.stat.yardstick
    chances = np.array([old.scenario_chances, new.scenario_chances])
    return _moves(priors, figures, sizes, new.log_evidence - old.log_evidence, chances)


def _talent_moves(priors: Sequence[Prior], outlooks: Sequence[Outlook], ledgers: Sequence[Ledger]) -> list[PriorMove]:
    stat, house = priors[0].measure, outlooks[0]
    # A before and an after differ only near their ends.
    differing = (place for place, (old, new) in enumerate(zip(*ledgers, strict=False)) if old != new)
    shared = next(differing, min(map(len, ledgers)))
    lines = evidence_for(priors, ledgers[0][:shared]) + np.stack(
        [evidence_for(priors, each[shared:]) for each in ledgers]
    )
    saved = Belief.many(stat, [prior.terms.humps for prior in priors], np.array([prior.terms.mix for prior in priors]))
    beliefs = saved.updated(lines)
    figures = means = beliefs.means
    # Both sides are judged on the house's mix, so that only the stat that the fan spoke of tells them apart.
    happened = np.array(outlooks[1].banked.minus(house.banked), dtype=np.float64)
    log_chances = stat.log_likelihood(np.append(means[0], house.hump(stat).mean), house.mix, happened)
    if stat.is_count:
        left = np.array([[prior.playing_time(view).mean for prior in priors] for view in outlooks])
        figures = np.array([[stat.of(view.banked)] for view in outlooks]) + means * left
    sizes = np.abs(means[1] - means[0]) / stat.about_sd
    return _moves(priors, figures, sizes, log_chances[:-1] - log_chances[-1], beliefs.hump_chances)


def _moves(
    priors: Sequence[Prior], figures: Floats, sizes: Floats, log_edges: Floats, chances: Floats
) -> list[PriorMove]:
    edges = np.exp(np.clip(log_edges, -_LARGEST_LOG_EDGE, _LARGEST_LOG_EDGE))
    rows = zip(
        priors, *figures.tolist(), sizes.tolist(), edges.tolist(), chances[1].argmax(axis=1).tolist(), strict=True
    )
    moves = []
    for row, (prior, before, after, size, edge, best) in enumerate(rows):
        if size >= _UNMOVED:
            several = len(prior.terms.guesses) > 1 and prior.stat.style is not Style.CHANCE
            leading = ScenarioMove(best, *chances[:, row, best].tolist()) if several else None
            moves.append(PriorMove(prior, before, after, size, edge, leading))
    return moves
