"""The `/odds` and `/whatif` cards."""

from collections.abc import Sequence
from math import ceil, floor

from msgspec import structs

from bot.features.odds.questions import MarkOdds, season_is_over
from bot.features.projections.stories import PathPoint
from bot.features.projections.subjects import Projections
from bot.features.projections.summary import HOUSE_NOTE, RANGE_NOTE, kept_private, so_far, status_note, summary_card
from bot.ui import beliefs, words, workload
from bot.ui.card import Button, Card, Field, Tone, button_id
from bot.ui.charts import spec
from bot.ui.final_lines import final_lines
from core.odds import chance_of, needed, settled
from core.projection import Projection
from core.reading.marks import Mark
from core.reading.results import TypedResults
from core.reading.stats import format_value
from core.stats import Style

_LONG_SHOT = 0.15
_LONGEST_ODDS = 1e-3  # No model is to be trusted further out.
_MOST_SEASONS = 12
_BARELY = 1e-6  # Keeps an open chance from being drawn as 0% or 100%.


def goal(mark: Mark) -> str:
    """Print "40 HR", ".300 AVG" or "20% K or lower"."""
    stat = mark.stat
    figure = f"{format_value(mark.threshold, stat)} {stat.label.removesuffix('%')}"
    if mark.at_least:
        return f"{figure} or higher" if stat.lower_is_better and not stat.is_count else figure
    return f"{figure} or {'fewer' if stat.is_count else 'lower'}"


def odds_card(odds: MarkOdds, *, can_chase: bool) -> Card:
    story, mark, earlier = odds
    stat = mark.stat
    wanted = goal(mark) if earlier is None else f"{mark.threshold + earlier:,.0f} career {stat.label}"

    def make(projections: Projections) -> Card:
        record, fan, house = projections.record, projections.fan, projections.house
        when = "in" if earlier is None else "by the end of"
        title = f"{words.plain(record.player.name)}: {wanted} {when} {record.season}?"
        season = [Field(f"{record.season} so far", so_far(record, stat))]
        if earlier is not None:
            season.append(Field("Career", f"{earlier + (house.so_far or 0):,.0f} {stat.noun}"))
        reached = settled(mark, record.figure(stat), season_over=season_is_over(record))
        chart = odds_chart(projections, story.path, mark, wanted) if mark.threshold > 0 or not stat.is_count else None
        if reached is not None:
            text, tone = ("**Done.**", Tone.GOOD) if reached else ("**Not this season.**", Tone.BAD)
            return Card(title, text, tuple(season), projections.caveat, tone, chart)
        chance, start = (chance_of(mark, view) for view in (house, story.path[0].house))
        lines = [chance_line(chance, start), what_it_takes(mark, house), f"Headed for {words.headed_for(house)}."]
        if earlier is not None and chance < _LONG_SHOT:
            lines[2:] = _seasons_away(mark, house)
            chart = chart if max(chance, start) >= _LONGEST_ODDS else None
        fields = []
        if fan:
            name = f"Prior: {beliefs.said(fan.prior.stat, fan.prior.terms.guesses)}"
            body = f"**{words.chance(chance_of(mark, fan.now))}**, headed for {words.headed_for(fan.now)}"
            fields.append(Field(words.plain(name), f"{body}\nSaved by {fan.name}"))
        notes = [
            HOUSE_NOTE,
            RANGE_NOTE,
            "" if stat.is_count else "Any amount of playing time counts.",
            projections.caveat,
        ]
        follow = Button(
            "Follow this chase", button_id("chase", record.player.id, stat.key, mark.threshold, int(mark.at_least))
        )
        buttons = ((follow,),) if can_chase and not record.player.is_custom else ()
        text = "\n".join(filter(None, (*lines, status_note(projections))))
        return Card(title, text, (*fields, *season), " ".join(filter(None, notes)), chart=chart, buttons=buttons)

    return kept_private(story.projections, make)


def chance_line(now: float, opening: float) -> str:
    text = f"The house makes it **{long_odds(now)}**"
    if words.chance(opening) == words.chance(now):
        return f"{text}."
    return f"{text}, {'up' if now > opening else 'down'} from {long_odds(opening)} before the season."


def long_odds(chance: float) -> str:
    """Print a long shot as "about 1 in 300"."""
    if chance >= 0.01:
        return words.chance(chance)
    return f"about 1 in {float(f'{1 / chance:.1g}'):,.0f}" if chance >= _LONGEST_ODDS else "under 1 in 1,000"


