"""The `/crowd` card."""

from bot.features.contest.crowd import Crowd
from bot.features.projections.summary import RANGE_NOTE, breakdown
from bot.features.projections.tap_buttons import tap_buttons
from bot.ui import beliefs, words
from bot.ui.card import Card, Field
from bot.ui.charts import spec
from core.projection import Projection
from core.stats import Stat

_LEVEL = 0.15  # A fan within this many of the house's standard deviations is with it.


def crowd_card(crowd: Crowd) -> Card:
    record, stat, house = crowd.subject.record, crowd.subject.stat, crowd.house
    title = f"The crowd on {words.plain(record.player.name)}: {stat.noun}, {record.season}"
    buttons = (tap_buttons(record.player.id, stat.key),) if house.time.expects_a_turn else ()
    footer, the_house = f"{RANGE_NOTE} {crowd.subject.caveat}".strip(), _verdict("The house", house)
    if crowd.pooled is None:
        text = f"Nobody here has shared a prior on this yet. {the_house}"
        return Card(title, text, footer=footer, buttons=buttons)
    the_crowd = _verdict("This server", crowd.pooled)
    fields = (
        Field(f"Crowd of {len(crowd.talents):,}", breakdown(crowd.pooled)),
        Field("House", breakdown(house)),
        Field("Who stands where", _sides(crowd)),
    )
    scale = beliefs.talent_scale(stat)
    drawn = [("Crowd", spec.Ink.CROWD, crowd.pooled.belief), ("House", spec.Ink.HOUSE, house.belief)]
    chart = spec.Chart(
        f"{record.player.name}'s true talent for {stat.noun}. {the_crowd} {the_house}".replace("**", ""),
        (beliefs.curves(beliefs.talent_title(stat, scale), scale, drawn),),
    )
    return Card(title, f"{the_crowd}\n{the_house}", fields, footer, chart=chart, buttons=buttons)


def _verdict(who: str, view: Projection) -> str:
    if view.time.expects_a_turn:
        return f"{who} has him headed for **{words.headed_for(view)}**."
    return f"{who} puts his true talent at **{_talent(view.belief.stat, view.belief.mean)}**."


def _talent(stat: Stat, value: float) -> str:
    scale = beliefs.talent_scale(stat)
    return f"{words.amount(stat, value * scale)}{beliefs.talent_unit(stat, scale)}"


def _sides(crowd: Crowd) -> str:
    stat, house = crowd.subject.stat, crowd.house.belief
    above = sum(talent > house.mean + _LEVEL * house.sd for _, talent in crowd.talents)
    below = sum(talent < house.mean - _LEVEL * house.sd for _, talent in crowd.talents)
    lines = [f"{above:,} above the house, {len(crowd.talents) - above - below:,} with it, {below:,} below."]
    if len(crowd.talents) > 1:
        lines += [
            f"{name}: {words.mention(user_id)}, {_talent(stat, talent)}"
            for name, (user_id, talent) in (("Highest", crowd.talents[-1]), ("Lowest", crowd.talents[0]))
        ]
    return "\n".join(lines)
