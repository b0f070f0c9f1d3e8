"""An update of a preseason prior about an otherwise average player, with no database."""

from datetime import date

from bot.parameters import load_parameters
from core.bayes_steps import BayesSteps, bayes_steps
from core.belief import Belief
from core.errors import Refusal
from core.house.facts import LeagueFacts, PlayerFacts
from core.house.model import House
from core.outcomes import EMPTY, Role
from core.people import Player, Season
from core.priors import Terms, state_terms
from core.projection import MAX_PA, PlayingTime
from core.reading.beliefs import parse_belief
from core.reading.results import parse_results
from core.reading.stats import parse_stat

# With no lines from any season the house knows only its fitted league, so the year makes no difference.
_ANY_SEASON = Season(2025, date(2025, 3, 27), date(2025, 9, 28))


def calculate(belief: str, stat_text: str, season_pa: int, results: str) -> tuple[Terms, BayesSteps]:
    if not 1 <= season_pa <= MAX_PA:
        raise Refusal(f"A season has 1 to {MAX_PA} plate appearances, such as `640`.")
    line = parse_results(results).line if results.strip() else EMPTY
    stat = parse_stat(stat_text, Role.PITCHER if line.outs_recorded else None)
    nobody = PlayerFacts(Player(-1, "Anyone"), stat.role)
    parameters = load_parameters()
    house = House(parameters.house, parameters.totals)
    (average,) = house.outlooks([nobody], LeagueFacts(_ANY_SEASON, _ANY_SEASON.first_day))
    terms = state_terms(stat, parse_belief(belief, stat), average, season_pa, preseason=True)
    start = Belief.of(stat, terms.humps, average.mix)
    return terms, bayes_steps(start, line, line, PlayingTime.fixed(season_pa, line.pa))
