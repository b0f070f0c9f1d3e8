"""All the background work, which is kept running whatever it raises."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from bot.clock import DAY, HOUR, Clock
from bot.features.chases.jobs import CHECK_EVERY
from bot.features.contest.jobs import post_awards
from bot.retries import keep_trying
from bot.runtime.app import App
from bot.runtime.upkeep import back_up_daily, prune
from bot.seasons.league import FRESH_FOR


@dataclass(frozen=True)
class Job:
    """Work that starts with the bot. Without `every` (seconds), it runs until it returns."""

    name: str
    work: Callable[[], Awaitable[object]]
    every: float | None = None
    in_every_process: bool = False  # Otherwise only in the elected one.

    async def run(self, clock: Clock) -> None:
        while True:
            await keep_trying(self.name, self.work)
            if self.every is None:
                return
            await clock.sleep(self.every)


def jobs_of(app: App) -> list[Job]:
    return [
        Job("tracker", lambda: app.tracker(app.announcer).run()),
        Job("player list reload", app.directory.refresh, every=60, in_every_process=True),
        Job("chases", app.chase_reporter.post_chase_news, every=CHECK_EVERY),
        Job("old chases", app.chase_reporter.forget_old_chases, every=DAY),
        Job("league outlooks", partial(_work_ahead, app), every=FRESH_FOR - 60, in_every_process=True),
        Job("weekly movers", app.weekly_movers.post_weekly_movers, every=HOUR / 4),
        # The leaderboard scores whatever is behind by itself. The job only saves it the wait.
        Job("contest scoring", app.scorer.rescore_large_contests, every=60),
        Job("contest awards", partial(post_awards, app.closer), every=HOUR),
        Job("upload expiry", app.previews.drop_expired, every=HOUR / 4, in_every_process=True),
        Job("backup", partial(back_up_daily, app.settings, app.clock, app.db), every=HOUR),
        Job("pruning", partial(prune, app.clock, app.db), every=DAY),
        Job("outbox pruning", app.outbox.prune, every=DAY),
    ]


async def _work_ahead(app: App) -> None:
    await app.league.check()
    await app.rankings.work_ahead()
