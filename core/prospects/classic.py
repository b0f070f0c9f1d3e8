"""Victor Wang's method, from "Bayes' Theorem and prospect valuation" (The Hardball Times, 2008)."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date

import numpy as np
from msgspec import Struct
from scipy.special import gammaln

from core.belief import bayes
from core.errors import Refusal
from core.outcomes import Floats, Role
from core.people import Level
from core.prospects.parameters import ProspectParameters
from core.prospects.prospect import Prospect
from core.prospects.record import LADDER, Stint, averages_at
from core.prospects.tiers import CONTROL_YEARS, TIERS, Careers, TierOdds

GROUP_ENDS = (10, 25, 50, 75, 100)
PUBLISHED_ODDS = {(Role.HITTER, 1): TierOdds(0.214, 0.5, 0.2, 0.086)}
LEAGUE_WOBA = 0.338
TIER_WOBAS = (0.307, 0.321, 0.355, 0.388)
SEASON_PA = 625
_SEASONS_COUNTED = 3
# The article does not print these three. They are the rules of thumb of its day, and give its .349 from its 4.2 WAR.
_WOBA_PER_RUN = 1.15
_RUNS_PER_WIN = 10.5
_REPLACEMENT_WINS_PER_PA = 2 / 650
# Runs a season, from Tom Tango's positional adjustments.
POSITION_RUNS = {
    "C": 12.5, "SS": 7.5, "2B": 2.5, "3B": 2.5, "CF": 2.5, "OF": -2.5, "LF": -7.5, "RF": -7.5, "1B": -12.5, "DH": -17.5,
}  # fmt: skip


class Extras(Struct, frozen=True):
    """The classic method's optional inputs."""

    fielding_runs: float = 0.0  # Above average, over the whole record.
    position: str | None = None  # A key of `POSITION_RUNS`.
    level_weights: bool = False


class Steps(Struct, frozen=True):
    """The article's working, for a record."""

    pa: int  # After any level weights.
    translated_woba: float
    war: float
    equivalent_woba: float
    successes: int
    likelihoods: tuple[float, ...]


def group_of(rank: float) -> int:
    return bisect_left(GROUP_ENDS, int(rank + 0.5))


def group_name(group: int) -> str:
    return f"{GROUP_ENDS[group - 1] + 1 if group else 1}-{GROUP_ENDS[group]}"


def war_of(woba: Floats | float, pa: float) -> Floats:
    return np.asarray(pa * ((woba - LEAGUE_WOBA) / _WOBA_PER_RUN / _RUNS_PER_WIN + _REPLACEMENT_WINS_PER_PA))


def woba_of(war: float, pa: float) -> float:
    """Return the wOBA with which an average fielder would earn this WAR."""
    return LEAGUE_WOBA + (war / pa - _REPLACEMENT_WINS_PER_PA) * _RUNS_PER_WIN * _WOBA_PER_RUN


def as_hitter(role: Role, woba: float) -> float:
    """Mirror a pitcher's wOBA allowed about the league's, giving that of a hitter worth as much. Twice undoes it."""
    return 2 * LEAGUE_WOBA - woba if role is Role.PITCHER else woba


def translation(role: Role, level: Level, season: int, parameters: ProspectParameters) -> float:
    """Return what a minor-league wOBA is multiplied by to give its major-league equivalent."""
    usual = averages_at(parameters.environment, level, season).woba
    return LEAGUE_WOBA / usual * parameters.roles[role].translations[level]


def careers_of(
    prospect: Prospect, today: date, parameters: ProspectParameters, extras: Extras
) -> tuple[Careers, Careers, Steps | None]:
    """Return his careers before and after his record, and the working if he has one."""
    latest = max((stint.season for stint in prospect.stints), default=today.year)
    recent = [stint for stint in prospect.stints if stint.season > latest - _SEASONS_COUNTED]
    war = CONTROL_YEARS * war_of(np.array(TIER_WOBAS), SEASON_PA)
    before = Careers(war, np.arange(len(TIERS)), np.array(_prior(prospect, parameters)))
    if not recent:
        return before, before, None
    pa, translated, earned = _performance(prospect.role, recent, parameters, extras)
    # The article rounds to three places before it counts successes.
    equivalent = min(max(round(woba_of(earned, pa), 3), 0.0), 1.0)
    weighted = sum(stint.pa * LADDER[stint.level].reliability for stint in recent)
    trials = round(weighted if extras.level_weights else pa)
    successes = round(equivalent * trials)
    log_likelihoods = _log_binomial(successes, trials, np.array(TIER_WOBAS))
    with np.errstate(divide="ignore"):
        posterior, _ = bayes(np.log(before.chances), log_likelihoods)
    steps = Steps(trials, translated, earned, equivalent, successes, tuple(np.exp(log_likelihoods).tolist()))
    return before, Careers(war, before.tiers, np.exp(posterior)), steps


def _prior(prospect: Prospect, parameters: ProspectParameters) -> TierOdds:
    opinion = prospect.opinion
    if opinion.odds:
        return opinion.odds
    if opinion.rank is None or (group := group_of(opinion.rank)) == len(GROUP_ENDS):
        raise Refusal("The classic method needs a top-100 ranking, such as `22`. The default method works without one.")
    return PUBLISHED_ODDS.get((prospect.role, group), parameters.roles[prospect.role].group_odds[group])


def _performance(
    role: Role, stints: Sequence[Stint], parameters: ProspectParameters, extras: Extras
) -> tuple[float, float, float]:
    """Return the plate appearances, their major-league equivalent wOBA, and the WAR that they were worth."""
    pa = total = 0.0
    for stint in stints:
        if stint.woba is None:
            raise Refusal("The classic method needs a wOBA, such as `.349`. For a pitcher it is the wOBA he allowed.")
        pa += stint.pa
        total += stint.pa * stint.woba * translation(role, stint.level, stint.season, parameters)
    woba = total / pa
    if role is Role.PITCHER:
        return pa, woba, float(war_of(as_hitter(role, woba), pa))
    runs = extras.fielding_runs + POSITION_RUNS.get(extras.position or "", 0.0) * pa / SEASON_PA
    return pa, woba, float(war_of(woba, pa)) + runs / _RUNS_PER_WIN


def _log_binomial(successes: int, trials: int, rates: Floats) -> Floats:
    ways = gammaln(trials + 1) - gammaln(successes + 1) - gammaln(trials - successes + 1)
    return np.asarray(ways + successes * np.log(rates) + (trials - successes) * np.log1p(-rates))
