"""The "show the math" card."""

import numpy as np

from bot.ui import beliefs, words
from bot.ui.card import Card, Field
from core.bayes_steps import BayesSteps
from core.people import Player
from core.priors import Prior, Terms
from core.projection import Forecast
from core.reweighting import reweigh_many


def math_card(player: Player, prior: Prior, shown: BayesSteps | Forecast) -> Card:
    if isinstance(shown, Forecast):
        return _total_card(player, prior, shown)
    since = "this season" if prior.terms.preseason else f"since the prior was saved on {words.day(prior.saved_day)}"
    title = f"The math: {words.plain(player.name)}, {prior.stat.noun}"
    return Card(title, f"Results {since}: {_results(shown)}.", _steps(prior.terms, shown), private=True)


def _total_card(player: Player, prior: Prior, house: Forecast) -> Card:
    """Lay out the update of a prior on a final total."""
    stat, guesses, weights = prior.stat, prior.terms.guesses, prior.terms.weights
    alone = reweigh_many([[each._replace(chance=1.0)] for each in weights], house)
    fits, finals, fan = np.exp(alone.log_evidence), alone.pmfs @ alone.totals, prior.reweigh(house)
    evidence = float(fits @ [guess.weight for guess in guesses])
    rows = list(
        zip((beliefs.scenario(stat, g) for g in guesses), guesses, fits, finals, fan.scenario_chances, strict=True)
    )
    since = "the season began" if prior.terms.preseason else words.day(prior.saved_day)
    steps = {
        "Before": [
            f"You said {words.plain(beliefs.said(stat, guesses))}. Of all the seasons that the house could imagine "
            "for him, that gave more weight to those that end near your number."
        ],
        "How well does it fit?": [
            f"How well each guess fits what has happened since {since}. The house scores 1.",
            *(f"{name}: {_fit(fit)}" for name, _, fit, _, _ in rows),
        ],
        "Bayes' theorem": [
            f"{name}: {guess.weight:.0%} × {_fit(fit)} ÷ {_fit(evidence)} = **{_share(chance)}** (now {final:.1f})"
            for name, guess, fit, final, chance in rows
        ]
        if len(rows) > 1
        else ["The seasons that no longer fit have dropped out. The rest keep your weights."],
        "Final line": [
            f"{house.totals.banked:.0f} so far + {fan.expected - house.totals.banked:.1f} to come = "
            f"**{fan.expected:.1f}**, {words.likely(stat, fan.final.spread)}. The house says {house.expected:.1f}."
        ],
    }
    return Card(f"The math: {words.plain(player.name)}, {stat.noun}", "", _numbered(steps), private=True)


def steps_card(terms: Terms, shown: BayesSteps) -> Card:
    """Lead with the answer, for where no other card has given it."""
    title = f"Headed for {words.headed_for(shown.projection)}"
    return Card(title, f"Results: {_results(shown)}.", _steps(terms, shown))


def _results(shown: BayesSteps) -> str:
    return words.box_line(shown.results, shown.start.stat.role) if shown.results.pa else "none yet"


def _steps(terms: Terms, shown: BayesSteps) -> tuple[Field, ...]:
    stat, guesses, projection = shown.start.stat, terms.guesses, shown.projection
    scale = beliefs.talent_scale(stat, terms)
    cases = [
        (f"{beliefs.scenario(stat, guess)} {stat.label}", case)
        for guess, case in zip(guesses, shown.cases, strict=True)
    ]
    if shown.binomial:
        question = f"The chance of exactly {shown.binomial[0]} in {shown.binomial[1]}, if he is that player:"
    else:
        question = "How well each fits his results, with the best fit as 100%:"
    evidence = _percent(shown.evidence)
    talent = words.change(stat, shown.start.mean * scale, projection.belief.mean * scale)
    if stat.is_count:
        talent = f"{shown.start.mean * scale:.2f} → {projection.belief.mean * scale:.2f}"
        final = (
            f"{stat.of(projection.banked):.0f} so far + {projection.rest.spread.mean:.2f} in the "
            f"{projection.time.mean:.0f} {words.pa_unit(stat.role)} to come = "
            f"**{projection.expected:.2f}**, {words.likely(stat, projection.final.spread)}."
        )
    else:
        final = f"What he has done, blended with what is to come: **{words.headed_for(projection)}**."
    steps = {
        "Before": [f"{name}: {case.prior:.1%}" for name, case in cases],
        "How likely were the results?": [question, *(f"{name}: {_percent(case.likelihood)}" for name, case in cases)],
        "Over the whole prior": [
            f"{' + '.join(f'{case.prior:.1%} × {_percent(case.likelihood)}' for _, case in cases)} = {evidence}"
        ],
        "Bayes' theorem": [
            f"{name}: {case.prior:.1%} × {_percent(case.likelihood)} ÷ {evidence} = **{_share(case.posterior)}**"
            for name, case in cases
        ],
        "True talent": [f"The weighted average: **{talent}**{beliefs.talent_unit(stat, scale)}."],
        "Final line": [
            final,
            *(f"In the {name} scenario: {words.number(stat, case.final, fine=True)}" for name, case in cases),
        ],
    }
    if len(cases) == 1:
        steps["Before"] = [f"A smooth curve: {beliefs.scenario(stat, guesses[0])}."]
        steps["Bayes' theorem"] = ["Each value on the curve is reweighted by how likely it makes those results."]
        steps["Final line"] = [final]
        del steps["Over the whole prior"]
        if not shown.binomial:
            del steps["How likely were the results?"]
    return _numbered(steps)


def _fit(ratio: float) -> str:
    return "over 1,000" if ratio > 1000 else f"{ratio:.3g}" if ratio >= 0.001 else "almost 0"


def _numbered(steps: dict[str, list[str]]) -> tuple[Field, ...]:
    return tuple(Field(f"{index}. {name}", "\n".join(lines)) for index, (name, lines) in enumerate(steps.items(), 1))


def _percent(chance: float) -> str:
    if chance < 1e-6:
        return f"(1 in {float(f'{1 / chance:.3g}'):,.0f})" if chance > 1e-12 else "almost 0"
    return f"{100 * chance:#.3g}%".replace(".%", "%")


def _share(chance: float) -> str:
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"
