import asyncio
import subprocess
import sys
from datetime import date, timedelta
from io import BytesIO
from itertools import combinations

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import to_rgb
from PIL import Image

from benchmarks.fresh_figure import fresh_figure_png
from bot.ui.charts import canvas, theme
from bot.ui.charts.canvas import Canvas
from bot.ui.charts.layout import lay_out
from bot.ui.charts.lettering import Lettering
from bot.ui.charts.painter import REMEMBERED, Painter
from bot.ui.charts.scales import round_days, round_values, written
from bot.ui.charts.spec import (
    Bars,
    BarSeries,
    Chart,
    Curve,
    Curves,
    Ink,
    Mark,
    Move,
    Movers,
    Style,
    Timeline,
    Track,
)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
DAYS = tuple(date(2023, 4, 1) + timedelta(n) for n in range(3))


def every_kind(name="Judge"):
    curves = (Curve(name, Ink.BEFORE, (8, 16, 24), (1, 3, 1)), Curve(name, Ink.FAN, (8, 16, 24), (1, 2, 3)))
    bars = (BarSeries(name, Ink.BEFORE, (0.5, 0.5)), BarSeries(name, Ink.FAN, (0.21, 0.79)))
    track = Track(name, Ink.HOUSE, DAYS, (30, 33, 32), (20, 24, 24), (40, 42, 40))
    return Chart(
        name,
        (
            Curves(name, Style.COUNT, curves, Mark(20, name)),
            Bars(name, Style.CHANCE, (name, name), bars),
            Timeline(name, Style.COUNT, (track,), Mark(40, name)),
            Movers(name, Style.AVERAGE, (Move(name, 0.3, 0.32, True), Move(name, 0.3, 0.29, False))),
        ),
    )


def pixels(png):
    return np.asarray(Image.open(BytesIO(png)).convert("RGB").reduce(4), dtype=float)


def test_a_chart_survives_storage():
    stored = msgspec.json.decode(msgspec.json.encode(every_kind()), type=Chart)
    assert {stored: "found"}[every_kind()] == "found"


def test_the_canvas_draws_what_a_fresh_figure_does_whatever_it_drew_before():
    used, chart = Canvas(), every_kind("@everyone **$x^{$**")
    used.png(every_kind("Somebody else"))
    assert used.png(chart) == Canvas().png(chart)
    quick, plain = pixels(used.png(chart)), pixels(fresh_figure_png(chart, used.lettering))
    assert np.abs(quick - plain).mean() < 0.15 * np.abs(plain - plain[0, 0]).mean()


@pytest.mark.parametrize("high", [21, 24, 30, 45])
def test_flat_areas_keep_their_colours(high, monkeypatch):
    house = Track("House", Ink.HOUSE, DAYS, (20,) * 3, (19,) * 3, (high,) * 3)
    fan = Track("Fan", Ink.FAN, DAYS, (50, 70, 60), (46,) * 3, (90,) * 3)
    chart = Chart("", (*every_kind().panels, Timeline("Final", Style.COUNT, (house, fan))))
    drawn, with_palette = [], canvas._with_palette
    monkeypatch.setattr(canvas, "_with_palette", lambda exact: drawn.append(exact) or with_palette(exact))
    shown = np.asarray(Image.open(BytesIO(Canvas().png(chart))).convert("RGB"), dtype=int)
    colours, where, sizes = np.unique(drawn[0], return_inverse=True, return_counts=True)
    errors = np.abs(shown - colours.view(np.uint8).reshape(-1, 4)[where, :3]).max(axis=-1)
    assert errors[sizes[where] > 2000].max() < 8


@given(st.text() | st.sampled_from(["W" * 500, "김하성 ⚾", "\\frac{a}\n\x00\u202e", "\u0301" * 90]))
def test_any_text_stays_on_the_chart(text):
    lettering = Lettering()
    scene = lay_out(every_kind(text), lettering)
    for words in scene.words:
        assert 0 <= words.left <= theme.WIDTH - lettering.width(words.text, words.size, bold=words.bold)


def test_a_mark_far_off_the_scale_is_pointed_to_and_squeezes_nothing():
    panel = Curves("", Style.DECIMAL, (Curve("", Ink.HOUSE, (3, 4, 5), (1, 3, 1)),))
    plain, marked = (
        lay_out(Chart("", (msgspec.structs.replace(panel, mark=mark),)), Lettering()) for mark in (None, Mark(42, "42"))
    )
    assert [words.text for words in marked.words] == ["42 →", *(words.text for words in plain.words)]


def test_markup_is_only_characters_and_missing_glyphs_are_boxes():
    assert Lettering().fit("@everyone **$x^{$**\n김", 24, 700) == "@everyone **$x^{$** □"


@pytest.mark.parametrize(
    "panel",
    [
        Curves("", Style.COUNT, ()),
        Curves("", Style.COUNT, (Curve("Sure", Ink.HOUSE, (40.0,), (1.0,)),)),
        Bars("", Style.CHANCE, ("None",), (BarSeries("", Ink.HOUSE, (0.0,)),)),
        Timeline("", Style.AVERAGE, (Track("", Ink.HOUSE, DAYS[:1], (0.3,), (0.3,), (0.3,)),)),
        Timeline("", Style.CHANCE, (Track("", Ink.HOUSE, (), ()),)),
        Movers("", Style.COUNT, (Move("Still", 3, 3, True),)),
    ],
)
def test_a_panel_with_next_to_nothing_in_it_is_drawn(panel):
    assert Image.open(BytesIO(Canvas().png(Chart("", (panel,))))).width == theme.WIDTH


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
    colours = np.array([to_rgb(colour) for colour in (*theme.COLOURS.values(), theme.GROUND)])
    seen = np.clip(colours**2.2 @ np.transpose(sight), 0, 1) ** (1 / 2.2)
    assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > 0.2


@pytest.fixture
def drawn(monkeypatch):
    charts = []
    monkeypatch.setattr(Canvas, "png", lambda _, chart: charts.append(chart) or chart.alt.encode())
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
        patch.setattr(Canvas, "png", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            await painter.png(chart)
    assert (await painter.png(chart)).startswith(b"\x89PNG")


def test_importing_the_painter_does_not_import_matplotlib():
    code = "import sys, bot.ui.charts.painter; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
