"""What publishers and fans call each column."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from core.errors import Refusal
from core.reading.club_marks import take_feat
from core.reading.stats import parse_stat

# FanGraphs', Lahman's and PECOTA's own ids are left out: only an id that is named as MLB's can be trusted.
_LABELS = {
    "name": "name player playername fullname names players batter hitter pitcher playerfullname",
    "plain_name": "nameascii",
    "first": "first firstname namefirst fname",
    "last": "last lastname namelast lname surname",
    "mlbam_id": "mlbamid mlbam mlbid mlbcode xmlbamid keymlbam mlbplayerid idmlbam",
    "team": "team tm club org teamname teamabbr mlbteam teamid",
    "season": "season year",
    "percentile": "percentile",
    "split": "split",
    "stat": "stat statistic category metric",
    "belief": "belief prior guess prediction projection value",
    "preseason": "preseason",
    "season_pa": "seasonpa",
    "saved_at": "savedat",
    "banked": "bankedthen",
    "expected_pa": "expectedpathen",
}
_FIGURES = {
    "pa": "pa pas tpa bpa plateappearances",
    "ab": "ab abs atbats",
    "h": "h hits ha hitsallowed",
    "hr": "hr hrs homeruns homers hra",
    "bb": "bb bbs bbi bba walks",
    "so": "so k ks ko sos strikeouts",
    "hbp": "hbp hp hb",
    "sf": "sf",
    "sh": "sh",
    "rbi": "rbi rbis",
    "r": "r runs",
    "sb": "sb sbs steals stolenbases",
    "doubles": "2b b2 x2b doubles",
    "triples": "3b b3 x3b triples",
    "tb": "tb totalbases",
    "wrc_plus": "wrc+ wrc. wrcplus",
    "w": "w wins",
    "sv": "sv s svs saves",
    "er": "er earnedruns",
    "avg": "avg ave ba average battingaverage",
    "obp": "obp",
    "slg": "slg",
    "ops": "ops",
    "woba": "woba",
    "k_rate": "k% so% k. kpct sopct kpercent krate",
    "bb_rate": "bb% bb. bbpct bbpercent bbrate",
    "ip": "ip ips inn inns innings inningspitched",
    "bf": "bf tbf bfp battersfaced",
    "gs": "gs",
    "era": "era",
    "whip": "whip",
    "fip": "fip",
    "k9": "k/9 so/9 k9 so9 k.9",
    "bb9": "bb/9 bb9 bb.9",
    "hr9": "hr/9 hr9 hr.9",
}
_PROJECTED = frozenset(_FIGURES) - {"triples", "gs", "sf", "sh", "hbp"}


# An auction calculator's `mHR` is what his home runs are worth, where Marcel's is how many.
_PRICES = frozenset(("dollars", "$", "apos", "auction$", "auctionvalue"))


class Column(NamedTuple):
    figure: str  # A key of `_FIGURES`.
    place: int
    title: str  # As the file has it.


class Header(NamedTuple):
    """Where each column is. A sheet of hitters and pitchers side by side can have a name twice."""

    labels: dict[str, list[int]]
    figures: list[Column]
    width: int
    unused: tuple[str, ...] = ()  # The other columns' titles.
    priced: tuple[str, ...] = ()  # Those of them that hold a stat's worth in dollars.
    is_data: bool = False  # A fan's three columns need no header, so the row that showed the layout is a belief.

    @property
    def places(self) -> list[int]:
        """Where the columns that are read stand."""
        return [*(place for places in self.labels.values() for place in places), *(c.place for c in self.figures)]

    @property
    def has_beliefs(self) -> bool:
        return "stat" in self.labels and "belief" in self.labels


@cache
def _columns() -> dict[str, str]:
    known = {alias: column for column, aliases in (_LABELS | _FIGURES).items() for alias in aliases.split()}
    # Marcel writes mHR, and fans write "Proj HR".
    figures = {alias: column for alias, column in known.items() if column in _FIGURES}
    return {start + alias: column for start in ("m", "proj", "projected") for alias, column in figures.items()} | known


def find_header(cells: Sequence[str]) -> Header | None:
    """Return the layout that this row announces, if it names a player column and something to believe."""
    labels: dict[str, list[int]] = {}
    figures, unused, priced = [], [], []
    titles = [" ".join(cell[:40].split()) for cell in cells]
    # A sign at the end makes another stat: FIP- is not FIP.
    keys = [re.sub(r"[\s_\ufeff*'\"]|-(?=\w)|\.(?=[a-z])", "", title.casefold()) for title in titles]
    has_prices = not _PRICES.isdisjoint(keys)
    for place, (title, key) in enumerate(zip(titles, keys, strict=True)):
        column = _columns().get(key)
        if column in _FIGURES and has_prices and key.startswith("m"):
            priced.append(title)
        elif column in _FIGURES:
            figures.append(Column(column, place, title))
        elif column:
            labels.setdefault(column, []).append(place)
        elif any(map(str.isalpha, title)):
            unused.append(title)
    header = Header(labels, figures, len(cells), tuple(unused), tuple(priced))
    has_player = labels.keys() & {"name", "plain_name", "mlbam_id"} or labels.keys() >= {"first", "last"}
    if has_player and (header.has_beliefs or priced or any(column.figure in _PROJECTED for column in figures)):
        return header
    if (
        len(cells) >= 3
        and re.search(r"[^\W\d]", cells[0])
        and re.search(r"[0-9]|^ ?(?:yes|no)$", cells[2])
        and not figures[1:]
    ):
        with suppress(Refusal):
            if not take_feat(cells[1][:60].strip().casefold()):
                parse_stat(cells[1])
            return Header({"name": [0], "stat": [1], "belief": [2]}, [], 3, is_data=True)
    return None
