"""/prior import and /prior export"""

import asyncio
import secrets
from dataclasses import dataclass
from typing import Literal

import aiohttp
import discord
from discord import app_commands

from bot.clock import HOUR, Clock
from bot.features.options import StatOption
from bot.features.uploads.cards import cancelled_card, export_card, import_preview_card, imported_card
from bot.features.uploads.imports import Importer
from bot.features.uploads.previews import Preview, Previews
from bot.features.uploads.sheets import check_size
from bot.ui.allowance import Allowance
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.topic import Topic, button
from core.errors import Refusal

FILES_PER_HOUR = 30  # For each user, uploads and exports together.
_DOWNLOAD_SECONDS = 60


@dataclass(eq=False)
class UploadCommands(Topic):
    clock: Clock
    importer: Importer
    previews: Previews

    extends = "prior"

    def __post_init__(self) -> None:
        self._allowance = Allowance(self.clock, FILES_PER_HOUR, "files in an hour", HOUR)
        self._at_once = asyncio.Semaphore(2)  # Bounds the memory that files can take.

    @app_commands.command(name="import", description="Take your priors from a projection file or a list of your own")
    @app_commands.describe(
        file="CSV, TSV or xlsx: FanGraphs, Steamer, PECOTA and the like, or columns of player, stat and belief",
        stat="Which stat to take from projections. By default HR for hitters and FIP for pitchers",
        every_stat="Take every stat in the file that the bot projects",
        covers="What the file covers, if the preview has it wrong",
    )
    async def import_(
        self,
        interaction: discord.Interaction,
        file: discord.Attachment,
        stat: StatOption | None = None,
        every_stat: bool = False,
        covers: Literal["the whole season", "the rest of the season"] | None = None,
    ) -> None:
        async def work(caller: Caller) -> Card:
            check_size(file.size)
            self._allowance.spend(caller.user_id)
            async with self._at_once:
                plan = await self.importer.plan_import(
                    caller,
                    await _download(file),
                    file.filename,
                    stat_key=stat,
                    every_stat=every_stat,
                    preseason=covers == "the whole season" if covers else None,
                )
            preview = self.previews[caller.user_id] = Preview(secrets.token_hex(8), plan)
            return import_preview_card(plan, file.filename, preview.ticket)

        await self.reply(interaction, work, private=True)

    @app_commands.command(description="Download your priors as a spreadsheet")
    async def export(self, interaction: discord.Interaction) -> None:
        async def work(caller: Caller) -> Card:
            self._allowance.spend(caller.user_id)
            async with self._at_once:
                return export_card(*await self.importer.export_priors(caller))

        await self.reply(interaction, work, private=True)

    @button("import", edit=True, private=True)
    async def decide(self, caller: Caller, ticket: str, choice: str) -> Card:
        preview = self.previews.get(caller.user_id)
        if preview is None or preview.ticket != ticket:
            raise Refusal("That preview has been used, or has expired. Upload the file again with `/prior import`.")
        card = cancelled_card()
        if choice != "cancel":
            card = imported_card(await self.importer.apply_import(caller, preview.plan, overwrite=choice == "replace"))
        if self.previews.get(caller.user_id) is preview:
            del self.previews[caller.user_id]
        return card


async def _download(file: discord.Attachment) -> bytes:
    try:
        async with asyncio.timeout(_DOWNLOAD_SECONDS):
            return await file.read()
    except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
        raise Refusal("Discord did not hand over that file. Please upload it again.") from error
