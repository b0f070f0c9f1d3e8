"""What a chart shows, as frozen data that can be hashed, stored and painted later."""

from datetime import date
from enum import StrEnum

from msgspec import Struct

from core.stats import Style


def written(value: float, style: Style) -> str:
    """Write a value as a fan would."""
    match style:
        case Style.COUNT | Style.INDEX:
            return f"{round(value):,}"
        case Style.AVERAGE:
            return f"{value:z.3f}".removeprefix("0")
        case Style.DECIMAL:
            return f"{value:z.2f}"
        case Style.PERCENT:
            return f"{value:z.1%}"
        case Style.CHANCE if 0 < value < 0.01:
            return "<1%"
        case Style.CHANCE if 0.99 < value < 1:
            return ">99%"
        case Style.CHANCE:
            return f"{value:z.0%}"


class Ink(StrEnum):
    """Whose numbers these are; each has one color on every chart."""

    BEFORE = "before"
    HOUSE = "house"
    FAN = "fan"
    CROWD = "crowd"
    OTHER = "other"  # A second player, or an imagined game.


class Marker(Struct, frozen=True):
    """A value picked out with a labeled line."""

    value: float
    label: str


class Curve(Struct, frozen=True):
    """A density at ascending values. Curves of one panel share a scale; some 100 points suffice."""

    label: str
    ink: Ink
    values: tuple[float, ...]
    density: tuple[float, ...]


class Curves(Struct, frozen=True, tag=True):
    """Overlaid densities. `style` is that of the values along the bottom."""

    title: str
    style: Style
    curves: tuple[Curve, ...]
    mark: Marker | None = None


class BarSeries(Struct, frozen=True):
    """One bar, of height zero or more, for each of the panel's groups."""

    label: str
    ink: Ink
    heights: tuple[float, ...]


class Bars(Struct, frozen=True, tag=True):
    """Grouped bars, each with its height written in `style`."""

    title: str
    style: Style
    groups: tuple[str, ...]
    series: tuple[BarSeries, ...]


class Track(Struct, frozen=True):
    """A value on ascending days, inside a band if `low` and `high` are given."""

    label: str
    ink: Ink
    days: tuple[date, ...]
    values: tuple[float, ...]
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()


class Timeline(Struct, frozen=True, tag=True):
    """Paths through the season. With `Style.CHANCE` the scale runs from 0 to 100%."""

    title: str
    style: Style
    tracks: tuple[Track, ...]
    mark: Marker | None = None
    log: bool = False  # For long shots: each step up the scale of chances is ten times likelier.


class WinGraph(Struct, frozen=True, tag=True):
    """The chance that the club named `top` wins, through a game. Innings run from 0: the middle of the first is 0.5."""

    title: str
    top: str
    bottom: str
    innings: tuple[float, ...]
    chances: tuple[float, ...]
    marks: tuple[Marker, ...] = ()  # A few plays to pick out; each value is an index into `chances`.
    scheduled: int = 9


class Move(Struct, frozen=True):
    """A labeled change; `better` is whether it is good news, which a fall can be."""

    label: str
    before: float
    after: float
    better: bool


class MoversPanel(Struct, frozen=True, tag="Movers"):  # As posts queued by the first release have it.
    """Changes in one stat, one to a row. Good news points right."""

    title: str
    style: Style
    moves: tuple[Move, ...]


class Words(Struct, frozen=True, tag=True):
    """A table's cell with emphasis: colored as good or bad news, or shaded in proportion to a chance."""

    text: str
    better: bool | None = None
    shade: float = 0.0
    bold: bool = False


class RangeBar(Struct, frozen=True, tag=True):
    """A table's cell: a dot in its likely range.

    The bars of a table share one scale, except those with their own `scale`, from its least to its most.
    """

    low: float
    value: float
    high: float
    ink: Ink = Ink.HOUSE
    scale: tuple[float, float] | None = None
    ends: tuple[str, str] = ("", "")  # Written beside `low` and `high`.


class Arrow(Struct, frozen=True, tag=True):
    """A table's cell: good news is positive and points right. The arrows of a table share one scale."""

    size: float


Cell = str | Words | RangeBar | Arrow


class TableRow(Struct, frozen=True):
    cells: tuple[Cell, ...]
    highlight: bool = False  # The reader's own club or player.
    rule: bool = False  # A line above it: a total, or the first club out of the playoffs.


class Table(Struct, frozen=True, tag=True):
    """The first `left` columns are names, which are cut short if need be; one column may hold bars or arrows."""

    title: str
    headings: tuple[str, ...]
    rows: tuple[TableRow, ...]
    left: int = 1


Panel = Curves | Bars | Timeline | WinGraph | MoversPanel | Table


class Chart(Struct, frozen=True):
    """Panels stacked from top to bottom, and the words that stand for them in a screen reader.

    Numbers must be Python's own, not NumPy's: pass `tuple(array.tolist())`.
    """

    alt: str
    panels: tuple[Panel, ...]
