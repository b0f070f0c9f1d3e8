"""The fitted numbers behind both methods."""

from msgspec import Struct

from core.outcomes import Role
from core.people import Level
from core.prospects.record import Habits, LevelAverages, Signs
from core.prospects.tiers import TierOdds

# Six-year WAR at which the career scale is pinned. The tiers' floors are among them.
MILESTONES = (0.0, 2.0, 6.0, 12.0, 18.0, 24.0, 33.0)
PRIME_AGE = 28.0


class RecordWeights(Struct, frozen=True):
    """How a record is read as a place on the career scale."""

    signs: Signs  # What each sign adds to the observation.
    trust: float  # The share of the answer that an endless record would decide.


class CareerModel(Struct, frozen=True):
    """Careers lie on one scale, where a prospect's prior is a normal curve and his record is a noisy observation."""

    cuts: tuple[float, ...]  # Where each of `MILESTONES` lies.
    center: float
    per_rank: float
    per_year: float
    spread_per_year: float  # In the logarithm: the young have further to grow, or to fall short.
    record: RecordWeights  # For what he did before he was ranked, or for all of it if he never was.


class Fade(Struct, frozen=True):
    """Where a prospect drifts once his rank is over a year old and he is still not a major leaguer."""

    center: float
    half_life: float  # Years.


class Arrival(Struct, frozen=True):
    """Years until the majors, for the prospects who come to something."""

    by_level: dict[Level, float]
    usual: float  # With no level known, at the typical age.
    per_year: float  # Of age, in the logarithm.


class Aging(Struct, frozen=True):
    """How a major leaguer's WAR goes on from a projection, counting the seasons that he misses."""

    kept: float  # The share of one year's WAR that carries into the next.
    change: float  # What is added to that at `PRIME_AGE`,
    change_per_year: float  # and for each year older.
    variance: float  # Of a season in which no wins are expected,
    variance_per_win: float  # and for each win more.
    correlation: float  # Between the misses of two seasons.


class ProspectModel(Struct, frozen=True):
    ranked: CareerModel
    unranked: CareerModel  # For a prospect of whom no opinion is known, so that his record must say more.
    since_rank: RecordWeights
    call_up: float  # What reaching the majors since the rank adds on the career scale.
    fade: Fade
    arrival: Arrival
    aging: Aging
    habits: Habits
    group_odds: tuple[TierOdds, ...]  # The classic method's priors, by ranking group.
    translations: dict[Level, float]  # Multiplies wOBA relative to the level into wOBA relative to the majors.


class ProspectParameters(Struct, frozen=True):
    roles: dict[Role, ProspectModel]
    environment: LevelAverages
    last_list: int
