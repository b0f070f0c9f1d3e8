"""Telling the reader what a projection had to do without."""

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.app import App
from bot.services.facts import Record
from bot.services.official.health import read_health


async def data_caveat(app: App, connection: AsyncConnection, record: Record) -> str:
    if record.player.is_custom:
        reason = "MLB has no record of him" if app.directory.players else "The bot has no data from MLB"
        return f"{reason}, so the house starts from a league-average prior."
    warning = (await read_health(connection)).warning(app.clock.now()) if app.mlb else None
    unknown = (
        "" if record.past else "He has no earlier lines on record, so the house starts from a league-average prior."
    )
    return " ".join(filter(None, (warning, unknown)))
