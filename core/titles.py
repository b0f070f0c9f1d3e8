"""Who will lead a league in a stat, with the rule on who qualifies for a rate."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from core.distributions import Normals, Totals
from core.outcomes import OUTS_PER_OUTCOME, Floats, Role
from core.outlook import Outlook, expected_all, project_all
from core.stats import Stat

_PER_GAME = {Role.HITTER: 3.1, Role.PITCHER: 1.0}  # Plate appearances, or innings, for each of the club's games.
# Official Baseball Rule 9.22(a): a hitter who falls short can still win, with hitless at-bats added.
_TOPPED_UP = ("avg", "obp", "slg", "ops")
_POINTS = 120
CONTENDERS = 120  # In one league. Everyone else together has next to no chance.


def needed_to_qualify(role: Role, games: int) -> int:
    """Return the plate appearances or innings that a rate's title takes: 502 and 162 in a full season."""
    return round(_PER_GAME[role] * games)


def lowest_leads(stat: Stat) -> bool:
    """The ERA title goes to the lowest, but leading in home runs allowed means allowing the most."""
    return stat.lower_is_better and not stat.is_count


def qualifying_chance(role: Role, outlook: Outlook, games: int) -> float:
    return float(outlook.time.weights @ _qualifies(role, outlook, games))


def contenders(stat: Stat, outlooks: Sequence[Outlook], games: int) -> list[int]:
    """Return the places of those with any real chance, roughly the best first. It is far quicker than projecting."""
    figures, places = np.array(expected_all(stat, outlooks)), range(len(outlooks))
    if stat.is_count:
        return sorted(places, key=lambda place: -figures[place])[:CONTENDERS]
    need, scores = needed_to_qualify(stat.role, games), {}
    for place, view in enumerate(outlooks):
        played, left = view.banked.pa, view.time.mean
        if _workloads(stat.role, view) @ view.time.weights >= need / 2:
            blend = (played * (stat.of(view.banked) or 0) + left * figures[place]) / (played + left)
            scores[place] = blend if lowest_leads(stat) else -blend
    return sorted(scores, key=scores.__getitem__)[:CONTENDERS]


def title_chances(stat: Stat, outlooks: Sequence[Outlook], games: int) -> Floats:
    """Return each player's chance of leading the others, whose seasons are taken to be independent.

    P(he leads) = Σ over figures x of P(his is x) Π P(another's is no better). A tie in a count shares the title.
    """
    finals = [projection.final for projection in project_all(stat, outlooks)]
    if stat.is_count:
        most = max(final.banked + len(final.pmf) for final in finals if isinstance(final, Totals))
        figures = np.arange(-1, most + 1, stat.step) + stat.step / 2
        no_better = np.array([final.at_most(figures) for final in finals])
        others = no_better[:, 1:]
    else:
        no_better = _rates_no_better(stat, outlooks, games)
        others = (no_better[:, 1:] + no_better[:, :-1]) / 2
    logs = np.log(np.maximum(others, 1e-30))
    return np.asarray(np.clip(np.vecdot(np.diff(no_better), np.exp(logs.sum(axis=0) - logs)), 0, 1))


def _rates_no_better(stat: Stat, outlooks: Sequence[Outlook], games: int) -> Floats:
    """Return the chance that each is unqualified or no better than each of some figures, from worst to best."""
    qualified = [_qualified_curves(stat, view, games) for view in outlooks]
    spreads = np.array([view.project(stat).final.spread for view in outlooks])
    reach = 1.5 * (spreads[:, 3] - spreads[:, 1]) + 1e-6
    # The medians are among the figures so that a finished season's close race is told apart.
    evenly = np.linspace(max((spreads[:, 2] - reach).min(), stat.lowest - 1e-6), (spreads[:, 2] + reach).max(), _POINTS)
    figures = np.union1d(evenly, spreads[reach < 10 * stat.step, 2] + 1e-7)
    below = np.array([curves.at_most(figures) for curves in qualified])
    if lowest_leads(stat):
        return np.asarray(np.hstack([1 - below[:, ::-1], np.ones((len(below), 1))]))
    unqualified = 1 - np.array([curves.weights.sum() for curves in qualified])[:, None]
    return np.asarray(np.hstack([below + unqualified, np.ones((len(below), 1))]))


def _qualified_curves(stat: Stat, outlook: Outlook, games: int) -> Normals:
    """Return his final figure as it counts for the title. The weights leave out the seasons that do not qualify."""
    final = outlook.project(stat).final
    assert not isinstance(final, Totals)
    means, sds, weights = (part.reshape(len(outlook.time.pa), -1) for part in final.curves[:3])
    weights = outlook.time.weights[:, None] * weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
    if stat.key in _TOPPED_UP:
        share = np.clip(_workloads(stat.role, outlook) / needed_to_qualify(stat.role, games), 1e-3, 1)[:, None]
        means, sds = means * share, sds * share
    else:
        weights = weights * _qualifies(stat.role, outlook, games)[:, None]
    return Normals(means.ravel(), sds.ravel(), weights.ravel(), final.curves.skewed)


def _workloads(role: Role, outlook: Outlook) -> Floats:
    """Return his final plate appearances or innings, for each playing time."""
    if role is Role.HITTER:
        return np.asarray(outlook.banked.pa + outlook.time.pa, dtype=np.float64)
    return np.asarray((outlook.banked.outs_recorded + outlook.time.pa * (outlook.mix @ OUTS_PER_OUTCOME)) / 3)


def _qualifies(role: Role, outlook: Outlook, games: int) -> Floats:
    """Return the chance of qualifying at each playing time, which stands for those around it."""
    workloads = _workloads(role, outlook)
    blur = 0.04 * (workloads - (outlook.banked.pa if role is Role.HITTER else outlook.banked.outs_recorded / 3))
    return np.asarray(ndtr((workloads - needed_to_qualify(role, games) + 0.1) / (blur + 1e-9)))
