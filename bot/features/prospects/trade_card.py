"""The reply to /prospect trade."""

from collections.abc import Sequence

from bot.features.prospects.appraisal import Appraisal, MajorLeaguer, Trade
from bot.features.prospects.valuation_card import MONEY_BUTTONS
from bot.features.prospects.wording import dollars, likely_dollars, standing, wins
from bot.mlb.published import PUBLISHER_NAMES
from bot.ui.card import Card, Field, Tone
from bot.ui.charts.spec import Bars, BarSeries, Chart, Ink
from bot.ui.words import chance, clip, join, plain
from core.stats import Style

_EVEN = 0.15  # Of the larger side. A smaller gap in value is called even.
_LONGEST_NAME = 30


def trade_card(trade: Trade) -> Card:
    margin, gain = trade.surplus, trade.surplus.size.mean
    is_even = abs(gain) <= _EVEN * max(abs(_surplus(trade.give)), abs(_surplus(trade.get)))
    title = "Close to even" if is_even else f"The side you {'get' if gain > 0 else 'give'} is the better bet"
    level = f", {chance(margin.level)} level because all of them bust" if margin.level >= 0.01 else ""
    lines = [
        f"On average you {'gain' if gain >= 0 else 'lose'} **{dollars(abs(gain))}** of surplus value. "
        f"Your result is {likely_dollars(margin.size)}.",
        f"**{chance(margin.ahead).capitalize()}** that you come out ahead, {chance(margin.behind)} behind{level}.",
    ]
    if not is_even and (margin.ahead - margin.behind) * gain < 0:
        lines.append("The side that comes out ahead less often has the bigger upside.")
    if chance(trade.war.ahead) != chance(margin.ahead):
        lines.append(f"Money aside, {chance(trade.war.ahead)} that you get more WAR.")
    shares = {"You give": margin.behind, **({"Level": margin.level} if level else {}), "You get": margin.ahead}
    series = BarSeries("Chance", Ink.HOUSE, tuple(shares.values()))
    bars = Bars("Which side turns out to be worth more", Style.CHANCE, tuple(shares), (series,))
    everyone = (*trade.give, *trade.get)
    has_veteran = any(isinstance(one, MajorLeaguer) for one in everyone)
    return Card(
        title,
        "\n".join(lines),
        (_side("You give", trade.give), _side("You get", trade.get)),
        "Surplus is value less pay, discounted to today. Likely is the middle 80% of outcomes."
        + " Only the rest of a season under way counts, with nothing extra for a pennant race." * has_veteran,
        Tone.NEUTRAL if is_even else Tone.GOOD if gain > 0 else Tone.BAD,
        Chart(f"{chance(margin.ahead)} that the side you get is worth more.", (bars,)),
        MONEY_BUTTONS,
        private=any(isinstance(one, Appraisal) and one.is_private for one in everyone),
    )


def _surplus(side: Sequence[Appraisal | MajorLeaguer]) -> float:
    return sum(one.worth.surplus.mean for one in side)


def _side(heading: str, side: Sequence[Appraisal | MajorLeaguer]) -> Field:
    rows = []
    for one in side:
        nameless, basis, more = _prospect(one) if isinstance(one, Appraisal) else _major_leaguer(one)
        name = plain(clip(one.player.name, _LONGEST_NAME)) if one.player else nameless
        rows.append(f"**{name}** ({basis}): {dollars(one.worth.surplus.mean)}\n{more}")
    return Field(f"{heading}: {dollars(_surplus(side))}", "\n".join(rows))


def _prospect(one: Appraisal) -> tuple[str, str, str]:
    valuation, opinion = one.valuation, one.valuation.prospect.opinion
    arrival = f" from about {valuation.arrival}" if valuation.arrival else ""
    return (
        f"A {valuation.prospect.role}",
        "your odds" if opinion.odds else standing(opinion).split(" (")[0],
        f"{one.worth.war.mean:.1f} WAR{arrival}, {chance(valuation.after.odds.star)} to be a star",
    )


def _major_leaguer(one: MajorLeaguer) -> tuple[str, str, str]:
    contract = one.contract
    pay = "usual pay" if contract.salary is None else f"{dollars(contract.salary)} a year"
    age = "" if one.age is None else f"age {int(one.age)}, "
    first, last = (f"{contract.yearly_war[index]:z.1f}" for index in (0, -1))
    pace = f"{first} a season" + ("" if first == last else f", aging to {last}")
    source = f", by preseason {join([PUBLISHER_NAMES[each] for each in one.publishers])}" if one.publishers else ""
    return "A major leaguer", f"{age}{pay} through {contract.seasons[-1]}", f"{wins(one.worth.war)} ({pace}{source})"
