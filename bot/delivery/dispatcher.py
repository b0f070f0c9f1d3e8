"""Emptying the outbox: which channel goes next, and what to do when one fails."""

import asyncio
import logging
import time
from collections import Counter, OrderedDict, deque

from bot.delivery.outbox import Outbox
from bot.delivery.sender import Sender
from bot.logs import log_failure
from bot.tasks import backoff, first_of
from storage import outbox_claims
from storage.outbox_claims import ChannelLane
from storage.peers import LocksLost, Peers

log = logging.getLogger(__name__)

MOST_IN_FLIGHT = 32  # New posts. Edits have as many places again, so that slow ones take none of these.
_LOOK_SECONDS = 1.0  # For posts committed by another process, and for a clock that jumps.
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 0.25, 60.0
_FINISH_SECONDS = 3.0
_LONG_BACKLOG = 250  # Lanes: about as many as are sent between two full lists.
_LIST_ALL_SECONDS = 5.0


class FairQueue:
    """The lanes with something due. Servers alternate, and so do the channels within each."""

    def __init__(self) -> None:
        self._servers: OrderedDict[int, deque[ChannelLane]] = OrderedDict()
        self._listed: set[ChannelLane] = set()

    def __len__(self) -> int:
        return len(self._listed)

    def add(self, lane: ChannelLane) -> None:
        if lane not in self._listed:
            self._listed.add(lane)
            self._servers.setdefault(lane.scope_id, deque()).append(lane)

    def take(self) -> ChannelLane:
        scope_id, lanes = self._servers.popitem(last=False)
        lane = lanes.popleft()
        if lanes:
            self._servers[scope_id] = lanes
        self._listed.remove(lane)
        return lane


class Dispatcher:
    """Sends one message at a time in each lane, and in many lanes at once. No edit starts while a new post waits."""

    def __init__(self, outbox: Outbox, sender: Sender, peers: Peers) -> None:
        self._outbox, self._sender, self._peers = outbox, sender, peers
        self._posts, self._edits = FairQueue(), FairQueue()
        self._in_flight: dict[ChannelLane, asyncio.Task[None]] = {}
        self._missed = set[ChannelLane]()  # Seen to be due while in flight, which may have been too early to notice.
        self._listed_all_at = 0.0
        self._resting: set[ChannelLane] = set()
        self._failures = Counter[ChannelLane]()
        self._running = False

    async def run(self) -> None:
        self._running = True
        try:
            while True:
                self._outbox.changed.clear()
                await self._wait(await self._look())
        finally:
            self._running = False
            await self._finish()

    async def _look(self) -> float | None:
        """Queue every lane that is due, and return when the next delayed post is."""
        now = self._outbox.clock.now().timestamp()
        if lists_all := time.monotonic() - self._listed_all_at >= _LIST_ALL_SECONDS:
            self._listed_all_at = time.monotonic()
        # A long backlog is costly to list, and is queued already.
        since = [
            0 if lists_all or len(waiting) < _LONG_BACKLOG else now - 2 * _LOOK_SECONDS
            for waiting in (self._posts, self._edits)
        ]
        async with self._outbox.database.read() as connection:
            for lane in await outbox_claims.due_lanes(connection, now, *since):
                self._queue(lane)
            self._start_sends()
            return await outbox_claims.next_due_time(connection, now)

    async def _wait(self, next_due: float | None) -> None:
        clock = self._outbox.clock
        alarms = [] if next_due is None else [clock.sleep(next_due - clock.now().timestamp())]
        await first_of(self._outbox.changed.wait(), *alarms, timeout=_LOOK_SECONDS)
        if len(self._posts) > MOST_IN_FLIGHT:  # Looking again at once would only cost time that sending needs.
            await asyncio.sleep(_LOOK_SECONDS / 2)

    def _queue(self, lane: ChannelLane) -> None:
        if lane in self._in_flight:
            self._missed.add(lane)
        elif lane not in self._resting:
            (self._edits if lane.edits else self._posts).add(lane)

    def _start_sends(self) -> None:
        for waiting, edits in ((self._posts, False), (self._edits, True)):
            busy = sum(lane.edits == edits for lane in self._in_flight)
            for _ in range(min(len(waiting), MOST_IN_FLIGHT - busy) if self._running else 0):
                lane = waiting.take()
                self._in_flight[lane] = asyncio.create_task(self._send(lane, behind=len(waiting) > MOST_IN_FLIGHT))
            if waiting:
                return

    async def _send(self, lane: ChannelLane, *, behind: bool) -> None:
        again = False
        try:
            async with self._peers.holding(-lane.channel_id if lane.edits else lane.channel_id) as held:
                again = held and await self._sender.deliver_next(lane, behind=behind)
            del self._failures[lane]
        except LocksLost:
            self._running = False  # The process is about to stop, and will say why.
        except Exception as error:
            log_failure(log, f"A post to channel {lane.channel_id} will be tried again", error)
            self._rest(lane, getattr(error, "retry_after", 0))
        finally:
            del self._in_flight[lane]
        if again:
            self._queue(lane)
        elif lane in self._missed and not (lane.edits and self._edits):
            self._outbox.changed.set()
        self._missed.discard(lane)
        self._start_sends()

    def _rest(self, lane: ChannelLane, at_least: float) -> None:
        self._failures[lane] += 1
        self._resting.add(lane)
        seconds = backoff(self._failures[lane], _FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS)
        asyncio.get_running_loop().call_later(max(seconds, at_least), self._wake, lane)

    def _wake(self, lane: ChannelLane) -> None:
        self._resting.discard(lane)
        self._queue(lane)  # With a long backlog, the next look lists only what is new.
        self._start_sends()

    async def _finish(self) -> None:
        """Give the sends in flight a moment. Any that are cut short are settled at the next start."""
        if sends := list(self._in_flight.values()):
            _, unfinished = await asyncio.wait(sends, timeout=_FINISH_SECONDS)
            for send in unfinished:
                send.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
