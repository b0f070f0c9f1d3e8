"""Drawing the final lines that a season may reach."""

from collections.abc import Sequence

import numpy as np

from bot.ui.charts import spec
from core.projection import Forecast, Totals
from core.stats import Style

_POINTS = 70
_REACH = 1.1  # Beyond either end of the 80% range, in lengths of that range.
_LEDGE = 0.1
_BLUR = (0.04, 0.12, 0.21, 0.26, 0.21, 0.12, 0.04)  # The chance that he plays no more would be a spike.


def final_lines(views: Sequence[tuple[str, spec.Ink, Forecast]]) -> spec.Curves:
    stat = views[0][2].stat
    curves = tuple(_curve(*view) for view in views)
    return spec.Curves(f"Possible finishes: {stat.label}", stat.style, curves)


def forecasts_panel(views: Sequence[tuple[str, spec.Ink, Forecast]]) -> spec.Panel:
    """Draw forecasts of one stat: curves, or bars for the chance of a yes or a no."""
    stat = views[0][2].stat
    if stat.style is not Style.CHANCE:
        return final_lines(views)
    series = tuple(spec.BarSeries(label, ink, (view.expected,)) for label, ink, view in views)
    return spec.Bars(stat.noun[0].upper() + stat.noun[1:], Style.CHANCE, (stat.label,), series)


def _curve(label: str, ink: spec.Ink, projection: Forecast) -> spec.Curve:
    final = projection.final
    if isinstance(final, Totals):
        values, density = final.banked + np.arange(len(final.pmf), dtype=np.float64), final.pmf
        # The chance that he plays no more makes a ledge at what is banked, which reads as a glitch.
        start = int(density[: density.argmax() + 1].argmin())
        start *= bool(density[:start].sum() < _LEDGE)  # Any more is a scenario.
        values, density = values[start:], density[start:]
    else:
        _, low, _, high = final.spread
        reach = _REACH * max(high - low, 1e-4)
        edges = np.linspace(max(low - reach, 0), high + reach, _POINTS + 1)
        values, density = (edges[1:] + edges[:-1]) / 2, np.diff(final.at_most(edges)) / np.diff(edges)
        density = np.convolve(density, _BLUR, "same")
    return spec.Curve(label, ink, tuple(values.tolist()), tuple(density.tolist()))
