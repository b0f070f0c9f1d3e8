"""A belief about a final total, as a weight on each of the house's seasons.

Let p0(T) be the house's chance of the final total T at saving, and q0(T) the fan's. He believes in the house's
seasons reweighted by w(T) = q0(T) / p0(T). By Bayes' theorem his chance at any later time is pt(T) w(T), normalized,
and the normalizer is how much likelier he made what has happened. So "15 HR" for a rookie says that he will play, or
hit, in whatever proportion the house finds likeliest.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import asinh, hypot, log, sinh, sqrt
from typing import NamedTuple, TypeVar

import numpy as np

from core.belief import bayes
from core.errors import Refusal
from core.guesses import Guess, GuessShape
from core.outcomes import Floats
from core.projection import Forecast, Totals
from core.stats import Stat, Style

F = TypeVar("F", bound=Forecast)

_DOUBT = (0.005, 0.05)  # The chance that the house is right after all. It keeps the fan's tails heavy.
_UNFORESEEN = 1e-4  # The house's chance of a season outside its model, so that every possible total can be believed in.
_GENTLE, _STEEPEST = 0.01, 60.0  # Slopes, in log weight per unit of the total.
_TRIES = np.linspace(0, 1, 14)
_CLOSE_ENOUGH = 0.06  # Of the way from the house's mean to the fan's. Interpolation does the rest.
_FAR = 2000.0
_LEANING, _CONVINCED = 0.75, 1.25  # How far a fan's number is from the house's, in its standard deviations.
_PAST_THE_AIM = 1.0  # In Poisson deviations. The house pulls the other way, so w peaks beyond the mean that it gives.
_ROUNDING, _CURVE = 1.5, (-2.5, -1.4, -0.7, -0.2, 0.2, 0.7, 1.4, 2.5)
_BANDS = np.array([0.1, 0.4, 0.4, 0.1])
_SURE_ODDS, _LEAST_SURE = 4, 2 / 3  # "He makes it" is four times the house's odds, and at least this chance.


class Weights(NamedTuple):
    """One guess's w(T) = doubt + exp(a line through the points, level beyond them)."""

    chance: float  # Of this guess, among the fan's.
    totals: tuple[float, ...]
    logs: tuple[float, ...]
    doubt: float = 0.0

    def log_at(self, totals: Floats) -> Floats:
        logs = np.interp(totals, self.totals, self.logs)
        return np.asarray(np.logaddexp(logs, np.log(self.doubt)) if self.doubt else logs)


AS_THE_HOUSE = (Weights(1.0, (0.0,), (0.0,)),)


class Reweighted(NamedTuple):
    """Several fans' beliefs about one total. The first axis is the fan."""

    totals: Floats
    pmfs: Floats
    scenario_chances: Floats  # Padded with zeros.
    log_evidence: Floats  # How much likelier each has made what has happened than the house did.


def weigh(guesses: Sequence[Guess], house: Forecast) -> tuple[Weights, ...]:
    """Return the weights that turn the house's forecast into the fan's. What cannot happen is taken as the nearest."""
    highest = max(guess.high or guess.value for guess in guesses)
    totals, log_house = _house_chances(house, highest + 5 * sqrt(max(highest - house.totals.banked, 0) + 1))
    found = []
    for guess in guesses:
        if guess.high is not None and guess.high > totals[0] + 0.5 and guess.value < totals[-1] - 0.5:
            weights = _between(totals, log_house, guess.value, guess.high)
        else:
            weights = _about(totals, log_house, _meant(guess, house), house.stat)
        found.append(Weights(guess.weight, _rounded(weights.totals), _rounded(weights.logs), round(weights.doubt, 6)))
    return tuple(found)


