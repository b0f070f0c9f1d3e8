"""The "why" card."""

from collections.abc import Sequence
from itertools import pairwise

from bot.features.projections.subjects import Subject
from bot.features.projections.summary import so_far
from bot.ui import beliefs, words, workload
from bot.ui.card import Card, Field
from bot.ui.changes import change_fields
from core.house.changes import changes
from core.house.facts import PlayerFacts
from core.house.model import WhyStep
from core.outcomes import Role
from core.people import RosterStatus
from core.stats import MixStat, Stat

_CAUSES = {
    "league": "The league's level",
    "history": "His earlier seasons",
    "age": "His age",
    "park": "His home park",
    "published": "Steamer's and ZiPS's preseason view",
    "results": "This season's results",
}
_TRACKED_CAUSES = {
    Role.HITTER: {"pitches": "His swings and misses", "contact": "How he has hit the ball"},
    Role.PITCHER: {"pitches": "His whiffs, strikes and speed", "contact": "The contact he has allowed"},
}
_STATUS = {
    RosterStatus.SHORT_INJURY: "He is on the injured list now.",
    RosterStatus.LONG_INJURY: "He is on the 60-day injured list now.",
    RosterStatus.MINORS: "He is in the minors now.",
    RosterStatus.INACTIVE: "He is on no active roster now.",
}


def why_card(subject: Subject, steps: Sequence[WhyStep]) -> Card:
    record, stat, outlook = subject.record, subject.stat, steps[-1].outlook
    time = (
        f"He has {workload.to_come(outlook.project(stat))} to come, from the games left, his job and recent use, "
        f"and the chance of injury or demotion. {_STATUS.get(record.player.status, '')}"
    ).strip()
    title, season = (
        f"Why: {words.plain(record.player.name)}, {stat.noun}",
        Field(f"{record.season} so far", so_far(record, stat)),
    )
    if not stat.has_talent:
        return Card(title, time, (season,), subject.caveat, private=True)
    fields = (*change_fields(changes(record.facts), record.role), season, Field("Playing time", time))
    return Card(title, _sum(record.facts, stat, steps), fields, subject.caveat, private=True)


def _sum(facts: PlayerFacts, stat: Stat, steps: Sequence[WhyStep]) -> str:
    scale, causes = beliefs.talent_scale(stat, mix=steps[-1].outlook.mix), _CAUSES | _TRACKED_CAUSES[facts.role]
    if not isinstance(stat, MixStat):
        causes["park"] = "His club and home park"
    missing = {
        "results": not facts.games,
        "published": not facts.published,
        "pitches": not any(game.line.pitches for game in facts.games),
        "contact": not any(game.batted_balls for game in facts.games),
    }
    if not facts.past:
        causes["history"] = "Being new to the majors"
    lines = [f"{causes[steps[0].name]}: {words.number(stat, steps[0].value * scale, fine=True)}"]
    for before, step in pairwise(steps):
        moved = words.number(stat, abs(step.value - before.value) * scale, fine=True)
        effect = f"**{'+' if step.value > before.value else '−'}{moved}**" if moved.strip("0.%") else "no change"
        if not missing.get(step.name):
            lines.append(f"{causes[step.name]}: {effect}")
    talent = words.amount(stat, steps[-1].value * scale, fine=True)
    return "\n".join([*lines, f"True talent: **{talent}**{beliefs.talent_unit(stat, scale)}"])
