"""The running bot, from its first lock to its last post."""

import asyncio
import gc
import logging
import signal
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from typing import Any

from bot.clock import Clock
from bot.delivery.courier import Courier
from bot.delivery.turns import Delivery
from bot.delivery.wire import Wire
from bot.logs import is_surprise, one_line
from bot.retries import keep_trying
from bot.runtime.app import App, open_app
from bot.runtime.client import Client, point_at_discord
from bot.runtime.heartbeat import BEAT_SECONDS, heartbeat_file
from bot.runtime.jobs import jobs_of
from bot.runtime.membership import Membership
from bot.runtime.tuning import tune_process
from bot.settings import Settings
from bot.ui.permissions import invite_link
from core.errors import Refusal
from storage.database import Database
from storage.notes import read_note, write_note
from storage.peers import Peers, join_peers

log = logging.getLogger(__name__)


async def serve(settings: Settings, clock: Clock, token: str) -> None:
    """Run until told to stop. A fault of the surroundings that cannot be waited out ends in a `Refusal`."""
    tune_process()
    running = asyncio.create_task(_serve_each_database(settings, clock, token))
    with suppress(NotImplementedError):  # Windows has no SIGTERM.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, running.cancel)
    try:
        await running
    except asyncio.CancelledError:
        log.info("Stopped.")
    except Exception as error:
        if isinstance(error, Refusal) or is_surprise(error):
            raise
        raise Refusal(f"Small Sample cannot run: {one_line(error).rstrip('.')}. Try `smallsample doctor`.") from None


async def _serve_each_database(settings: Settings, clock: Clock, token: str) -> None:
    """A restored backup is another database, of which nothing held in memory is true. So everything is built anew."""
    while True:
        with suppress(_Restored):
            await _serve(settings, clock, token)
        log.info("A backup has been restored. Starting afresh on it.")


class _Restored(Exception):
    pass


async def _end_on_restore(app: App) -> None:
    await app.directory.restored.wait()
    raise _Restored


async def _serve(settings: Settings, clock: Clock, token: str) -> None:
    point_at_discord(settings)
    async with AsyncExitStack() as stack:
        # The lock comes first, so that a second copy of a newer version cannot migrate under a running one.
        locks = Database(settings.database_url)
        stack.push_async_callback(locks.close)
        peers = await stack.enter_async_context(join_peers(locks, settings.shard_ids))
        background = Background()
        stack.push_async_callback(background.stop)
        background.start(peers.watch())

        app = await stack.enter_async_context(open_app(settings, clock))
        async with app.db.write() as connection:  # Fail now, and plainly, if nothing can be saved.
            await write_note(connection, "started_at", clock.now().isoformat())
        log.info("Using the database at %s.", app.db.file or app.db.url.set(query={}))

        wire = Wire(peers)
        client = await stack.enter_async_context(Client(app, wire.trace))
        await client.log_in(token)
        log.info("Invite the bot to a server: %s", invite_link(client.application_id or 0))
        stack.push_async_callback(background.stop)
        stack.push_async_callback(client.finish_commands)
        background.start(_end_on_restore(app))
        background.start(Membership(app.clock, app.db, app.finder, client).run())
        background.start(client.stay_connected())
        background.start(keep_trying("command sync", client.sync_commands))
        background.start(Delivery(app.outbox, Courier(client, app.outbox, wire, app.painter), peers).run())
        background.start(_run_jobs(app, peers))
        background.start(_show_health(app, client))
        background.start(keep_trying("warm-up", lambda: _warm_up(app, client)))
        await background.wait_for_failure()


class Background:
    """Tasks that the process cannot do without. Unlike a `TaskGroup`, it raises a failure as it is."""

    def __init__(self) -> None:
        self._tasks: list[asyncio.Task[None]] = []

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.append(asyncio.create_task(work))

    async def wait_for_failure(self) -> None:
        done, _ = await asyncio.wait(self._tasks, return_when=asyncio.FIRST_EXCEPTION)
        for task in done:
            task.result()

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


async def _run_jobs(app: App, peers: Peers) -> None:
    jobs = jobs_of(app)
    async with asyncio.TaskGroup() as group:
        for job in jobs:
            if job.in_every_process:
                group.create_task(job.run(app.clock))
        await peers.lead()
        log.info("This process polls MLB and does the daily work.")
        for job in jobs:
            if not job.in_every_process:
                group.create_task(job.run(app.clock))


async def _warm_up(app: App, client: Client) -> None:
    await client.wait_until_ready()
    await app.painter.warm()
    gc.freeze()  # What start-up made stays for good, and walking it would add pauses to replies.


async def _show_health(app: App, client: Client) -> None:
    heartbeat = heartbeat_file(app.settings)

    async def beat() -> None:
        heartbeat.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        while True:
            async with app.db.read() as connection:
                await read_note(connection, "started_at")
            if client.is_online:
                heartbeat.touch()
            await asyncio.sleep(BEAT_SECONDS)

    await client.wait_until_ready()
    log.info("Ready as %s. Servers: %d.", client.user, len(client.guilds))
    try:
        await keep_trying("heartbeat", beat)
    finally:
        with suppress(OSError):
            heartbeat.unlink()
