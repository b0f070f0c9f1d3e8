"""One prospect's odds, WAR and surplus value, by either method."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from math import exp

from msgspec.structs import replace

from core.errors import Refusal
from core.outcomes import Role
from core.people import Level
from core.prospects import classic, default
from core.prospects.dates import ranked_on
from core.prospects.money import Money
from core.prospects.parameters import Arrival, ProspectParameters
from core.prospects.prospect import Prospect
from core.prospects.record import Stint, decimal_year, years_older
from core.prospects.tiers import Careers
from core.prospects.trade import Worth

_AFTER_THE_SEASON = 0.25  # Of a year. Whoever is due in the fall arrives next spring.


class Method(StrEnum):
    DEFAULT = "default"
    CLASSIC = "classic"


@dataclass(frozen=True)
class Valuation:
    prospect: Prospect  # His opinion has its date.
    method: Method
    money: Money
    before: Careers  # On his standing and age alone.
    after: Careers
    worth: Worth
    steps: classic.Steps | None = None  # The classic method's.
    revisions: Sequence[default.Revision] = ()  # The default method's.
    arrival: int | None = None  # His likely first season, if the value is discounted from it.


def value(
    prospect: Prospect,
    today: date,
    parameters: ProspectParameters,
    money: Money,
    method: Method = Method.DEFAULT,
    extras: classic.Extras | None = None,
) -> Valuation:
    extras = extras or classic.Extras()
    if not (prospect.opinion or prospect.stints):
        raise Refusal(
            "I have no ranking, grade or minor-league line to go on. Give a rank such as `22`, a grade such as `55`, "
            "or a line such as level `AA`, pa `450` and woba `.370`."
        )
    if method is Method.CLASSIC:
        if prospect.role is Role.PITCHER and (extras.fielding_runs or extras.position):
            raise Refusal("Fielding runs and position are for hitters. Leave them out for a pitcher.")
        before, after, steps = classic.careers_of(prospect, today, parameters, extras)
        return Valuation(prospect, method, money, before, after, _worth(after, money, 0.0), steps)
    if extras != classic.Extras():
        raise Refusal("Fielding runs, position and level weights belong to the method `classic`.")
    prospect = replace(prospect, opinion=replace(prospect.opinion, day=ranked_on(prospect.opinion, today)))
    before, revisions = default.revise(prospect, today, parameters)
    after = revisions[-1].after if revisions else before
    wait = _years_away(prospect, parameters.roles[prospect.role].arrival)
    arrival = int(decimal_year(today) + wait + _AFTER_THE_SEASON) if wait else None
    return Valuation(prospect, method, money, before, after, _worth(after, money, wait), None, revisions, arrival)


def level_reached(stints: Sequence[Stint]) -> Level | None:
    """Return the highest level of his last two seasons, so that a rehab in rookie ball does not set him back."""
    latest = max((stint.season for stint in stints), default=0)
    return min((stint.level for stint in stints if stint.season >= latest - 1 and not stint.equivalent), default=None)


def _years_away(prospect: Prospect, arrival: Arrival) -> float:
    if prospect.debut:
        return 0.0
    if level := level_reached(prospect.stints):
        return arrival.by_level[level]
    return arrival.usual * exp(arrival.per_year * years_older(prospect.age))


def _worth(careers: Careers, money: Money, wait: float) -> Worth:
    return Worth(careers.war, money.surplus(careers.war, wait), careers.chances)
