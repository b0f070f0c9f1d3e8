"""What a chart shows, as frozen data that can be hashed, stored and painted later."""

from datetime import date
from enum import StrEnum

from msgspec import Struct


class Style(StrEnum):
    """How a panel writes its numbers."""

    COUNT = "count"  # 32
    AVERAGE = "average"  # .300
    PERCENT = "percent"  # 25%, from the fraction 0.25
    DECIMAL = "decimal"  # 3.45
    CHANCE = "chance"  # A percentage that is never rounded to 0% or 100%.


class Ink(StrEnum):
    """Whose numbers these are; each has one colour on every chart."""

    BEFORE = "before"
    HOUSE = "house"
    FAN = "fan"
    CROWD = "crowd"
    OTHER = "other"  # A second player, or an imagined game.


class Mark(Struct, frozen=True):
    """A value picked out with a labelled line."""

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
    mark: Mark | None = None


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
    mark: Mark | None = None


class Move(Struct, frozen=True):
    """A labelled change; `better` is whether it is good news, which a fall can be."""

    label: str
    before: float
    after: float
    better: bool


class Movers(Struct, frozen=True, tag=True):
    """Arrows from before to after, one to a row."""

    title: str
    style: Style
    moves: tuple[Move, ...]


Panel = Curves | Bars | Timeline | Movers


class Chart(Struct, frozen=True):
    """Panels stacked from top to bottom, and the words that stand for them in a screen reader.

    Numbers must be Python's own, not NumPy's: pass `tuple(array.tolist())`.
    """

    alt: str
    panels: tuple[Panel, ...]
