"""Beliefs in words and pictures."""

import re
from collections.abc import Sequence

import numpy as np

from bot.ui import words
from bot.ui.charts import spec
from core.belief import Belief
from core.guesses import Guess, GuessShape
from core.kinds.base import STANDARD_SEASON
from core.outcomes import OUTS_PER_OUTCOME, Floats, Role
from core.priors import Prior, Terms
from core.projection import Forecast
from core.reading.beliefs import format_belief
from core.stats import Stat, Style

_CURVE_POINTS = 100
_FEATS = {"playoffs": "make the playoffs", "division": "win the division", "title": "win the World Series"}
_BATTERS_IN_NINE = 38.2


def talent_scale(stat: Stat, terms: Terms | None = None, mix: Floats | None = None) -> float:
    """Return what turns a true value into the number that fans quote. A pitcher's `mix` makes his innings exact."""
    if not stat.is_count:
        return 1
    if terms and terms.season_pa:
        return terms.season_pa
    if stat.role is Role.HITTER:
        return STANDARD_SEASON
    return _BATTERS_IN_NINE if mix is None else 27 / float(mix @ OUTS_PER_OUTCOME)


def talent_unit(stat: Stat, scale: float) -> str:
    if not stat.is_count:
        return ""
    return f" per {scale} {words.pa_unit(stat.role)}" if isinstance(scale, int) else " per nine innings"


def stated(prior: Prior) -> str:
    """Print the belief as a fan would type it."""
    return format_belief(prior.terms.guesses, prior.stat)


def said(stat: Stat, guesses: Sequence[Guess]) -> str:
    """Print a belief with its stat: "about 30 HR", "60% to make the playoffs" or "they miss the playoffs"."""
    text = format_belief(guesses, stat)
    if stat.style is not Style.CHANCE:
        return f"{text} {stat.label.removesuffix('%')}" if re.search("[0-9]", text) else text
    feat = _FEATS[stat.key]
    return {"yes": f"they {feat}", "no": f"they don't {feat}"}.get(text, f"{text} to {feat}")


def verdict(forecast: Forecast) -> str:
    """Print "**16 HR**, likely 9 to 22" or "**54%** to make the playoffs"."""
    stat, expected = forecast.stat, forecast.expected
    if stat.style is Style.CHANCE:
        settled = "**they did it**" if expected else "**they are out**"
        return settled if forecast.is_done else f"**{words.chance(expected)}** to {_FEATS[stat.key]}"
    if forecast.is_done:
        return "**no figure**" if forecast.so_far is None else f"**{words.amount(stat, expected)}**, with nothing left"
    return words.headed_for(forecast, "**")


def scenario(stat: Stat, guess: Guess) -> str:
    """Print "16", "about 16" or "12 to 25"."""
    value = f"{guess.value:g}" if stat.is_count else words.number(stat, guess.value)
    if guess.high is not None:
        return f"{value} to {words.number(stat, guess.high)}"
    return f"about {value}" if guess.shape is GuessShape.ABOUT else value


def kind_of_player(stat: Stat, guess: Guess) -> str:
    """Print "a 16-HR guy" or "an 8-HR guy"."""
    value = scenario(stat, guess).removeprefix("about ")
    label = stat.label.removesuffix("%")
    name = f"{value}-{label.removesuffix('s')}" if stat.style is Style.COUNT else f"{value} {label}"
    whole = value.partition(" ")[0].partition(".")[0]
    return f"{'an' if value.lstrip('.').startswith('8') or whole in ('11', '18') else 'a'} {name} guy"


def curves(title: str, scale: float, beliefs: Sequence[tuple[str, spec.Ink, Belief]]) -> spec.Curves:
    """Draw smooth beliefs about one stat on one axis."""
    ends = np.array([belief.quantiles([0.002, 0.998]) for _, _, belief in beliefs])
    values = np.linspace(ends.min(), ends.max(), _CURVE_POINTS)
    along = tuple((values * scale).tolist())
    drawn = (spec.Curve(label, ink, along, tuple(belief.density(values).tolist())) for label, ink, belief in beliefs)
    return spec.Curves(title, beliefs[0][2].stat.style, tuple(drawn))


def talent_panel(prior: Prior, now: Belief, house: Belief, *, updated: bool) -> spec.Panel:
    """Draw a fan's prior and, once results have `updated` it, what it has become."""
    stat, start = prior.stat, prior.belief()
    shown = (
        [("Prior", spec.Ink.BEFORE, start), ("Now", spec.Ink.FAN, now)] if updated else [("Prior", spec.Ink.FAN, now)]
    )
    if start.is_smooth:
        scale = talent_scale(stat, prior.terms)
        return curves(talent_title(stat, scale), scale, [*shown, ("House", spec.Ink.HOUSE, house)])
    return spec.Bars(
        "Chance of each scenario",
        Style.CHANCE,
        tuple(f"{scenario(stat, guess)} {stat.label.removesuffix('%')}" for guess in prior.terms.guesses),
        tuple(spec.BarSeries(label, ink, tuple(belief.hump_chances.tolist())) for label, ink, belief in shown),
    )


def talent_title(stat: Stat, scale: float) -> str:
    return f"True talent: {stat.label}{talent_unit(stat, scale)}"
