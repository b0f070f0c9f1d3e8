"""The `/project` card for one stat."""

from collections.abc import Sequence
from datetime import date

from msgspec import structs

from bot.features.projections.stat_menu import stat_menu
from bot.features.projections.stories import SeasonStory
from bot.features.projections.subjects import Projections
from bot.features.projections.summary import explain_buttons, kept_private, summary_card
from bot.ui import beliefs, words
from bot.ui.card import Card, MenuOption, button_id
from bot.ui.charts import spec
from bot.ui.final_lines import final_lines
from bot.ui.tap_buttons import tap_buttons
from core.projection import Projection

WHOLE_LINE = "all"


def projection_card(story: SeasonStory) -> Card:
    def make(projections: Projections) -> Card:
        record = projections.record
        card = summary_card(f"{words.plain(record.player.name)}: {projections.stat.noun}, {record.season}", projections)
        return with_controls(structs.replace(card, chart=_chart(projections, story)), projections)

    return kept_private(story.projections, make)


def with_controls(card: Card, projections: Projections) -> Card:
    player = projections.record.player
    taps = tap_buttons(player.id, projections.stat.key) if projections.house.time.expects_to_play else ()
    menu = stat_menu(button_id("stat", player.id), player.roles, [MenuOption("The whole line", WHOLE_LINE)])
    return structs.replace(card, buttons=(explain_buttons(projections), taps), menus=(menu,))


def path_panel(projections: Projections, story: SeasonStory) -> list[spec.Timeline]:
    """Draw the projection through the season, once there has been one."""
    stat, path = projections.stat, story.path
    if len(path) == 1:
        return []
    tracks = [_track("House" * bool(projections.fan), spec.Ink.HOUSE, [(moment.day, moment.house) for moment in path])]
    if projections.fan:
        tracks.append(_track("With the prior", spec.Ink.FAN, [(m.day, m.fan) for m in path if m.fan]))
    return [spec.Timeline(f"Projected final {stat.label}, day by day", stat.style, tuple(tracks))]


def _chart(projections: Projections, story: SeasonStory) -> spec.Chart | None:
    stat, fan, house = projections.stat, projections.fan, projections.house
    panels: list[spec.Panel] = []
    if fan and not fan.prior.on_total:
        updated = bool(fan.prior.evidence(projections.record.ledger).pa)
        panels.append(beliefs.talent_panel(fan.prior, fan.now.belief, house.belief, updated=updated))
    elif not house.is_done:
        start = [("Preseason", spec.Ink.BEFORE, story.opening.project(stat))] if story.opening and not fan else []
        believed = [("With the prior", spec.Ink.FAN, fan.now)] if fan else []
        panels.append(final_lines([*start, ("House" if fan else "Now", spec.Ink.HOUSE, house), *believed]))
    panels += path_panel(projections, story)
    alt = f"The house has {projections.record.player.name} headed for {words.headed_for(house)}."
    if story.opening:
        alt += f" His path through the season began at {words.amount(stat, story.opening.project(stat).expected)}."
    return spec.Chart(alt, tuple(panels)) if panels else None


def _track(label: str, ink: spec.Ink, points: Sequence[tuple[date, Projection]]) -> spec.Track:
    rows = [(day, view.final.expected, view.final.spread.p10, view.final.spread.p90) for day, view in points]
    return spec.Track(label, ink, *zip(*rows, strict=True))
