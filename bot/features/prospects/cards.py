"""The replies to /prospect that involve a real player, or what is saved."""

from msgspec import structs

from bot.features.prospects.appraisal import Appraisal
from bot.features.prospects.valuation_card import valuation_card
from bot.features.prospects.wording import standing, when
from bot.ui.card import Card
from bot.ui.page_buttons import page_buttons
from bot.ui.pages import Page
from bot.ui.words import plain, plural
from storage.prospects import Saved


def appraisal_card(appraisal: Appraisal) -> Card:
    name = appraisal.player.name if appraisal.player else None
    note = " That is this server's ranking." if appraisal.ranking else ""
    full = valuation_card(name, appraisal.valuation, appraisal.own, note)
    if appraisal.own_is_shared:
        return full
    if appraisal.own:
        return structs.replace(valuation_card(name, appraisal.valuation, note=note), aside=full)
    return structs.replace(full, private=appraisal.is_private)


def saved_card(saved: Saved, earlier: Saved | None) -> Card:
    name, opinion = plain(saved.name), saved.opinion
    replaced = f" It was {standing(earlier.opinion)}." if earlier else ""
    if opinion.odds:
        use = "`/prospect value` updates them on what he does from now on."
        return Card(f"Saved your odds on {name}", f"**{standing(opinion)}**.{replaced}\n{use}")
    return Card(
        f"Ranked {name} for this server",
        f"**{standing(opinion)}** {when(opinion)}.{replaced}\n"
        "`/prospect value`, trades and game posts here start from this, and update it on what he has done since.",
        footer="If the ranking is from another time, save it again with its date in ranked.",
    )


def forgotten_card(saved: Saved) -> Card:
    what = "your odds on" if saved.opinion.odds else "this server's ranking of"
    return Card(f"Removed {what} {plain(saved.name)}", f"It was {standing(saved.opinion)}.")


def saved_list_card(page: Page[Saved], *, ranking: bool) -> Card:
    rows = [f"**{plain(saved.name)}**: {standing(saved.opinion)} {when(saved.opinion)}" for saved in page.items]
    return Card(
        "This server's prospect rankings" if ranking else "Your prospect odds",
        "\n".join(rows) or f"Nothing yet. Save some with `/prospect {'rank' if ranking else 'odds'}`.",
        footer=plural(page.total, "prospect") if rows else "",
        buttons=page_buttons(page, "prospect_rankings" if ranking else "prospect_odds"),
    )
