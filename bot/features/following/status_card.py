"""The `/status` card."""

from collections.abc import Iterator

from bot.features.following.follow_cards import HOW_TO_START, duration
from bot.features.following.follows import is_gone
from bot.features.following.game import game_words
from bot.features.following.game.game_words import lines
from bot.features.following.status import FollowedGame, Status
from bot.ui import words
from bot.ui.card import Button, Card, Field, Tone, button_id
from core.games import GameState

_CHANNELS_SHOWN = 8


def status_card(status: Status) -> Card:
    channels = {each.follow.channel_id for each in status.follows}
    text = f"{words.plural(len(status.follows), 'follow')} in {words.plural(len(channels), 'channel')}."
    delay = f"This channel has a spoiler delay of {duration(status.delay)}, which this card keeps to."
    problems = list(_problems(status))
    games = lines(*(_game_row(each, hide_score=bool(status.delay)) for each in status.games))
    trouble = bool(problems or status.warning or any(each.frozen_since for each in status.games))
    is_paused = any(each.pause for each in status.follows)
    buttons = [Button("What is followed", button_id("follows", 0))]
    buttons += [Button("Forget deleted channels", button_id("tidy"))] * any(map(is_gone, status.follows))
    return Card(
        "Something needs a look" if trouble else "All is well",
        lines(text if channels else f"Nothing is followed here. {HOW_TO_START}", delay * bool(status.delay)),
        (Field("MLB", _feed(status)), *problems, *([Field("Games", games)] if games else [])),
        "A paused channel is tried again every few minutes, or at once after /follow settings." * is_paused,
        Tone.BAD if trouble else Tone.GOOD,
        buttons=(tuple(buttons),) if status.follows else (),
        private=True,
    )


def _problems(status: Status) -> Iterator[Field]:
    paused = {each.follow.channel_id: each.pause for each in status.follows if each.pause}
    if rows := [f"<#{id_}>: {pause.reason}, since <t:{pause.since:.0f}:R>" for id_, pause in paused.items()]:
        yield Field(f"Paused: {words.plural(len(paused), 'channel')}", lines(*rows[:_CHANNELS_SHOWN]))
    late = ((id_, count) for id_, count in status.overdue.items() if id_ not in paused)
    if rows := [f"<#{id_}>: {words.plural(count, 'post')} not yet taken by Discord" for id_, count in late]:
        yield Field("Running late", lines(*rows[:_CHANNELS_SHOWN]))
    if status.host_problems:
        yield Field("For whoever runs the bot", lines(*map(words.plain_with_code, status.host_problems)))


def _feed(status: Status) -> str:
    parts = [f"Last heard from <t:{status.heard_at:.0f}:R>." if status.heard_at else "", status.warning]
    parts.append("MLB refuses the bot's host. Its operator must move it to another network." * status.refused)
    return " ".join(filter(None, parts))


def _game_row(status: FollowedGame, *, hide_score: bool) -> str:
    view, game = status.view, status.view.game
    match game.state:
        case GameState.LIVE:
            state = "delayed" if "Delay" in game.detail and not hide_score else "under way"
            state += "" if hide_score else f", {game_words.score(view, game)}"
        case GameState.FINAL | GameState.SUSPENDED:
            state = f"{game.state}, {game_words.score(view, game)}"
        case GameState.POSTPONED:
            state = "postponed"
        case GameState.CANCELLED:
            state = "canceled"
        case _:
            state = f"starts <t:{game.starts_at.timestamp():.0f}:R>"
    resumed = f" (resumed {words.day(game.resumed_on)})" if game.resumed_on else ""
    if game.resumed_on and game.state is GameState.SUSPENDED:
        resumed = f" (to resume {words.day(game.resumed_on)})"
    frozen = f". **No news from MLB since <t:{status.frozen_since:.0f}:R>**" if status.frozen_since else ""
    return f"{game_words.marked(game, words.plain(game_words.matchup(view)))}{resumed}: {state}{frozen}"
