"""The default method: a prior over careers from opinion and age, updated by the record."""

from datetime import date

import numpy as np

from core.belief import bayes
from core.outcomes import Floats, Ints, Role
from core.prospects.parameters import MILESTONES, CareerModel, ProspectParameters
from core.prospects.prospect import GRADE_WAR, Prospect
from core.prospects.record import Signs, read_record, years_older
from core.prospects.tiers import TIER_FLOORS, TIERS, Outlook

HALF_TRUST_PA = 250.0
_BEST_WAR = 55.0  # About the most that anyone has produced in his first six years.
_CELLS = 24  # Between one milestone and the next.
_REACH = 7.0  # How far the scale runs below the first milestone.


def rank_sign(rank: Floats | float) -> Floats:
    """Return a rank on the scale where it acts: first to tenth is as far as fortieth to a hundred and thirty-fifth."""
    return np.asarray(np.log((rank + 3) / 40))


def record_share(trust: float, evidence: Floats | float) -> Floats:
    """Return the share of the answer that a record of this many discounted plate appearances decides."""
    return np.asarray(trust * evidence / (evidence + HALF_TRUST_PA))


class _Scale:
    """The career scale cut into cells, none of which straddles a tier's floor."""

    def __init__(self, model: CareerModel) -> None:
        cuts = model.cuts
        best = cuts[-1] + (cuts[-1] - cuts[-2]) * (_BEST_WAR - MILESTONES[-1]) / (MILESTONES[-1] - MILESTONES[-2])
        posts = [cuts[0] - _REACH, *(cuts[0] - np.array([4.0, 2.0, 1.0])), *cuts, best, best + 2]
        self.edges = np.interp(np.arange((len(posts) - 1) * _CELLS + 1) / _CELLS, np.arange(len(posts)), posts)
        self.points = (self.edges[1:] + self.edges[:-1]) / 2
        self.war: Floats = np.interp(self.points, [*cuts, best], [*MILESTONES, _BEST_WAR])
        self.tiers: Ints = np.searchsorted(TIER_FLOORS, self.war)
        self._log_widths = np.log(np.diff(self.edges))

    def log_normal(self, centre: Floats | float, spread: float) -> Floats:
        distance = (self.points - np.asarray(centre)[..., None]) / spread
        return bayes(self._log_widths, -(distance**2) / 2)[0]

    def centre_for(self, war: float) -> float:
        """Return where a prospect of typical age stands if he is expected to produce `war`."""
        centres = np.linspace(-2.5, 3.5, 49)
        return float(np.interp(np.log(war), np.log(np.exp(self.log_normal(centres, 1.0)) @ self.war), centres))

    def outlook(self, log_chances: Floats) -> Outlook:
        return Outlook(self.war, self.tiers, np.exp(log_chances))


def outlooks(prospect: Prospect, today: date, parameters: ProspectParameters) -> tuple[Outlook, Outlook]:
    """Return his outlook before and after his record."""
    fitted = parameters.roles[prospect.role]
    model = fitted.ranked if prospect.opinion else fitted.unranked
    scale, older = _Scale(model), years_older(prospect.age)
    spread = float(np.exp(model.spread_per_year * older))
    prior = scale.log_normal(_centre(prospect, model, scale) + model.per_year * older, spread)
    if prospect.opinion.odds:
        # The fan sets each tier's total, and the curve only the spread within it.
        with np.errstate(divide="ignore"):
            shift = np.log(prospect.opinion.odds) - np.log(np.bincount(scale.tiers, np.exp(prior), len(TIERS)))
        prior = prior + shift[scale.tiers]
    signs, evidence = read_record(prospect.stints, prospect.age, today, parameters.environment, fitted.habits)
    share = record_share(model.trust, evidence)
    precision = share / (1 - share) / spread**2
    posterior, _ = bayes(prior, -precision * (scale.points - signs @ model.reading) ** 2 / 2)
    return scale.outlook(prior), scale.outlook(posterior)


def pulls(prospect: Prospect, today: date, parameters: ProspectParameters) -> Signs:
    """Return how far each part of his record moves him along the career scale."""
    fitted = parameters.roles[prospect.role]
    model = fitted.ranked if prospect.opinion else fitted.unranked
    signs, evidence = read_record(prospect.stints, prospect.age, today, parameters.environment, fitted.habits)
    return Signs(*(signs * model.reading * record_share(model.trust, evidence)).tolist())


def _centre(prospect: Prospect, model: CareerModel, scale: _Scale) -> float:
    opinion, centres = prospect.opinion, []
    if opinion.odds:
        return model.centre
    if opinion.rank:
        centres.append(_ranked_centre(model, opinion.rank))
    if opinion.grade:
        published = scale.centre_for(GRADE_WAR[opinion.grade][prospect.role is Role.PITCHER])
        # The top grades' averages rest on a handful of players, and no grade says more than being ranked first.
        centres.append(min(published, _ranked_centre(model, 1)))
    return float(np.mean(centres or [model.centre]))


def _ranked_centre(model: CareerModel, rank: float) -> float:
    return model.centre + model.per_rank * float(rank_sign(rank))
