"""Fitting the house model from a history folder."""

from datetime import date

from msgspec import structs

from bot.backtest.archive import Archive
from bot.backtest.fit_contact import contact_season, fit_contact
from bot.backtest.fit_league import fit_history, fit_league, fit_parks
from bot.backtest.fit_talent import fit_talent
from bot.backtest.fit_time import fit_time
from bot.backtest.jobs import Progress
from bot.backtest.samples import Sample, joined, season_sample
from core.errors import Refusal
from core.house.environment import League
from core.house.parameters import HistoryParameters, HouseParameters, LeagueParameters, RoleParameters
from core.outcomes import Role


def fit_house(archive: Archive, before: int, progress: Progress = lambda steps, _: steps) -> HouseParameters:
    """Fit on the seasons before `before`."""
    years = [year for year in archive.played_seasons if year < before]
    seasons = [year for year in progress(years, "Reading seasons") if len(archive.games(Role.HITTER, year))]
    if not seasons:
        raise Refusal(
            f"{archive.data} has no season before {before} in `plate_appearances`, so there is nothing to fit."
        )
    league = fit_league(archive, seasons, before)
    roles = []
    for role in Role:
        history = fit_history(archive, role, before)
        parts = [
            sample_of(archive, role, year, seasons, league, history) for year in progress(seasons, f"Replaying {role}s")
        ]
        for _ in progress([0], f"Fitting {role}s"):
            sample = joined(parts)
            talent = fit_talent(sample, role)
            roles.append(RoleParameters(history, talent, fit_time(sample, role, talent)))
    hitters, pitchers = roles
    if tracked := contact_season(archive, before):
        for year in progress([tracked], "Fitting contact"):
            hitters = structs.replace(hitters, contact=fit_contact(archive, year, League(league), hitters, date.max))
    return HouseParameters(seasons, league, hitters, pitchers)


def sample_of(
    archive: Archive, role: Role, year: int, seasons: list[int], league: LeagueParameters, history: HistoryParameters
) -> Sample:
    """Replay a season with parks that were measured without it, as a real forecast's are."""
    others = [other for other in seasons if other < year] or seasons[1:3] or seasons
    return season_sample(
        archive, role, year, League(structs.replace(league, parks=fit_parks(archive, others))), history
    )
