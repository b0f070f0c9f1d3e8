"""What each row of an upload would become as a prior."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
from msgspec import structs

from bot.clock import baseball_day
from bot.features.uploads.figures import Figures
from bot.features.uploads.upload import Stated
from bot.seasons.records import Record
from core.errors import Refusal
from core.guesses import Guess, Shape, to_humps
from core.house.facts import Outlook
from core.people import Player
from core.priors import Prior, Source, Terms, state_terms
from core.projection import PlayingTime
from core.reading.beliefs import format_belief
from core.stats import LEAD_STAT, STATS, Stat, Style

MIN_PLAYING_TIME = 30  # Below this, a rounded count says nothing about a rate.
_ROUNDED_ZERO = 0.25  # A projected 0 stands for anything under a half, and is no certainty.
_DECIMALS = {Style.COUNT: 2, Style.AVERAGE: 3, Style.PERCENT: 3, Style.DECIMAL: 2, Style.INDEX: 0}

Key = tuple[int, int, str]  # Season, player and stat.


def key_of(prior: Prior) -> Key:
    return prior.season, prior.player_id, prior.stat_key


@dataclass(frozen=True)
class Drafter:
    user_id: int
    now: datetime
    current: Mapping[Key, Prior]
    stat_key: str | None
    every_stat: bool

    def stats_in(self, figures: Figures) -> list[Stat]:
        """Pick from a row's stats: those asked for, or else the lead stat, or else whichever comes first."""
        keys = list(figures.values)
        if self.stat_key:
            keys = [key for key in keys if key in (self.stat_key, f"p_{self.stat_key}")]
            if not keys:
                raise Refusal(f"no figure for {STATS[self.stat_key].noun}")
        elif not self.every_stat:
            keys = [LEAD_STAT[figures.role].key] if LEAD_STAT[figures.role].key in keys else keys[:1]
        return [STATS[key] for key in keys]

    def from_figures(self, figures: Figures, record: Record, outlook: Outlook, *, preseason: bool) -> Iterator[Prior]:
        """Make each point projection an "about", with counts turned into rates by the file's own playing time."""
        turns = outlook.time.mean if figures.playing_time is None else figures.playing_time
        if turns < MIN_PLAYING_TIME:
            raise Refusal(f"playing time under {MIN_PLAYING_TIME} plate appearances")
        for stat in self.stats_in(figures):
            value = figures.values[stat.key]
            if stat.is_count:
                value = max(value, _ROUNDED_ZERO) + (stat.of(record.line) or 0.0)
            value = round(value, _DECIMALS[stat.style])
            if not stat.is_count and not 0 < value < stat.ceiling:
                raise Refusal(f"{value:g} is not a possible {stat.noun}")
            guesses = (Guess(Shape.ABOUT, value),)
            terms = state_terms(
                stat,
                guesses,
                replace(outlook, time=PlayingTime(np.array([round(turns, 1)]), np.ones(1))),
                preseason=preseason,
            )
            yield self._prior(record, stat, terms, self.now)

    def from_belief(
        self, stated: Stated, record: Record, outlook: Outlook, season: int | None, *, preseason: bool
    ) -> Prior:
        """Read a fan's own belief. An exported one that is missing here comes back just as it was saved."""
        stat, guesses = stated.about(record.player)
        old = self.current.get((record.season, record.player.id, stat.key))
        if old and (old.terms.season_pa, old.terms.preseason) == (stated.season_pa, preseason) and _alike(old, guesses):
            return old
        origin = stated.origin
        # Replacing is an edit, and an edit happens now.
        if (
            old
            or origin is None
            or season != record.season
            or not 0 < origin.saved_at.timestamp() <= self.now.timestamp()
        ):
            terms = state_terms(stat, guesses, outlook, stated.season_pa, preseason=preseason)
            return self._prior(record, stat, terms, self.now)
        expected_pa = stated.season_pa or origin.expected_pa
        banked = 0.0 if stated.season_pa else origin.banked
        humps = to_humps(stat, guesses, banked=banked, expected_pa=expected_pa)
        mix = tuple(outlook.mix.round(6).tolist())
        terms = Terms(guesses, humps, mix, banked, expected_pa, stated.season_pa, preseason)
        return self._prior(record, stat, terms, origin.saved_at)

    def of_other_season(self, stated: Stated, player: Player, season: int) -> Prior:
        """Find an exported prior of another season among the fan's. It is never moved into this one."""
        stat, guesses = stated.about(player)
        old = self.current.get((season, player.id, stat.key))
        if old and _alike(old, guesses):
            return old
        raise Refusal(f"it is a prior for {season}; to save it for this season, empty its `season` and `saved_at`")

    def is_unchanged(self, draft: Prior) -> bool:
        old = self.current.get(key_of(draft))
        return old is not None and structs.replace(old.terms, mix=draft.terms.mix) == draft.terms

    def _prior(self, record: Record, stat: Stat, terms: Terms, saved: datetime) -> Prior:
        return Prior(
            self.user_id,
            record.player.id,
            stat.key,
            record.season,
            terms,
            saved.timestamp(),
            baseball_day(saved),
            Source.IMPORT,
        )


def _alike(prior: Prior, guesses: tuple[Guess, ...]) -> bool:
    return format_belief(prior.terms.guesses, prior.stat) == format_belief(guesses, prior.stat)
