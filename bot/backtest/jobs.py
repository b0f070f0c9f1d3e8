"""What a section's fit and a kind of forecast are each given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from bot.backtest.archive import Archive
from bot.parameters import ParameterFile
from core.errors import Refusal

# Wraps a long loop, given its steps and what to call it.
Progress = Callable[[Sequence[int], str], Iterable[int]]


@dataclass(frozen=True)
class FitJob:
    archive: Archive
    before: int  # Nothing from this season on may be used.
    parameters: ParameterFile  # The sections fitted so far, and those that `--only` keeps.
    progress: Progress


@dataclass(frozen=True)
class ForecastJob:
    archive: Archive
    parameters: ParameterFile
    as_of: Sequence[date]
    season: Sequence[int]
    warn: Callable[[str], None]

    @property
    def days(self) -> list[date]:
        if not self.as_of or self.season:
            raise Refusal("This forecast is made on a day. Give `--as-of`, and no `--season`.")
        return sorted(set(self.as_of))

    @property
    def seasons(self) -> list[int]:
        if not self.season or self.as_of:
            raise Refusal("This forecast covers whole seasons. Give `--season`, and no `--as-of`.")
        return sorted(set(self.season))

    def warn_if_seen(self, last_fitted: int) -> None:
        first = min([*self.season, *(day.year for day in self.as_of)], default=last_fitted + 1)
        if first <= last_fitted:
            self.warn(f"These parameters have seen {last_fitted}. For a fair test, `fit --before {first}`.")
