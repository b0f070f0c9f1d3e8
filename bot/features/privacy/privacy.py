"""A user's right to see and to delete what is stored about them."""

import asyncio
from dataclasses import dataclass

from bot.clock import HOUR, Clock
from bot.features.privacy.export import Bookmark, ExportPart, export_part
from bot.features.projections.stories import Stories
from bot.features.uploads.previews import Previews
from bot.seasons.record_book import RecordBook
from bot.ui.allowance import Allowance
from bot.ui.caller import Caller
from storage.database import Database
from storage.privacy import forget_user, note_deletion

EXPORTS_PER_HOUR = 10


@dataclass
class UserData:
    """All that is held about a user."""

    clock: Clock
    db: Database
    book: RecordBook
    stories: Stories
    previews: Previews

    def __post_init__(self) -> None:
        self._allowance = Allowance(self.clock, EXPORTS_PER_HOUR, "exports an hour", HOUR)
        self._one_export = asyncio.Lock()  # Bounds the memory that they can take.

    async def export_data(self, caller: Caller, start: Bookmark) -> ExportPart:
        self._allowance.spend(caller.user_id)
        held = {"upload_awaiting_confirmation": [found]} if (found := self.previews.get(caller.user_id)) else {}
        async with self._one_export, self.db.read() as connection:
            return await export_part(connection, caller.user_id, start, held)

    async def delete_data(self, caller: Caller) -> None:
        self.previews.pop(caller.user_id, None)
        async with self.db.write() as connection:
            await forget_user(connection, caller.user_id)
            await note_deletion(connection, caller.user_id, self.clock.now().timestamp())
        self.book.forget()
        self.stories.forget()
