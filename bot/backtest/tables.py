"""The files of a history folder, as tables of `Line` columns."""

from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from core.errors import Refusal
from core.outcomes import OUTCOME_COUNT, Line, Outcome, Role
from core.people import Level
from core.published import PublishedLine, Publisher
from core.reading.clubs import club_codes

LINE = list(Line._fields)
OUTCOMES = LINE[:OUTCOME_COUNT]
TEAM_IDS = club_codes() | {"MON": 120}  # The Expos became the Nationals.
# Retrosheet's and Savant's names for outcomes. Any other is an out.
_OUTCOME_NAMES = {
    **{outcome.name.lower(): outcome for outcome in Outcome},
    **dict.fromkeys(("catcher_interference", "catcher_interf"), Outcome.INTERFERENCE),
    "intent_walk": Outcome.INTENTIONAL_WALK,
    "strikeout_double_play": Outcome.STRIKEOUT,
    "sac_fly_double_play": Outcome.SAC_FLY,
}
_LEVELS = {"AAA": Level.TRIPLE_A, "AA": Level.DOUBLE_A, "A+": Level.HIGH_A, "A": Level.SINGLE_A}
_PLAY_COLUMNS = "game_id date batting_team fielding_team home_team batter_id pitcher_id outcome batted_ball"
# What only a box score has: the tables' names, and a `Line`'s.
_PITCHES = {name: name for name in ("balls", "called_strikes", "whiffs", "foul_tips", "fouls", "in_play")}
_BOX_SCORE = {
    Role.HITTER: {"r": "runs", "rbi": "rbi", "sb": "sb", "cs": "cs", **_PITCHES},
    Role.PITCHER: {
        "outs": "outs_recorded", "r": "runs", "er": "earned_runs", "w": "wins", "l": "losses", "sv": "saves",
        "hold": "holds", **_PITCHES,
    },
}  # fmt: skip
_SEASON_TOTALS = {
    Role.HITTER: {"R": "runs", "RBI": "rbi", "SB": "sb", "CS": "cs"},
    Role.PITCHER: {"R": "runs", "ER": "earned_runs", "W": "wins", "L": "losses", "SV": "saves"},
}
_PUBLISHED = {"g": "games", "bb": "walks", "r": "runs", "gs": "starts", "w": "wins", "sv": "saves"}
UNKNOWN_SLOT = -1


def read_table(data: Path, name: str, columns: str = "") -> pd.DataFrame | None:
    """Return a file's rows, or None if it is absent or empty. `columns` are the ones that it must have."""
    path = data / (name if name.endswith(".csv") else f"{name}.csv.gz")
    if not path.exists():
        return None
    try:
        rows = pd.read_csv(path, low_memory=False)
    except (ValueError, EOFError, OSError) as error:
        raise Refusal(f"{path} cannot be read as a table: {error}") from error
    if missing := [column for column in columns.split() if column not in rows]:
        raise Refusal(f"{path} has no `{missing[0]}` column.")
    return rows if len(rows) else None


def read_folder(data: Path, name: str, columns: str = "") -> pd.DataFrame | None:
    """Return the rows of every file in a folder, or None if there are none."""
    names = sorted(path.name.removesuffix(".csv.gz") for path in (data / name).glob("*.csv.gz"))
    parts = [rows for each in names if (rows := read_table(data, f"{name}/{each}", columns)) is not None]
    return pd.concat(parts, ignore_index=True) if parts else None


def seasons_in(folder: Path) -> list[int]:
    return sorted(int(path.name[:4]) for path in folder.glob("[12][0-9][0-9][0-9].csv.gz"))


def outcome_columns(names: "pd.Series[str]") -> pd.DataFrame:
    codes = names.map(_OUTCOME_NAMES).fillna(Outcome.OUT).to_numpy(np.int64)
    return pd.DataFrame(np.eye(OUTCOME_COUNT, dtype=np.int32)[codes], columns=OUTCOMES, index=names.index)