def check_possible(guesses: Sequence[Guess], house: Forecast) -> None:
    stat, banked = house.stat, house.totals.banked
    who = "They" if stat.is_club else "He"
    if house.most <= banked:
        settled = "That is settled for this season." if stat.is_club else "He has nothing left to play this season."
        raise Refusal(
            f"{settled} To keep what you believed before it, add `preseason:True`. "
            "Priors for MLB's next season open after the postseason."
        )
    example = f"`about {house.expected:.0f}`"
    for guess in guesses:
        if (highest := guess.high or guess.value) < banked - 0.01:
            raise Refusal(
                f"{who} already {'have' if stat.is_club else 'has'} {int(banked)} {stat.noun}, and so cannot finish "
                f"with {highest:g}. Give a final total, such as {example}."
            )
        if guess.value > house.most:
            raise Refusal(
                f"{who} cannot get to {guess.value:g} {stat.noun} in what is left of the season. Try {example}."
            )


def reweigh_many(beliefs: Sequence[Sequence[Weights]], house: Forecast) -> Reweighted:
    furthest = max(total for belief in beliefs for each in belief for total in each.totals if total < _FAR)
    totals, log_house = _house_chances(house, furthest)
    log_weights = np.full((len(beliefs), max(map(len, beliefs)), len(totals)), -np.inf)
    for row, belief in enumerate(beliefs):
        for place, each in enumerate(belief):
            log_weights[row, place] = np.log(each.chance) + each.log_at(totals)
    log_joint, log_evidence = bayes((log_weights + log_house).reshape(len(beliefs), -1), 0.0)
    joint = np.exp(log_joint).reshape(log_weights.shape)
    return Reweighted(totals, joint.sum(axis=1), joint.sum(axis=2), log_evidence)


def reweigh(weights: Sequence[Weights], house: F) -> F:
    """Return the fan's forecast."""
    found = reweigh_many([weights], house)
    final = Totals.of(house.totals.banked, found.pmfs[0])
    return replace(house, final=final, scenario_chances=tuple(found.scenario_chances[0].tolist()))


def log_weight(weights: Sequence[Weights], totals: Floats) -> Floats:
    return np.asarray(np.logaddexp.reduce([np.log(each.chance) + each.log_at(totals) for each in weights]))


def _house_chances(house: Forecast, reaching: float) -> tuple[Floats, Floats]:
    """Return each possible total, out to beyond `reaching`, and the log of its chance with the tails thickened."""
    final = house.totals
    scale = final.sd / 2 + 0.3
    more = min(max(len(final.pmf) - 1, reaching - final.banked + 8 * scale), max(house.most - final.banked, 0))
    totals = final.banked + np.arange(int(more + 1e-9) + 1.0)
    modeled = np.full(len(totals), 1e-300)
    modeled[: len(final.pmf)] += final.pmf[: len(totals)]
    unforeseen = np.log(_UNFORESEEN / 2 / scale) - np.abs(totals - final.expected) / scale
    return totals, bayes(np.logaddexp(np.log(modeled), unforeseen), 0.0)[0]


def _meant(guess: Guess, house: Forecast) -> float:
    """Return the mean that a guess stands for. A bare yes or no is short of certainty."""
    if house.stat.style is not Style.CHANCE or guess.shape is not GuessShape.ABOUT or 0 < guess.value < 1:
        return (guess.value + (guess.high or guess.value)) / 2
    agreed = house.expected if guess.value else 1 - house.expected
    sure = max(_SURE_ODDS * agreed / (_SURE_ODDS * agreed + 1 - agreed), _LEAST_SURE)
    return sure if guess.value else 1 - sure


