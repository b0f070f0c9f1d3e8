"""The default method: a prior over careers from his rank and age, updated by his record before and since."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from core.belief import bayes
from core.outcomes import Floats, Ints, Role
from core.prospects.dates import ranked_on, split_record
from core.prospects.parameters import MILESTONES, CareerModel, Fade, ProspectParameters, RecordWeights
from core.prospects.prospect import GRADE_WAR, Prospect
from core.prospects.record import Signs, Stint, decimal_year, read_record, years_older
from core.prospects.tiers import TIER_FLOORS, TIERS, Careers

EXPECTATIONS = Signs._fields[0]  # The pull of the bar that his standing sets, which is no sign of his own.
_HALF_TRUST_PA = 250.0
_RANK_KEEPS_FOR = 1.0  # Years, until the next lists are out.
_BEST_WAR = 55.0  # About the most that anyone has produced in his first six years.
_CELLS = 24  # Between one milestone and the next.
_REACH = 7.0  # How far the scale runs below the first milestone.


class Cause(Enum):
    WHOLE_RECORD = auto()  # Of a prospect whom nobody has ranked.
    BEFORE_RANK = auto()
    OLD_RANK = auto()
    SINCE_RANK = auto()
    CALL_UP = auto()


@dataclass(frozen=True)
class Revision:
    """One change to his odds. The pulls add up to the change in the probit of his chance to be a regular."""

    cause: Cause
    before: Careers
    after: Careers
    stints: Sequence[Stint] = ()
    pulls: dict[str, float] = field(default_factory=dict)  # By the name of a sign.


class CareerCurve(NamedTuple):
    """A normal curve on the career scale, for one prospect or for many."""

    center: Floats
    spread: Floats

    def after_record(self, weights: RecordWeights, signs: Floats, evidence: Floats | float) -> "CareerCurve":
        """Apply Bayes' theorem to a normal observation x: center += share (x - center), variance *= 1 - share."""
        share = _share(weights, evidence)
        center = self.center + share * (signs @ weights.signs - self.center)
        return CareerCurve(center, self.spread * np.sqrt(1 - share))

    def after_years(self, fade: Fade, years: Floats | float) -> "CareerCurve":
        """Let an old rank lapse. Waiting never makes a poor one better."""
        lost = 1 - 0.5 ** (np.maximum(years - _RANK_KEEPS_FOR, 0) / fade.half_life)
        return self.moved(-lost * np.maximum(self.center - fade.center, 0))

    def moved(self, distance: Floats | float) -> "CareerCurve":
        return CareerCurve(self.center + distance, self.spread)


def rank_sign(rank: Floats | float) -> Floats:
    """Return a rank on the scale where it acts: first to tenth is as far as fortieth to a hundred and thirty-fifth."""
    return np.asarray(np.log((rank + 3) / 40))


def _share(weights: RecordWeights, evidence: Floats | float) -> Floats:
    """Return the share of the answer that a record of this many discounted plate appearances decides."""
    return np.asarray(weights.trust * evidence / (evidence + _HALF_TRUST_PA))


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

    def log_normal(self, center: Floats | float, spread: Floats | float) -> Floats:
        distance = (self.points - np.asarray(center)[..., None]) / spread
        return bayes(self._log_widths, -(distance**2) / 2)[0]

    def center_for(self, war: float) -> float:
        """Return where a prospect of typical age stands if he is expected to produce `war`."""
        centers = np.linspace(-2.5, 3.5, 49)
        return float(np.interp(np.log(war), np.log(np.exp(self.log_normal(centers, 1.0)) @ self.war), centers))

    def careers(self, log_chances: Floats) -> Careers:
        return Careers(self.war, self.tiers, np.exp(log_chances))


