"""What must hold for any input at all: a sound reading or a clear refusal, and nothing else."""

import io
import json
import math
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from bot.features.uploads.preview import describe, summarize
from bot.features.uploads.upload import read_upload
from bot.mlb import feed
from bot.mlb.errors import FeedError
from core.errors import Refusal
from core.guesses import to_humps
from core.outcomes import OUTCOME_COUNT, Line, Role
from core.people import Player
from core.reading.beliefs import format_belief, parse_belief
from core.reading.dates import parse_day
from core.reading.marks import parse_mark
from core.reading.names import NameIndex
from core.reading.results import parse_results
from core.stats import STATS

TODAY = date(2015, 7, 20)
_SCHEMA = "http://schemas.openxmlformats.org"


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: Sequence[str]
    words: str = ""  # For the fuzzer's dictionary, because it cannot see inside a regular expression.

    def __call__(self, data):
        try:
            self.check(data)
        except (Refusal, FeedError) as refusal:
            _check_clear(str(refusal))


def _check_clear(message):
    assert 10 < len(message) < 900
    assert "\n" not in message


def _text(data):
    return data.decode(errors="ignore")


def beliefs(data):
    for stat in (STATS[key] for key in ("hr", "avg", "ops", "k", "fip")):
        try:
            guesses = parse_belief(_text(data), stat)
        except Refusal:
            continue
        assert math.isclose(sum(guess.weight for guess in guesses), 1)
        try:
            again = parse_belief(format_belief(guesses, stat), stat)
        except Refusal as refusal:
            raise AssertionError("what was written cannot be read back") from refusal
        assert [(g.shape, g.value, g.high) for g in again] == [(g.shape, g.value, g.high) for g in guesses]
        with suppress(Refusal):
            humps = to_humps(stat, guesses, 600)
            assert all(math.isfinite(part) and part >= 0 for hump in humps for part in hump)


def results(data):
    line, outcomes, *_ = parse_results(_text(data))
    assert min(line) >= 0
    assert any(line)
    assert not outcomes or Line.of(outcomes)[:OUTCOME_COUNT] == line[:OUTCOME_COUNT]


def marks(data):
    for role in (None, *Role):
        with suppress(Refusal):
            mark = parse_mark(_text(data), role)
            assert role in (None, mark.stat.role)
            assert 0 <= mark.threshold <= (1000 if mark.stat.is_count else mark.stat.ceiling)


def dates(data):
    assert date(1871, 1, 1) <= parse_day(_text(data), TODAY) <= TODAY


def names(data):
    name, _, typed = _text(data).partition("|")
    index = NameIndex([Player(1, "Ronald Acuña Jr."), Player(2, "Will Smith"), Player(-1, name[:60])])
    found = index.search(typed, 2)
    assert len(found) == len(set(found)) <= 2
    index.resolve(typed)


def uploads(data):
    upload = read_upload(data)
    json.dumps(describe(upload), allow_nan=False)
    summarize(upload, 5)


