"""`smallsample demo`: Opening Day 2015 through the real use cases, database and cards."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.output import print_card


def register(cli: typer.Typer) -> None:
    cli.command()(demo)


def demo(
    chart: Annotated[Path | None, typer.Option(help="Also save the last card's chart here, as a PNG.")] = None,
) -> None:
    """Play Opening Day 2015, with no token and no network."""
    import asyncio
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        png = asyncio.run(_play(Path(folder), draw=chart is not None))
    if chart and png:
        chart.write_bytes(png)
        typer.echo(f"The chart is in {chart}.")


async def _play(folder: Path, *, draw: bool) -> bytes | None:
    from datetime import UTC, datetime

    from bot.clock import SetClock
    from bot.features.priors.cards import prior_card
    from bot.features.projections.cards import projection_card
    from bot.features.projections.math_card import math_card
    from bot.features.results.cards import update_card
    from bot.runtime.app import open_app
    from bot.runtime.demo import stock_demo
    from bot.settings import Settings
    from bot.ui.caller import Caller
    from bot.ui.card import Card

    clock, fan = SetClock(datetime(2015, 4, 6, 19, tzinfo=UTC)), Caller(user_id=1, scope_id=1)

    def show(typed: str, card: Card) -> None:
        typer.secho(f"\n{typed}", bold=True)
        print_card(card)
        clock.advance(1800)

    async with open_app(Settings.scratch(folder), clock, offline=True) as app:
        await stock_demo(app)
        saved = await app.priors.set_prior(fan, "Pedroia", "hr", "8 or 16", season_pa=640)
        show("/prior set player:Pedroia stat:HR belief:8 or 16 season_pa:640", prior_card(saved, just_saved=True))
        for results in ("HR", "out", "HR", "single", "strikeout"):
            update = await app.scorebook.record_results(fan, "Pedroia", results)
            show(f"/pa record player:Pedroia results:{results}", update_card(update))
        show("[Show the math]", math_card(*await app.stories.math_steps(fan, "Pedroia", "hr", fan.user_id)))
        card = projection_card(await app.stories.project(fan, "Pedroia", "hr"))
        show("/project player:Pedroia", card)
        return await app.painter.png(card.chart) if draw and card.chart else None
