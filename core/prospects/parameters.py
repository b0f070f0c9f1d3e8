"""The fitted numbers behind both methods."""

from msgspec import Struct

from core.outcomes import Role
from core.people import Level
from core.prospects.record import Environment, Habits, Signs
from core.prospects.tiers import Odds

# Six-year WAR at which the career scale is pinned. The tiers' floors are among them.
MILESTONES = (0.0, 2.0, 6.0, 12.0, 18.0, 24.0, 33.0)


class CareerModel(Struct, frozen=True):
    """Careers lie on one scale, where a prospect's prior is a normal curve and his record is a noisy reading."""

    cuts: tuple[float, ...]  # Where each of `MILESTONES` lies.
    centre: float
    per_rank: float
    per_year: float
    spread_per_year: float  # In the logarithm: the young have further to grow, or to fall short.
    reading: Signs  # What each sign adds to the record's reading.
    trust: float  # The share of the answer that an endless record would decide.


class RoleParameters(Struct, frozen=True):
    ranked: CareerModel
    unranked: CareerModel  # For a prospect of whom no opinion is known, so that his record must say more.
    habits: Habits
    group_odds: tuple[Odds, ...]  # The classic method's priors, by ranking group.
    translations: dict[Level, float]  # Multiplies wOBA relative to the level into wOBA relative to the majors.


class ProspectParameters(Struct, frozen=True):
    roles: dict[Role, RoleParameters]
    environment: Environment
    last_list: int
