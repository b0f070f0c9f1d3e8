"""`smallsample priors preview`: how an upload would be read."""

from pathlib import Path
from typing import Annotated

import typer

_SHOWN = 15


def register(cli: typer.Typer) -> None:
    priors = typer.Typer(help="Work with files of priors.", no_args_is_help=True, rich_markup_mode=None)
    priors.command()(preview)
    cli.add_typer(priors, name="priors")


def preview(
    file: Annotated[Path, typer.Argument(help="A CSV, TSV or xlsx file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print every row as one JSON object.")] = False,
) -> None:
    """Show how /prior import would read a file. Nothing is stored."""
    import msgspec

    from bot.features.uploads.preview import describe, summarize
    from bot.features.uploads.sheets import MAX_BYTES
    from bot.features.uploads.upload import read_upload

    with file.open("rb") as stream:
        upload = read_upload(stream.read(MAX_BYTES + 1), file.name)
    typer.echo(msgspec.json.encode(describe(upload)) if as_json else summarize(upload, _SHOWN))
