"""`smallsample update`: one turn of Bayes' theorem, with nothing stored."""

from typing import Annotated

import typer

from bot.cli.output import JsonFlag, print_card, print_json


def register(cli: typer.Typer) -> None:
    cli.command()(update)


def update(
    prior: Annotated[str, typer.Option(help='A preseason belief, such as "8 or 16" or "about .300".')],
    stat: Annotated[
        str, typer.Option(help="hr, hits, avg, obp, slg, ops, woba, k, bb; fip, p_so, p_k, p_bb, p_hr.")
    ] = "hr",
    season_pa: Annotated[int, typer.Option(help="Plate appearances in the whole season.")] = 600,
    outcomes: Annotated[str, typer.Option(help='Results, such as "HR, out, K" or "3-for-5, 2 HR".')] = "",
    as_json: JsonFlag = False,
) -> None:
    """Update a prior on some results, and project the season."""
    from bot.features.projections.calculator import calculate
    from bot.features.projections.math_card import steps_card
    from bot.ui.beliefs import talent_scale

    terms, steps = calculate(prior, stat, season_pa, outcomes)
    if not as_json:
        print_card(steps_card(terms, steps))
        return
    projection = steps.projection
    scale = talent_scale(projection.belief.stat, terms)
    print_json(
        {
            "scenarios": [
                {
                    "value": guess.value if guess.high is None else (guess.value + guess.high) / 2,
                    "probability": case.posterior,
                    "prior": case.prior,
                    "likelihood": case.likelihood,
                    "season": case.final,
                }
                for guess, case in zip(terms.guesses, steps.cases, strict=True)
            ],
            "evidence": steps.evidence,
            "talent": {name: value * scale for name, value in projection.talent._asdict().items()},
            "season": projection.final.spread._asdict(),
        }
    )
