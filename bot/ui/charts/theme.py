"""The look of every chart. Lengths are pixels, sized for a phone that shows 800 in about 330."""

from bot.ui.charts.spec import Ink

WIDTH = 800
MARGIN = 28
TITLE_SIZE = 29
TEXT_SIZE = 24
SMALL_SIZE = 21

# Charts bring their own ground, so they look the same in Discord's dark and light themes.
GROUND = "#1b2130"
GRID = "#313a4f"
STRIPE = "#242c3f"
HIGHLIGHT = "#33456b"
TEXT = "#f2f4f8"
MUTED = "#aab3c5"

# These differ in lightness as well as hue, and stay apart under each kind of color blindness.
COLORS = {
    Ink.BEFORE: "#9a9fa8",
    Ink.HOUSE: "#4da3ff",
    Ink.FAN: "#ffb000",
    Ink.CROWD: "#e8456b",
    Ink.OTHER: "#d4ffe4",
}
BETTER = COLORS[Ink.HOUSE]
WORSE = COLORS[Ink.FAN]
