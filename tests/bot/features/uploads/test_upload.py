import csv
import io
import json
import zipfile
from datetime import date

import openpyxl
import pytest
from typer.testing import CliRunner

from bot.cli.main import build_cli
from bot.features.uploads import sheets
from bot.features.uploads.upload import MAX_ROWS, read_upload
from core.errors import Refusal
from core.outcomes import Role
from tests.fuzz.targets import SHEET, workbook_of

CLEAN = "Name,Team,PA,HR,AVG,K%\nJosé Peña,BOS,600,20.5,.280,18.5%\nAl Ames,NYY,500,9,.250,25%\n"


def figures(data):
    upload = read_upload(data if isinstance(data, bytes) else data.encode(), "")
    stats = ("hr", "hits", "avg", "k")
    return [
        (row.name, row.content.pa, {key: value for key, value in row.content.values.items() if key in stats})
        for row in upload.rows
    ]


def xlsx(**sheets_by_name):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets_by_name.items():
        sheet = book.create_sheet(name.lstrip("_"))
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "My projections, March\n\n" + CLEAN.replace("\n", "\n,,,,,\n"),
        CLEAN.replace("\nAl", "\nName,Team,PA,HR,AVG,K%\nAl"),
        CLEAN.replace("Name,Team,PA,HR,AVG,K%", " PLAYER NAME , tm ,pa,Proj HR,ba,k_pct").replace("%", ""),
        CLEAN.replace(".280", "280").replace("18.5%", "0.185"),
        CLEAN.replace(",", " | ").replace("\nJ", "\n--- | ---\nJ"),
        CLEAN.replace("Al Ames,NYY", "Al Ames (NYY - CF),"),
        CLEAN + "Total,,1100,29.5,,\n",
        xlsx(Notes=[["read me"]], Hitters=[[], ["Title"], *csv.reader(io.StringIO(CLEAN))]),
    ],
    ids=lambda _: "",
)
def test_a_file_reads_the_same_however_it_was_saved(variant):
    assert figures(variant) == [
        ("José Peña", 600, {"hr": 20.5, "avg": 0.28, "k": 0.185}),
        ("Al Ames", 500, {"hr": 9, "avg": 0.25, "k": 0.25}),
    ]


@pytest.mark.parametrize(
    ("text", "mlbam_id"),
    [
        (
            "#,Name,Team,Bats,ESPN,YAHOO,G,PA,AB,H,HR,SO,RazzID\n1,Al Ames,BOS,R,OF,OF,150,600,540,150,20,120,654321",
            None,
        ),
        ("mlbamid,steamerid,firstname,lastname,PA,NIBB,K,AB,H,HR\r123456,77,Al,Ames,600,45,120,540,150,20", 123456),
        ("BPID,LASTNAME,FIRSTNAME,PA,AB,H,HR,SO,TAv,MLBCODE\n9,Ames,Al,600,540,150,20,120,.29,123456.0", 123456),
        (
            "mlbid,name,percentile,pa,ab,b2,h,hr,so\n1,Al,90,600,540,9,170,30,99\n1,Al Ames,50,600,540,9,150,20,120",
            1,
        ),
        ("mlbamid,Name,split,PA,AB,H,HR,K\n1,Al Ames,vL,200,180,50,7,40\n1,Al Ames,overall,600,540,150,20,120", 1),
    ],
    ids=["Razzball", "Steamer", "old PECOTA", "PECOTA", "Steamer's splits"],
)
def test_other_publishers_layouts(text, mlbam_id):
    assert figures(text) == [("Al Ames", 600, {"hr": 20, "hits": 150, "avg": 150 / 540, "k": 0.2})]
    assert read_upload(text.encode()).rows[0].mlbam_id == mlbam_id


def test_of_a_sheet_for_each_percentile_only_the_median_is_read():
    book = xlsx(**{f"_{level}": [["name", "pa", "hr"], ["Al Ames", 600, level / 2]] for level in (90, 50, 10)})
    assert figures(book) == [("Al Ames", 600, {"hr": 25})]


def test_pitchers_follow_hitters_under_a_header_of_their_own():
    upload = read_upload(b"Name,PA,HR\nAl Ames,600,20\n\nName,IP,K/9,BB,HR,HBP,TBF\nCy Cole,180,10,50,20,4,720\n")
    pitcher = upload.rows[1].content
    assert (pitcher.role, pitcher.pa) == (Role.PITCHER, 720)
    fip = (13 * 20 + 3 * 54 - 2 * 200) / 180 + 3.135
    rates = {"fip": fip, "p_k": 200 / 720, "p_bb": 50 / 720, "k9": 10}
    assert pitcher.values == pytest.approx(rates | {"p_so": 200, "p_hr": 20, "ip": 180})


