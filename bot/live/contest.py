"""The contest's background work: keeping points current, and posting each season's awards."""

from bot.app import App
from bot.cards.awards import awards_card
from bot.live.jobs import HOUR, Job
from bot.live.outbox import Post
from bot.services.contest.awards import Awards, close_seasons
from bot.services.contest.scores import rescore_large_contests
from storage.tables.outbox import Kind


async def post_awards(app: App) -> None:
    await close_seasons(app, _awards_post)


def _awards_post(awards: Awards, channel_id: int) -> Post:
    key, card = f"awards:{awards.contest.season}", awards_card(awards)
    return Post(key, channel_id, awards.contest.scope_id, card, card.title, key, Kind.NOTICE)


# The leaderboard scores whatever is behind by itself. The job only saves it the wait.
JOBS = [Job("contest scoring", rescore_large_contests, every=60), Job("contest awards", post_awards, every=HOUR)]
