"""The "why" card."""

from collections.abc import Sequence
from itertools import pairwise

from bot.features.projections.subjects import Subject
from bot.features.projections.summary import so_far
from bot.ui import beliefs, words
from bot.ui.card import Card, Field
from core.house.model import Step
from core.people import RosterStatus

_CAUSES = {
    "league": "The league's level",
    "history": "His earlier seasons",
    "age": "His age",
    "park": "His home park",
    "published": "Steamer's and ZiPS's preseason views",
    "results": "This season's results",
    "pitches": "Pitch by pitch",
    "contact": "How hard he has hit the ball",
}
_STATUS = {
    RosterStatus.SHORT_INJURY: "He is on the injured list now.",
    RosterStatus.LONG_INJURY: "He is on the 60-day injured list now.",
    RosterStatus.MINORS: "He is in the minors now.",
    RosterStatus.INACTIVE: "He is on no active roster now.",
}


def why_card(subject: Subject, steps: Sequence[Step]) -> Card:
    record, stat = subject.record, subject.stat
    scale = beliefs.talent_scale(stat)
    lines = [f"{_CAUSES[steps[0].name]}: {words.number(stat, steps[0].value * scale, fine=True)}"]
    for before, step in pairwise(steps):
        moved = words.number(stat, abs(step.value - before.value) * scale, fine=True)
        effect = f"**{'+' if step.value > before.value else '−'}{moved}**" if moved.strip("0.%") else "no change"
        if step.name == "contact" and not any(game.batted_balls for game in record.facts.games):
            effect = "not measured"
        lines.append(f"{_CAUSES[step.name]}: {effect}")
    lines.append(
        f"True talent: **{words.amount(stat, steps[-1].value * scale, fine=True)}**{beliefs.talent_unit(stat, scale)}"
    )
    fields = [Field(f"{record.season} so far", so_far(record, stat))]
    if not record.player.is_custom:
        time = (
            f"About {steps[-1].outlook.time.mean:.0f} more {words.turns(record.role)}, from the games left, his recent "
            f"use, and the chance of injury or demotion. {_STATUS.get(record.player.status, '')}"
        )
        fields.append(Field("Playing time", time))
    title = f"Why: {words.plain(record.player.name)}, {stat.noun}"
    return Card(title, "\n".join(lines), tuple(fields), subject.caveat, private=True)
