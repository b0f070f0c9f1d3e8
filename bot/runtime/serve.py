"""The running bot, from its first lock to its last post."""

import asyncio
import gc
import logging
import signal
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial

from bot.clock import HOUR, Clock
from bot.delivery.dispatcher import Dispatcher
from bot.delivery.pacer import Pacer
from bot.delivery.sender import Sender
from bot.logs import is_surprise, one_line
from bot.runtime.app import App, open_app
from bot.runtime.backups import Backups
from bot.runtime.client import Client, point_at_discord
from bot.runtime.date_check import DateCheck
from bot.runtime.heartbeat import BEAT_SECONDS, heartbeat_file
from bot.runtime.jobs import jobs_of
from bot.runtime.membership import Membership
from bot.runtime.supervisor import Job, Supervisor
from bot.runtime.tuning import tune_process
from bot.settings import Settings
from bot.ui.permissions import invite_link
from core.errors import Refusal
from storage.database import Database
from storage.notes import read_note, write_note
from storage.peers import join_peers

log = logging.getLogger(__name__)


async def serve(settings: Settings, clock: Clock, token: str) -> None:
    """Run until told to stop. A fault of the surroundings that cannot be waited out ends in a `Refusal`."""
    tune_process()
    running = asyncio.create_task(_serve_each_database(settings, clock, token))
    with suppress(NotImplementedError):  # On Windows, asyncio itself handles Ctrl-C, and there is no SIGTERM.
        for stop in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(stop, running.cancel)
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
        gc.unfreeze()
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
        supervisor = Supervisor(clock, peers)
        stack.push_async_callback(supervisor.stop)
        supervisor.require(peers.watch())

        await Backups(settings, locks, clock).refuse_if_emptied()
        app = await stack.enter_async_context(open_app(settings, clock))
        async with app.db.write() as connection:  # Fail now, and plainly, if nothing can be saved.
            await write_note(connection, "started_at", clock.now().isoformat())
        log.info("Using the database at %s.", app.db.file or app.db.url.set(query={}))

        pacer = Pacer(peers)
        client = await stack.enter_async_context(Client(app, pacer.trace))
        await client.log_in(token)
        log.info("Invite the bot to a server: %s", invite_link(client.application_id or 0))
        stack.push_async_callback(supervisor.stop)
        stack.push_async_callback(client.finish_commands)
        supervisor.require(_end_on_restore(app))
        supervisor.require(client.stay_connected())
        dispatcher = Dispatcher(app.outbox, Sender(client, app.outbox, pacer, app.painter), peers)
        date_check = DateCheck(clock, app.db, pacer.discord_now, client.application_info)
        with_discord: dict[str, Callable[[], Awaitable[object]]] = {
            "server list": Membership(app.clock, app.db, app.finder, client, date_check.is_believed).run,
            "delivery": dispatcher.run,
            "heartbeat": partial(_show_health, app, client),
            "warm-up": partial(_warm_up, app, client),
        }
        jobs = [Job(name, work, in_every_process=True) for name, work in with_discord.items()]
        jobs.append(Job("command sync", client.sync_commands, every=6 * HOUR, in_every_process=True))
        await supervisor.run([*jobs, *jobs_of(app)], date_check.wait_until_believed)


async def _warm_up(app: App, client: Client) -> None:
    await client.wait_until_ready()
    log.info("Ready as %s. Servers: %d.", client.user, len(client.guilds))
    await app.painter.warm()
    gc.collect()
    gc.freeze()  # What start-up made stays for good, and walking it would add pauses to replies.


async def _show_health(app: App, client: Client) -> None:
    await client.wait_until_ready()
    heartbeat = heartbeat_file(app.settings)
    heartbeat.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        while True:
            async with app.db.read() as connection:
                await read_note(connection, "started_at")
            if client.is_online:
                heartbeat.touch()
            await asyncio.sleep(BEAT_SECONDS)
    finally:
        with suppress(OSError):
            heartbeat.unlink()
