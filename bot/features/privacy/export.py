"""Everything stored about a user as files that Discord takes, however much there is."""

import asyncio
import io
import zipfile
from typing import Any, NamedTuple

import msgspec
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.privacy import sections_of_export, user_rows

PART_BYTES = 12_000_000  # Before zipping, which leaves under half. Discord takes 10 MiB.
_ZIP_ABOVE = 4_000_000
_BATCH = 500


class Bookmark(NamedTuple):
    """Where a part begins."""

    number: int = 1
    section: int = 0
    row: int = 0


class ExportPart(NamedTuple):
    number: int
    file: tuple[str, bytes]
    next: Bookmark | None


async def export_part(connection: AsyncConnection, user_id: int, start: Bookmark, held: dict[str, Any]) -> ExportPart:
    """Return one JSON object of lists of rows. It is read a batch at a time, so that others' commands go on."""
    sections: dict[str, list[msgspec.Raw]] = {}
    size, row, following = 0, start.row, None
    for number, name in list(enumerate(sections_of_export()))[start.section :]:
        rows = sections[name] = []
        while not following:
            batch = await user_rows(connection, name, user_id, row, _BATCH)
            for each in batch:
                if size > PART_BYTES:
                    following = Bookmark(start.number + 1, number, row)
                    break
                rows.append(msgspec.Raw(msgspec.json.encode(each)))
                size, row = size + len(rows[-1]), row + 1
            if len(batch) < _BATCH:
                break
        if following:
            break
        row = 0
    name = "smallsample" if start.number == 1 and not following else f"smallsample-{start.number}"
    return ExportPart(
        start.number, await asyncio.to_thread(_as_file, name, sections | ({} if following else held)), following
    )


def _as_file(name: str, contents: object) -> tuple[str, bytes]:
    text = msgspec.json.encode(contents)
    if len(text) <= _ZIP_ABOVE:
        return f"{name}.json", msgspec.json.format(text, indent=1)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{name}.json", text)
    return f"{name}.zip", packed.getvalue()
