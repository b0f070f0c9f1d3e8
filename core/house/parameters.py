"""The numbers that `smallsample fit` learns. A `Vector` has one entry for each link unless it says otherwise."""

from msgspec import Struct

from core.outcomes import Line

Vector = list[float]
Matrix = list[Vector]


class LeagueParameters(Struct, frozen=True):
    seasons: dict[int, Line]  # Recent seasons' totals, which stand in when the feed has none.
    parks: dict[int, Vector]  # In log odds, by MLB's team id.
    pitchers_batting: (
        Vector  # What facing pitchers added for a starter, before the National League had a designated hitter.
    )
    weather_so_far: Matrix  # At even steps through a season: the year to date less the whole year.
    weather_to_come: Matrix  # Likewise the rest of the year.
    year_variance: Vector  # Of the change from one season to the next.
    spell_variance: Vector  # Of a passing spell, times the share of the season that it lasts.


class HistoryParameters(Struct, frozen=True):
    """Centres that make past lines comparable."""

    levels: dict[int, Vector]  # A minor-league level's rates less the majors'.
    statcast: dict[int, Vector]  # Each season's mean of each measure.


class TalentParameters(Struct, frozen=True):
    """Each matrix is indexed [feature, link]."""

    preseason: Matrix
    spread: Matrix  # Gives the log of the prior's scale.
    in_season: Matrix
    doubt: Matrix  # Gives a true rate's variance from the posterior's, a constant, and his newness.
    correlation: Matrix  # Indexed [link, link].


class TimeParameters(Struct, frozen=True):
    """A network with one hidden layer. Each matrix's last row is its intercept."""

    hidden: Matrix
    output: Matrix


class ContactParameters(Struct, frozen=True):
    """Each list has an entry for home runs, for hits in the park and for extra bases."""

    season: int
    surfaces: list[list[list[int]]]  # Chances in thousandths, indexed [speed, angle].
    average: Vector  # The surfaces' log odds over that season's balls.
    discount: Vector  # How much of a tracked ball's real result is set aside.
    credit: Vector  # How many trials its chances count for.


class RoleParameters(Struct, frozen=True):
    history: HistoryParameters
    talent: TalentParameters
    time: TimeParameters
    contact: ContactParameters | None = None


class HouseParameters(Struct, frozen=True):
    fitted_on: list[int]  # The seasons whose results were the targets.
    league: LeagueParameters
    hitters: RoleParameters
    pitchers: RoleParameters
