"""What a channel sees of its chases."""

from collections.abc import Sequence

from bot.features.chases.chases import Twist
from bot.features.odds.cards import goal, odds_chart, what_it_takes
from bot.features.projections.stories import SeasonStory
from bot.features.projections.summary import so_far
from bot.features.teams import wording
from bot.ui import words
from bot.ui.card import Card, Field, Tone
from bot.ui.page_buttons import page_buttons
from bot.ui.pages import Page
from core.odds import THRESHOLDS, chance_of, settled
from core.reading.marks import Mark
from storage.chases import Chase


def started_card(name: str, chase: Chase) -> Card:
    levels = words.join([f"{level:.0%}" for level in THRESHOLDS], "or")
    return Card(
        f"Following {_whose(name, chase)} chase for {_target(chase)}",
        f"The house makes it **{words.chance(chase.opening)}**. This channel hears when that crosses {levels}, "
        "at most once a day, and when it is settled. Stop with `/chase stop`.",
        tone=Tone.GOOD,
    )


def stopped_card(name: str, chases: Sequence[Chase]) -> Card:
    goals = words.join([_target(chase) for chase in chases])
    return Card("Stopped following", f"This channel hears no more of {_whose(name, chases[0])} chase for {goals}.")


def list_card(page: Page[tuple[str, Chase, float]]) -> Card:
    rows = "\n".join(
        f"**{name}**, {_target(chase)}: **{words.chance(chance)}**"
        + f" ({words.chance(chase.opening)} when followed)" * (words.chance(chase.opening) != words.chance(chance))
        for name, chase, chance in page.items
    )
    text = rows or "None yet. Follow one with `/chase start`, or with the button under `/odds`."
    return Card("This channel's chases", text, buttons=page_buttons(page, "chases"))


def _whose(name: str, chase: Chase) -> str:
    return words.possessive(name) if chase.mark.stat.is_club else f"{name}'s"


def _target(chase: Chase) -> str:
    return wording.target(chase.mark) if chase.mark.stat.is_club else goal(chase.mark)


def odds_news_card(story: SeasonStory, mark: Mark, twist: Twist) -> Card:
    projections, rose = story.projections, twist is Twist.ROSE
    record, chance = projections.record, words.chance(chance_of(mark, projections.house))
    return Card(
        f"{words.plain(record.player.name)}'s chance of {goal(mark)} is {'up' if rose else 'down'} to {chance}",
        f"{what_it_takes(mark, projections.house)}\nHeaded for {words.headed_for(projections.house)}.",
        (Field(f"{record.season} so far", so_far(record, mark.stat)),),
        tone=Tone.GOOD if rose else Tone.BAD,
        chart=odds_chart(projections, story.path, mark),
    )


def outcome_card(story: SeasonStory, mark: Mark, twist: Twist) -> Card:
    """Say how a chase ended, in words that only a scoring change alters, since any change edits the post."""
    record = story.projections.record
    name, value = words.plain(record.player.name), mark.stat.of(record.line)
    if twist is Twist.REOPENED:
        return Card(f"{name}'s chase for {goal(mark)} is back on", "The official record has changed since this post.")
    if settled(mark, record.figure(mark.stat), season_over=False) is not None:
        text = f"He has {'reached' if mark.at_least else 'gone past'} {words.amount(mark.stat, mark.threshold)}."
    else:
        text = "He did not play." if value is None else f"He finished with {words.amount(mark.stat, value)}."
    if twist is Twist.REACHED:
        return Card(f"{name} did it: {goal(mark)}", text, tone=Tone.GOOD)
    return Card(f"{name}'s chase for {goal(mark)} is over", text, tone=Tone.BAD)
