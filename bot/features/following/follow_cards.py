"""The `/follow` and `/unfollow` cards."""

from collections.abc import Sequence

from bot.features.following.follows import Followed
from bot.ui import words
from bot.ui.card import Card, Field, Tone
from bot.ui.page_buttons import page_buttons
from bot.ui.pages import Page
from core.people import Level, Player
from core.stats import STATS
from storage.follows import Mode

MODE_NAMES = {
    Mode.MOMENTS: "big moments",
    Mode.SCORING: "scoring plays",
    Mode.EVERY: "every plate appearance",
    Mode.POSTGAME: "postgame only",
}
_PROMISES = {
    Mode.MOMENTS: "the big moments as they happen",
    Mode.SCORING: "the scoring plays and other big moments",
    Mode.EVERY: "a post for every plate appearance",
}
HOW_TO_START = "In a server that has added the bot, start with `/follow team` or `/follow player`."


def followed_card(followed: Followed, sample: Card | None) -> Card:
    follow, target = followed.follow, followed.target
    posts = ("a live card" * follow.live_card, _PROMISES.get(follow.mode), "a recap of each game")
    promise = f"{words.join([each for each in posts if each])}, plus roster news"
    text = f"This channel gets {promise}."
    if isinstance(target, Player) and target.level is not Level.MAJORS:
        # One who has been in the majors may be past being a prospect, and only his career can tell.
        odds = "" if target.debut or target.prominence else ", with his odds as a prospect"
        text = (
            f"While he is in the minors, this channel gets one post after each of his games{odds}, and none during "
            f"them. Once he is in the majors, it gets {promise}."
        )
    if isinstance(target, Player) and not target.team_id:
        text += " He has no club just now, so the posts start when he joins one."
    return Card(
        f"Following {words.plain(target.name)}",
        text,
        (Field("Settings", _settings(followed)),),
        "Change these with /follow settings, and stop with /unfollow.",
        Tone.GOOD,
        aside=sample,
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
        return Card("Nothing is followed here yet", HOW_TO_START, private=True)
    rows = (
        f"<#{each.follow.channel_id}> **{words.plain(each.target.name)}**: {_settings(each)}"
        + (f". **Paused**: {each.pause.reason}" if each.pause else "")
        for each in page.items
    )
    title = f"{words.plural(page.total, 'follow')} in this server"
    return Card(title, "\n".join(rows), buttons=page_buttons(page, "follows"), private=True)


def tidied_card(count: int) -> Card:
    return Card("Deleted channels forgotten", f"Ended {words.plural(count, 'follow')}.", private=True)


def _settings(followed: Followed) -> str:
    follow = followed.follow
    in_the_minors = followed.target.level is not Level.MAJORS and follow.mode is not Mode.POSTGAME
    parts = (
        MODE_NAMES[follow.mode] + " once in the majors" * in_the_minors,
        ("a live card" if follow.live_card else "no live card") * follow.is_team,
        follow.stat_key and f"always showing {STATS[follow.stat_key].noun}",
        f"pinging <@&{follow.ping_role}> for the biggest" if follow.ping_role else "",
        f"a spoiler delay of {duration(followed.delay)}" if followed.delay else "no spoiler delay",
        "a thread for each game" * follow.threads,
    )
    return ", ".join(filter(None, parts))


def duration(seconds: int) -> str:
    return words.plural(seconds, "second") if seconds % 60 else words.plural(seconds // 60, "minute")
