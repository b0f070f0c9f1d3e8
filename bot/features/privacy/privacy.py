"""A user's right to see and to delete what is stored about them."""

import asyncio
import io
import zipfile
from dataclasses import dataclass

import msgspec

from bot.clock import Clock
from bot.features.projections.stories import Stories
from bot.features.uploads.previews import Previews
from bot.seasons.records import RecordBook
from bot.ui.caller import Caller
from storage.database import Database
from storage.privacy import forget_user, note_deletion, rows_of_user

_ZIP_ABOVE = 4_000_000  # Bytes. Discord takes 10 MiB.


@dataclass
class UserData:
    """All that is held about a user."""

    clock: Clock
    db: Database
    book: RecordBook
    stories: Stories
    previews: Previews

    async def export_data(self, caller: Caller) -> tuple[str, bytes]:
        """Return a file name and contents."""
        async with self.db.read() as connection:
            rows = await rows_of_user(connection, caller.user_id)
        held = {"upload_awaiting_confirmation": [found]} if (found := self.previews.get(caller.user_id)) else {}
        return await asyncio.to_thread(_as_file, {**rows, **held})

    async def delete_data(self, caller: Caller) -> None:
        self.previews.pop(caller.user_id, None)
        async with self.db.write() as connection:
            await forget_user(connection, caller.user_id)
            await note_deletion(connection, caller.user_id, self.clock.now().timestamp())
        self.book.forget()
        self.stories.forget()


def _as_file(rows: object) -> tuple[str, bytes]:
    name, text = "smallsample.json", msgspec.json.format(msgspec.json.encode(rows), indent=1)
    if len(text) <= _ZIP_ABOVE:
        return name, text
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return "smallsample.zip", packed.getvalue()
