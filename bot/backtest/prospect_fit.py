"""Fit both prospect methods on past lists."""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from bot.backtest import prospect_history as history
from bot.backtest.prospect_careers import Sample, fit_careers
from core.errors import Refusal
from core.outcomes import Floats, Role
from core.people import Level
from core.prospects.calibrated import rank_sign
from core.prospects.classic import GROUP_ENDS, group_of
from core.prospects.parameters import MILESTONES, ProspectParameters, RoleParameters
from core.prospects.record import LADDER, Environment, Habits, Signs, read_record, years_older
from core.prospects.tiers import TIER_FLOORS, TIERS, Odds

_YEARS_TO_JUDGE = 8  # After a list, until nearly all of its players have had their six years.
_CLUB_LIST_WEIGHT = {Role.HITTER: 1.0, Role.PITCHER: 0.5}  # Against a top-100 listing; by cross-validation.
_HALF_LIFE = 8  # Years. Scouting and the game change, so older lists count for less.
_FEWEST_LISTINGS = 100
_LUCK_PA = 200


def fit_prospects(data: Path, before: int | None = None) -> ProspectParameters:
    """Fit on the lists before a year whose careers are over, and on the minor-league seasons before it."""
    before = before or date.max.year
    minors = {role: rows[rows.season < before] for role, rows in history.read_minors(data).items()}
    listings = judged_listings(data, before)
    environment = history.environment_before(minors[Role.HITTER], before)
    if min((listings.role == role).sum() for role in Role) < _FEWEST_LISTINGS or set(environment) != set(LADDER):
        raise Refusal(f"There are too few prospect lists and minor-league lines before {before}. Try `--before 2010`.")
    majors = major_league_lines(data)
    roles = {
        role: fit_role(role, listings[listings.role == role], minors[role], majors[role], environment) for role in Role
    }
    return ProspectParameters(roles, environment, int(listings.year.max()))


def judged_listings(data: Path, before: int) -> pd.DataFrame:
    listings = history.read_listings(data)
    last_season = history.read(data, "war_seasons").season.max()
    listings = listings[listings.year < min(before, last_season - _YEARS_TO_JUDGE + 1)]
    return listings.assign(war=history.career_war(listings, data), day=[date(year, 3, 1) for year in listings.year])


def fit_role(
    role: Role, listings: pd.DataFrame, minors: pd.DataFrame, majors: pd.DataFrame, environment: Environment
) -> RoleParameters:
    sample = _sample(role, listings, minors, environment)
    # The clubs' lists take in their top-100 players, so years that have them show every kind of prospect in proportion.
    whole = listings.year.isin(listings.year[listings["rank"].isna()]).to_numpy()
    weight = np.where(whole, 1.0, 1e-3) * _recency(listings)
    blind = sample._replace(rank=0 * sample.rank, club=0 * sample.club, weight=weight)
    return RoleParameters(
        ranked=fit_careers(sample, role),
        unranked=fit_careers(blind, role),
        habits=_habits(sample),
        group_odds=_group_odds(listings.dropna(subset="rank")),
        translations=_translations(minors[minors.preferred == 1], majors),
    )


def _sample(role: Role, listings: pd.DataFrame, minors: pd.DataFrame, environment: Environment) -> Sample:
    prospects = list(history.prospects_of(listings, {role: minors}))
    records = [
        read_record(prospect.stints, prospect.age, day, environment, Habits())
        for prospect, day in zip(prospects, listings.day, strict=True)
    ]
    outside = listings["rank"].isna().to_numpy()
    return Sample(
        rank=np.nan_to_num(rank_sign(listings["rank"].to_numpy())),
        club=np.column_stack([outside, np.where(outside, np.log(listings.org_rank / 12), 0.0)]),
        older=np.array([years_older(prospect.age) for prospect in prospects]),
        signs=np.array([signs for signs, _ in records]),
        evidence=np.array([evidence for _, evidence in records]),
        reached=np.searchsorted(MILESTONES, listings.war.to_numpy()),
        weight=np.where(outside, _CLUB_LIST_WEIGHT[role], 1.0) * _recency(listings),
    )


