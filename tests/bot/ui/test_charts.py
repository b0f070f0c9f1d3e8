import asyncio
import subprocess
import sys
from datetime import date, timedelta
from io import BytesIO
from itertools import combinations
from pathlib import Path

import msgspec
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.patches import FancyArrow
from PIL import Image

from benchmarks.fresh_figure import PlainCanvas, fresh_figure_png
from bot.ui.card import Card
from bot.ui.charts import drawing, theme
from bot.ui.charts.canvas import Canvas
from bot.ui.charts.painter import REMEMBERED, Painter
from bot.ui.charts.plots import round_days, round_values
from bot.ui.charts.spec import (
    Arrow,
    Bars,
    BarSeries,
    Chart,
    Curve,
    Curves,
    Ink,
    Marker,
    Move,
    MoversPanel,
    RangeBar,
    Table,
    TableRow,
    Timeline,
    Track,
    WinGraph,
    Words,
    written,
)
from core.stats import Style

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
DAYS = tuple(date(2023, 4, 1) + timedelta(n) for n in range(3))


def every_kind(name="Judge"):
    curves = (Curve(name, Ink.BEFORE, (8, 16, 24), (1, 3, 1)), Curve(name, Ink.FAN, (8, 16, 24), (1, 2, 3)))
    bars = (BarSeries(name, Ink.BEFORE, (0.5, 0.5)), BarSeries(name, Ink.FAN, (0.21, 0.79)))
    track = Track(name, Ink.HOUSE, DAYS, (30, 33, 32), (20, 24, 24), (40, 42, 40))
    return Chart(
        name,
        (
            Curves(name, Style.COUNT, curves, Marker(20, name)),
            Bars(name, Style.CHANCE, (name, name), bars),
            Timeline(name, Style.COUNT, (track,), Marker(40, name)),
            MoversPanel(name, Style.AVERAGE, (Move(name, 0.3, 0.32, True), Move(name, 0.3, 0.29, False))),
            Timeline(name, Style.CHANCE, (Track(name, Ink.FAN, DAYS, (0, 0.002, 0.3)),), log=True),
            WinGraph(name, name, name, (0, 4.5, 10.7), (0.5, 0.1, 1), (Marker(1, name), Marker(2, name))),
            Table(
                name,
                (name, name),
                (TableRow((name, Words(name, shade=0.5), RangeBar(1, 2, 3, ends=("1", "3")))),),
            ),
            Table(name, (), (TableRow((name, Arrow(-1)), highlight=True, rule=True),)),
        ),
    )


def pixels(png):
    return np.asarray(Image.open(BytesIO(png)).convert("RGB").reduce(4), dtype=float)


def test_a_chart_survives_storage():
    stored = msgspec.json.decode(msgspec.json.encode(every_kind()), type=Chart)
    assert {stored: "found"}[every_kind()] == "found"


def test_a_card_queued_by_the_first_release_is_still_drawn():
    card = msgspec.json.decode(Path(__file__).with_name("card_of_0.1.json").read_bytes(), type=Card)
    assert card.chart.panels == every_kind().panels[:4]


def test_a_used_canvas_draws_what_a_fresh_figure_does():
    used, chart = Canvas(), every_kind("@everyone **$x^{$**")
    drawing.png(Chart("", every_kind("Somebody else").panels[::-1]), used)
    png = drawing.png(chart, used)
    assert png == drawing.png(chart, Canvas())
    quick, plain = pixels(png), pixels(fresh_figure_png(chart))
    assert np.abs(quick - plain).mean() < 0.2 * np.abs(plain - plain[0, 0]).mean()


@pytest.mark.parametrize("text", ["", "W" * 500, "김하성 ⚾", "\\frac{a}\n\x00\u202e", "\u0301" * 90, "$x^{$"])
def test_any_text_stays_on_the_chart(text):
    figure = drawing.figure(every_kind(text), PlainCanvas())
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [words.get_window_extent(renderer) for words in figure.texts]
    assert 0 <= min(box.x0 for box in boxes) < max(box.x1 for box in boxes) <= theme.WIDTH


def words_of(panel):
    drawing.figure(Chart("", (panel,)), canvas := Canvas())
    return canvas.words


def test_a_mark_far_off_the_scale_is_pointed_to_and_squeezes_nothing():
    panel = Curves("", Style.DECIMAL, (Curve("", Ink.HOUSE, (3, 4, 5), (1, 3, 1)),))
    assert words_of(msgspec.structs.replace(panel, mark=Marker(42, "42"))) == ["42 →", *words_of(panel)]


def test_markup_is_only_characters_and_missing_glyphs_are_boxes():
    assert words_of(Table("@everyone **$x^{$**\n김", (), ())) == ["@everyone **$x^{$** □"]


