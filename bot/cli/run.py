"""`smallsample run` and `smallsample health`."""

from typing import TYPE_CHECKING

import typer

from core.errors import Refusal

if TYPE_CHECKING:
    from bot.settings import Settings


def register(cli: typer.Typer) -> None:
    cli.command()(run)
    cli.command()(health)


def require_token(settings: "Settings") -> str:
    token = settings.discord_token.get_secret_value().strip() if settings.discord_token else ""
    if not (token.isascii() and token.isprintable()):
        raise Refusal("DISCORD_TOKEN has a character that no token has, such as a curly quote. Paste it again, bare.")
    if not token:
        raise Refusal(
            "Set DISCORD_TOKEN to your bot's token, in the environment or in a .env file here. "
            "To get one: https://discord.com/developers/applications, New Application, Bot, Reset Token."
        )
    return token


def run() -> None:
    """Run the bot, until Ctrl-C or SIGTERM. It needs DISCORD_TOKEN, in the environment or in .env."""
    import asyncio

    from bot.clock import SystemClock
    from bot.settings import Settings

    settings = Settings()
    token = require_token(settings)

    from bot.logs import start_logging
    from bot.serve import serve

    start_logging(token)
    asyncio.run(serve(settings, SystemClock(), token))


def health() -> None:
    """Succeed if the bot on this machine is connected to Discord and can read its database."""
    from bot.health import check_health
    from bot.settings import Settings

    check_health(Settings())
    typer.echo("Small Sample is running.")
