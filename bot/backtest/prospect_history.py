"""Prospect lists, minor-league lines and careers, read from a history folder."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from bot.backtest.tables import read_table
from core.errors import Refusal
from core.outcomes import Role
from core.people import Level
from core.prospects.prospect import Opinion, Prospect
from core.prospects.record import Averages, LevelAverages, Stint, age_on, woba_of_slash
from core.prospects.tiers import CONTROL_YEARS

TOP_100, CLUB_LISTS = "ba_top100", "ba_org_top30"
_ROLES = {"H": Role.HITTER, "P": Role.PITCHER}
_LEVELS = {
    "AAA": Level.TRIPLE_A, "AA": Level.DOUBLE_A, "A+": Level.HIGH_A, "A": Level.SINGLE_A, "A-": Level.SHORT_A,
    **dict.fromkeys(("Rk+", "Rk", "FRk", "CPX", "DSL"), Level.ROOKIE),
}  # fmt: skip
_MINORS = "mlbam_id season level source preferred"
_COLUMNS = {
    "prospect_ranks": "mlbam_id source year rank org_rank role birth_date",
    "war_seasons": "mlbam_id season age pa ip fwar",
    "minor_league_batting": f"{_MINORS} pa obp slg k_pct bb_pct",
    "minor_league_pitching": f"{_MINORS} g gs outs whip k9 bb9 hr9",
}
_RATES = ["woba", "strikeouts", "walks"]
_STINT = ["season", "level", "pa", *_RATES, "start_share"]


def list_day(year: int) -> date:
    return date(year, 3, 1)


def season_over(year: int) -> date:
    """Return the day from which a season's minor-league lines are known. The history has no games of them."""
    return date(year, 10, 1)


def read(data: Path, name: str) -> pd.DataFrame:
    rows = read_table(data, name, _COLUMNS.get(name, ""))
    if rows is None:
        raise Refusal(f"The prospect model needs rows in {data / name}.csv.gz.")
    return rows


def read_listings(data: Path) -> pd.DataFrame:
    """Return a row for each player and year on Baseball America's lists; `rank` is blank outside the top 100."""
    rows = read(data, "prospect_ranks")
    rows = rows[rows.source.isin([TOP_100, CLUB_LISTS]) & rows.role.isin(_ROLES)]
    rows = rows.assign(role=rows.role.map(_ROLES)).sort_values(["year", "rank"], kind="stable")
    # Those without an id never arrived, and a fit that dropped them would be too hopeful.
    return rows[rows.mlbam_id.isna() | ~rows.duplicated(["year", "mlbam_id"])].reset_index(drop=True)


def career_war(listings: pd.DataFrame, seasons: pd.DataFrame) -> "pd.Series[float]":
    """Return each listing's WAR in the six years from his first major-league season since the list."""
    war = seasons[["mlbam_id", "season", "fwar"]].dropna(subset="mlbam_id")
    rows = listings[["mlbam_id"]].assign(first=first_seasons(listings, seasons)).reset_index(names="listing").merge(war)
    control = rows[(rows.season - rows["first"]).between(0, CONTROL_YEARS - 1)]
    return control.groupby("listing").fwar.sum().round(1).reindex(listings.index, fill_value=0.0)


def first_seasons(listings: pd.DataFrame, seasons: pd.DataFrame) -> "pd.Series[float]":
    """Return each listing's first major-league season since the list, blank if he had none."""
    played = seasons[["mlbam_id", "season"]].dropna()
    rows = listings[["mlbam_id", "year"]].reset_index(names="listing").merge(played).query("season >= year")
    return rows.groupby("listing").season.min().reindex(listings.index)


