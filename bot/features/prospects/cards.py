"""The replies to /prospect that involve players, trades and what is saved."""

from collections.abc import Sequence

from msgspec import structs

from bot.features.prospects.valuation_card import MONEY_BUTTONS, dollars, standing, valuation_card
from bot.features.prospects.valuing import Appraisal, Trade
from bot.ui.card import Card, Field, Tone
from bot.ui.charts.spec import Bars, BarSeries, Chart, Ink, Style
from bot.ui.page_buttons import page_buttons
from bot.ui.pages import Page
from bot.ui.words import chance, day, plain, plural
from storage.prospects import Saved

_EVEN = 0.1  # Packages whose chances are this close are called even.


def appraisal_card(appraisal: Appraisal) -> Card:
    name, ranking = appraisal.player.name if appraisal.player else None, appraisal.ranking
    note = f" Saved in this server on {_when(ranking)}." if ranking else ""
    full = valuation_card(name, appraisal.valuation, appraisal.own, note)
    if appraisal.own_is_shared:
        return full
    if appraisal.own:
        return structs.replace(valuation_card(name, appraisal.valuation, note=note), aside=full)
    return structs.replace(full, private=appraisal.is_private)


def trade_card(trade: Trade) -> Card:
    verdict, gain = trade.verdict, _surplus(trade.get) - _surplus(trade.give)
    edge = verdict.first - verdict.second
    title = "Close to even" if abs(edge) < _EVEN else f"The side you {'get' if edge > 0 else 'give'} is the better bet"
    level = f", and {chance(verdict.level)} that they end level, mostly by all busting" if verdict.level >= 0.01 else ""
    bars = Bars(
        "Which side produces more WAR",
        Style.CHANCE,
        ("You give", "Level", "You get"),
        (BarSeries("Chance", Ink.HOUSE, (verdict.second, verdict.level, verdict.first)),),
    )
    return Card(
        title,
        f"**{chance(verdict.first).capitalize()}** that what you get outproduces what you give over their years of "
        f"club control, {chance(verdict.second)} the other way{level}.\n"
        f"On average you {'gain' if gain >= 0 else 'lose'} **{dollars(abs(gain))}** of surplus value.",
        (_package("You give", trade.give), _package("You get", trade.get)),
        "Each prospect's career is taken to be independent of the others'.",
        Tone.NEUTRAL if abs(edge) < _EVEN else Tone.GOOD if edge > 0 else Tone.BAD,
        Chart(f"{chance(verdict.first)} that the side you get produces more.", (bars,)),
        MONEY_BUTTONS,
        private=any(one.is_private for one in (*trade.give, *trade.get)),
    )


def saved_card(saved: Saved, earlier: Saved | None) -> Card:
    name = plain(saved.name)
    title, use = (
        (f"Saved your odds on {name}", "`/prospect value` now updates them on his whole record, as it does a ranking.")
        if saved.opinion.odds
        else (f"Ranked {name} for this server", "`/prospect value`, trades and game posts here now start from this.")
    )
    replaced = f" It was {standing(earlier.opinion)}." if earlier else ""
    return Card(title, f"**{standing(saved.opinion)}**.{replaced}\n{use}")


def forgotten_card(saved: Saved) -> Card:
    what = "your odds on" if saved.opinion.odds else "this server's ranking of"
    return Card(f"Removed {what} {plain(saved.name)}", f"It was {standing(saved.opinion)}.")


def saved_list_card(page: Page[Saved], *, ranking: bool) -> Card:
    rows = [f"**{plain(saved.name)}**: {standing(saved.opinion)} ({_when(saved)})" for saved in page.items]
    return Card(
        "This server's prospect rankings" if ranking else "Your prospect odds",
        "\n".join(rows) or f"Nothing yet. Save some with `/prospect {'rank' if ranking else 'odds'}`.",
        footer=plural(page.total, "prospect") if rows else "",
        buttons=page_buttons(page, "prospect_rankings" if ranking else "prospect_odds"),
    )


def _when(saved: Saved) -> str:
    return f"{day(saved.saved_day)}, {saved.saved_day.year}"


def _surplus(package: Sequence[Appraisal]) -> float:
    return sum(one.valuation.surplus.mean for one in package)


def _package(heading: str, package: Sequence[Appraisal]) -> Field:
    rows = []
    for one in package:
        valuation, opinion = one.valuation, one.valuation.prospect.opinion
        basis = "your odds" if opinion.odds else standing(opinion).split(" (")[0]
        name = plain(one.player.name) if one.player else f"A {valuation.prospect.role}"
        figures = f"{valuation.war.mean:.1f} WAR, {dollars(valuation.surplus.mean)}"
        rows.append(f"**{name}** ({basis}): {figures}, {chance(valuation.after.odds.star)} star")
    war = sum(one.valuation.war.mean for one in package)
    return Field(f"{heading}: {war:.1f} WAR, {dollars(_surplus(package))}", "\n".join(rows))