def _about(totals: Floats, log_house: Floats, number: float, stat: Stat) -> Weights:
    """Tilt the house toward a number n until the mean is n: log w rises in a line as far as n, and no further.

    A fan who is close to the house only leans: w is level beyond n, and his range stays as wide as the house's. One who
    is far from it has a season of his own in mind, so w falls again beyond n. Otherwise he would go on pushing the
    projection past his number once the house had come round to it.
    """
    chances, least, most = np.exp(log_house), float(totals[0]), float(totals[-1])
    house_mean = float(chances @ totals)
    side, end = (1, most) if number > house_mean else (-1, least)
    room = abs(end - house_mean)
    if abs(number - house_mean) < 1e-6 or room < 1e-6:
        return AS_THE_HOUSE[0]
    doubt = _DOUBT[1] if side > 0 and not stat.is_club else _within(side * (end - number) / room / 2, *_DOUBT)
    # The doubt pulls the mean back toward the house, so aim a little past it, but stop short of certainty.
    aim = (number - doubt * house_mean) / (1 - doubt)
    aim = side * min(side * aim, side * end - min(room / 2, 0.001 if stat.style is Style.CHANCE else 0.1))
    deviations = abs(number - house_mean) / sqrt(chances @ (totals - house_mean) ** 2)
    conviction = _within((deviations - _LEANING) / (_CONVINCED - _LEANING), 0, 1)
    width = conviction * sqrt(aim - least + 1)
    peak = _within(aim + side * _PAST_THE_AIM * width, least, most)
    # How far w falls from its peak, for each unit of slope. A convinced fan's peak is rounded, as a hyperbola.
    rounding = _ROUNDING * width * (least < peak < most)
    points = [least - 1 - 3 * rounding, *(peak + rounding * step for step in (_CURVE if rounding else (0,))), _FAR]
    falls = [
        (hypot(point - peak, rounding) - rounding) * (conviction if side * (point - peak) > 0 else 1)
        for point in points
    ]
    distance = np.interp(totals, points, falls)

    # Try a row of slopes, then finer rows around the first that reaches the aim.
    low, high = 0.0, asinh(_STEEPEST / _GENTLE)
    for _ in range(4):
        steps = low + (high - low) * _TRIES
        logs = log_house - _GENTLE * np.sinh(steps)[:, None] * distance
        tilted = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -200))
        misses = (side * (tilted @ totals / tilted.sum(axis=1) - aim)).tolist()
        first = next((place for place, miss in enumerate(misses) if place and miss >= 0), len(misses) - 1)
        low, high = steps[first - 1 : first + 1].tolist()
        if misses[first] - misses[first - 1] < _CLOSE_ENOUGH * abs(number - house_mean):
            break
    share = _within(misses[first - 1] / min(misses[first - 1] - misses[first], -1e-12), 0, 1)
    slope = _GENTLE * sinh(low + (high - low) * share)

    top = log(1 - doubt) - float(np.logaddexp.reduce(log_house - slope * distance))
    return Weights(1.0, tuple(points), tuple(top - slope * fall for fall in falls), doubt)


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _between(totals: Floats, log_house: Floats, low: float, high: float) -> Weights:
    """Reweight the four stretches that the range's ends and middle mark off, until each has its share."""
    low, high = max(low, totals[0]), min(high, totals[-1])
    quarter = (high - low) / 4
    points = np.array([low - quarter, low + quarter, high - quarter, high + quarter])
    # A whole number stands for half a unit either side, so an end of the range is partly inside it.
    edges = np.array([low - (low == totals[0]), (low + high) / 2, high + (high == totals[-1])])
    below = np.clip(edges[:, None] - totals + 0.5, 0, 1)
    members = np.diff(below, axis=0, prepend=0.0, append=1.0)
    held = members.any(axis=1)
    wanted = np.log(_BANDS[held] / _BANDS[held].sum())
    with np.errstate(divide="ignore"):
        log_members = np.log(members[held]) + log_house
    points, logs = points[held], np.zeros(held.sum())
    for _ in range(60):
        gaps = wanted - bayes(log_members, np.interp(totals, points, logs))[1]
        logs += gaps
        if np.abs(gaps).max() < 0.005:
            break
    logs -= bayes(log_house, np.interp(totals, points, logs))[1]
    return Weights(1.0, tuple(points), tuple(logs + np.log1p(-_DOUBT[0])), _DOUBT[0])


def _rounded(values: Sequence[float]) -> tuple[float, ...]:
    return tuple(round(float(value), 5) for value in values)
