"""The rows under one header of a projection file, and which of its columns and cells cannot be believed."""

from collections import Counter
from collections.abc import Sequence

from bot.features.uploads.columns import Column, Header
from bot.features.uploads.figures import Figures, bats_and_pitches, is_blank, read_figure, work_out
from core.errors import Refusal
from core.reading.text import quote
from core.stats import LEAD_STAT

_SAMPLE = 400  # Rows, spread through the table, by which a column is judged.
_SURELY_NEGATIVE = 3  # One negative cell is a slip. This many, in a tenth of a column, are scores or dollars.
_PLAYING_TIME = frozenset(("pa", "ab", "ip", "bf"))
_LISTED = 12


class ProjectionRows:
    def __init__(self, header: Header, rows: Sequence[list[str]], stat_key: str | None) -> None:
        self._header, self._stat_key = header, stat_key
        sample = rows[:: len(rows) // _SAMPLE + 1]
        self._faults = dict.fromkeys(header.priced, "it holds dollars, and not the stat")
        self._columns = []
        for column in header.figures:
            if fault := _fault_of(column, sample):
                self._faults[column.title] = fault
            else:
                self._columns.append(column)
        self._bad_cells: Counter[str] = Counter()

    def read(self, cells: list[str]) -> Figures:
        """Read a row. A bad cell costs only its own stat, unless that is the one wanted."""
        numbers, problems = self._numbers(cells)
        figures = work_out(numbers)
        wanted = {self._stat_key, f"p_{self._stat_key}"} if self._stat_key else {LEAD_STAT[figures.role].key}
        lacks_time = figures.playing_time is None and any(column.figure in _PLAYING_TIME for column in problems)
        is_shifted = len(problems) > 1 and 3 * len(problems) > len(self._columns)
        if problems and (lacks_time or is_shifted or wanted.isdisjoint(figures.values)):
            raise Refusal(next(iter(problems.values())))
        if self._faults and numbers.keys() <= _PLAYING_TIME:
            title, fault = next(iter(self._faults.items()))
            raise Refusal(f"I can't use the column {quote(title)}: {fault}")
        # A row with nothing but playing time is blank, unless playing time is what the file or the fan is about.
        has_more = any(column.figure not in _PLAYING_TIME for column in self._columns)
        if not figures.values or (has_more and figures.values.keys() <= _PLAYING_TIME - wanted):
            raise Refusal("no figures for a stat that I project")
        self._bad_cells.update(column.title for column in problems)
        return figures

    def notes(self) -> list[str]:
        """Say what has been passed over in the rows read."""
        notes = [f"Left out the column {quote(title)}: {fault}." for title, fault in self._faults.items()]
        if self._bad_cells:
            notes.append(
                f"Unclear cells, whose rows are kept: {self._bad_cells.total():,} in {_listed(self._bad_cells)}."
            )
        if self._header.unused:
            notes.append(f"Columns that I don't use: {_listed(self._header.unused)}.")
        return notes

    def _numbers(self, cells: list[str]) -> tuple[dict[str, float], dict[Column, str]]:
        numbers: dict[str, float] = {}
        problems, rivals = {}, []
        for column in self._columns:
            try:
                number = read_figure(column.figure, cells[column.place]) if column.place < len(cells) else None
            except Refusal as refusal:
                problems[column] = str(refusal)
                continue
            if number is not None and numbers.setdefault(column.figure, number) != number:
                rivals.append((column, number))
        if bats_and_pitches(numbers):
            return numbers, problems  # Side by side, his hitting comes first.
        has_both_sides = {"rbi", "ip"} <= {column.figure for column in self._columns}
        for column, number in rivals:
            if has_both_sides and not (number and numbers.get(column.figure)):
                numbers[column.figure] = number or numbers.get(column.figure, 0)  # The other side's is filled with 0.
            else:
                numbers.pop(column.figure, None)
                problems[column] = f"two columns give his {column.figure.upper()}, and they disagree; delete one"
        return numbers, problems


def _fault_of(column: Column, rows: Sequence[list[str]]) -> str | None:
    """Say why the column is not the stat that it is named for, if it is not."""
    cells = [row[column.place] for row in rows if column.place < len(row) and not is_blank(row[column.place])]
    impossible = []
    for cell in cells:
        try:
            read_figure(column.figure, cell)
        except Refusal as refusal:
            impossible.append(str(refusal))
    negative = sum(cell.strip().startswith(("-", "−", "(")) for cell in cells)
    if (len(impossible) > 1 and 2 * len(impossible) >= len(cells)) or negative >= max(
        _SURELY_NEGATIVE, len(cells) / 10
    ):
        return f"too many of its cells are impossible ({impossible[0]})" if impossible else None
    return None


def _listed(titles: Sequence[str] | Counter[str]) -> str:
    shown = [quote(title, 12) for title in list(titles)[:_LISTED]]
    return ", ".join(shown) + f" and {len(titles) - _LISTED} more" * (len(titles) > _LISTED)
