"""The `/compare` card."""

from msgspec import structs

from bot.features.odds.questions import season_is_over
from bot.features.projections.subjects import Projections
from bot.features.projections.summary import RANGE_NOTE, breakdown, so_far
from bot.ui import words
from bot.ui.card import Card, Field
from bot.ui.charts import spec
from bot.ui.final_lines import final_lines
from core.odds import Race, race


def compare_card(first: Projections, second: Projections) -> Card:
    """Compare under the house prior, and under the caller's: in public only if those are shared here."""
    stat, both = first.stat, (first, second)
    names = [side.record.player.name for side in both]
    if names[0] == names[1]:
        names = [side.record.player.label for side in both]
    one, other = map(words.plain, names)
    over = all(season_is_over(side.record) for side in both)
    text = _result(first, second, one, other) if over else _verdict(first, race(first.house, second.house), one, other)
    fields = tuple(
        Field(name, f"{breakdown(side.house)}\nSo far: {so_far(side.record, stat)}")
        for name, side in zip((one, other), both, strict=True)
    )
    panel = final_lines([(names[0], spec.Ink.HOUSE, first.house), (names[1], spec.Ink.OTHER, second.house)])
    alt = " ".join(f"{name}: {words.headed_for(side.house)}." for name, side in zip(names, both, strict=True))
    card = Card(
        f"{one} or {other}: {stat.noun}, {first.record.season}",
        text,
        fields,
        " ".join(dict.fromkeys(filter(None, (RANGE_NOTE, first.caveat, second.caveat)))),
        chart=spec.Chart(alt, (structs.replace(panel, title=f"Where they may finish: {stat.label}"),)),
    )
    fans = [side.fan for side in both if side.fan]
    if over or not fans:
        return card
    believed = race(*(side.fan.now if side.fan else side.house for side in both))
    if (theirs := _verdict(first, believed, one, other)) == text:
        return card
    priors = f"{fans[0].name}'s {'priors' if len(fans) > 1 else 'prior'}"
    own = f"With {priors}: {theirs}"
    if all(fan.shared for fan in fans):
        return structs.replace(card, text=f"{text}\n{own}")
    return structs.replace(card, aside=Card(card.title, own, private=True))


def _verdict(first: Projections, found: Race, one: str, other: str) -> str:
    leader, trailer = (one, other) if found.ahead >= found.behind else (other, one)
    text = (
        f"**{words.chance(max(found.ahead, found.behind)).capitalize()}** that {leader} finishes with {_edge(first)}, "
        f"{words.chance(min(found.ahead, found.behind))} that {trailer} does"
    )
    return f"{text}, and {words.chance(found.level)} that they tie." if found.level >= 0.01 else f"{text}."


def _result(first: Projections, second: Projections, one: str, other: str) -> str:
    mine, theirs = first.stat.of(first.record.line), first.stat.of(second.record.line)
    if mine is None or theirs is None:
        return f"The season is over, and {one if mine is None else other} did not play."
    if mine == theirs:
        return "They finished tied."
    return f"**{one if (mine < theirs) == first.stat.lower_is_better else other}** finished with {_edge(first)}."


def _edge(projections: Projections) -> str:
    stat = projections.stat
    if stat.is_count:
        return f"{'fewer' if stat.lower_is_better else 'more'} {stat.noun}"
    return f"the {'lower' if stat.lower_is_better else 'higher'} {stat.noun}"
