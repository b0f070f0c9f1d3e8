"""Fit both prospect methods on past lists."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from bot.backtest import prospect_history as history
from bot.backtest.prospect_aging import fit_aging
from bot.backtest.prospect_careers import Listings, Records, fit_careers, fit_fade, fit_since_rank
from core.errors import Refusal
from core.outcomes import Floats, Role
from core.people import Level
from core.prospects.classic import GROUP_ENDS, group_of
from core.prospects.dates import ranked_on, split_record
from core.prospects.default import is_called_up, rank_sign
from core.prospects.parameters import MILESTONES, Arrival, ProspectModel, ProspectParameters
from core.prospects.prospect import ESTABLISHED_PA, Prospect
from core.prospects.record import LADDER, Habits, LevelAverages, Signs, decimal_year, read_record, years_older
from core.prospects.tiers import TIER_FLOORS, TIERS, TierOdds
from core.prospects.valuation import level_reached

_YEARS_TO_JUDGE = 8  # After a list, until nearly all of its players have had their six years.
_CLUB_LIST_WEIGHT = {Role.HITTER: 1.0, Role.PITCHER: 0.5}  # Against a top-100 listing; by cross-validation.
_HALF_LIFE = 8  # Years. Scouting and the game change, so older lists count for less.
_FEWEST_LISTINGS = 100
_LUCK_PA = 200
_LATER_SEASONS = (1, 2, 3)
_BATTERS_AN_INNING = 4.3
_SPRING_TO_DEBUT = 0.3  # Years, from a list to the middle of that season.


def fit_prospects(data: Path, before: int | None = None) -> ProspectParameters:
    """Fit on the lists before a year whose careers are over, and on the seasons before it."""
    before = before or date.max.year
    minors = {role: rows[rows.season < before] for role, rows in history.read_minors(data).items()}
    seasons = history.read(data, "war_seasons")
    listings = judged_listings(history.read_listings(data), seasons, before)
    environment = history.environment_before(minors[Role.HITTER], before)
    if min((listings.role == role).sum() for role in Role) < _FEWEST_LISTINGS or set(environment) != set(LADDER):
        raise Refusal(f"There are too few prospect lists and minor-league lines before {before}. Try `--before 2010`.")
    majors, seasons = major_league_lines(data), seasons[seasons.season < before]
    roles = {
        role: fit_role(role, listings[listings.role == role], minors[role], majors[role], seasons, environment)
        for role in Role
    }
    return ProspectParameters(roles, environment, int(listings.year.max()))


def judged_listings(listings: pd.DataFrame, seasons: pd.DataFrame, before: int) -> pd.DataFrame:
    listings = listings[listings.year < min(before, seasons.season.max() - _YEARS_TO_JUDGE + 1)]
    return listings.assign(
        war=history.career_war(listings, seasons),
        first=history.first_seasons(listings, seasons),
        day=listings.year.map(history.list_day),
        recency=0.5 ** ((listings.year.max() - listings.year) / _HALF_LIFE),
    )


def fit_role(
    role: Role,
    listings: pd.DataFrame,
    minors: pd.DataFrame,
    majors: pd.DataFrame,
    seasons: pd.DataFrame,
    environment: LevelAverages,
) -> ProspectModel:
    debuts = history.debuts_of(seasons)

    def on_their_days(rows: pd.DataFrame) -> Listings:
        return _listings(role, rows, list(history.prospects_of(rows, {role: minors}, debuts)), environment)

    prospects = list(history.prospects_of(listings, {role: minors}, debuts))
    march = _listings(role, listings, prospects, environment)
    # The clubs' lists take in their top-100 players, so years that have them show every kind of prospect in proportion.
    whole = listings.year.isin(listings.year[listings["rank"].isna()]).to_numpy()
    weight = np.where(whole, 1.0, 1e-3) * listings.recency.to_numpy()
    blind = march._replace(rank=0 * march.rank, club=0 * march.club, weight=weight)
    ranked = fit_careers(march, role, ranked=True)
    since_rank = fit_since_rank(
        ranked, on_their_days(listings.assign(day=listings.year.map(history.season_over))), role
    )
    return ProspectModel(
        ranked=ranked.model,
        unranked=fit_careers(blind, role, ranked=False).model,
        since_rank=since_rank.weights,
        call_up=since_rank.call_up,
        fade=fit_fade(ranked, since_rank, on_their_days(_still_waiting(listings, seasons, role))),
        arrival=_arrival(listings, prospects, march.older),
        aging=fit_aging(seasons, role),
        habits=_habits(march.earlier),
        group_odds=_group_odds(listings.dropna(subset="rank")),
        translations=_translations(minors[minors.preferred == 1], majors),
    )


def _listings(role: Role, rows: pd.DataFrame, prospects: Sequence[Prospect], environment: LevelAverages) -> Listings:
    earlier, since, older, years = [], [], [], []
    for prospect, day in zip(prospects, rows.day, strict=True):
        ranked = ranked_on(prospect.opinion, day)
        years.append(decimal_year(day) - decimal_year(ranked))
        age_then = None if prospect.age is None else prospect.age - years[-1]
        old, new = split_record(prospect.stints, prospect.opinion, day)
        earlier.append(read_record(old, age_then, ranked, environment, Habits()))
        since.append(read_record(new, prospect.age, day, environment, Habits()))
        older.append(years_older(age_then))
    outside = rows["rank"].isna().to_numpy()
    return Listings(
        rank=np.nan_to_num(rank_sign(rows["rank"].to_numpy())),
        club=np.column_stack([outside, np.where(outside, np.log(rows.org_rank / 12), 0.0)]),
        older=np.array(older),
        earlier=Records(*map(np.array, zip(*earlier, strict=True))),
        since=Records(*map(np.array, zip(*since, strict=True))),
        called_up=np.array(list(map(is_called_up, prospects, rows.day)), dtype=float),
        years=np.array(years),
        reached=np.searchsorted(MILESTONES, rows.war.to_numpy()),
        weight=np.where(outside, _CLUB_LIST_WEIGHT[role], 1.0) * rows.recency.to_numpy(),
    )


def _still_waiting(listings: pd.DataFrame, seasons: pd.DataFrame, role: Role) -> pd.DataFrame:
    """Return the top-100 listings again in later Octobers, for as long as the bot would take each for a prospect."""
    turns = seasons.pa if role is Role.HITTER else seasons.ip * _BATTERS_AN_INNING
    so_far = turns.groupby([seasons.mlbam_id, seasons.season]).sum().groupby("mlbam_id").cumsum()
    graduated = so_far[so_far > ESTABLISHED_PA].reset_index().groupby("mlbam_id").season.min()
    top = listings.dropna(subset="rank")
    rows = pd.concat(top.assign(season=top.year + years) for years in _LATER_SEASONS)
    waiting: pd.DataFrame = rows[(rows.season <= seasons.season.max()) & ~(rows.mlbam_id.map(graduated) <= rows.season)]
    return waiting.assign(day=waiting.season.map(history.season_over))


def _arrival(listings: pd.DataFrame, prospects: Sequence[Prospect], older: Floats) -> Arrival:
    """Average the waits by WAR, since it is the good careers' value that is put off."""
    rows = listings.assign(
        level=np.array([level_reached(prospect.stints) for prospect in prospects], dtype=float),
        older=older,
        wait=listings["first"] - listings.year + _SPRING_TO_DEBUT,
        weight=listings.war * listings.recency,
    ).query("weight > 0")
    by_level = (rows.wait * rows.weight).groupby(rows.level).sum() / rows.weight.groupby(rows.level).sum()
    waits = by_level.reindex(list(LADDER)).ffill().cummax().round(2)
    top = rows.dropna(subset="rank")
    by_age = top.assign(wait=top.wait * top.weight).groupby(top.older.round())[["wait", "weight"]].sum()
    slope, level = np.polyfit(by_age.index, np.log(by_age.wait / by_age.weight), 1, w=np.sqrt(by_age.weight))
    return Arrival(dict(zip(LADDER, waits.tolist(), strict=True)), float(np.exp(level)), float(slope))


def _habits(records: Records) -> Habits:
    signs = pd.DataFrame(records.signs, columns=Signs._fields).mul(np.sqrt(records.evidence), axis=0)
    woba = signs.woba.to_numpy()
    return Habits(*(woba @ signs[["strikeouts", "walks"]].to_numpy() / (woba @ woba)).round(4).tolist())


def _group_odds(listings: pd.DataFrame) -> tuple[TierOdds, ...]:
    counts = np.ones((len(GROUP_ENDS), len(TIERS)))
    np.add.at(counts, (listings["rank"].map(group_of), np.searchsorted(TIER_FLOORS, listings.war.to_numpy())), 1)
    return tuple(TierOdds(*row) for row in (counts / counts.sum(axis=1, keepdims=True)).tolist())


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
