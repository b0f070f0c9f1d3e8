"""`smallsample doctor`."""

from typing import Annotated

import typer


def register(cli: typer.Typer) -> None:
    cli.command()(doctor)


def doctor(
    server: Annotated[int | None, typer.Option(help="Check only this server's channels.")] = None,
) -> None:
    """Check the token, portal, clock, database, backups, channels and each kind of MLB request. It changes nothing."""
    import asyncio

    from bot.clock import SystemClock
    from bot.runtime.doctor import Grade, examine
    from bot.settings import Settings

    async def report() -> bool:
        failed = False
        async for finding in examine(Settings(), SystemClock(), server):
            typer.echo(f"{finding.grade:<4}  {finding.subject}: {finding.text}")
            failed |= finding.grade is Grade.FAIL
        return failed

    if asyncio.run(report()):
        raise typer.Exit(1)