def workbook_of(sheet_data):
    """Wrap rows of sheet XML in the least that makes an xlsx file."""
    relation = f"{_SCHEMA}/officeDocument/2006/relationships"
    links = f'<Relationships xmlns="{_SCHEMA}/package/2006/relationships"><Relationship Id="r" {{}}/></Relationships>'
    parts = {
        "_rels/.rels": links.format(f'Type="{relation}/officeDocument" Target="xl/workbook.xml"'),
        "xl/_rels/workbook.xml.rels": links.format(f'Type="{relation}/worksheet" Target="worksheets/s.xml"'),
        "xl/workbook.xml": f'<workbook xmlns:r="{relation}"><sheets><sheet name="S" r:id="r"/></sheets></workbook>',
        "xl/worksheets/s.xml": b"<worksheet><sheetData>" + sheet_data + b"</sheetData></worksheet>",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in parts.items():
            archive.writestr(name, contents)
    return packed.getvalue()


def workbooks(data):
    """The input is a sheet's XML or, after a "!", pairs of a place in a sound file and a byte to put there."""
    if not data.startswith(b"!"):
        return uploads(workbook_of(data))
    damaged = bytearray(workbook_of(SHEET.encode()))
    for place, byte in zip(data[1::2], data[2::2], strict=False):
        damaged[-1 - place] = byte  # The zip's directory is at the end.
    return uploads(bytes(damaged))


def feeds(data):
    """The input is a feed or, after a "!", pairs of a place in a sound feed and an awkward value to put there."""
    if data.startswith(b"!"):
        tree = json.loads(FEED)
        places = list(_places(tree))
        for place, value in zip(data[1::2], data[2::2], strict=False):
            parent, key = places[place % len(places)]
            parent[key] = _AWKWARD[value % len(_AWKWARD)]
        data = json.dumps(tree).encode()
    for game_line in feed.parse(data).lines:
        assert min(game_line.line[:OUTCOME_COUNT]) >= 0


def _places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key
        yield from _places(child)


_AWKWARD = (None, True, False, -1, 0, 1, 2, 99, 2**31, 2**64, 1e308, "", "x", "NaN", "\0", [], {}, [{}], "walk", "F")
_AWKWARD += ("0001-01-01T00:00:00Z", "9999-12-31T23:59:59-12:00", "9999-12-31", "0001-01-01", "2015-04-06T19:05:00")
SHEET = (
    '<row r="1"><c r="A1" t="str"><v>Name</v></c><c r="B1" t="str"><v>HR</v></c></row>'
    '<row r="2"><c r="A2" t="str"><v>Al Ames</v></c><c r="B2"><v>20</v></c></row>'
)
_BATTING = {"plateAppearances": 1, "atBats": 1, "hits": 1, "homeRuns": 1, "strikeOuts": 0, "baseOnBalls": 0}
_PITCHING = {"battersFaced": 1, "atBats": 1, "hits": 1, "homeRuns": 1, "outs": 0, "gamesStarted": 1}
_PLAY = {
    "result": {"type": "atBat", "eventType": "home_run", "description": "Al Ames homers.", "awayScore": 1},
    "about": {"atBatIndex": 0, "inning": 1, "isTopInning": True, "isComplete": True, "endTime": "2015-04-06T19:10:00Z"},
    "matchup": {"batter": {"id": 1}, "pitcher": {"id": 2}},
    "playEvents": [{"hitData": {"launchSpeed": 101.5, "launchAngle": 28}}],
}
_SIDES = {
    "away": {"players": {"ID1": {"person": {"id": 1, "fullName": "Al Ames"}, "stats": {"batting": _BATTING}}}},
    "home": {"players": {"ID2": {"person": {"id": 2}, "stats": {"pitching": _PITCHING}}}, "pitchers": [2]},
}
FEED = json.dumps(
    {
        "gamePk": 7,
        "metaData": {"wait": 10, "timeStamp": "20150406_191000"},
        "gameData": {
            "game": {"type": "R", "season": "2015", "gameNumber": 1},
            "datetime": {"dateTime": "2015-04-06T19:05:00Z", "officialDate": "2015-04-06"},
            "status": {"abstractGameState": "Final", "codedGameState": "F", "detailedState": "Final"},
            "teams": {"home": {"id": 143, "name": "Home"}, "away": {"id": 111, "name": "Away"}},
            "players": {"ID1": {"id": 1, "fullName": "Al Ames", "birthDate": "1990-01-01"}},
        },
        "liveData": {"plays": {"allPlays": [_PLAY]}, "boxscore": {"teams": _SIDES}},
    }
)

TARGETS = {
    "beliefs": Target(
        beliefs,
        ["8:30%, 16:70%", "about .280 or .310", "20-25%", "3.5 +/- 0.4", "8 or 16 (30/70)", "between 12 and 25 HR"],
        "about_ _or_ exactly_ _to_ % +/- chance_of_ .300 0.001 99.9% 600 ish ( ) : between_ _and_ 0",
    ),
    "results": Target(
        results,
        ["HR, out, 6-3, 1B, K", "3-for-5, 2 HR, 1 K", "6.1 IP, 5 H, 2 BB, 8 K", "425 PA, 12 HR", "AB: 5 H: 3 IBB"],
        "_IP _PA _AB _H _BF _HR _2B _3B _1B _BB _IBB _HBP _SF _SH _K _out _GS -for- season 6-4-3 F8 1/3 ,_ x2 0",
    ),
    "marks": Target(marks, ["40 HR", "hit .300", "under 20% K"], "under_ over_ _or_better % _K _FIP _OPS _hits + sub-"),
    "dates": Target(dates, ["2015-04-06", "Mon 6 April 2015", "4/16/15", "3 days ago"], "feb 29 9999 last_ th weeks"),
    "names": Target(names, ["Bob (lefty)|bob", "Al Ames|Acuna Jr., Ronald", "x|will smith (C)"], "jr junior ( ) , |"),
    "uploads": Target(
        uploads,
        [
            'Name,Team,PA,AB,H,HR,BB,K%,AVG,MLBAMID\n"Ames, Al",BOS,600,540,150,20,50,18.5%,.278,123456\n',
            "Name;IP;SO;BB;HR;H;GS;K/9\nCy Cole;180,1;200;50;20;150;30;9,9\n",
            "player,stat,belief,season_pa,saved_at,banked_then,expected_pa_then\nAl,HR,9,640,2015-03-01T00:00Z,0,640\n",
            "Al Ames\tAVG\t.280-.300\n",
        ],
        ",PA ,AB ,IP ,RBI ,TBF ,split ,year ,first ,last ,0 ,inf ,nan ,1e-320 ,1e9 ,-1 ,, % ;",
    ),
    "workbooks": Target(workbooks, [SHEET, "!ab"], "XFD1048576 ZZ999999 1e308 <c> </c> <row>"),
    "feeds": Target(feeds, [FEED, "!"], "null 99999999999 -1 [] {} 9999 0001"),
}
