"""The reader of uploads: a publisher's projections, or a fan's own beliefs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from bot.features.uploads.columns import Header, find_header
from bot.features.uploads.figures import Figures, is_blank, read_figure
from bot.features.uploads.name_cells import split_name_cell
from bot.features.uploads.projection_rows import ProjectionRows
from bot.features.uploads.sheets import EXAMPLE, SheetRow, read_sheet_rows
from bot.features.uploads.workbook import DATE_CELL
from core.errors import Refusal
from core.guesses import Guess
from core.outcomes import Role
from core.people import Player
from core.projection import MAX_PA
from core.reading.beliefs import SoFar, parse_belief
from core.reading.club_marks import take_feat
from core.reading.clubs import club_id
from core.reading.stats import parse_stat
from core.reading.text import quote
from core.stats import CLUB_STATS, Stat

MAX_ROWS = 20_000
_MAX_RECORDS = 10 * MAX_ROWS  # Blank rows, splits and other sheets included.
_MAX_TITLE_ROWS = 200
_MAX_NAME = 100
_FULL_WORKLOAD = {Role.HITTER: 680, Role.PITCHER: 820}  # What a preseason file gives its busiest player.
_FULL_RELIEF_WORKLOAD = 310
_OVERWORK = 0.12  # Of a season: how far an iron man's projection may pass a full workload.
_REST_OF_SEASON = r"(?<![a-z])ros(?![a-z])|rest[ _-]?of[ _-]?(?:the[ _-])?season"
_OPENING_DAY = SoFar(banked=0, games_left=162)
_SUMMARY_NAMES = frozenset(("total", "totals", "grand total", "sum", "average", "league average", "mean"))
_WHOLE_SPLITS = frozenset(("", "overall", "total", "all"))
_YES, _NO = frozenset(("yes", "y", "true", "1", "x")), frozenset(("no", "n", "false", "0", ""))


class Origin(NamedTuple):
    """When an exported prior was saved, and what gave it its meaning then."""

    saved_at: datetime
    banked: float
    expected_pa: float


class Stated(NamedTuple):
    """A belief as written. What `HR` means depends on the player, so it is read in full once he is known."""

    stat: str
    belief: str
    preseason: bool | None = None
    season_pa: int | None = None
    origin: Origin | None = None
    club: int | None = None  # MLB's id, if the row is about a club.

    def read(self, role: Role | None = None, so_far: SoFar = _OPENING_DAY) -> tuple[Stat, tuple[Guess, ...]]:
        if self.club:
            stat = _club_stat(self.stat)
            return stat, parse_belief(self.belief, stat)
        if role is None:
            with suppress(Refusal):  # "Strikeouts" is a hitter's rate or a pitcher's count, whichever the belief fits.
                return self.read(Role.HITTER, so_far)
        # Only a belief in words depends on what he has, and the others are then read once for all players.
        return _parsed(self.stat, self.belief, role, _OPENING_DAY if re.search("[0-9]", self.belief) else so_far)

    def about(self, player: Player, so_far: SoFar = _OPENING_DAY) -> tuple[Stat, tuple[Guess, ...]]:
        return self.read(player.roles[0] if len(player.roles) == 1 else None, so_far)


@lru_cache(maxsize=5000)  # A row is read again when it is matched and when it is drafted.
def _parsed(stat_name: str, belief: str, role: Role | None, so_far: SoFar) -> tuple[Stat, tuple[Guess, ...]]:
    if stat_name.casefold() == "k" and role is not Role.HITTER and not re.search(r"[%.]", belief):
        stat_name = "strikeouts"  # A pitcher's "K, 80" is a count.
    stat = parse_stat(stat_name, role)
    return stat, parse_belief(belief, stat, so_far)


def _club_stat(name: str) -> Stat:
    if name.casefold() in ("w", "wins"):
        return CLUB_STATS["wins"]
    if (feat := take_feat(name.casefold())) and feat[1]:
        return feat[0]
    raise Refusal(f"a club has `wins`, `playoffs`, `division` or `World Series`, and not {quote(name)}")


class Row(NamedTuple):
    place: str  # "row 12", with its sheet in a workbook.
    name: str
    team: str
    mlbam_id: int | None
    season: int | None
    content: Figures | Stated

    @property
    def club(self) -> int | None:
        return self.content.club if isinstance(self.content, Stated) else None

    @property
    def is_exported(self) -> bool:
        """Whether it is a prior that the bot wrote out, which belongs to its own season."""
        return isinstance(self.content, Stated) and self.content.origin is not None

    def skip(self, reason: str) -> "Skipped":
        return Skipped(self.place, self.name or str(self.mlbam_id), reason)


class Skipped(NamedTuple):
    place: str
    name: str
    reason: str


@dataclass(frozen=True)
class Upload:
    rows: list[Row]
    skipped: list[Skipped]
    titles: str  # The file's name, its sheets' names and what stands above the headers.
    notes: Sequence[str] = ()  # Of columns and cells that were passed over.

    def is_preseason(self, *, season_left: float = 0.7, season_length: float = 1.0) -> bool:
        """Tell a whole season's projections from the rest of one's, by what the file says or else by its workloads.

        `season_left` is the share of the season still to play, and `season_length` its share of 162 games.
        """
        workloads = [_workload(row.content) for row in self.rows if isinstance(row.content, Figures)]
        if re.search(_REST_OF_SEASON, self.titles):  # Unless it holds more than is left to play.
            return max(workloads, default=0) / season_length > max((1 + season_left) / 2, season_left + _OVERWORK)
        if re.search(r"pre[ _-]?season", self.titles) or not any(workloads):
            return bool(workloads)
        # A few rows may all be part-timers, so only a long file's busiest player stands for a full workload.
        return len(workloads) < 10 or max(workloads) / season_length > (1 + season_left) / 2


def _workload(figures: Figures) -> float:
    return (figures.playing_time or 0) / (
        _FULL_RELIEF_WORKLOAD if figures.is_reliever else _FULL_WORKLOAD[figures.role]
    )


def read_upload(data: bytes, filename: str = "", stat_key: str | None = None) -> Upload:
    """Read a file for a stat, by default the lead one. A row without it is listed, and a file of such is refused."""
    rows: list[Row] = []
    skipped: list[Skipped] = []
    titles = [filename]
    notes: list[str] = []
    for header, pairs in groupby(_under_headers(read_sheet_rows(data), titles), key=lambda pair: pair[0]):
        room = MAX_ROWS - len(rows) - len(skipped)
        # Of a wide table, only the cells that are read are held.
        records = [_trimmed(header, record) for _, record in islice(pairs, room + 1)]
        if len(records) > room:
            raise Refusal(f"That file has more than {MAX_ROWS:,} rows. Upload the players that you care about.")
        table = None if header.has_beliefs else ProjectionRows(header, [record.cells for record in records], stat_key)
        for record in records:
            place = f"{record.sheet[:31]} row {record.number}".strip()
            name, team = _who(header, record.cells)
            try:
                rows.append(_read_row(header, table, record.cells, place, name, team))
            except Refusal as refusal:
                skipped.append(Skipped(place, name, str(refusal)))
        notes += table.notes() if table else ()
    if not rows and skipped:
        raise Refusal(f"I could read none of that file. In {skipped[0].place}: {skipped[0].reason.rstrip('.')}.")
    if not rows:
        raise Refusal(f"I found no players under a header that names them and a stat that I project. {EXAMPLE}")
    return Upload(rows, skipped, " ".join(titles).casefold(), list(dict.fromkeys(notes)))


def _trimmed(header: Header, record: SheetRow) -> SheetRow:
    cells = [""] * min(len(record.cells), header.width) + record.cells[header.width :]
    for place in header.places:
        if place < len(cells):
            cells[place] = record.cells[place]
    return record._replace(cells=cells)


def _under_headers(records: Iterable[SheetRow], titles: list[str]) -> Iterator[tuple[Header, SheetRow]]:
    """Pair each row of data with its header, and add the text above headers to `titles`."""
    sheet, header = None, None
    above: list[str] = []
    for count, record in enumerate(records):
        if count == _MAX_RECORDS:
            raise Refusal(f"That file has more than {_MAX_RECORDS:,} lines. Upload the players that you care about.")
        if record.sheet != sheet:
            sheet, header, above = record.sheet, None, [record.sheet]
        text = "".join(record.cells)
        if not text.strip(" \t\xa0-:`\x1a") or (header is None and len(above) > _MAX_TITLE_ROWS):
            continue
        # A header comes again on each pasted page, and another one starts the pitchers.
        if header is None or _may_be_header(header, record.cells):
            found = find_header(record.cells)
            if found and not (header and found.is_data):
                header = found
                titles += above
                above = []
                if not found.is_data:
                    continue
        if header is None:
            above.append(text[:200])
        elif _is_main_projection(header, record.cells):
            yield header, record


def _may_be_header(header: Header, cells: list[str]) -> bool:
    place = header.labels["belief"][0] if header.has_beliefs else next((c.place for c in header.figures), 0)
    return len(cells) != header.width or not cells[place][-1:].isdigit()


def _is_main_projection(header: Header, cells: list[str]) -> bool:
    """Pass over PECOTA's other percentiles and Steamer's platoon splits."""
    percentile = _label(header, cells, "percentile")
    return percentile in ("", "50", "50.0", "0.5") and _label(header, cells, "split").casefold() in _WHOLE_SPLITS


def _label(header: Header, cells: list[str], column: str) -> str:
    for place in header.labels.get(column, ()):
        if place < len(cells) and not is_blank(cells[place]):
            return " ".join(cells[place][:400].split()).removeprefix("'")  # The apostrophe guards against formulas.
    return ""


def _who(header: Header, cells: list[str]) -> tuple[str, str]:
    name = _label(header, cells, "name") or _label(header, cells, "plain_name")
    name = name or f"{_label(header, cells, 'first')} {_label(header, cells, 'last')}"
    team = _label(header, cells, "team")
    if not header.has_beliefs:
        name, club = split_name_cell(name[: 2 * _MAX_NAME])
        team = team or club
    return name.strip()[:_MAX_NAME], team[:_MAX_NAME]


def _whole_number(header: Header, cells: list[str], column: str) -> int | None:
    """Spreadsheets dress whole numbers up as `592,450` and `592450.0`."""
    digits = re.sub(r"[,.' ]", "", re.sub(r"[.,]00?$", "", _label(header, cells, column)))
    return int(digits) if re.fullmatch(r"[0-9]{1,9}", digits) and int(digits) else None


def _read_row(header: Header, table: ProjectionRows | None, cells: list[str], place: str, name: str, team: str) -> Row:
    mlbam_id = _whole_number(header, cells, "mlbam_id")
    if not (name or mlbam_id) or name.casefold() in _SUMMARY_NAMES:
        raise Refusal("no player is named")
    if table:
        _check_width(header, cells)
    content = table.read(cells) if table else _read_belief(header, cells, None if team else club_id(name))
    return Row(place, name, team, mlbam_id, _whole_number(header, cells, "season"), content)


def _check_width(header: Header, cells: list[str]) -> None:
    if any(cell.strip() for cell in cells[header.width :]):
        raise Refusal("more cells than the header has; put quotation marks around any cell that holds a comma")


def _read_belief(header: Header, cells: list[str], club: int | None) -> Stated:
    belief = _label(header, cells, "belief")
    if header.labels["belief"][0] == header.width - 1:  # A belief typed with commas spills into more cells.
        belief = ", ".join([belief, *filter(str.strip, cells[header.width :])])
    else:
        _check_width(header, cells)
    if belief == DATE_CELL or re.fullmatch(r"[0-9]{1,2}-[A-Z][a-z]{2}|[A-Z][a-z]{2}-[0-9]{2}", belief):
        raise Refusal("the spreadsheet turned this belief into a date; type a range as `12 to 25`")
    preseason = _label(header, cells, "preseason").casefold()
    if preseason not in _YES | _NO:
        raise Refusal(f"preseason should be `yes` or `no`, not {quote(preseason)}")
    season_pa = _whole_number(header, cells, "season_pa")
    if _label(header, cells, "season_pa") and not 0 < (season_pa or 0) <= MAX_PA:
        raise Refusal(f"season_pa should be a whole number up to {MAX_PA}, such as `640`")
    is_preseason = preseason in _YES if preseason else None
    stated = Stated(_label(header, cells, "stat"), belief, is_preseason, season_pa, _origin(header, cells))
    if club:  # "Boston" may be a surname, and only the stat tells.
        with suppress(Refusal):
            _club_stat(stated.stat)
            stated = stated._replace(club=club)
    stated.read()
    return stated


def _origin(header: Header, cells: list[str]) -> Origin | None:
    if not (saved_at := _label(header, cells, "saved_at")):
        return None
    banked, expected_pa = (read_figure(name, _label(header, cells, name)) for name in ("banked", "expected_pa"))
    with suppress(ValueError):
        moment = datetime.fromisoformat(saved_at)
        if moment.tzinfo and banked is not None and expected_pa is not None:
            return Origin(moment, banked, expected_pa)
    raise Refusal("saved_at and the two columns after it are not as exported; empty saved_at to save this as new")
