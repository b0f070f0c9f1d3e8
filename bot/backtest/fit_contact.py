"""Fitting what a ball's speed and angle say, beyond its result."""

from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter
from scipy.optimize import minimize
from scipy.special import logit

from bot.backtest.archive import Archive
from bot.backtest.samples import Sample, day_sample, joined
from bot.backtest.tables import outcome_columns, seasons_in
from core.house.contact import ANGLES, LINKS, SPEEDS
from core.house.environment import League
from core.house.links import LINK_COUNT, trials
from core.house.parameters import ContactParameters, RoleParameters
from core.house.reading import Reader, chosen
from core.house.talent import Talent
from core.outcomes import Floats, Role

_SPLIT_DAYS = (14, 28, 45, 65, 90, 120)  # From the season's first ball.
_SHORTEST_FUTURE = timedelta(20)
# Each link's discount, each link's credit, and the part of a ball's chances that goes by its speed alone. The limit on
# the discount keeps the cheapest home run good news.
_GUESS = (0.5, 0.5, 0.5, 1.0, 1.0, 1.0, 0.3)
_LIMITS = [(0, 0.6)] * 3 + [(0, 2.0)] * 3 + [(0, 0.8)]
_GUESS_SD = (0.3, 0.3, 0.3, 0.7, 0.7, 0.7, 0.3)
_OVERLAP = 3.0


def contact_season(archive: Archive, before: int) -> int | None:
    """Return the latest tracked season before `before`."""
    tracked = seasons_in(archive.data / "statcast" / "batted_balls")
    allowed = [year for year in tracked if year < before]
    usable = [year for year in allowed if archive.balls(year) is not None and len(archive.games(Role.HITTER, year))]
    return max(usable, default=None)


def fit_contact(
    archive: Archive, year: int, league: League, hitters: RoleParameters, until: date
) -> ContactParameters | None:
    """Fit on the season's balls through `until`: forecast from several days, and score what followed each."""
    balls = archive.balls(year)
    assert balls is not None
    balls = balls[balls.day <= pd.Timestamp(until)]
    first, last = balls.day.min().date(), balls.day.max().date()
    days = [day for gap in _SPLIT_DAYS if (day := first + timedelta(gap)) + _SHORTEST_FUTURE <= last]
    if not days:
        return None
    sharp, by_speed, average = _surfaces(balls)

    def contact(numbers: Sequence[float]) -> ContactParameters:
        surfaces = np.rint(1000 * (sharp + numbers[6] * (by_speed - sharp))).astype(int)
        return ContactParameters(year, surfaces.tolist(), average.tolist(), list(numbers[:3]), list(numbers[3:6]))

    def sample(numbers: Sequence[float]) -> Sample:
        reader = Reader(Role.HITTER, league, hitters.history, contact(numbers))
        rows = joined([day_sample(archive, Role.HITTER, day, reader, last) for day in days])
        return chosen(rows, rows.pa > 0)

    # A tally is linear in the discounts and the credits, so four readings give it for any of them.
    readings = [
        sample([cut] * 3 + [credit] * 3 + [blend])
        for cut, credit, blend in ((0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 1, 1))
    ]
    plain, *changed = (np.stack([r.tally.successes, r.tally.tries, r.tally.park * r.tally.tries]) for r in readings)
    discounted, credited, blended = (sums - plain for sums in changed)
    rows, talent = readings[0], Talent(hitters.talent)
    prior = talent.prior(rows.history)

    def loss(numbers: Floats) -> float:
        discount, credit = np.zeros((2, LINK_COUNT))
        discount[LINKS], credit[LINKS] = numbers[:3], numbers[3:6]
        successes, tries, park = plain + discount * discounted + credit * (credited + numbers[6] * (blended - credited))
        tally = rows.tally._replace(successes=successes, tries=tries, park=park / (tries + 1e-9))
        nudged = talent.nudged(prior, tally, rows.signs, rows.so_far)
        yes, asked = trials(talent.believe(nudged, tally, rows.so_far, rows.setting)[0])
        rate = yes[:, LINKS] / asked[:, LINKS]
        fit = (rows.successes[:, LINKS] * logit(rate) + rows.tries[:, LINKS] * np.log1p(-rate)).sum()
        return float((((numbers - _GUESS) / _GUESS_SD) ** 2).sum() / 2 - fit / _OVERLAP)

    found = minimize(loss, np.array(_GUESS), method="L-BFGS-B", bounds=_LIMITS, options={"eps": 1e-5})
    return contact(found.x.round(3).tolist())


def _surfaces(balls: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
    """Return the three chances by speed and angle, the same by speed alone, and their links' log odds overall."""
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
    smooth = sum(
        share * gaussian_filter(grids, (0, width, width)) for share, width in ((1, 0.5), (0.01, 1.5), (1e-5, 5))
    )
    by_speed = gaussian_filter(grids.sum(axis=2, keepdims=True), (0, 0.7, 0)) + 1e-3 * grids.mean(
        axis=(1, 2), keepdims=True
    )
    hr, hits, extra, total = grids.sum(axis=(1, 2))
    average = logit(np.array([hr / total, hits / (total - hr), extra / hits]))
    return np.asarray(smooth)[:3] / (np.asarray(smooth)[3] + 1e-12), by_speed[:3] / by_speed[3], average
