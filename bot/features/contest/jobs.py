"""The contest's background work: keeping points current, and posting each season's awards."""

from bot.delivery.outbox import Post
from bot.features.contest.awards import Awards, ContestCloser
from bot.features.contest.awards_card import awards_card
from storage.tables.outbox import Kind


async def post_awards(closer: ContestCloser) -> None:
    await closer.close_seasons(_awards_post)


def _awards_post(awards: Awards, channel_id: int) -> Post:
    key, card = f"awards:{awards.contest.season}", awards_card(awards)
    return Post(key, channel_id, awards.contest.scope_id, card, card.title, key, Kind.NOTICE)
