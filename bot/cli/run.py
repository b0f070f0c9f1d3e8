"""`smallsample run` and `smallsample health`."""

import typer


def register(cli: typer.Typer) -> None:
    cli.command()(run)
    cli.command()(health)


def run() -> None:
    """Run the bot, until Ctrl-C or SIGTERM. It needs DISCORD_TOKEN, in the environment or in .env."""
    import asyncio

    from bot.clock import SystemClock
    from bot.settings import Settings, require_token

    settings = Settings()
    token = require_token(settings)

    from bot.logs import start_logging
    from bot.runtime.serve import serve

    start_logging(token)
    asyncio.run(serve(settings, SystemClock(), token))


def health() -> None:
    """Succeed if the bot on this machine is connected to Discord and can read its database."""
    from bot.runtime.heartbeat import check_health
    from bot.settings import Settings

    check_health(Settings())
    typer.echo("Small Sample is running.")
