"""The background work that needs no connection to Discord."""

from functools import partial

from bot.clock import DAY, HOUR
from bot.features.chases.jobs import CHECK_EVERY
from bot.features.contest.jobs import post_awards
from bot.ingest.moves import MOVES_EVERY
from bot.runtime.app import App
from bot.runtime.supervisor import Job
from bot.runtime.tuning import return_memory
from bot.runtime.upkeep import back_up_daily, prune
from bot.seasons.league import FRESH_FOR
from bot.seasons.races import PREPARE_EVERY, WATCH_EVERY


def jobs_of(app: App) -> list[Job]:
    return [
        Job("tracker", lambda: app.tracker(app.announcer).run()),
        Job("roster moves", partial(app.moves.fetch, app.announcer), every=MOVES_EVERY, after=60),
        Job("past games", app.backfill.run, every=HOUR / 2, after=600),
        Job("live cards", app.live_cards.run),
        Job("player list reload", app.directory.refresh, every=60, in_every_process=True),
        Job("chases", app.chase_reporter.post_chase_news, every=CHECK_EVERY, irreversible=True),
        Job("clubs' chases", app.club_chase_reporter.post_chase_news, every=CHECK_EVERY, irreversible=True),
        Job("old chases", app.chase_reporter.forget_old_chases, every=DAY, irreversible=True),
        Job("league outlooks", app.rankings.work_ahead, every=FRESH_FOR - 60, in_every_process=True),
        Job("clubs' odds", app.races.prepare, every=PREPARE_EVERY, in_every_process=True),
        Job("tonight's games", app.races.watch, every=WATCH_EVERY, in_every_process=True),
        Job("clubs' paths", app.races.fill_in_path, every=HOUR, after=PREPARE_EVERY),
        Job("clinches", app.clinches.post_clinches, every=WATCH_EVERY, irreversible=True),
        Job("weekly movers", app.weekly_movers.post_weekly_movers, every=HOUR / 4, irreversible=True),
        # The leaderboard scores whatever is behind by itself. The job only saves it the wait.
        Job("contest scoring", app.scorer.work_ahead, every=60),
        Job("priors of the first release", partial(app.rereader.reread_after, app.daily_sync.completed), every=DAY),
        Job("contest awards", partial(post_awards, app.closer), every=HOUR, irreversible=True),
        Job("memory", return_memory, in_every_process=True),
        Job("upload expiry", app.previews.drop_expired, every=HOUR / 4, in_every_process=True),
        # A start is busy enough, and a bot that cannot last a minute may have nothing good to save.
        Job("backup", partial(back_up_daily, app.settings, app.clock, app.db), every=HOUR, irreversible=True, after=60),
        Job("pruning", partial(prune, app.clock, app.db), every=DAY, irreversible=True),
        Job("outbox pruning", app.outbox.prune, every=DAY, irreversible=True),
    ]