def batting_rates(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(
        woba=woba_of_slash(rows.obp.to_numpy(), rows.slg.to_numpy()),
        strikeouts=rows.k_pct,
        walks=rows.bb_pct,
        start_share=np.nan,
    )


def pitching_rates(rows: pd.DataFrame) -> pd.DataFrame:
    """Rebuild what hitters did against each pitcher from the per-inning rates, which every source has."""
    nines = rows.outs / 27
    reached, walks, home_runs = rows.whip * rows.outs / 3, rows.bb9 * nines, rows.hr9 * nines
    faced = 0.987 * rows.outs + reached  # Double plays outnumber errors and hit batters, just.
    bases = 1.27 * (reached - walks - home_runs) + 4 * home_runs
    on_base, slugging = reached / faced + 0.012, bases / (0.97 * faced - walks).clip(lower=1)
    return rows.assign(
        pa=faced,
        woba=woba_of_slash(on_base.to_numpy(), slugging.to_numpy()),
        strikeouts=rows.k9 * nines / faced,
        walks=walks / faced,
        start_share=rows.gs / rows.g,
    )


def read_minors(data: Path) -> dict[Role, pd.DataFrame]:
    """Return every source's usable lines, with the columns of a `Stint`."""
    tables = {
        Role.HITTER: batting_rates(read(data, "minor_league_batting")),
        Role.PITCHER: pitching_rates(read(data, "minor_league_pitching")),
    }
    return {
        role: rows.assign(level=rows.level.map(_LEVELS))[rows.pa > 0].dropna(subset=["level", *_RATES])
        for role, rows in tables.items()
    }


def level_averages(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    totals = rows[_RATES].mul(rows.pa, axis=0).assign(pa=rows.pa).groupby([rows[key] for key in keys]).sum()
    return totals[_RATES].div(totals.pa, axis=0)


def environment_before(batting: pd.DataFrame, year: int) -> LevelAverages:
    """Return the averages of each level and earlier season."""
    rows = batting[batting.season < year]
    rows = rows.assign(regulars_only=rows.source.str.contains("qualified"))
    keys = ["regulars_only", "level", "season"]
    # Regulars outhit their league. The seasons that have both kinds of source say by how much.
    both = level_averages(rows, keys).groupby(["level", "season"]).diff().dropna()
    flattery = both.mean().fillna(0.0)
    means = level_averages(rows[rows.preferred == 1], keys).reset_index()
    means[_RATES] -= np.outer(means.regulars_only, flattery)
    environment: LevelAverages = {}
    for level, season, *rates in means.drop_duplicates(["level", "season"])[[*keys[1:], *_RATES]].to_numpy().tolist():
        environment.setdefault(Level(int(level)), {})[int(season)] = Averages(*(round(rate, 4) for rate in rates))
    return environment


def debuts_of(seasons: pd.DataFrame) -> dict[int, date]:
    """Return a day by which each player had debuted. Season totals do not say which."""
    first = seasons.groupby("mlbam_id").season.min()
    return dict(zip(first.index.astype(int), map(season_over, first), strict=True))


def debuts_before(data: Path, day: date) -> dict[int, date]:
    """Return the debuts known on a day: its own season's come from the plate appearances, where there are any."""
    plays = read_table(data, f"plate_appearances/{day.year}", "date batter_id pitcher_id")
    if plays is None:
        return {}
    turns = plays[plays.date < day.isoformat()].melt("date", ["batter_id", "pitcher_id"])
    first = turns.sort_values("date").drop_duplicates("value")
    seasons = read(data, "war_seasons")
    earlier = debuts_of(seasons[seasons.season < day.year])
    return dict(zip(first.value, map(date.fromisoformat, first.date), strict=True)) | earlier


def prospects_of(
    listings: pd.DataFrame, minors: dict[Role, pd.DataFrame], debuts: Mapping[int, date]
) -> Iterator[Prospect]:
    """Yield what was known of each listed player on the row's `day`."""
    records: dict[tuple[Role, float], list[Stint]] = defaultdict(list)
    for role, rows in minors.items():
        listed = rows[(rows.preferred == 1) & rows.mlbam_id.isin(listings.mlbam_id.dropna())]
        for player, season, level, pa, *rates in listed[["mlbam_id", *_STINT]].to_numpy(float).tolist():
            known = (None if np.isnan(rate) else rate for rate in rates)
            records[role, player].append(Stint(int(season), Level(int(level)), pa, *known))
    for row in listings.to_dict("records"):
        role, born, debut = Role(row["role"]), row["birth_date"], debuts.get(row["mlbam_id"])
        yield Prospect(
            role,
            Opinion(() if np.isnan(row["rank"]) else (int(row["rank"]),), day=list_day(row["year"])),
            age_on(row["day"], date.fromisoformat(born) if isinstance(born, str) else None),
            tuple(stint for stint in records[role, row["mlbam_id"]] if season_over(stint.season) <= row["day"]),
            debut if debut and debut <= row["day"] else None,
        )
