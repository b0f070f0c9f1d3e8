"""The `/crowd` card."""

from bot.features.contest.crowd import Crowd
from bot.ui import beliefs, words
from bot.ui.card import Card, Field
from bot.ui.charts import spec
from bot.ui.final_lines import forecasts_panel
from bot.ui.tap_buttons import tap_buttons
from core.projection import Projection

_LEVEL = 0.15  # A fan within this many of the house's standard deviations is with it.


def crowd_card(crowd: Crowd) -> Card:
    subject = crowd.subject
    who, stat, house = subject.who, subject.stat, subject.house
    title = f"The crowd on {'the ' * stat.is_club}{words.plain(who.name)}: {stat.noun}, {subject.season.year}"
    buttons = () if house.is_done else (tap_buttons(who.id, stat.key),)
    the_house = f"The house says {beliefs.verdict(house)}."
    if crowd.pooled is None:
        text = f"Nobody here has shared a prior on this yet. {the_house}"
        return Card(title, text, footer=subject.caveat, buttons=buttons)
    text = f"This server says {beliefs.verdict(crowd.pooled)}.\n{the_house}"
    panel = forecasts_panel([("This server", spec.Ink.CROWD, crowd.pooled), ("House", spec.Ink.HOUSE, house)])
    chart = spec.Chart(f"{who.name}, {stat.noun}. {text}".replace("**", ""), (panel,))
    fields = (Field(f"Where {words.plural(len(crowd.figures), 'fan stands', 'fans stand')}", _sides(crowd)),)
    return Card(title, text, fields, subject.caveat, chart=chart, buttons=buttons)


def _sides(crowd: Crowd) -> str:
    stat, house = crowd.subject.stat, crowd.subject.house
    if isinstance(house, Projection) and not stat.is_count:
        middle, margin, kind = house.belief.mean, _LEVEL * house.belief.sd, " from here on"
    else:
        middle, margin, kind = house.expected, _LEVEL * house.totals.sd, ""
    above = sum(figure > middle + margin for _, figure in crowd.figures)
    below = sum(figure < middle - margin for _, figure in crowd.figures)
    lines = [f"{above:,} above the house, {len(crowd.figures) - above - below:,} with it, {below:,} below."]
    if len(crowd.figures) > 1:
        lines += [
            f"{name}: {words.fan(user_id, crowd.names)}, {words.number(stat, figure)}{kind}"
            for name, (user_id, figure) in (("Highest", crowd.figures[-1]), ("Lowest", crowd.figures[0]))
        ]
    return "\n".join(lines)
