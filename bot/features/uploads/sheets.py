"""An upload's bytes as rows of text, within limits of size."""

import csv
import io
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import charset_normalizer
import msgspec

from bot.features.uploads import workbook
from bot.features.uploads.columns import find_header
from core.errors import Refusal

MAX_BYTES = 16 * 2**20
MAX_UNPACKED_BYTES = 160 * 2**20
MAX_COLUMNS = 1000
WORKBOOK_SECONDS = 20
EXAMPLE = "Upload a CSV, TSV or xlsx file with a header such as `Name, Team, PA, HR` or `player, stat, belief`."

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
_SEPARATORS = ",\t;|"
_HEADER_LINES = 60


class SheetRow(NamedTuple):
    sheet: str  # Empty in a text file.
    number: int
    cells: list[str]


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(f"That file is over {MAX_BYTES // 2**20} MB. Upload just the sheet or columns that you need.")


def read_sheet_rows(data: bytes) -> Iterator[SheetRow]:
    """Go by the content, because files named .xls are often text."""
    check_size(len(data))
    return _workbook_rows(data) if data.startswith((_ZIP, _OLD_EXCEL)) else _text_rows(data)


def _workbook_rows(data: bytes) -> Iterator[SheetRow]:
    unreadable = Refusal(
        f"I can't open that workbook: it is damaged, locked or past {workbook.MAX_CELLS:,} cells. Save it as CSV."
    )
    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise Refusal(f"That workbook unpacks to over {MAX_UNPACKED_BYTES // 2**20} MB. Save it as CSV.")
        lines = subprocess.run(
            [sys.executable, "-P", workbook.__file__],
            input=data,
            capture_output=True,
            check=True,
            timeout=WORKBOOK_SECONDS,
        ).stdout
    except (zipfile.BadZipFile, ValueError, NotImplementedError, subprocess.SubprocessError) as error:
        raise unreadable from error
    return map(msgspec.json.Decoder(SheetRow).decode, io.BytesIO(lines))


def _text_rows(data: bytes) -> Iterator[SheetRow]:
    decoded = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if decoded is None:
        raise Refusal(f"That file is neither text nor a workbook. {EXAMPLE}")
    text = io.StringIO(str(decoded), newline=None)
    top = [line[:4000] for line in islice(text, _HEADER_LINES)]
    separator = next(
        (
            mark
            for mark in _SEPARATORS
            if any(find_header(next(csv.reader([line], delimiter=mark, skipinitialspace=True), [])) for line in top)
        ),
        ",",
    )
    text.seek(0)

    def lines() -> Iterator[str]:
        for number, line in enumerate(text, 1):
            if line.count(separator) > MAX_COLUMNS:
                raise Refusal(f"Row {number} has more than {MAX_COLUMNS:,} columns. {EXAMPLE}")
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    number = width = 0
    try:
        for cells in reader:
            if reader.line_num > number + 1 and any(
                "\n" in cell and cell.count(separator) >= width - 1 > 1 for cell in cells
            ):
                raise csv.Error  # One cell has swallowed whole rows.
            yield SheetRow("", number + 1, cells)
            number, width = reader.line_num, len(cells) or width
    except csv.Error as error:
        raise Refusal(
            f"Row {number + 1} opens a quotation mark and never closes it. Remove it and try again."
        ) from error
