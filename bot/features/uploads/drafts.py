"""What each row of an upload would become as a prior."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from msgspec import structs

from bot.clock import baseball_day
from bot.features.contest.subjects import PriorSubject
from bot.features.uploads.figures import Figures
from bot.features.uploads.upload import Stated
from bot.seasons.records import Record
from core.errors import Refusal
from core.guesses import Guess, GuessShape
from core.outlook import Outlook, project_all
from core.people import Player
from core.priors import Prior, PriorSource, Terms, state_terms
from core.reading.beliefs import SoFar, format_belief
from core.stats import LEAD_STAT, STATS, Stat, Style

MIN_PLAYING_TIME = 30  # Below this, a projection is only a placeholder.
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
    stats_in_file: frozenset[str]

    def stats_in(self, figures: Figures) -> list[Stat]:
        """Pick from a row's stats: those asked for, or else the lead stat or, in a file without it, the first."""
        keys, lead = list(figures.values), LEAD_STAT[figures.role].key
        if self.stat_key or not self.every_stat:
            wanted = self.stat_key or (lead if lead in self.stats_in_file else keys[0])
            keys = [key for key in keys if key in (wanted, f"p_{wanted}")]
            if not keys:
                raise Refusal(f"no figure for {STATS[wanted].noun}")
        return [STATS[key] for key in keys]

    def project_together(
        self, contents: Sequence[Figures | Stated], records: Sequence[Record], outlooks: Sequence[Outlook]
    ) -> None:
        """Make the house's projections that priors on totals will need, which is far quicker a stat at a time."""
        needed: dict[Stat, list[Outlook]] = defaultdict(list)
        for content, record, outlook in zip(contents, records, outlooks, strict=True):
            with suppress(Refusal):  # The row's own turn will report it.
                stats = self.stats_in(content) if isinstance(content, Figures) else [content.about(record.player)[0]]
                for stat in stats:
                    needed[stat] += [outlook] * stat.is_count
        for stat, views in needed.items():
            project_all(stat, views)

    def from_figures(self, figures: Figures, record: Record, outlook: Outlook, *, preseason: bool) -> Iterator[Prior]:
        """Make each point projection an "about". A count is a final total, so what he has is added to it."""
        pa = outlook.time.mean if figures.playing_time is None else figures.playing_time
        if pa < MIN_PLAYING_TIME:
            raise Refusal(f"playing time under {MIN_PLAYING_TIME} plate appearances")
        for stat in self.stats_in(figures):
            value = figures.values[stat.key]
            if stat.is_count:
                value = max(value, _ROUNDED_ZERO) + (stat.of(record.line) or 0.0)
            value = round(value, _DECIMALS[stat.style])
            if not stat.is_count and not 0 < value < stat.ceiling:
                raise Refusal(f"{value:g} is not a possible {stat.noun}")
            guesses = (Guess(GuessShape.ABOUT, value),)
            terms = structs.replace(state_terms(stat, guesses, outlook, preseason=preseason), expected_pa=round(pa, 1))
            yield self._prior(record, stat, terms, self.now)

    def from_belief(
        self, stated: Stated, record: Record, outlook: Outlook, season: int | None, *, preseason: bool
    ) -> Prior:
        """Read a fan's own belief. An exported one that is missing here comes back as it was saved.

        `record` and `outlook` are as of `first_saved`, if that gives a time.
        """
        stat, guesses = stated.about(record.player)
        old = self.current.get((record.season, record.player.id, stat.key))
        if old and (old.terms.season_pa, old.terms.preseason) == (stated.season_pa, preseason) and _alike(old, guesses):
            return old
        stat, guesses = stated.about(record.player, SoFar(stat.of(record.line) or 0.0, record.games_left))
        terms = state_terms(stat, guesses, outlook, stated.season_pa, preseason=preseason)
        if (saved := self.first_saved(stated, record, season)) and stated.origin:
            terms = structs.replace(terms, expected_pa=stated.season_pa or stated.origin.expected_pa)
        return self._prior(record, stat, terms, saved or self.now)

    def of_club(self, subject: PriorSubject, terms: Terms) -> Prior:
        about = (self.user_id, subject.who.id, subject.stat.key, subject.season.year)
        return Prior(*about, terms, self.now.timestamp(), baseball_day(self.now), PriorSource.IMPORT)

    def held(self, stated: Stated, club: Player, season: int) -> bool:
        """Whether the fan has this belief about the club already."""
        stat, guesses = stated.read()
        old = self.current.get((season, club.id, stat.key))
        return old is not None and _alike(old, guesses) and stated.preseason in (None, old.terms.preseason)

    def first_saved(self, stated: Stated, record: Record, season: int | None) -> datetime | None:
        """Return when an exported prior was saved, if it is to keep that date. Replacing is an edit, made now."""
        origin = stated.origin
        if origin is None or season != record.season or not 0 < origin.saved_at.timestamp() <= self.now.timestamp():
            return None
        try:
            stat, _ = stated.about(record.player)
        except Refusal:
            return None
        return None if (record.season, record.player.id, stat.key) in self.current else origin.saved_at

    def of_other_season(self, stated: Stated, player: Player, season: int) -> Prior:
        """Find an exported prior of another season among the fan's. It is never moved into this one."""
        stat, guesses = stated.about(player)
        old = self.current.get((season, player.id, stat.key))
        if old and _alike(old, guesses):
            return old
        raise Refusal(f"it is a prior for {season}; to save it for this season, empty its `season` and `saved_at`")

    def is_unchanged(self, draft: Prior) -> bool:
        old = self.current.get(key_of(draft))
        return old is not None and _stated(old.terms) == _stated(draft.terms)

    def _prior(self, record: Record, stat: Stat, terms: Terms, saved: datetime) -> Prior:
        return Prior(
            self.user_id,
            record.player.id,
            stat.key,
            record.season,
            terms,
            saved.timestamp(),
            baseball_day(saved),
            PriorSource.IMPORT,
        )


def _stated(terms: Terms) -> tuple[object, ...]:
    return terms.guesses, terms.season_pa, terms.preseason


def _alike(prior: Prior, guesses: tuple[Guess, ...]) -> bool:
    return format_belief(prior.terms.guesses, prior.stat) == format_belief(guesses, prior.stat)
