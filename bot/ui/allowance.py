"""How often one user may do something."""

from cachetools import TTLCache
from discord import app_commands

from bot.clock import HOUR, Clock
from bot.ui.words import plural
from core.errors import Refusal


class Allowance:
    def __init__(self, clock: Clock, most: int, what: str, seconds: int) -> None:
        """`what` completes "That is over 30 ...", as in "files an hour"."""
        self._clock, self._most, self._what, self._seconds = clock, most, what, seconds
        self._users: TTLCache[int, app_commands.Cooldown] = TTLCache(100_000, ttl=seconds)

    def spend(self, user_id: int) -> None:
        allowance = self._users.setdefault(user_id, app_commands.Cooldown(self._most, self._seconds))
        if wait := min(allowance.update_rate_limit(self._clock.now().timestamp()) or 0, self._seconds - 1):
            left = plural(int(wait / 60) + 1, "minute") if self._seconds >= HOUR else plural(int(wait) + 1, "second")
            raise Refusal(f"That is over {self._most} {self._what}. Try again in {left}.")