def test_the_rest_of_the_stat_line():
    hitter, pitcher, closer = read_upload(
        b"Name,PA,H,2B,3B,HR,R,RBI,SB,wRC+\nAl Ames,600,150,30,2,20,80,90,12,118\n"
        b"Name,W,SV,INNs,ER,HA,BBI\nCy Cole,14,0,180,70,160,47\nName,SV\nBo Bell,35\n"
    ).rows
    counts = {"pa": 600, "hits": 150, "doubles": 30, "hr": 20, "r": 80, "rbi": 90, "sb": 12, "tb": 244}
    assert hitter.content.values == counts | {"wrc_plus": 118}
    assert {key: pitcher.content.values[key] for key in ("w", "era", "whip")} == {"w": 14, "era": 3.5, "whip": 1.15}
    assert (closer.content.role, closer.content.values) == (Role.PITCHER, {"sv": 35})


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Bo Bell,BOS,600,lots,.280,18%", "`lots` is not a possible HR"),
        ("Bo Bell,BOS,600,-3,.280,18%", "not a possible HR"),
        ("Bo Bell,BOS,20,600,.280,18%", "not a possible figure for home runs"),
        ("Bell, Bo,BOS,600,20,.280,18%", "quotation marks"),
        ("Bo Bell,BOS,many,20,.280,18%", "not a possible PA"),
        ("Bo Bell,BOS,600,,,", "no figures"),
        (",BOS,600,20,.280,18%", "no player"),
    ],
)
def test_a_bad_row_is_listed_with_its_cause(row, cause):
    upload = read_upload((CLEAN + row).encode())
    assert len(upload.rows) == 2
    assert upload.skipped[0].place == "row 4"
    assert cause in upload.skipped[0].reason


@pytest.mark.parametrize("header", ["Player,Stat,Belief\n", ""])
def test_a_fans_three_columns(header):
    upload = read_upload(f"{header}Al Ames,HR,8:30%, 16:70%\nBo Bell,strikeouts,25%\nCy Cole,WAR,90\n".encode())
    read = [row.content.read() for row in upload.rows]
    assert [(stat.key, [g.value for g in guesses]) for stat, guesses in read] == [("hr", [8, 16]), ("k", [0.25])]
    assert "WAR" in upload.skipped[0].reason


def test_a_range_that_a_spreadsheet_took_for_a_date_is_not_guessed_at():
    with pytest.raises(Refusal, match="into a date"):
        read_upload(xlsx(Mine=[["player", "stat", "belief"], ["Al Ames", "HR", date(2015, 12, 25)]]))


def test_preseason_is_told_from_rest_of_season_by_words_then_by_workload():
    def file(pa):
        return ("Name,PA,HR\n" + f"Al Ames,{pa},9\n" * 12).encode()

    assert read_upload(file(660)).is_preseason(season_left=0.6)
    assert not read_upload(file(420)).is_preseason(season_left=0.6)
    assert read_upload(file(250)).is_preseason(season_left=0.6, season_length=60 / 162)
    assert not read_upload(file(660), "steamer_ros.csv").is_preseason(season_left=0.9)
    assert read_upload(file(660), "steamer_ros.csv").is_preseason(season_left=0.6)
    assert read_upload(b"Preseason catchers\n" + file(420), "roster.csv").is_preseason()


