"""A program that turns a workbook on standard input into rows of text, as JSON on standard output.

It runs as a process of its own because a workbook of a few bytes can ask for any amount of memory (one cell in each
far corner is enough), and running out inside the native library would end the bot.
"""

import io
import sys
from contextlib import suppress
from datetime import date, time, timedelta

import msgspec

MAX_MEMORY = 768 * 2**20
MAX_CELLS = 3_000_000
DATE_CELL = "(date)"
_MEDIAN_SHEET = "50"


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.10g}"
    return DATE_CELL if isinstance(cell, date | time | timedelta) else str(cell)[:1000]


def _read(data: bytes) -> dict[str, list[list[str]]]:
    # Here, since the bot imports this module only for its constants.
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    if _MEDIAN_SHEET in names:  # PECOTA has a sheet for each percentile.
        names = [name for name in names if name == _MEDIAN_SHEET or not name.isdigit()]
    sheets, cells = {}, 0
    for name in names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        cells += (sheet.total_height + 1) * (sheet.total_width + 1)
        if cells > MAX_CELLS:
            raise MemoryError
        sheets[name] = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    return sheets


def main() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS does not allow this limit.
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for name, rows in _read(sys.stdin.buffer.read()).items():
        # A line for each row lets the reader decode a little at a time.
        sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines((name, *row) for row in enumerate(rows, 1)))


if __name__ == "__main__":
    main()
