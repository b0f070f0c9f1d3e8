"""The `/forreal` card."""

from msgspec import structs

from bot.features.odds.questions import RecentGames
from bot.features.projections.summary import RANGE_NOTE, breakdown
from bot.ui import beliefs, words, workload
from bot.ui.card import Card, Field, Tone
from bot.ui.changes import change_fields
from bot.ui.charts import spec
from core.house.changes import changes
from core.streaks import Rarity

COMMON, RARE = 0.25, 0.05  # Shares of seasons.


def for_real_card(stretch: RecentGames) -> Card:
    stat, record, found = stretch.subject.stat, stretch.subject.record, stretch.rarity
    hot, scale = found.high != stat.lower_is_better, beliefs.talent_scale(stat, mix=stretch.now.basis.mix)
    value = stat.of(stretch.line) or 0.0
    pace = value / stretch.line.pa * scale if stat.is_count else value
    before, now = stretch.before.belief.mean * scale, stretch.now.belief.mean * scale
    unit, games = beliefs.talent_unit(stat, scale), words.plural(stretch.games, "game")
    talent = f"True talent: **{words.change(stat, before, now)}** {stat.label}{unit}"
    text = (
        f"**{_verdict(found)}** A {stat.role} of his talent has a run this {'hot' if hot else 'cold'} "
        f"{_how_often(found.in_a_season)}, by luck alone.\n{talent}{_share_kept(before, now, pace)}"
    )
    fields = (
        Field(
            f"His last {games}, since {words.day(stretch.first_day)}",
            f"**{words.amount(stat, value)}** in {workload.played(stretch.line, stat.role)}"
            + (f", a pace of {words.number(stat, pace)}{unit}" if stat.is_count else "")
            + f"\n{words.box_line(stretch.line, stat.role)}",
        ),
        *change_fields(changes(record.facts, stretch.games), stat.role),
        Field("What it did to the house's projection", breakdown(stretch.now, stretch.before)),
    )
    drawn = [("Before", spec.Ink.BEFORE, stretch.before.belief), ("Now", spec.Ink.HOUSE, stretch.now.belief)]
    mark = spec.Marker(pace, f"Last {games}: {words.number(stat, pace)}{' pace' if stat.is_count else ''}")
    panel = structs.replace(beliefs.curves(beliefs.talent_title(stat, scale), scale, drawn), mark=mark)
    alt = f"{mark.label}. His true talent went from {words.number(stat, before)} to {words.number(stat, now)}{unit}."
    return Card(
        f"Is {words.plain(record.player.name)}'s {'hot streak' if hot else 'slump'} for real?",
        text,
        fields,
        f"{RANGE_NOTE} {stretch.subject.caveat}".strip(),
        Tone.GOOD if hot else Tone.BAD,
        spec.Chart(alt, (panel,)),
    )


def _verdict(found: Rarity) -> str:
    if found.in_given_games >= COMMON:
        return "That is about his usual level."
    if found.in_a_season >= COMMON:
        return "Nothing that luck can't explain."
    return "Unusual, but it could be luck." if found.in_a_season >= RARE else "Hard to put down to luck."


def _how_often(share: float) -> str:
    if share >= 0.95:
        return "in nearly every season"
    if share >= COMMON:
        return f"in about {round(share * 10)} seasons out of 10"
    return f"in about 1 season in {float(f'{1 / share:.1g}'):.0f}" if share >= 0.01 else "in fewer than 1 season in 100"


def _share_kept(before: float, now: float, pace: float) -> str:
    """Say how far the house moved toward the stretch, where it plainly did."""
    if (now - before) * (pace - before) <= 0 or not 0.01 <= (share := (now - before) / (pace - before)) < 0.9:
        return "."
    return f", so the house believes about {share:.0%} of it."
