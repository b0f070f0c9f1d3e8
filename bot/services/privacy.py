"""A user's right to see and to delete what is stored about them."""

import asyncio
import io
import zipfile

import msgspec

from bot.app import App
from bot.services.caller import Caller
from storage.privacy import forget_user, note_deletion, rows_of_user

_ZIP_ABOVE = 4_000_000  # Bytes. Discord takes 10 MiB.


async def export_data(app: App, caller: Caller) -> tuple[str, bytes]:
    """Return a file name and contents."""
    async with app.db.read() as connection:
        rows = await rows_of_user(connection, caller.user_id)
    held = {name: [found] for name, cache in app.held_for_users.items() if (found := cache.get(caller.user_id))}
    return await asyncio.to_thread(_as_file, {**rows, **held})


async def delete_data(app: App, caller: Caller) -> None:
    for cache in app.held_for_users.values():
        cache.pop(caller.user_id, None)
    async with app.db.write() as connection:
        await forget_user(connection, caller.user_id)
        await note_deletion(connection, caller.user_id, app.clock.now().timestamp())
    app.forget_workings()


def _as_file(rows: object) -> tuple[str, bytes]:
    name, text = "smallsample.json", msgspec.json.format(msgspec.json.encode(rows), indent=1)
    if len(text) <= _ZIP_ABOVE:
        return name, text
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return "smallsample.zip", packed.getvalue()
