"""The command line's entry point and its one error boundary.

Each module beside this one adds its commands in `register(cli)`, and imports the heavy libraries only when run.
"""

import importlib
import io
import os
import pkgutil
import sys

import typer

import bot.cli
from core.errors import Refusal


def build_cli() -> typer.Typer:
    cli = typer.Typer(
        name="smallsample",
        help="Bayesian baseball projections for Discord. Start with `smallsample demo`.",
        add_completion=False,
        pretty_exceptions_enable=False,  # They print local variables, and one of those is the token.
        rich_markup_mode=None,
    )
    cli.callback()(lambda: None)
    for found in pkgutil.iter_modules(bot.cli.__path__):
        module = importlib.import_module(f"bot.cli.{found.name}")
        if hasattr(module, "register"):
            module.register(cli)
    return cli


def main() -> None:
    # The arrays are small, and the library's spare threads would spin on cores that the event loop needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")  # Huge pages keep the heap from shrinking.
    if sys.platform == "darwin":  # python.org's build has no root certificates of its own.
        import certifi

        os.environ.setdefault("SSL_CERT_FILE", certifi.where())
    if isinstance(sys.stdout, io.TextIOWrapper):  # Such as cp1252, which has no arrows.
        sys.stdout.reconfigure(errors="replace")
    try:
        sys.exit(build_cli()(sys.argv[1:] or ["--help"], prog_name="smallsample", standalone_mode=False))
    except (Refusal, OSError, typer.TyperException) as problem:
        text = problem.format_message() if hasattr(problem, "format_message") else str(problem)
        sys.exit(" ".join(text.split()))