def what_it_takes(mark: Mark, projection: Projection) -> str:
    stat, need = mark.stat, needed(mark, projection)
    if need is None or not projection.banked.pa:
        return ""
    left = workload.to_come(projection)
    if stat.is_count:
        more = f"{ceil(need - 1e-9) if mark.at_least else floor(need + 1e-9):,} more"
        return f"{'It takes' if mark.at_least else 'There is room for'} {more}, with {left} to come."
    if not stat.lowest < need < stat.ceiling:
        return f"Only {left} to come."
    side = "higher" if mark.at_least else "lower"
    return f"It takes about {words.amount(stat, need)} or {side} from here, with {left} to come."


def _seasons_away(mark: Mark, house: Projection) -> list[str]:
    """A far-off career mark is no question of this season's odds."""
    if house.expected < 1 or (seasons := (mark.threshold - house.expected) / house.expected) > _MOST_SEASONS:
        return []
    after = words.plural(max(ceil(seasons), 1), "more season")
    return [f"Headed for {words.amount(mark.stat, house.expected)} this year. At that pace he gets there in {after}."]


def odds_chart(projections: Projections, path: Sequence[PathPoint], mark: Mark, wanted: str = "") -> spec.Chart:
    """Draw the odds through the season or, before it, the final lines that he may reach."""
    name, fan, wanted = projections.record.player.name, projections.fan, wanted or goal(mark)
    if len(path) == 1:
        views = [
            ("House", spec.Ink.HOUSE, projections.house),
            *([("With the prior", spec.Ink.FAN, fan.now)] if fan else []),
        ]
        panel = structs.replace(final_lines(views), mark=spec.Marker(mark.threshold, wanted))
        return spec.Chart(f"Where {name} may finish, beside the mark of {wanted}.", (panel,))
    views_by_day = {("House", spec.Ink.HOUSE): [(moment.day, moment.house) for moment in path]}
    if fan:
        views_by_day["With the prior", spec.Ink.FAN] = [(moment.day, moment.fan) for moment in path if moment.fan]
    over = season_is_over(projections.record)
    tracks = tuple(
        spec.Track(
            label if fan else "",
            ink,
            tuple(day for day, _ in points),
            tuple(_drawn_chance(mark, view, over=over and day == path[-1].day) for day, view in points),
        )
        for (label, ink), points in views_by_day.items()
    )
    alt = f"{name}'s chance of {wanted} through the season. It began at {words.chance(tracks[0].values[0])}."
    is_long_shot = max(value for track in tracks for value in track.values) < _LONG_SHOT
    return spec.Chart(alt, (spec.Timeline(f"Chance of {wanted}", Style.CHANCE, tracks, log=is_long_shot),))


def what_if_card(projections: Projections, typed: TypedResults, mark: Mark | None) -> Card:
    def make(projections: Projections) -> Card:
        record, fan = projections.record, projections.fan
        title = f"What if {words.plain(record.player.name)} goes {words.box_line(typed.line, record.role)}?"
        card = summary_card(
            title, projections, footer=f"Imagined: nothing was saved.{words.filled_in(typed.estimated)}"
        )
        now, before = (fan.now, fan.before) if fan else (projections.house, projections.house_before)
        assert before is not None
        panel = final_lines([("As it stands", spec.Ink.BEFORE, before), ("What if", spec.Ink.OTHER, now)])
        text = card.text
        if mark:
            panel = structs.replace(panel, mark=spec.Marker(mark.threshold, goal(mark)))
            text = (
                f"Chance of {goal(mark)}: {_sure_or_chance(mark, before)} → **{_sure_or_chance(mark, now)}**.\n{text}"
            )
        alt = f"{record.player.name} would be headed for {words.headed_for(now)}."
        season = structs.replace(card.fields[-1], name=f"{record.season}, with that")
        return structs.replace(card, text=text, fields=(*card.fields[:-1], season), chart=spec.Chart(alt, (panel,)))

    return kept_private(projections, make)


def _sure_or_chance(mark: Mark, projection: Projection) -> str:
    reached = settled(mark, projection.so_far, season_over=False)
    return words.chance(chance_of(mark, projection)) if reached is None else "done" if reached else "gone"


def _drawn_chance(mark: Mark, projection: Projection, *, over: bool) -> float:
    reached = settled(mark, projection.so_far, season_over=over)
    return min(max(chance_of(mark, projection), _BARELY), 1 - _BARELY) if reached is None else float(reached)
