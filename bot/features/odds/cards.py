"""The `/odds` and `/whatif` cards."""

from collections.abc import Sequence

from msgspec import structs

from bot.features.odds.questions import season_is_over
from bot.features.projections.stories import Moment, Story
from bot.features.projections.subjects import Standing
from bot.features.projections.summary import RANGE_NOTE, kept_private, so_far, standing_card
from bot.ui import beliefs, words
from bot.ui.card import Button, Card, Field, Tone, button_id
from bot.ui.charts import spec
from bot.ui.final_lines import final_lines
from core.odds import chance_of, needed, settled
from core.projection import Projection
from core.reading.marks import Mark
from core.reading.results import TypedResults
from core.reading.stats import format_value

_BARELY = 1e-6  # Keeps an open chance from being drawn as 0% or 100%.


def goal(mark: Mark) -> str:
    """Print "40 HR", ".300 AVG" or "20% K or lower"."""
    stat = mark.stat
    figure = f"{format_value(mark.threshold, stat)} {stat.label.removesuffix('%')}"
    if mark.at_least:
        return f"{figure} or higher" if stat.lower_is_better and not stat.is_count else figure
    return f"{figure} or {'fewer' if stat.is_count else 'lower'}"


def odds_card(story: Story, mark: Mark, *, can_chase: bool) -> Card:
    def make(standing: Standing) -> Card:
        record, fan = standing.record, standing.fan
        title = f"{words.plain(record.player.name)}: {goal(mark)} in {record.season}?"
        fields = [Field("House", _view(mark, standing.house))]
        if fan:
            name = words.plain(f"Prior: {beliefs.stated(fan.prior)}")
            fields.append(Field(name, f"{_view(mark, fan.now)}\nSaved by {words.mention(fan.prior.user_id)}"))
        season = Field(f"{record.season} so far", so_far(record, mark.stat))
        chart = odds_chart(standing, story.path, mark)
        reached = settled(mark, record.figure(mark.stat), season_over=season_is_over(record))
        if reached is not None:
            text, tone = ("**He did it.**", Tone.GOOD) if reached else ("**Not this season.**", Tone.BAD)
            return Card(title, text, (season,), standing.caveat, tone, chart)
        notes = [RANGE_NOTE, "" if mark.stat.is_count else "Any amount of playing time counts.", standing.caveat]
        follow = Button(
            "Follow this chase", button_id("chase", record.player.id, mark.stat.key, mark.threshold, int(mark.at_least))
        )
        buttons = ((follow,),) if can_chase and not record.player.is_custom else ()
        text = f"{_headline(story, mark)}\n{what_it_takes(mark, standing.house)}"
        return Card(title, text, (*fields, season), " ".join(filter(None, notes)), chart=chart, buttons=buttons)

    return kept_private(story.standing, make)


def _headline(story: Story, mark: Mark) -> str:
    now = chance_of(mark, story.standing.house)
    text = f"The house makes it **{words.chance(now)}**"
    start = chance_of(mark, story.path[0].house) if len(story.path) > 1 else now
    if words.chance(start) == words.chance(now):
        return f"{text}."
    return f"{text}, {'up' if now > start else 'down'} from {words.chance(start)} before the season."


def what_it_takes(mark: Mark, projection: Projection) -> str:
    stat, need = mark.stat, needed(mark, projection)
    if need is None:
        return ""
    left = f"about {projection.time.mean:.0f} {words.turns(stat.role)}"
    if stat.is_count:
        return f"He {'needs' if mark.at_least else 'can afford'} {need:.0f} more, with {left} to come."
    if not 0 < need < stat.ceiling:
        return f"He has only {left} to come."
    side = "higher" if mark.at_least else "lower"
    return f"He needs about {words.amount(stat, need)} or {side} from here, with {left} to come."


def odds_chart(standing: Standing, path: Sequence[Moment], mark: Mark) -> spec.Chart:
    """Draw the odds through the season or, before it, the final lines that he may reach."""
    name, fan = standing.record.player.name, standing.fan
    if len(path) == 1:
        views = [
            ("House", spec.Ink.HOUSE, standing.house),
            *([("With the prior", spec.Ink.FAN, fan.now)] if fan else []),
        ]
        panel = structs.replace(final_lines(views), mark=spec.Mark(mark.threshold, goal(mark)))
        return spec.Chart(f"Where {name} may finish, beside the mark of {goal(mark)}.", (panel,))
    views_by_day = {("House", spec.Ink.HOUSE): [(moment.day, moment.house) for moment in path]}
    if fan:
        views_by_day["With the prior", spec.Ink.FAN] = [(moment.day, moment.fan) for moment in path if moment.fan]
    over = season_is_over(standing.record)
    tracks = tuple(
        spec.Track(
            label if fan else "",
            ink,
            tuple(day for day, _ in points),
            tuple(_drawn_chance(mark, view, over=over and day == path[-1].day) for day, view in points),
        )
        for (label, ink), points in views_by_day.items()
    )
    alt = f"{name}'s chance of {goal(mark)} through the season. It began at {words.chance(tracks[0].values[0])}."
    return spec.Chart(alt, (spec.Timeline(f"Chance of {goal(mark)}", spec.Style.CHANCE, tracks),))


def what_if_card(standing: Standing, typed: TypedResults, mark: Mark | None) -> Card:
    def make(standing: Standing) -> Card:
        record, fan = standing.record, standing.fan
        title = f"What if {words.plain(record.player.name)} goes {words.box_line(typed.line, record.role)}?"
        card = standing_card(title, standing, footer=f"Imagined: nothing was saved.{words.filled_in(typed.estimated)}")
        now, before = (fan.now, fan.before) if fan else (standing.house, standing.house_before)
        assert before is not None
        panel = final_lines([("As it stands", spec.Ink.BEFORE, before), ("What if", spec.Ink.OTHER, now)])
        text = card.text
        if mark:
            panel = structs.replace(panel, mark=spec.Mark(mark.threshold, goal(mark)))
            text = (
                f"Chance of {goal(mark)}: {_sure_or_chance(mark, before)} → **{_sure_or_chance(mark, now)}**.\n{text}"
            )
        alt = f"{record.player.name} would be headed for {words.headed_for(now)}."
        season = structs.replace(card.fields[-1], name=f"{record.season}, with that")
        return structs.replace(card, text=text, fields=(*card.fields[:-1], season), chart=spec.Chart(alt, (panel,)))

    return kept_private(standing, make)


def _view(mark: Mark, projection: Projection) -> str:
    return f"Chance: **{words.chance(chance_of(mark, projection))}**\nHeaded for {words.headed_for(projection)}"


def _sure_or_chance(mark: Mark, projection: Projection) -> str:
    reached = settled(mark, projection.so_far, season_over=False)
    return words.chance(chance_of(mark, projection)) if reached is None else "done" if reached else "gone"


def _drawn_chance(mark: Mark, projection: Projection, *, over: bool) -> float:
    reached = settled(mark, projection.so_far, season_over=over)
    return min(max(chance_of(mark, projection), _BARELY), 1 - _BARELY) if reached is None else float(reached)
