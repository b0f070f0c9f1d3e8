"""Fitting what balls of each speed and angle become."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter

from bot.backtest.archive import Archive
from bot.backtest.tables import outcome_columns
from core.house.contact import ANGLES, SPEEDS
from core.house.parameters import ContactParameters


def fit_contact(archive: Archive, seasons: Sequence[int]) -> ContactParameters | None:
    tracked = [balls for year in seasons if (balls := archive.balls(year)) is not None]
    if not tracked:
        return None
    balls = pd.concat(tracked, ignore_index=True)
    counts = outcome_columns(balls.events)
    extra_bases = counts.double + counts.triple
    places = [
        np.clip(np.rint((values - axis.start) / axis.step), 0, len(axis) - 1).astype(int)
        for values, axis in ((balls.launch_speed, SPEEDS), (balls.launch_angle, ANGLES))
    ]
    grids = np.zeros((4, len(SPEEDS), len(ANGLES)))
    kinds = np.array([counts.hr, counts.single + extra_bases, extra_bases, np.ones(len(balls))])
    for grid, weights in zip(grids, kinds, strict=True):
        np.add.at(grid, (places[0], places[1]), weights)
    # Where few balls are hit, a wider view fills in.
    views = [share * gaussian_filter(grids, (0, width, width)) for share, width in ((1, 0.5), (0.01, 1.5), (1e-5, 5))]
    smooth = np.sum(views, axis=0)
    return ContactParameters(np.rint(1000 * smooth[:3] / (smooth[3] + 1e-12)).astype(int).tolist())