def read_games(data: Path, year: int) -> dict[Role, pd.DataFrame] | None:
    """Return each player's line in each game, in order of play."""
    plays = read_table(data, f"plate_appearances/{year}", _PLAY_COLUMNS)
    if plays is None and (plays := _savant_plays(data, year)) is None:
        return None
    counts = outcome_columns(plays.outcome)
    in_field = (counts.out + counts.sf + counts.sh > 0) & plays.batted_ball.notna()
    counts["ground_outs"] = in_field & (plays.batted_ball == "G")
    counts["air_outs"] = in_field & (plays.batted_ball != "G")
    counts["starts"] = ~plays.duplicated(["game_id", "fielding_team"])
    counts["day"] = pd.to_datetime(plays.date)
    counts["game"], game_ids = plays.game_id.factorize()
    counts["home_id"] = plays.home_team.map(TEAM_IDS).fillna(0).astype(int)

    def lines(player: str, team: str) -> pd.DataFrame:
        rows = counts.assign(player_id=plays[player], team_id=plays[team].map(TEAM_IDS).fillna(0).astype(int))
        keys = ["day", "game", "home_id", "team_id", "player_id"]
        sums = rows.groupby(keys, as_index=False).sum().assign(games=1)
        return sums.reindex(columns=[*keys, *LINE], fill_value=0).assign(slot=UNKNOWN_SLOT)

    sides = {
        Role.HITTER: lines("batter_id", "batting_team").assign(starts=0),
        Role.PITCHER: lines("pitcher_id", "fielding_team"),
    }
    return {role: _with_box_scores(rows, data, role, year, list(game_ids)) for role, rows in sides.items()}


def _with_box_scores(lines: pd.DataFrame, data: Path, role: Role, year: int, game_ids: list[str]) -> pd.DataFrame:
    """Add what plate appearances do not tell, and the lines of those who had none, such as a pinch runner's."""
    side, names = "batter" if role is Role.HITTER else "pitcher", _BOX_SCORE[role]
    order = "slot start_position" if role is Role.HITTER else ""
    box = read_table(data, f"{side}_games/{year}", f"game_id team {side}_id {' '.join(names)} {order}")
    if box is None:
        return lines
    added = box[list(names)].rename(columns=names)
    added["slot"] = box.slot.where(box.start_position.notna(), 0) if order else UNKNOWN_SLOT
    lacking = lines.drop(columns=["day", "home_id", *added.columns])
    added["game"] = box.game_id.map({game_id: place for place, game_id in enumerate(game_ids)}).fillna(-1)
    added["team_id"], added["player_id"] = box.team.map(TEAM_IDS), box[f"{side}_id"]
    both = lacking.merge(added, how="outer", on=["game", "team_id", "player_id"])
    both = both[both.games.notna() | both[["outs_recorded", "runs", "sb", "cs"]].any(axis=1)]
    both = both.fillna({"games": 1, "slot": UNKNOWN_SLOT}).fillna(0).astype(int)
    games = lines[["day", "game", "home_id"]].drop_duplicates("game")
    return games.merge(both)[list(lines)]


def _savant_plays(data: Path, year: int) -> pd.DataFrame | None:
    """Return Savant's plate appearances in Retrosheet's columns. They name no game, and neither side."""
    rows = read_table(data, f"statcast/plate_appearances_{year}", "date batter_id pitcher_id events bb_type home_team")
    if rows is None:
        return None
    rows = rows.dropna(subset="events").assign(game_id=rows.date + rows.home_team)
    # The first two pitchers of a game are taken for its two sides' starters.
    order = (~rows.duplicated(["game_id", "pitcher_id"])).groupby(rows.game_id).cumsum().clip(upper=2)
    return rows.assign(
        outcome=rows.events, batted_ball=rows.bb_type.str[0].str.upper(), batting_team="", fielding_team=order
    )


def read_seasons(data: Path, role: Role) -> pd.DataFrame | None:
    """Return major-league lines, a row for each player, season and club."""
    name = "batting_seasons" if role is Role.HITTER else "pitching_seasons"
    rows = read_table(data, name, "mlbam_id yearID teamID G H HR BB SO IBB HBP SH SF")
    if rows is None:
        return None
    rows = rows.dropna(subset="mlbam_id").fillna(0)
    double, triple = rows.get("2B", 0), rows.get("3B", 0)
    at_bats = rows.AB if role is Role.HITTER else rows.BFP - rows.BB - rows.HBP - rows.SH - rows.SF
    lines = pd.DataFrame(
        {
            "player_id": rows.mlbam_id,
            "season": rows.yearID,
            "team_id": rows.teamID.map(TEAM_IDS).fillna(0),
            "so": rows.SO,
            "bb": rows.BB - rows.IBB,
            "ibb": rows.IBB,
            "hbp": rows.HBP,
            "hr": rows.HR,
            "single": rows.H - double - triple - rows.HR,
            "double": double,
            "triple": triple,
            "out": at_bats - rows.H - rows.SO,
            "sf": rows.SF,
            "sh": rows.SH,
            "ci": 0,
            "outs_recorded": rows.get("IPouts", rows.get("IPOuts", 0)),
            "games": rows.G,
            "starts": rows.get("GS", 0),
            **{field: rows.get(column, 0) for column, field in _SEASON_TOTALS[role].items()},
        }
    )
    keys = ["player_id", "season", "team_id"]
    lines = lines.reindex(columns=[*keys, *LINE], fill_value=0)
    return lines.clip(lower=0).astype(int).groupby(keys, as_index=False).sum()


