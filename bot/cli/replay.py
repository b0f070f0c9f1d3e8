"""`smallsample replay`: what the bot would record and post for saved game feeds."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.output import JsonFlag, print_card, print_json

_BOTH = {"pa": "pa", "h": "hits", "hr": "hr", "bb": "walks", "so": "so", "r": "runs"}
_COLUMNS = {
    "hitter": _BOTH | {"rbi": "rbi", "sb": "sb"},
    "pitcher": _BOTH | {"outs": "outs_recorded", "er": "earned_runs", "w": "wins", "l": "losses", "sv": "saves"},
}


def register(cli: typer.Typer) -> None:
    cli.command()(replay)


def replay(
    feeds: Annotated[list[Path], typer.Argument(help="Saved game feeds, as .json or .json.gz, in any order.")],
    mode: Annotated[
        Literal["moments", "scoring", "every", "postgame"], typer.Option(help="What to post during games.")
    ] = "moments",
    as_json: JsonFlag = False,
) -> None:
    """Show what the bot would record and post for saved game feeds, offline."""
    import asyncio

    import msgspec

    from bot.runtime.replay import read_feed, replay_feeds
    from core.outcomes import Role
    from storage.follows import Mode

    replayed = asyncio.run(replay_feeds([read_feed(path) for path in feeds], Mode(mode)))
    lines = {
        role: {
            str(player.id): {"name": player.name} | {key: getattr(line, count) for key, count in _COLUMNS[role].items()}
            for player, line in replayed.lines[role].items()
        }
        for role in Role
    }
    if as_json:
        posts = [
            {"key": key, "kind": kind, "title": card.title, "text": card.text, "footer": card.footer}
            | {"fields": msgspec.to_builtins(card.fields)}
            for key, kind, card in replayed.posts
        ]
        print_json({"batters": lines[Role.HITTER], "pitchers": lines[Role.PITCHER], "posts": posts})
        return
    for _, _, card in replayed.posts:
        print_card(card)
    _print_lines("Batters", Role.HITTER, lines[Role.HITTER])
    _print_lines("Pitchers", Role.PITCHER, lines[Role.PITCHER])
    typer.echo(f"Posts: {len(replayed.posts)}. A feed holds no history, so projections start from the league average.")


def _print_lines(title: str, role: str, lines: dict[str, dict[str, object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title, *(key.upper() for key in _COLUMNS[role]), box=None, padding=(0, 1, 0, 0))
    for line in lines.values():
        table.add_row(*(Text(str(value)) for value in line.values()))
    if lines:
        Console().print(table, "")
