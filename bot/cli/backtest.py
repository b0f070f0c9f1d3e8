"""`smallsample fit` and `smallsample forecast`."""

from collections.abc import Collection
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from core.errors import Refusal

Data = Annotated[Path, typer.Option(help="A folder of history, laid out as docs/accuracy.md describes.")]
SHIPPED_BEFORE = 2027


def fit(
    data: Data,
    before: Annotated[int, typer.Option(help="Use nothing from this season on.", min=1900, max=2200)] = SHIPPED_BEFORE,
    out: Annotated[Path | None, typer.Option(help="Where to write. By default, over the shipped file.")] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(help="Fit just this section, and keep the file's others. Repeats."),
    ] = None,
) -> None:
    """Fit the models on past seasons."""
    from rich.console import Console
    from rich.progress import track

    from bot.backtest.archive import Archive
    from bot.backtest.jobs import FitJob
    from bot.backtest.registry import SECTIONS
    from bot.parameters import SHIPPED, ParameterFile

    out, console = _writable(out or SHIPPED), Console(stderr=True)
    wanted = {_one_of(SECTIONS, name, "section") for name in only or SECTIONS}
    parameters = ParameterFile.read(out) if only and out.exists() else ParameterFile()
    job = FitJob(Archive(data), before, parameters, lambda steps, name: track(steps, f"{name:<18}", console=console))
    problems = {}
    for name in filter(wanted.__contains__, SECTIONS):
        try:
            parameters.put(name, SECTIONS[name](job))
        except Refusal as refusal:
            if only or out.resolve() == SHIPPED.resolve():  # It was asked for by name, or the bot needs it.
                raise
            parameters.put(name, None)
            problems[name] = refusal
    if len(problems) == len(wanted):
        raise next(iter(problems.values()))
    for name, problem in problems.items():
        typer.echo(f"{problem} The {name} section is left empty.", err=True)
    parameters.write(out)
    typer.echo(f"Wrote {out}.")


def forecast(
    kind: Annotated[str, typer.Argument(help="hitters, pitchers, totals, games, teams or prospects.")],
    data: Data,
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    as_of: Annotated[
        list[datetime] | None, typer.Option(formats=["%Y-%m-%d"], help="Forecast from this morning. Repeats.")
    ] = None,
    season: Annotated[
        list[int] | None, typer.Option(help="For games: forecast each game of this season. Repeats.")
    ] = None,
    params: Annotated[Path | None, typer.Option(help="A file from `fit`. By default, the shipped one.")] = None,
) -> None:
    """Write forecasts as they would have stood on past days."""
    from bot.backtest.archive import Archive
    from bot.backtest.jobs import ForecastJob
    from bot.backtest.registry import KINDS
    from bot.parameters import SHIPPED, ParameterFile

    make, out = KINDS[_one_of(KINDS, kind, "forecast")], _writable(out)
    parameters, days = ParameterFile.read(params or SHIPPED), [moment.date() for moment in as_of or ()]
    rows = make(ForecastJob(Archive(data), parameters, days, season or (), partial(typer.echo, err=True)))
    rows.to_csv(out, index=False, float_format="%.6g")
    typer.echo(f"Wrote {len(rows):,} rows to {out}.")


def _one_of(names: Collection[str], name: str, noun: str) -> str:
    if name not in names:
        raise Refusal(f"There is no {noun} called `{name}`. Choose from {', '.join(names)}.")
    return name


def _writable(path: Path) -> Path:
    """Refuse now what would otherwise fail after the work is done."""
    if path.is_dir() or not path.parent.is_dir():
        raise Refusal(f"Cannot write to {path}. Give `--out` a file in a folder that exists.")
    return path


def register(cli: typer.Typer) -> None:
    cli.command()(fit)
    cli.command()(forecast)
