"""Fitting the house model from a history folder."""

from msgspec import structs

from bot.backtest.archive import Archive
from bot.backtest.fit_contact import fit_contact
from bot.backtest.fit_in_season import fit_in_season
from bot.backtest.fit_league import fit_history, fit_league, fit_parks
from bot.backtest.fit_preseason import fit_preseason
from bot.backtest.jobs import Progress
from bot.backtest.samples import TalentSample, combined, season_sample
from bot.backtest.savant import savant_seasons
from core.errors import Refusal
from core.house.environment import League
from core.house.parameters import HistoryParameters, HouseParameters, TalentParameters
from core.house.preseason import Preseason
from core.outcomes import Role


def fit_house(archive: Archive, before: int, progress: Progress = lambda steps, _: steps) -> HouseParameters:
    """Fit on the seasons before `before`."""
    years = [year for year in sorted({*archive.played_seasons, *savant_seasons(archive.data)}) if year < before]
    seasons = [year for year in progress(years, "Reading seasons") if len(archive.games(Role.HITTER, year))]
    if not seasons:
        raise Refusal(
            f"{archive.data} has no season before {before} in `plate_appearances`, so there is nothing to fit."
        )
    contact = fit_contact(archive, seasons)
    league = fit_league(archive, seasons, before, contact)
    # Each season is replayed with parks that were measured without it, as a real forecast's are.
    without = {year: [other for other in seasons if other < year] or seasons[1:3] or seasons for year in seasons}
    leagues = {year: League(structs.replace(league, parks=fit_parks(archive, without[year]))) for year in seasons}
    roles = []
    for role in Role:
        history = fit_history(archive, role, before)
        replays = progress(seasons, f"Replaying {role}s")
        sample = combined([season_sample(archive, role, year, leagues[year], history, contact) for year in replays])
        roles += [fit_role(sample, role, history) for _ in progress([0], f"Fitting {role}s")]
    hitters, pitchers = roles
    return HouseParameters(seasons, league, hitters, pitchers, contact)


def fit_role(sample: TalentSample, role: Role, history: HistoryParameters) -> TalentParameters:
    preseason, left_out = fit_preseason(sample.seasons, role)
    # The update must learn how far to trust a prior that has not seen the season, as no real one has.
    expected = Preseason(preseason).expect(sample.seasons.history)._replace(links=left_out)
    return TalentParameters(history, preseason, fit_in_season(sample, expected, role))