def test_a_long_shot_is_labeled_in_powers_of_ten():
    panel = Timeline("", Style.CHANCE, (Track("", Ink.HOUSE, DAYS, (0.0003, 0.02, 0.004)),), log=True)
    assert words_of(panel)[:6] == ["0.01%", "0.1%", "1%", "10%", "100%", "0.4%"]


def test_a_wide_table_cuts_names_and_never_numbers():
    words = words_of(Table("", (), (TableRow(("Christian Encarnacion-Strand", *["1,234"] * 8)),)))
    assert words[0].endswith("…")
    assert words[1:] == ["1,234"] * 8


def test_good_news_points_right_even_when_it_is_a_fall():
    panel = MoversPanel("", Style.DECIMAL, (Move("Cole", 3.4, 3.2, True), Move("Holmes", 3.2, 3.4, False)))
    shapes = drawing.figure(Chart("", (panel,)), Canvas()).artists
    good, bad = (shape.get_xy()[:, 0] for shape in shapes if isinstance(shape, FancyArrow))
    assert good.min() == pytest.approx(bad.max())


@pytest.mark.parametrize(
    "panel",
    [
        Curves("", Style.COUNT, ()),
        Curves("", Style.COUNT, (Curve("Sure", Ink.HOUSE, (40.0,), (1.0,)),)),
        Bars("", Style.CHANCE, ("None",), (BarSeries("", Ink.HOUSE, (0.0,)),)),
        Timeline("", Style.AVERAGE, (Track("", Ink.HOUSE, DAYS[:1], (0.3,), (0.3,), (0.3,)),)),
        Timeline("", Style.CHANCE, (Track("", Ink.HOUSE, (), ()),)),
        MoversPanel("", Style.COUNT, (Move("Still", 3, 3, True),)),
        WinGraph("", "NYY", "BOS", (0.0,), (0.5,)),
        Table("", ("", "Final"), (TableRow(("Done", RangeBar(62, 62, 62))),)),
    ],
)
def test_a_panel_with_next_to_nothing_in_it_is_drawn(panel):
    assert Image.open(BytesIO(drawing.png(Chart("", (panel,)), Canvas()))).width == theme.WIDTH


def test_labels_are_round_and_a_chance_is_never_rounded_to_certainty():
    assert list(round_values(0.24, 0.36, Style.AVERAGE, 4).values()) == [".250", ".300", ".350"]
    assert list(round_values(39, 41, Style.COUNT, 8).values()) == ["39", "40", "41"]
    assert list(round_days(date(2023, 3, 30), date(2023, 6, 9)).values()) == ["Apr", "May", "Jun"]
    assert [written(p, Style.CHANCE) for p in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


@pytest.mark.parametrize(
    "sight",  # Viénot, Brettel and Mollon's projections of linear RGB.
    [
        np.eye(3),
        [[0.1124, 0.8876, 0], [0.1124, 0.8876, 0], [0.004, -0.004, 1]],
        [[0.2928, 0.7072, 0], [0.2928, 0.7072, 0], [-0.0223, 0.0223, 1]],
    ],
    ids=["usual", "protanopia", "deuteranopia"],
)
def test_the_colours_stay_apart(sight):
    colours = np.array([to_rgb(colour) for colour in (*theme.COLORS.values(), theme.GROUND)])
    seen = np.clip(colours**2.2 @ np.transpose(sight), 0, 1) ** (1 / 2.2)
    assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > 0.2


@pytest.fixture
def drawn(monkeypatch):
    charts = []
    monkeypatch.setattr(drawing, "png", lambda chart, _: charts.append(chart) or chart.alt.encode())
    return charts


async def test_callers_share_one_drawing_even_if_one_gives_up(drawn):
    painter = Painter()
    callers = [asyncio.create_task(painter.png(Chart("same", ()))) for _ in range(3)]
    await asyncio.sleep(0)
    callers[0].cancel()
    assert await asyncio.gather(*callers[1:], painter.png(Chart("same", ()))) == [b"same"] * 3
    assert len(drawn) == 1


async def test_old_drawings_are_forgotten(drawn):
    painter = Painter()
    for number in (*range(REMEMBERED + 1), 0):
        await painter.png(Chart(str(number), ()))
    assert len(drawn) == REMEMBERED + 2


async def test_a_failed_drawing_is_tried_again(monkeypatch):
    painter, chart = Painter(), every_kind()
    with monkeypatch.context() as patch:
        patch.setattr(drawing, "png", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            await painter.png(chart)
    assert (await painter.png(chart)).startswith(b"\x89PNG")


def test_importing_the_painter_does_not_import_matplotlib():
    code = "import sys, bot.ui.charts.painter; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