def revise(prospect: Prospect, today: date, parameters: ProspectParameters) -> tuple[Careers, list[Revision]]:
    """Return his careers on his standing and age alone, and each revision of them in order of time."""
    opinion, fitted = prospect.opinion, parameters.roles[prospect.role]
    model = fitted.ranked if opinion else fitted.unranked
    ranked = ranked_on(opinion, today) if opinion else today
    years = decimal_year(today) - decimal_year(ranked)
    age_then = None if prospect.age is None else prospect.age - years
    scale, older = _Scale(model), np.asarray(years_older(age_then))
    curve = CareerCurve(_center(prospect, model, scale) + model.per_year * older, np.exp(model.spread_per_year * older))
    shift = np.zeros(len(TIERS))
    if opinion.odds:
        # The fan sets each tier's total, and the curve only the spread within it.
        with np.errstate(divide="ignore"):
            shift = np.log(opinion.odds) - np.log(scale.careers(scale.log_normal(*curve)).odds)

    def careers(at: CareerCurve) -> Careers:
        return scale.careers(bayes(scale.log_normal(*at), shift[scale.tiers])[0])

    def read(
        cause: Cause, stints: Sequence[Stint], weights: RecordWeights, age: float | None, day: date
    ) -> CareerCurve:
        if not stints:
            return curve
        signs, evidence = read_record(stints, age, day, parameters.environment, fitted.habits)
        moved = curve.after_record(weights, signs, evidence)
        before, after = careers(curve), careers(moved)
        pulls = _pulls(signs * weights.signs * _share(weights, evidence) / moved.spread, stints, before, after)
        revisions.append(Revision(cause, before, after, stints, pulls))
        return moved

    prior = careers(curve)
    revisions: list[Revision] = []
    if not opinion:
        read(Cause.WHOLE_RECORD, prospect.stints, model.record, prospect.age, today)
        return prior, revisions
    earlier, since = split_record(prospect.stints, opinion, today)
    if not opinion.odds:  # A fan's odds are what he thought, having seen the record until then.
        curve = read(Cause.BEFORE_RANK, earlier, model.record, age_then, ranked)
        if (faded := curve.after_years(fitted.fade, years)).center < curve.center:
            revisions.append(Revision(Cause.OLD_RANK, careers(curve), careers(faded)))
            curve = faded
    curve = read(Cause.SINCE_RANK, since, fitted.since_rank, prospect.age, today)
    if is_called_up(prospect, today):
        revisions.append(Revision(Cause.CALL_UP, careers(curve), careers(curve.moved(fitted.call_up))))
    return prior, revisions


def careers_of(prospect: Prospect, today: date, parameters: ProspectParameters) -> Careers:
    prior, revisions = revise(prospect, today, parameters)
    return revisions[-1].after if revisions else prior


def is_called_up(prospect: Prospect, today: date) -> bool:
    """Return whether he first reached the majors after he was ranked."""
    return prospect.debut is not None and ranked_on(prospect.opinion, today) < prospect.debut <= today


def _pulls(by_sign: Floats, stints: Sequence[Stint], before: Careers, after: Careers) -> dict[str, float]:
    pulls = dict(zip(Signs._fields, by_sign.tolist(), strict=True))
    for name in ("strikeouts", "walks"):
        if all(getattr(stint, name) is None for stint in stints):  # Then it was inferred from wOBA.
            pulls["woba"] += pulls.pop(name)
    then, now = ndtri(np.clip([before.odds.regular, after.odds.regular], 1e-9, 1 - 1e-9))
    pulls[EXPECTATIONS] += now - then - sum(pulls.values())
    return pulls


def _center(prospect: Prospect, model: CareerModel, scale: _Scale) -> float:
    opinion, centers = prospect.opinion, []
    if opinion.odds:
        return model.center
    if opinion.rank:
        centers.append(_ranked_center(model, opinion.rank))
    if opinion.grade:
        published = scale.center_for(GRADE_WAR[opinion.grade][prospect.role is Role.PITCHER])
        # The top grades' averages rest on a handful of players, and no grade says more than being ranked first.
        centers.append(min(published, _ranked_center(model, 1)))
    return float(np.mean(centers or [model.center]))


def _ranked_center(model: CareerModel, rank: float) -> float:
    return model.center + model.per_rank * float(rank_sign(rank))
