"""`smallsample fit` and `smallsample forecast`."""

from collections.abc import Callable
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from core.errors import Refusal

Data = Annotated[Path, typer.Option(help="A folder of history, laid out as docs/accuracy.md describes.")]
SHIPPED_BEFORE = 2024


class Kind(StrEnum):
    HITTERS = "hitters"
    PITCHERS = "pitchers"
    PROSPECTS = "prospects"


def fit(
    data: Data,
    before: Annotated[
        int, typer.Option(help="Use no results from this season on.", min=1900, max=2200)
    ] = SHIPPED_BEFORE,
    out: Annotated[Path | None, typer.Option(help="Where to write. By default, over the shipped file.")] = None,
) -> None:
    """Fit the house and prospect models."""
    from rich.console import Console
    from rich.progress import track

    from bot.backtest.archive import Archive
    from bot.backtest.fit import fit_house
    from bot.backtest.prospect_fit import fit_prospects
    from bot.parameters import SHIPPED, Fitted, save_parameters

    out = _writable(out or SHIPPED)
    console = Console(stderr=True)
    archive = Archive(data)
    fits: dict[str, Callable[[], Any]] = {
        "house": lambda: fit_house(archive, before, lambda steps, name: track(steps, f"{name:<18}", console=console)),
        "prospects": lambda: fit_prospects(data, before),
    }
    sections, problems = {}, {}
    for name, work in fits.items():
        try:
            sections[name] = work()
        except Refusal as refusal:
            problems[name] = refusal
    if not sections or (problems and out == SHIPPED):  # The bot needs both.
        raise next(iter(problems.values()))
    for name, problem in problems.items():
        typer.echo(f"{problem} The {name} section is left empty.", err=True)
    save_parameters(Fitted(**sections), out)
    typer.echo(f"Wrote {out}.")


def forecast(
    kind: Kind,
    data: Data,
    as_of: Annotated[list[datetime], typer.Option(formats=["%Y-%m-%d"], help="Forecast from this morning. Repeats.")],
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    params: Annotated[Path | None, typer.Option(help="A file from `fit`. By default, the shipped one.")] = None,
) -> None:
    """Write forecasts as they would have stood on past days."""
    from bot.backtest.archive import Archive
    from bot.backtest.forecast import forecast_players
    from bot.backtest.prospect_forecast import forecast_prospects
    from bot.parameters import load_fitted, required
    from core.house.model import House
    from core.outcomes import Role

    fitted, days, out = load_fitted(params), sorted({moment.date() for moment in as_of}), _writable(out)
    if kind is Kind.PROSPECTS:
        prospects = required(fitted.prospects, "prospects")
        rows, seen = forecast_prospects(data, days, prospects), prospects.last_list
    else:
        archive, role = Archive(data), Role.HITTER if kind is Kind.HITTERS else Role.PITCHER
        house = required(fitted.house, "house")
        rows, seen = forecast_players(archive, House(house), role, days), house.fitted_on[-1]
        for year in sorted({day.year for day in days}):
            if archive.games(role, year).empty:
                typer.echo(f"There are no plate appearances for {year}, so its forecasts are preseason ones.", err=True)
    if days[0].year <= seen:
        typer.echo(f"These parameters have seen {seen}. For a fair test, `fit --before {days[0].year}`.", err=True)
    rows.to_csv(out, index=False, float_format="%.6g")
    typer.echo(f"Wrote {len(rows):,} rows to {out}.")


def _writable(path: Path) -> Path:
    """Refuse now what would otherwise fail after the work is done."""
    if path.is_dir() or not path.parent.is_dir():
        raise Refusal(f"Cannot write to {path}. Give `--out` a file in a folder that exists.")
    return path


def register(cli: typer.Typer) -> None:
    cli.command()(fit)
    cli.command()(forecast)
