"""A change in how a player pitches or swings, in a fan's words."""

from collections.abc import Sequence

from bot.ui import words
from bot.ui.card import Field
from core.house.changes import HARD_HIT_MPH, Change, Habit
from core.outcomes import Role

# What to say when a share has fallen, when it has risen, and what it is a share of.
_SHARES = {
    (Role.HITTER, Habit.CHASING): ("He is chasing less", "He is chasing more", "of pitches outside the zone"),
    (Role.HITTER, Habit.WHIFFS): ("He is missing less", "He is missing more", "of his swings"),
    (Role.HITTER, Habit.HARD_CONTACT): (
        "His contact is softer",
        "He is hitting it harder",
        f"of balls at {HARD_HIT_MPH}+ mph",
    ),
    (Role.PITCHER, Habit.WHIFFS): ("He is missing fewer bats", "He is missing more bats", "of swings"),
}


def change_fields(changes: Sequence[Change], role: Role) -> list[Field]:
    return [Field("What has changed", "\n".join(_sentence(change, role) for change in changes))] if changes else []


def _sentence(change: Change, role: Role) -> str:
    habit, before, now, games = change
    span = "this season" if games is None else f"in his last {'game' if games == 1 else words.plural(games, 'game')}"
    then = "last season" if games is None else "before"
    if habit is Habit.FASTBALL:
        move = round(now, 1) - round(before, 1)
        way = "up" if move > 0 else "down"
        return f"**His fastball is {way} {abs(move):.1f} mph:** {now:.1f} {span}, from {before:.1f} {then}."
    fallen, risen, of = _SHARES[role, habit]
    return f"**{risen if now > before else fallen}:** {now:.0%} {of} {span}, from {before:.0%} {then}."
