"""The numbers that `smallsample fit` learns. A `Vector` has one entry for each link unless it says otherwise."""

from msgspec import Struct

from core.outcomes import Line

Vector = list[float]
Matrix = list[Vector]
FeatureWeights = dict[str, Vector]  # By the name of a feature.


class ParkRecord(Struct, frozen=True, array_like=True):
    through: int  # The last season in it.
    gap: Vector  # In log odds: its club's games there, less its games away.
    weight: Vector  # One over the gap's variance.


class ParkParameters(Struct, frozen=True):
    records: dict[int, ParkRecord]  # By MLB's venue id.
    variance: Vector  # Of true gaps, between parks.
    pitchers_batting: Vector  # What facing pitchers added for a starter, before every club had a designated hitter.


class LeagueParameters(Struct, frozen=True):
    seasons: dict[int, Line]  # Recent seasons' totals, which stand in when the feed has none.
    parks: ParkParameters
    weather_so_far: Matrix  # At even steps through a season: the year to date less the whole year.
    weather_to_come: Matrix  # Likewise the rest of the year.
    year_variance: Vector  # Of the change from one season to the next.
    spell_variance: Vector  # Of a passing spell, times the share of the season that it lasts.
    signs: Vector  # Each sign's usual log odds.


class MeasureParameters(Struct, frozen=True):
    """The league on one of Savant's measures."""

    means: dict[int, float]  # By season.
    sd: float

    def centre(self, year: int) -> float:
        return self.means[year if year in self.means else min(self.means, key=lambda known: abs(known - year))]


class HistoryParameters(Struct, frozen=True):
    """Centres that make past seasons comparable."""

    levels: dict[int, Vector]  # A minor-league level's rates less the majors'.
    measures: dict[str, MeasureParameters]


class PreseasonParameters(Struct, frozen=True):
    usual_measures: (
        FeatureWeights  # Gives each measure, in the order of `HistoryParameters`, as his record would have it.
    )
    own: FeatureWeights  # Gives the prior's centre without published lines.
    published: FeatureWeights  # Gives what they add to it.
    signs: FeatureWeights  # Gives each sign's expected log odds above the league.
    sign_ballast: FeatureWeights  # Gives each sign's variance about that, as a share of one trial's.


class InSeasonParameters(Struct, frozen=True):
    spread: FeatureWeights  # Gives the log of the prior's scale.
    usual_signs: FeatureWeights  # Gives how far each sign has moved, as his results would have it.
    nudges: FeatureWeights  # Gives the shift in each link's prior from the other links and the signs.
    overnight: FeatureWeights  # The same, for those that wait for the next day.
    use: FeatureWeights  # Gives the shift from how he has been used.
    doubt: FeatureWeights  # Gives a true rate's variance.
    correlation: Matrix  # Indexed [link, link].


class ContactParameters(Struct, frozen=True):
    # A ball's chances in thousandths of a home run, a hit in the park, and a double or triple, by [speed, angle].
    surfaces: list[list[list[int]]]


class TalentParameters(Struct, frozen=True):
    history: HistoryParameters
    preseason: PreseasonParameters
    in_season: InSeasonParameters


class HouseParameters(Struct, frozen=True):
    fitted_on: list[int]  # The seasons whose results were the targets.
    league: LeagueParameters
    hitters: TalentParameters
    pitchers: TalentParameters
    contact: ContactParameters | None = None
