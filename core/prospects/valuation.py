"""One prospect's odds, WAR and surplus value, by either method."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from core.errors import Refusal
from core.outcomes import Role
from core.prospects import calibrated, classic
from core.prospects.money import Money
from core.prospects.parameters import ProspectParameters
from core.prospects.prospect import Prospect
from core.prospects.record import Signs
from core.prospects.tiers import Estimate, Outlook


class Method(StrEnum):
    DEFAULT = "default"
    CLASSIC = "classic"


@dataclass(frozen=True)
class Valuation:
    prospect: Prospect
    method: Method
    money: Money
    before: Outlook
    after: Outlook
    steps: classic.Steps | None = None  # The classic method's.
    pulls: Signs | None = None  # The default method's.

    @property
    def war(self) -> Estimate:
        return self.after.estimate(self.after.war)

    @property
    def surplus(self) -> Estimate:
        return self.after.estimate(self.money.surplus(self.after.war))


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
    if method is Method.DEFAULT:
        if extras != classic.Extras():
            raise Refusal("Fielding runs, position and level weights belong to the method `classic`.")
        before, after = calibrated.outlooks(prospect, today, parameters)
        return Valuation(prospect, method, money, before, after, pulls=calibrated.pulls(prospect, today, parameters))
    if prospect.role is Role.PITCHER and (extras.fielding_runs or extras.position):
        raise Refusal("Fielding runs and position are for hitters. Leave them out for a pitcher.")
    return Valuation(prospect, method, money, *classic.outlooks(prospect, today, parameters, extras))
