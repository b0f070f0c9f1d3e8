"""Whether the host's date can be believed. Work that cannot be taken back waits until it can."""

import logging
from collections.abc import Awaitable, Callable

from bot.clock import DAY, HOUR, Clock
from storage.database import Database
from storage.notes import read_note, set_warning, write_note

log = logging.getLogger(__name__)

MOST_AHEAD = HOUR  # Of Discord's clock.
LEAP, LEAP_MUST_LAST = 2 * DAY, HOUR
_BELIEVED_NOTE = "date_believed_at"
_LOOK_AGAIN_SECONDS = 60
_WARNING = "The host's clock is wrong, so awards, chases, backups and clean-up are on hold. Tell the bot's operator."


class DateCheck:
    """Two things vouch for the date: Discord's clock, and the date last believed."""

    def __init__(
        self, clock: Clock, db: Database, discord_now: Callable[[], float], ask_discord: Callable[[], Awaitable[object]]
    ) -> None:
        self._clock, self._db, self._discord_now, self._ask_discord = clock, db, discord_now, ask_discord
        self._believed_at: float | None = None
        self._leaped_to: float | None = None
        self._was_ahead: bool | None = None

    async def wait_until_believed(self) -> None:
        while not await self.is_believed():
            await self._clock.sleep(_LOOK_AGAIN_SECONDS)

    async def is_believed(self) -> bool:
        if await self._is_ahead_of_discord():
            return False
        if self._believed_at is None:
            async with self._db.read() as connection:
                self._believed_at = float(await read_note(connection, _BELIEVED_NOTE) or 0)
        now = self._clock.now().timestamp()
        if self._believed_at and now - self._believed_at > LEAP:
            if self._leaped_to is None or now < self._leaped_to:
                log.info("The date has leaped ahead. Work that cannot be taken back waits an hour.")
                self._leaped_to = now
            if now - self._leaped_to < LEAP_MUST_LAST:
                return False
        self._leaped_to = None
        if abs(now - self._believed_at) > HOUR:
            self._believed_at = now
            async with self._db.write() as connection:
                await write_note(connection, _BELIEVED_NOTE, str(now))
        return True

    async def _is_ahead_of_discord(self) -> bool:
        if self._hours_ahead():
            await self._ask_discord()  # Its time is carried forward from its last answer, and stops if the host sleeps.
        hours = self._hours_ahead()
        if bool(hours) != self._was_ahead:
            self._was_ahead = bool(hours)
            if hours:
                log.warning("This host's clock is %.0f hours ahead of Discord's. Set it right.", hours)
            async with self._db.write() as connection:
                await set_warning(connection, "clock", _WARNING if hours else None)
        return bool(hours)

    def _hours_ahead(self) -> float:
        seconds = self._clock.now().timestamp() - self._discord_now()
        return seconds / HOUR if seconds > MOST_AHEAD else 0
