"""The post about a day's roster moves."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from bot.features.following.game.game_words import lines, paragraphs
from bot.features.following.game.season_words import unit
from bot.ui import words
from bot.ui.card import Card, Tone
from core.people import MoveKind, RosterMove, RosterStatus
from core.stats import Stat

_MOVES_SHOWN = 20
_TONES = {MoveKind.INJURED: Tone.BAD, MoveKind.ACTIVATED: Tone.GOOD, MoveKind.CALLED_UP: Tone.GOOD}


class MoveNews(NamedTuple):
    move: RosterMove
    name: str
    club: str
    old_club: str
    stat: Stat
    figures: tuple[float, float] | None  # His projection before and after; None once the season is over.
    matters: bool  # To the fans of his club.
    is_first_call: bool


def roster_card(news: Sequence[MoveNews], day: date) -> Card:
    if len(news) == 1:
        [only] = news
        text = paragraphs(words.plain(only.move.sentence), _projection(only))
        return Card(f"{words.plain(only.name)} {_happening(only)}", text, tone=_TONES.get(only.move.kind, Tone.NEUTRAL))
    rows = (
        lines(f"**{words.plain(each.name)}** {_happening(each)}.", _projection(each)) for each in news[:_MOVES_SHOWN]
    )
    more = f"And {len(news) - _MOVES_SHOWN} more." * (len(news) > _MOVES_SHOWN)
    return Card(f"{len(news)} roster moves, {words.day(day)}", paragraphs(*rows, more))


def _happening(news: MoveNews) -> str:
    move, club = news.move, words.plain(news.club)
    match move.kind:
        case MoveKind.INJURED:
            verb = "moves to" if move.status_before is RosterStatus.SHORT_INJURY else "goes on"
            return f"{verb} the {f'{move.list_days}-day ' * bool(move.list_days)}injured list"
        case MoveKind.ACTIVATED:
            return f"is back with the {club}"
        case MoveKind.CALLED_UP:
            return "gets his first call to the majors" if news.is_first_call else f"is called up by the {club}"
        case MoveKind.SENT_DOWN:
            return "is sent to the minors"
        case MoveKind.TRADED:
            verb = "goes on waivers" if "waivers" in move.sentence else "is traded"
            return f"{verb}{news.old_club and f' from the {words.plain(news.old_club)}'} to the {club}"
    return "retires" if "retired" in move.sentence else f"is off the {club} roster"


def _projection(news: MoveNews) -> str:
    if not news.figures:
        return ""
    before, after = (words.number(news.stat, figure) for figure in news.figures)
    figure = f"**{after} {unit(news.stat)}**"
    return f"Still headed for {figure}." if before == after else f"Now headed for {figure}, from {before}."
