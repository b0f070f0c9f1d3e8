"""The "show the maths" card."""

from bot.ui import beliefs, words
from bot.ui.card import Card, Field
from core.bayes_steps import BayesSteps
from core.people import Player
from core.priors import Prior, Terms


def maths_card(player: Player, prior: Prior, working: BayesSteps) -> Card:
    since = "this season" if prior.terms.preseason else f"since the prior was saved on {words.day(prior.saved_day)}"
    title = f"The maths: {words.plain(player.name)}, {prior.stat.noun}"
    return Card(title, f"Results {since}: {_results(working)}.", _steps(prior.terms, working), private=True)


def working_card(terms: Terms, working: BayesSteps) -> Card:
    """Lead with the answer, for where no other card has given it."""
    title = f"Headed for {words.headed_for(working.projection)}"
    return Card(title, f"Results: {_results(working)}.", _steps(terms, working))


def _results(working: BayesSteps) -> str:
    return words.box_line(working.results, working.start.stat.role) if working.results.pa else "none yet"


def _steps(terms: Terms, working: BayesSteps) -> tuple[Field, ...]:
    stat, guesses, projection = working.start.stat, terms.guesses, working.projection
    scale = beliefs.talent_scale(stat, terms)
    cases = [
        (f"{beliefs.scenario(stat, guess)} {stat.label}", case)
        for guess, case in zip(guesses, working.cases, strict=True)
    ]
    if working.binomial:
        question = f"The chance of exactly {working.binomial[0]} in {working.binomial[1]}, if he is that player:"
    else:
        question = "How well each fits his results, with the best fit as 100%:"
    evidence = _percent(working.evidence)
    talent = words.change(stat, working.start.mean * scale, projection.belief.mean * scale)
    if stat.is_count:
        talent = f"{working.start.mean * scale:.2f} → {projection.belief.mean * scale:.2f}"
        final = (
            f"{stat.of(projection.banked):.0f} so far + {projection.rest.spread.mean:.2f} in the "
            f"{projection.time.mean:.0f} {words.turns(stat.role)} to come = "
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
        if not working.binomial:
            del steps["How likely were the results?"]
    return tuple(Field(f"{index}. {name}", "\n".join(lines)) for index, (name, lines) in enumerate(steps.items(), 1))


def _percent(chance: float) -> str:
    if chance < 1e-6:
        return f"(1 in {float(f'{1 / chance:.3g}'):,.0f})" if chance > 1e-12 else "almost 0"
    return f"{100 * chance:#.3g}%".replace(".%", "%")


def _share(chance: float) -> str:
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"
