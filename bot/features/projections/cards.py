"""The `/project` card."""

from collections.abc import Sequence
from datetime import date

from msgspec import structs

from bot.features.projections.stories import Story
from bot.features.projections.subjects import Standing
from bot.features.projections.summary import explain_buttons, kept_private, standing_card
from bot.features.projections.tap_buttons import tap_buttons
from bot.ui import beliefs, words
from bot.ui.card import Card
from bot.ui.charts import spec
from core.projection import Projection


def projection_card(story: Story) -> Card:
    def make(standing: Standing) -> Card:
        record = standing.record
        card = standing_card(f"{words.plain(record.player.name)}: {standing.stat.noun}, {record.season}", standing)
        taps = tap_buttons(record.player.id, standing.stat.key) if standing.house.time.expects_a_turn else ()
        rows = (explain_buttons(standing), taps)
        return structs.replace(card, chart=_chart(standing, story), buttons=rows)

    return kept_private(story.standing, make)


def _chart(standing: Standing, story: Story) -> spec.Chart:
    stat, fan, house, path = standing.stat, standing.fan, standing.house.belief, story.path
    panels: list[spec.Panel] = []
    if fan:
        updated = bool(fan.prior.evidence(standing.record.ledger).pa)
        panels.append(beliefs.talent_panel(fan.prior, fan.now.belief, house, updated=updated))
    else:
        start = [("Preseason", spec.Ink.BEFORE, story.opening.project(stat).belief)] if story.opening else []
        scale = beliefs.talent_scale(stat)
        panels.append(
            beliefs.curves(beliefs.talent_title(stat, scale), scale, [*start, ("Now", spec.Ink.HOUSE, house)])
        )
    alt = f"{standing.record.player.name}'s true talent for {stat.noun}"
    if len(path) > 1:
        tracks = [_track("House", spec.Ink.HOUSE, [(moment.day, moment.house) for moment in path])]
        if fan:
            tracks.append(_track("With the prior", spec.Ink.FAN, [(m.day, m.fan) for m in path if m.fan]))
        panels.append(spec.Timeline(f"Projected final {stat.label}", beliefs.chart_style(stat), tuple(tracks)))
        alt += f", and his projection through the season, which began at {words.amount(stat, tracks[0].values[0])}"
    return spec.Chart(f"{alt}. The house has him headed for {words.headed_for(standing.house)}.", tuple(panels))


def _track(label: str, ink: spec.Ink, points: Sequence[tuple[date, Projection]]) -> spec.Track:
    rows = [(day, view.final.expected, view.final.spread.p10, view.final.spread.p90) for day, view in points]
    return spec.Track(label, ink, *zip(*rows, strict=True))