def _recency(listings: pd.DataFrame) -> Floats:
    return np.asarray(0.5 ** ((listings.year.max() - listings.year) / _HALF_LIFE))


def _habits(sample: Sample) -> Habits:
    signs = pd.DataFrame(sample.signs, columns=Signs._fields).mul(np.sqrt(sample.evidence), axis=0)
    woba = signs.woba.to_numpy()
    return Habits(*(woba @ signs[["strikeouts", "walks"]].to_numpy() / (woba @ woba)).round(4).tolist())


def _group_odds(listings: pd.DataFrame) -> tuple[Odds, ...]:
    counts = np.ones((len(GROUP_ENDS), len(TIERS)))
    np.add.at(counts, (listings["rank"].map(group_of), np.searchsorted(TIER_FLOORS, listings.war.to_numpy())), 1)
    return tuple(Odds(*row) for row in (counts / counts.sum(axis=1, keepdims=True)).tolist())


def major_league_lines(data: Path) -> dict[Role, pd.DataFrame]:
    """Return major-league lines with their wOBA estimated as the minors' is."""
    bat = history.read(data, "batting_seasons").query("AB > 0").fillna(0)
    arm = history.read(data, "pitching_seasons").query("IPOuts > 0")
    pa, nines = bat.AB + bat.BB + bat.HBP + bat.SF, arm.IPOuts / 27
    reached, bases = bat.H + bat.BB + bat.HBP, bat.H + bat["2B"] + 2 * bat["3B"] + 3 * bat.HR
    tables = {
        Role.HITTER: history.batting_rates(
            bat.assign(pa=pa, obp=reached / pa, slg=bases / bat.AB, k_pct=bat.SO / pa, bb_pct=bat.BB / pa)
        ),
        Role.PITCHER: history.pitching_rates(
            arm.assign(
                outs=arm.IPOuts, whip=(arm.H + arm.BB) / (9 * nines), k9=arm.SO / nines, bb9=arm.BB / nines,
                hr9=arm.HR / nines, g=arm.G, gs=arm.GS,
            )
        ),
    }  # fmt: skip
    return {role: rows.assign(season=rows.yearID, level=Level.MAJORS) for role, rows in tables.items()}


def _translations(minors: pd.DataFrame, majors: pd.DataFrame) -> dict[Level, float]:
    """Compare players with themselves at two levels in one season, and solve for every level at once."""
    rows = pd.concat([minors, majors]).dropna(subset="mlbam_id")
    keys = ["level", "season"]
    usual = rows.join(history.level_averages(rows, keys).woba.rename("usual"), on=keys).usual.to_numpy()
    rows = rows.assign(relative=rows.woba / usual)[["mlbam_id", *keys, "pa", "relative"]]
    pairs = rows.merge(rows, on=["mlbam_id", "season"], suffixes=("", "_up")).query("level_up < level")
    weight = 1 / (1 / pairs.pa + 1 / pairs.pa_up)
    # Players move up when hot, so part of the lower line was luck that the move did not take away.
    pairs["relative"] = 1 + (pairs.relative - 1) * pairs.pa / (pairs.pa + _LUCK_PA)
    sums = pairs[["relative", "relative_up"]].mul(weight, axis=0).assign(weight=weight)
    steps = sums.groupby([pairs.level, pairs.level_up]).sum().reset_index()
    design = np.column_stack([(steps.level == level) * 1.0 - (steps.level_up == level) for level in LADDER])
    root = np.sqrt(steps.weight.to_numpy())
    logs = np.linalg.lstsq(design * root[:, None], np.log(steps.relative_up / steps.relative) * root)[0]
    return dict(zip(LADDER, np.exp(logs).round(4).tolist(), strict=True))
