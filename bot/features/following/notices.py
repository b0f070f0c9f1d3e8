"""The notices about a game that was not finished."""

from datetime import date, timedelta

from bot.delivery.outbox import Post
from bot.features.following.audience import Audience
from bot.features.following.game.game_words import club, marked, score, when
from bot.features.following.game.view import GameView
from bot.ingest.watcher import GameChange
from bot.ui import words
from bot.ui.card import Card
from core.game_night.course import Side
from core.games import CALLED_OFF, GameState
from storage.tables.outbox import Kind


def is_called_off(change: GameChange) -> bool:
    state = change.after.state
    is_new = change.before is None or change.before.state is not state
    return (change.postponed and not change.plays) or (is_new and state in CALLED_OFF)


def called_off_posts(change: GameChange, audience: Audience, today: date) -> list[Post]:
    game = change.after
    cancelled = game.state is GameState.CANCELLED
    day = game.day if cancelled else game.postponed_from or game.day
    if today - day > timedelta(days=1):
        return []
    card = _called_off_card(audience.view, day, had_begun=bool(change.plays_before))
    key = f"{'cancelled' if cancelled else 'postponed'}:{game.id}:{day}"
    return [audience.post(channel, key, card, card.title, Kind.NOTICE) for channel in audience.channels]


def suspended_posts(change: GameChange, audience: Audience) -> list[Post]:
    game, view = change.after, audience.view
    if game.state is not GameState.SUSPENDED or (change.before and change.before.state is game.state):
        return []
    card = Card(
        marked(game, f"Suspended: {score(view, game)}"),
        f"The game of {when(game)} goes on later. The plays so far stand, and the recap comes when it ends.",
    )
    key = f"suspended:{game.id}:{view.day_of(view.time_of())}"
    return [audience.post(channel, key, card, card.title, Kind.NOTICE) for channel in audience.channels]


def _called_off_card(view: GameView, day: date, *, had_begun: bool) -> Card:
    game, teams = view.game, " at ".join(club(view, side) for side in Side)
    erased = " The plays so far do not count." if had_begun else ""
    if game.state is GameState.CANCELLED:
        return Card(marked(game, f"Canceled: {teams}"), f"The game of {when(game)} will not be made up.{erased}")
    makeup = f"The makeup is on {when(game)}." if game.day > day else "The makeup will be followed when it is played."
    return Card(marked(game, f"Postponed: {teams}"), f"No game on {words.day(day)}. {makeup}{erased}")
