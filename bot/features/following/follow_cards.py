"""The `/follow`, `/unfollow` and `/status` cards."""

from collections.abc import Sequence

from msgspec import structs

from bot.features.following import game_cards
from bot.features.following.follows import Followed, is_gone
from bot.features.following.play_card import play_card
from bot.features.following.recap_card import for_server, recap_card
from bot.features.following.samples import Sample
from bot.features.following.showings import Box
from bot.features.following.status import Status
from bot.ui import words
from bot.ui.card import Button, Card, Field, Tone, button_id
from bot.ui.page_buttons import page_buttons
from bot.ui.pages import Page
from core.games import GameState
from core.people import Level, Player
from core.stats import STATS
from storage.follows import Mode

MODE_NAMES = {Mode.MOMENTS: "big moments", Mode.EVERY: "every plate appearance", Mode.POSTGAME: "postgame only"}
_PROMISES = {
    Mode.MOMENTS: "home runs, milestones and real swings in a projection as they happen, then a recap of each game",
    Mode.EVERY: "a post for every plate appearance, then a recap of each game",
    Mode.POSTGAME: "a recap of each game",
}
_START = "In a server that has added the bot, start with `/follow team` or `/follow player`."
_PAUSES_SHOWN = 8


def followed_card(followed: Followed, sample: Sample | None) -> Card:
    follow, target = followed.follow, followed.target
    text = f"This channel gets {_PROMISES[follow.mode]}."
    if target.level is not Level.MAJORS:
        text = (
            "While he is in the minors, this channel gets a post after each of his games, with his odds as a prospect."
        )
        text += f" Once he is called up, it gets {_PROMISES[follow.mode]}."
    if isinstance(target, Player) and not target.team_id:
        text += " He has no club just now, so the posts start when he joins one."
    return Card(
        f"Following {words.plain(target.name)}",
        text,
        (Field("Settings", _settings(followed)),),
        "Change these with /follow settings, and stop with /unfollow.",
        Tone.GOOD,
        aside=_sample_card(sample, followed) if sample else None,
    )


def settings_card(here: Sequence[Followed]) -> Card:
    rows = (f"**{words.plain(each.target.name)}**: {_settings(each)}" for each in here)
    return Card("This channel's follows", "\n".join(rows), tone=Tone.GOOD)


def unfollowed_card(ended: Sequence[Followed], left: int) -> Card:
    names = words.join([words.plain(each.target.name) for each in ended])
    rest = f"This channel has {words.plural(left, 'follow')} left." if left else "This channel now follows nobody."
    lifted = " Its spoiler delay is off." * bool(not left and ended[0].delay and not ended[0].follow.parent_id)
    return Card("Unfollowed", f"No more posts about {names}. {rest}{lifted}")


def list_card(page: Page[Followed]) -> Card:
    if not page.total:
        return Card("Nothing is followed here yet", _START, private=True)
    rows = (
        f"<#{each.follow.channel_id}> **{words.plain(each.target.name)}**: {_settings(each)}"
        + (f". **Paused**: {each.pause.reason}" if each.pause else "")
        for each in page.items
    )
    title = f"{words.plural(page.total, 'follow')} in this server"
    return Card(title, "\n".join(rows), buttons=page_buttons(page, "follows"), private=True)


def status_card(status: Status) -> Card:
    paused = {each.follow.channel_id: each.pause for each in status.follows if each.pause}
    channels = {each.follow.channel_id for each in status.follows}
    text = f"{words.plural(len(status.follows), 'follow')} in {words.plural(len(channels), 'channel')}."
    lines = [text if channels else f"Nothing is followed here. {_START}"]
    if status.delay:
        lines.append(f"This channel has a spoiler delay of {_duration(status.delay)}, which this card keeps to.")
    fields = [Field("MLB", _feed(status))]
    if paused:
        rows = [f"<#{id_}>: {pause.reason}, since <t:{pause.since:.0f}:R>" for id_, pause in paused.items()]
        fields.append(Field(f"Paused: {words.plural(len(paused), 'channel')}", "\n".join(rows[:_PAUSES_SHOWN])))
    if status.games:
        fields.append(Field("Games", "\n".join(_game_row(box, hide_score=bool(status.delay)) for box in status.games)))
    trouble = bool(paused or status.warning)
    return Card(
        "Something needs a look" if trouble else "All is well",
        "\n".join(lines),
        tuple(fields),
        "A paused channel is tried again every few minutes, or at once after /follow settings." * bool(paused),
        Tone.BAD if trouble else Tone.GOOD,
        buttons=((Button("Forget deleted channels", button_id("tidy")),),) * any(map(is_gone, status.follows)),
        private=True,
    )


def tidied_card(count: int) -> Card:
    return Card("Deleted channels forgotten", f"Ended {words.plural(count, 'follow')}.", private=True)


def _sample_card(sample: Sample, followed: Followed) -> Card:
    recap, moment, stat = sample
    if followed.follow.mode is Mode.POSTGAME or recap.box.game.level is not Level.MAJORS:
        rows = tuple((part, stat) for part in recap.showings)
        card = for_server(recap_card(recap, rows), recap, rows, followed.follow.scope_id)
    else:
        card = play_card(recap.box, [(moment, stat)])
    footer = "This is made up, and counts for nothing. Real posts also show the priors that fans have shared here."
    return structs.replace(card, title=f"Sample post · {card.title}", footer=footer, buttons=(), private=True)


def _settings(followed: Followed) -> str:
    follow = followed.follow
    parts = (
        MODE_NAMES[follow.mode],
        follow.stat_key and f"leading with {STATS[follow.stat_key].noun}",
        f"a spoiler delay of {_duration(followed.delay)}" if followed.delay else "no spoiler delay",
        "a thread for each game" * follow.threads,
    )
    return ", ".join(filter(None, parts))


def _duration(seconds: int) -> str:
    return words.plural(seconds, "second") if seconds % 60 else words.plural(seconds // 60, "minute")


def _feed(status: Status) -> str:
    lines = [f"Last heard from <t:{status.heard_at:.0f}:R>." if status.heard_at else "", status.warning]
    lines.append("MLB refuses the bot's host. Its operator must move it to another network." * status.refused)
    return " ".join(filter(None, lines))


def _game_row(box: Box, *, hide_score: bool) -> str:
    game = box.game
    match game.state:
        case GameState.LIVE:
            state = "under way" if hide_score else f"under way, {game_cards.score(box, game)}"
        case GameState.FINAL | GameState.SUSPENDED:
            state = f"{game.state}, {game_cards.score(box, game)}"
        case GameState.POSTPONED | GameState.CANCELLED:
            state = game.state
        case _:
            state = f"starts <t:{game.starts_at.timestamp():.0f}:R>"
    return f"{game_cards.marked(game, words.plain(game_cards.matchup(box)))}: {state}"
