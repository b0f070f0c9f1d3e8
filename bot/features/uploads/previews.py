"""Uploads that wait for their owner's word."""

from typing import NamedTuple

from cachetools import TTLCache

from bot.clock import Clock
from bot.features.priors.priors import MAX_PRIORS
from bot.features.uploads.imports import ImportPlan

PREVIEW_SECONDS = 15 * 60


class Preview(NamedTuple):
    ticket: str
    plan: ImportPlan

    @property
    def size(self) -> int:
        return min(1 + len(self.plan.new) + len(self.plan.replacing) + len(self.plan.skipped), 2 * MAX_PRIORS)


class Previews(TTLCache[int, Preview]):
    """Each user's latest preview. Losing one costs only a second upload."""

    def __init__(self, clock: Clock) -> None:
        super().__init__(2 * MAX_PRIORS, PREVIEW_SECONDS, lambda: clock.now().timestamp(), lambda preview: preview.size)

    async def drop_expired(self) -> None:
        """An expired one would otherwise be held until the next upload."""
        self.expire()
