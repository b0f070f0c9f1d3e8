"""Emptying the outbox: whose turn it is, and what to do when a channel fails."""

import asyncio
import logging
from collections import OrderedDict, deque

from bot.delivery.courier import Courier
from bot.delivery.outbox import Outbox
from bot.logs import log_failure
from bot.retries import keep_trying
from storage import outbox_claims
from storage.outbox_claims import DueChannel
from storage.peers import LocksLost, Peers

log = logging.getLogger(__name__)

MOST_IN_FLIGHT = 32
_LOOK_SECONDS = 1.0  # For posts committed by another process, and for a clock that jumps.
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 0.25, 60.0
_FINISH_SECONDS = 3.0


class Rota:
    """The channels with something due. Servers take turns, and so do the channels within each."""

    def __init__(self) -> None:
        self._servers: OrderedDict[int, deque[DueChannel]] = OrderedDict()
        self._listed: set[int] = set()

    def __len__(self) -> int:
        return len(self._listed)

    def add(self, channel: DueChannel) -> None:
        if channel.channel_id not in self._listed:
            self._listed.add(channel.channel_id)
            self._servers.setdefault(channel.scope_id, deque()).append(channel)

    def take(self) -> DueChannel:
        scope_id, channels = self._servers.popitem(last=False)
        channel = channels.popleft()
        if channels:
            self._servers[scope_id] = channels
        self._listed.remove(channel.channel_id)
        return channel


class Delivery:
    """Sends one message at a time to each channel, and to many channels at once."""

    def __init__(self, outbox: Outbox, courier: Courier, peers: Peers) -> None:
        self._outbox, self._courier, self._peers = outbox, courier, peers
        self._rota = Rota()
        self._turns: dict[int, asyncio.Task[None]] = {}
        self._missed: set[int] = set()  # Seen to be due during their turn, which may have been too early to notice.
        self._resting: set[int] = set()
        self._retry_seconds: dict[int, float] = {}
        self._running = False

    async def run(self) -> None:
        self._running = True
        try:
            await keep_trying("delivery", self._keep_looking)
        finally:
            self._running = False
            await self._finish_turns()

    async def _keep_looking(self) -> None:
        while True:
            self._outbox.changed.clear()
            await self._wait(await self._look())

    async def _look(self) -> float | None:
        """Put every channel that is due on the rota, and return when the next delayed post is."""
        now = self._outbox.clock.now().timestamp()
        async with self._outbox.database.read() as connection:
            for channel in await outbox_claims.due_channels(connection, now):
                self._enrol(channel)
            self._start_turns()
            return await outbox_claims.next_due_time(connection, now)

    async def _wait(self, next_due: float | None) -> None:
        clock = self._outbox.clock
        waits: list[asyncio.Task[object]] = [asyncio.create_task(self._outbox.changed.wait())]
        if next_due is not None:
            waits.append(asyncio.create_task(clock.sleep(next_due - clock.now().timestamp())))
        try:
            await asyncio.wait(waits, timeout=_LOOK_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
        if len(self._rota) > MOST_IN_FLIGHT:  # Looking again at once would only cost time that sending needs.
            await asyncio.sleep(_LOOK_SECONDS / 2)

    def _enrol(self, channel: DueChannel) -> None:
        if channel.channel_id in self._turns:
            self._missed.add(channel.channel_id)
        elif channel.channel_id not in self._resting:
            self._rota.add(channel)

    def _start_turns(self) -> None:
        while self._running and self._rota and len(self._turns) < MOST_IN_FLIGHT:
            channel = self._rota.take()
            self._turns[channel.channel_id] = asyncio.create_task(self._take_turn(channel))

    async def _take_turn(self, channel: DueChannel) -> None:
        channel_id, again = channel.channel_id, False
        try:
            async with self._peers.holding(channel_id) as held:
                if held:
                    again = await self._courier.deliver_next(channel, behind=len(self._rota) > MOST_IN_FLIGHT)
            self._retry_seconds.pop(channel_id, None)
        except LocksLost:
            self._running = False  # The process is about to stop, and will say why.
        except Exception as error:
            log_failure(log, f"A post to channel {channel_id} will be tried again", error)
            self._rest(channel, getattr(error, "retry_after", 0))
        finally:
            del self._turns[channel_id]
        if again:
            self._enrol(channel)
        elif channel_id in self._missed:
            self._outbox.changed.set()
        self._missed.discard(channel_id)
        self._start_turns()

    def _rest(self, channel: DueChannel, at_least: float) -> None:
        seconds = self._retry_seconds.get(channel.channel_id, _FIRST_RETRY_SECONDS)
        self._retry_seconds[channel.channel_id] = min(2 * seconds, _LONGEST_RETRY_SECONDS)
        self._resting.add(channel.channel_id)
        asyncio.get_running_loop().call_later(max(seconds, at_least), self._wake, channel.channel_id)

    def _wake(self, channel_id: int) -> None:
        self._resting.discard(channel_id)
        self._outbox.changed.set()

    async def _finish_turns(self) -> None:
        """Give the sends in flight a moment. Any that are cut short are settled at the next start."""
        if turns := list(self._turns.values()):
            _, unfinished = await asyncio.wait(turns, timeout=_FINISH_SECONDS)
            for turn in unfinished:
                turn.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
