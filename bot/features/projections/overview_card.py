"""The `/project` card for a player's whole line."""

from bot.features.projections.cards import path_panel, with_controls
from bot.features.projections.stories import Overview, is_closer
from bot.features.projections.subjects import Projections
from bot.features.projections.summary import (
    HOUSE_NOTE,
    RANGE_NOTE,
    headline,
    kept_private,
    prior_fields,
    so_far,
    status_note,
)
from bot.seasons.records import Record
from bot.ui import words, workload
from bot.ui.card import Card, Field
from bot.ui.charts import spec
from core.outcomes import Line, Role
from core.people import Level, RosterStatus
from core.projection import Projection
from core.prospects.record import LADDER
from core.stats import STATS

_HITTING = ("hr", "rbi", "r", "sb", "avg", "ops", "wrc_plus", "pa")
_STARTING = ("era", "w", "p_so", "whip", "fip", "ip")
_CLOSING = ("sv", "era", "p_so", "whip", "fip", "ip")
_OWN_PLAYER = {
    Role.HITTER: ("avg", "obp", "slg", "hits", "hr", "rbi", "r"),
    Role.PITCHER: ("era", "whip", "p_so", "ip"),
}
_ROWS_A_HALF = 5  # Of a two-way player.
# What a bar spans, so that its dot shows where the season stands among major leaguers'.
_SPANS = {
    "hr": (0, 55),
    "rbi": (0, 140),
    "r": (0, 140),
    "sb": (0, 60),
    "pa": (0, 750),
    "hits": (0, 220),
    "avg": (0.18, 0.35),
    "obp": (0.25, 0.45),
    "slg": (0.3, 0.7),
    "ops": (0.55, 1.1),
    "wrc_plus": (50, 190),
    "era": (1.5, 6.5),
    "fip": (1.5, 6.5),
    "whip": (0.8, 1.7),
    "w": (0, 21),
    "sv": (0, 50),
    "p_so": (0, 290),
    "ip": (0, 220),
}
_POSITIONS = {"TWP": "two-way player", "P": "pitcher"}
_MINOR_LEVELS_SHOWN = 2


def overview_card(overview: Overview) -> Card:
    def make(projections: Projections) -> Card:
        record = projections.record
        halves = sorted(
            (projections, *overview.other_roles), key=lambda half: record.player.roles.index(half.record.role)
        )
        # The picture's table is the house's, so a fan's figure must say whose it is.
        whose = "With the prior below:" * bool(projections.fan)
        text = [_who(overview), whose, headline(projections), status_note(projections), _majors_only(record)]
        seasons = [so_far(half.record, half.stat) for half in halves if half.record.line.pa]
        begun = seasons or record.league.as_of >= record.league.season.first_day
        fields = [Field(f"{record.season} so far", "\n".join(seasons) or "No results yet.")] if begun else []
        fields += [*_minors(record), *prior_fields(projections)]
        lines = [_final_line(half, _ROWS_A_HALF if overview.other_roles else None) for half in halves]
        tables = [_table(line, projections) for line in lines]
        alt = "; ".join(words.headed_for(view) for line in lines for view in line)
        chart = spec.Chart(
            f"{record.player.name}'s final line, by the house: {alt}.",
            (*tables, *path_panel(projections, overview.story)),
        )
        notes = (HOUSE_NOTE, RANGE_NOTE * (not projections.house.is_done), projections.caveat)
        card = Card(
            f"{words.plain(record.player.name)}, {record.season}",
            "\n".join(filter(None, text)),
            tuple(fields),
            " ".join(filter(None, notes)),
            chart=chart,
        )
        return with_controls(card, projections)

    return kept_private(overview.story.projections, make)


def _who(overview: Overview) -> str:
    record, team = overview.story.projections.record, overview.team
    player, today = record.player, record.league.as_of
    facts = [
        (team.club if team.level is Level.MAJORS else team.name) if team else "",
        _POSITIONS.get(player.position, player.position),
    ]
    if born := player.birth_date:
        facts.append(f"age {today.year - born.year - ((today.month, today.day) < (born.month, born.day))}")
    return words.plain(" · ".join(filter(None, facts)))


def _is_in_the_minors(record: Record) -> bool:
    return record.player.level is not Level.MAJORS or record.player.status is RosterStatus.MINORS


def _majors_only(record: Record) -> str:
    return "The projection counts only what he does in the majors." * _is_in_the_minors(record)


def _minors(record: Record) -> list[Field]:
    """Show a minor leaguer's latest season there, highest level first."""
    rows = [row for row in record.past if row.level in LADDER and row.level is not Level.MAJORS]
    if not (rows and _is_in_the_minors(record)):
        return []
    year = max(row.season for row in rows)
    keys = ("avg", "ops", "hr") if record.role is Role.HITTER else ("era", "p_so")
    lines = []
    for level in sorted({row.level for row in rows if row.season == year})[:_MINOR_LEVELS_SHOWN]:
        line = Line.total(row.line for row in rows if (row.season, row.level) == (year, level))
        figures = [words.amount(STATS[key], value) for key in keys if (value := STATS[key].of(line)) is not None]
        lines.append(f"{LADDER[level].name}: {', '.join(figures)} in {workload.played(line, record.role)}")
    return [Field(f"{year} in the minors", "\n".join(lines))]


def _final_line(half: Projections, most: int | None) -> list[Projection]:
    keys: tuple[str, ...] = _HITTING
    if half.record.player.is_custom:
        keys = _OWN_PLAYER[half.record.role]
    elif half.record.role is Role.PITCHER:
        keys = _CLOSING if is_closer(half.outlook) else _STARTING
    if most:
        keys = tuple(key for key in keys if key not in ("r", "wrc_plus", "pa", "fip"))[:most]
    views = [half.outlook.project(STATS[key]) for key in keys]
    return [view for view in views if not (view.is_done and view.so_far is None)]


def _table(line: list[Projection], projections: Projections) -> spec.Table:
    if projections.house.is_done:
        cells = tuple(words.number(view.stat, view.expected) for view in line)
        return spec.Table("Final line", tuple(view.stat.label for view in line), (spec.TableRow(cells),), left=0)
    rows = []
    for view in line:
        stat, (_, low, _, high) = view.stat, view.final.spread
        least, most = _SPANS[stat.key]
        bar = spec.RangeBar(
            *(low, view.expected, high),
            scale=(min(least, low), max(most, high)),
            ends=(words.number(stat, low), words.number(stat, high)),
        )
        label = stat.label.capitalize() if stat.label.islower() else stat.label
        rows.append(spec.TableRow((label, spec.Words(words.number(stat, view.expected), bold=True), bar)))
    return spec.Table("", ("House", "Final", "Likely range"), tuple(rows))
