"""The `/leaderboard` card."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from math import inf

from bot.clock import baseball_day
from bot.features.contest.boards import Board
from bot.ui import words
from bot.ui.card import Button, Card, button_id
from bot.ui.page_buttons import page_buttons
from bot.ui.pages import Page
from storage.contests import Place

HOW_TO_ENTER = (
    "Save a prior with `/prior set`, or tap **Too low** or **Too high** on any `/project` card. "
    "It scores from the next game."
)
POINTS_NOTE = "The house is the bot's own projection, and is always at 0. You gain points when your call beats it."
_SEASON_BUTTONS = 3


def leaderboard_card(board: Board, page: Page[Place], user_id: int) -> Card:
    season, closed = board.contest.season, board.contest.closed
    others = [year for year in board.seasons if year != season][-_SEASON_BUTTONS:]
    row = (
        Button("My calls", button_id("me", season)),
        *([Button("Awards", button_id("awards", season))] if closed and board.places else []),
        *(Button(str(year), button_id("board", year, 0)) for year in others),
    )
    buttons = (*page_buttons(page, "board", season), row)
    title = f"{season} {'final standings' if closed else 'leaderboard'}"
    if not board.places:
        text = "No entry was scored." if closed else f"Nobody has entered yet. {HOW_TO_ENTER}"
        return Card(title, text, footer=POINTS_NOTE, buttons=buttons)
    lines = [
        against_the_house(board.places, over=closed),
        "",
        *(place_line(place, board.names) for place in page.items),
    ]
    if (mine := board.place_of(user_id)) and mine not in page.items:
        lines += ["…", place_line(mine, board.names)]
    if closed and board.seasons[-1] > season:
        lines += ["", f"The {board.seasons[-1]} contest is open."]
    return Card(title, "\n".join(lines), footer=points_footer(board), buttons=buttons)


def points_footer(board: Board) -> str:
    return f"{POINTS_NOTE} This channel's spoiler delay applies." if board.known_by < inf else POINTS_NOTE


def points(value: float) -> str:
    return f"{value:+,.1f}" if round(value, 1) else "0.0"


def place_line(place: Place, names: Mapping[int, str]) -> str:
    played = words.plural(place.calls, "call") if place.calls else "not scored yet"
    since = f" since {call_day(place.since)}" if place.calls else ""
    # In code, or Discord would renumber tied ranks as a list.
    return f"`{place.rank:>2}` {words.fan(place.user_id, names)} **{points(place.points)}** · {played}{since}"


def against_the_house(places: Sequence[Place], *, over: bool) -> str:
    ahead = sum(round(place.points, 1) > 0 for place in places)
    if not ahead:
        return "Nobody beat the house." if over else "Nobody is ahead of the house yet."
    verb = "beat" if over else f"{'is' if ahead == 1 else 'are'} ahead of"
    return f"{ahead:,} of {words.plural(len(places), 'fan')} {verb} the house."


def call_day(moment: float) -> str:
    return words.day(baseball_day(datetime.fromtimestamp(moment, UTC)))