def packed_zeros():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(2**21))
    return packed.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "no players"),
        (lambda: b"Name,WAR\nAl Ames,90", "a stat that I project"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "Upload a CSV"),
        (lambda: CLEAN.replace("José", '"José').encode(), "Row 2 opens a quotation mark"),
        (lambda: bytes(sheets.MAX_BYTES + 1), "over 16 MB"),
        (lambda: b"Name,HR\n" + b"Al,1\n" * (MAX_ROWS + 1), "20,000 rows"),
        (lambda: b"Name,HR" + b"," * 2000, "1,000 columns"),
        (packed_zeros, "unpacks to over"),
        (lambda: xlsx(A=[["Name", "HR"]])[:900], "can't open"),
        (lambda: workbook_of(SHEET.encode() + b'<row><c r="XFD1048576"><v>1</v></c></row>'), "can't open"),
    ],
)
def test_a_hopeless_file_is_refused_with_its_cause(make, cause, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(Refusal, match=cause):
        read_upload(make())


@pytest.mark.parametrize(
    ("name", "count", "first", "kind"),
    [
        ("fangraphs_new_thebatx_hitters_2025.csv", 696, ["Aaron Judge", 592450, 635.036, 48.0046], "preseason"),
        ("fangraphs_old_ros_hitters_2019.csv", 617, ["Mike Trout", None, 423, 26], "rest of season"),
        ("fangraphs_old_zips_hitters_2022.csv", 1504, ["Juan Soto", None, 675, 35], "preseason"),
        ("fangraphs_old_zips_pitchers_2021.csv", 1328, ["Lucas Giolito", None, None, 21], "preseason"),
        ("fangraphs_pasted_percent_hitters_2026.csv", 599, ["Aaron Judge", None, 672, 45], "preseason"),
        ("fantasypros_hitters_2023.csv", 579, ["Trea Turner", None, None, 22], "preseason"),
        ("fantasypros_of_2015_really_tsv.xls", 340, ["Mike Trout", None, None, 32], "preseason"),
        ("marcel_tango_hitters_2012.csv", 863, ["Miguel Cabrera", None, 609, 28], "preseason"),
        ("user_mixed_atc_2021.xlsx", 200, ["Juan Soto", None, 657, 38], "preseason"),
    ],
)
def test_real_files_through_the_command_line(shared_data, tmp_path, name, count, first, kind):
    (nameless := tmp_path / "upload").write_bytes((shared_data / "exports" / name).read_bytes())
    shown = json.loads(CliRunner().invoke(build_cli(), ["priors", "preview", str(nameless), "--json"]).stdout)
    assert (len(shown["rows"]), shown["skipped"], shown["kind"]) == (count, [], kind)
    assert [shown["rows"][0][key] for key in ("name", "mlbam_id", "pa", "hr")] == first


def test_the_plain_preview(tmp_path):
    (file := tmp_path / "mine.csv").write_text(CLEAN + "Bo \x1b[2JBell,BOS,600,lots", encoding="utf-8")
    shown = CliRunner().invoke(build_cli(), ["priors", "preview", str(file)], color=True).stdout
    assert "600 PA, 20.5 HR, .280 AVG, 18.5% K" in shown
    assert "Skipped row 4 (Bo [2JBell)" in shown


def test_full_width_digits():
    assert figures("Name,PA,AVG\nAl Ames,６００,０．２８０") == [("Al Ames", 600, {"avg": 0.28})]


@pytest.mark.parametrize(("belief", "key"), [("280", "p_so"), ("70 to 90", "p_so"), ("30%", "p_k")])
def test_a_pitcher_s_k_is_a_count_unless_it_is_written_as_a_rate(belief, key):
    (row,) = read_upload(f"player,stat,belief\nSpencer Strider,K,{belief}\n".encode()).rows
    assert row.content.read(Role.PITCHER)[0].key == key


def test_beliefs_under_a_projection_s_header_are_told_where_they_go():
    with pytest.raises(Refusal, match="player, stat, belief"):
        read_upload(b"Name,HR\nMatt Olson,45-55\n")


@pytest.mark.parametrize(
    "text",
    [
        "Name,IP,mSO,Dollars\nCy Cole,190,9.9,67\nAl Ames,60,-2.1,1\nBo Bell,50,-3,1\n",
        "Name,PA,mHR,Dollars\nAl Ames,600,9.9,67\n",
        "Name,PA,HR\nCy Cole,600,2.9\nAl Ames,600,-2.1\nBo Bell,500,-0.3\n",
        "Name,IP,SO\nCy Cole,190,9.9\n",
    ],
)
def test_dollars_or_scores_under_a_stats_name_are_not_that_stat(text):
    with pytest.raises(Refusal, match=r"dollars|not a possible"):
        read_upload(text.encode())


@pytest.mark.parametrize(
    "cell",
    [
        *("Mookie Betts OF | BOS", "Mookie Betts OF • BOS", "Mookie Betts (Batter) DH • BOS", "Mookie Betts Bos - OF"),
        *("Mookie Betts 2B,SS,OF | BOS DTD", "12. Mookie Betts, BOS 2B/OF", "Mookie Betts (BOS)", "Mookie Betts BOS"),
    ],
)
def test_a_name_is_taken_from_among_positions_and_clubs(cell):
    (row,) = read_upload(f'Name,HR\n"{cell}",30\n'.encode()).rows
    assert (row.name, row.team.upper()) == ("Mookie Betts", "BOS")


@pytest.mark.parametrize(
    "name", ["Kim Sung Min", "Kim Sung-Min", "TOMMY LA STELLA", "Michael Harris II", "Witt Jr., Bobby"]
)
def test_a_name_loses_none_of_itself(name):
    assert read_upload(f'Name,HR\n"{name}",30\n'.encode()).rows[0].name == name


def test_a_bad_cell_costs_only_its_own_stat():
    text = b"Name,HR,AVG,K%\nAl Ames,30,0.280(154/550),0.18%\nBo Bell,lots,.250,20%\n"
    upload = read_upload(text)
    assert [(row.name, row.content.values) for row in upload.rows] == [("Al Ames", {"hr": 30, "avg": 0.28})]
    assert "1 in `K%`" in upload.notes[0]
    assert [row.name for row in read_upload(text, stat_key="k").rows] == ["Bo Bell"]


def test_columns_are_used_or_named():
    upload = read_upload(b"Name,INNs,K,bbi,FIP-,QS\nCy Cole,100,110,30,15,9\n")
    figures = upload.rows[0].content
    assert (figures.role, figures.playing_time, "fip" in figures.values) == (Role.PITCHER, pytest.approx(427), False)
    assert figures.values["p_bb"] == pytest.approx(30 / 427)
    assert upload.notes == ["Columns that I don't use: `FIP-`, `QS`."]


def test_of_two_columns_with_one_name_neither_is_guessed_at():
    with pytest.raises(Refusal, match="two columns give his HR"):
        read_upload(b"Name,HR,PA,HR\nAl Ames,12,600,30\n")
    side_by_side = read_upload(b"Name,HR,RBI,IP,HR\nAl Ames,12,60,0,0\nCy Cole,0,0,180,20\n")
    assert [row.content.values.get(key) for row, key in zip(side_by_side.rows, ("hr", "p_hr"), strict=True)] == [12, 20]
