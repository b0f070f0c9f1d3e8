"""Telling the reader what a projection had to do without."""

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.ingest.health import read_health
from bot.mlb.client import MlbClient
from bot.seasons.directory import Directory
from bot.seasons.records import Record
from bot.ui.words import plural


async def data_caveat(
    clock: Clock, mlb: MlbClient | None, directory: Directory, connection: AsyncConnection, record: Record
) -> str:
    if record.player.is_custom:
        level = f", and learns the level from {plural(len(record.peers), 'other')} here" * bool(record.peers)
        return f"This server's own player, with typed results only. The house starts from a wide guess{level}."
    warning = (await read_health(connection)).warning(clock.now()) if mlb else None
    unknown = ""
    if not (record.past or record.facts.published):
        unknown = "He has no earlier lines on record, so the house starts from a league-average prior."
    elif mlb and not record.league.publishers:
        unknown = "Made without Steamer's and ZiPS's preseason lines, so who has a job is more of a guess."
    return " ".join(filter(None, (warning, unknown)))