def read_published(data: Path, role: Role) -> list[PublishedLine]:
    """Return the preseason lines that MLB's API serves, in whole numbers as it does. The rest are only rivals."""
    rows = read_folder(data, f"published_{role}_lines", "system season kind mlbam_id")
    if rows is None:
        return []
    rows = rows[(rows.kind == "preseason") & rows.system.isin(list(Publisher)) & rows.mlbam_id.notna()]
    rows = rows.drop_duplicates(["system", "season", "mlbam_id"], keep="last").rename(columns=_PUBLISHED)
    rows = rows.assign(player_id=rows.mlbam_id, outs=3 * rows.get("ip", 0))
    whole = [name for name in PublishedLine.__struct_fields__ if name in rows and name != "era"]
    figures = rows[whole].fillna(0).round().astype(int).assign(era=rows.era.fillna(0) if "era" in rows else 0.0)
    lines = (
        msgspec.convert(row, PublishedLine)
        for row in figures.assign(role=role.value, publisher=rows.system).to_dict("records")
    )
    return [line for line in lines if not line.is_placeholder]


def read_minor_seasons(data: Path, role: Role) -> pd.DataFrame | None:
    """Return full-season minor-league lines. Where a source printed only rates, the counts are worked back out."""
    name = "minor_league_batting" if role is Role.HITTER else "minor_league_pitching"
    rows = read_table(data, name, "mlbam_id season level preferred")
    if rows is None:
        return None
    rows = rows[(rows.preferred == 1) & rows.level.isin(_LEVELS) & rows.mlbam_id.notna()]
    counts = _minor_batting(rows) if role is Role.HITTER else _minor_pitching(rows)
    lines = counts.assign(player_id=rows.mlbam_id, season=rows.season, level=rows.level.map(_LEVELS)).dropna()
    return (
        lines.reindex(columns=["player_id", "season", "level", *LINE], fill_value=0).clip(lower=0).round().astype(int)
    )


def _minor_batting(rows: pd.DataFrame) -> pd.DataFrame:
    so, bb = rows.so.fillna(rows.k_pct * rows.pa), rows.bb.fillna(rows.bb_pct * rows.pa)
    hbp, sf = rows.hbp.fillna(0.012 * rows.pa), rows.sf.fillna(0.008 * rows.pa)
    at_bats = rows.ab.fillna(rows.pa - bb - hbp - sf)
    hits = rows.h.fillna(rows.avg * at_bats)
    hr = rows.hr.fillna(((hits - rows.babip * (at_bats - so + sf)) / (1 - rows.babip)).clip(0, hits))
    extra_bases = rows.slg * at_bats - hits - 3 * hr
    double, triple = rows.doubles.fillna(0.8 * extra_bases), rows.triples.fillna(0.1 * extra_bases)
    hit_columns = {"single": hits - double - triple - hr, "double": double, "triple": triple, "hr": hr}
    return pd.DataFrame({"so": so, "bb": bb, "hbp": hbp, "sf": sf, "out": at_bats - hits - so, **hit_columns})


def _minor_pitching(rows: pd.DataFrame) -> pd.DataFrame:
    nines = rows.outs / 27
    so, bb, hr = rows.so.fillna(rows.k9 * nines), rows.bb.fillna(rows.bb9 * nines), rows.hr.fillna(rows.hr9 * nines)
    hits, hbp = rows.h.fillna(rows.whip * 9 * nines - bb), rows.hbp.fillna(0.45 * nines)
    faced = rows.bf.fillna(0.95 * rows.outs + hits + bb + hbp)
    counts = {"so": so, "bb": bb, "hbp": hbp, "hr": hr, "single": hits - hr, "out": faced - so - bb - hbp - hits}
    return pd.DataFrame({**counts, "games": rows.g, "starts": rows.gs})
