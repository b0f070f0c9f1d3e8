"""The `/prior` cards."""

from msgspec import structs

from bot.features.contest.entering_card import contest_field, enter_buttons
from bot.features.priors.priors import ListedPrior, PriorView
from bot.features.priors.taps import InTheWay
from bot.features.projections.summary import explain_buttons, preseason_buttons, standing_card
from bot.features.projections.tap_buttons import LEANS
from bot.ui import beliefs, words
from bot.ui.card import Button, Card, Emphasis, Field, Tone, button_id
from bot.ui.charts.spec import Chart
from bot.ui.page_buttons import page_buttons
from bot.ui.pages import Page
from core.contest.opinions import Lean
from core.priors import Prior

_ENDED = "Any contest entry has ended, and keeps its points."


def prior_card(view: PriorView, *, just_saved: bool) -> Card:
    standing = view.standing
    fan, record, stat = standing.fans[0], standing.record, standing.stat
    prior, name = fan.prior, record.player.name
    card = standing_card(f"{'Prior saved' if just_saved else 'Prior'}: {words.plain(name)}, {stat.noun}", standing)
    fields = [*card.fields, Field("How it is read", _reading(prior)), contest_field(view.entered)]
    # An earlier version may have been saved in another server, so the history is for its owner alone.
    if view.earlier and not just_saved:
        history = (f"{words.day(old.saved_day)}: {words.plain(beliefs.stated(old))}" for old in view.earlier)
        fields.append(Field("Earlier versions", "\n".join(history)))
    about = (prior.player_id, prior.stat_key)
    buttons = [*explain_buttons(standing), *preseason_buttons(prior)]
    if not just_saved:
        share = Button("Share here", button_id("share", *about), Emphasis.MAIN)
        buttons.append(Button("Stop sharing here", button_id("unshare", *about)) if fan.shared else share)
    updated = bool(prior.evidence(record.ledger).pa)
    chart = Chart(
        f"The prior {beliefs.stated(prior)} on {name}'s {stat.noun}. He is headed for {words.headed_for(fan.now)}.",
        (beliefs.talent_panel(prior, fan.now.belief, standing.house.belief, updated=updated),),
    )
    rows = (tuple(buttons), enter_buttons(prior, view.entered))
    public = just_saved and fan.shared
    return structs.replace(card, fields=tuple(fields), chart=chart, buttons=rows, private=not public)


def prior_list_card(page: Page[ListedPrior]) -> Card:
    if not page.total:
        example = "`/prior set player:Dustin Pedroia stat:HR belief:8 or 16`"
        return Card("You have no priors yet", f"Save what you believe about a player: {example}", private=True)
    rows = (
        f"{_named(row)} ({'preseason' if row.prior.terms.preseason else words.day(row.prior.saved_day)}"
        f"{', shared here' if row.shared else ''})"
        for row in page.items
    )
    title = f"Your {words.plural(page.total, 'prior')}"
    return Card(title, "\n".join(rows), buttons=page_buttons(page, "priors"), private=True)


def deleted_card(row: ListedPrior) -> Card:
    return Card("Prior deleted", f"{_named(row)}\nYou will see the house projection for him. {_ENDED}", private=True)


def sharing_card(row: ListedPrior) -> Card:
    if not row.shared:
        return Card("Prior no longer shared", f"{_named(row)}\nOnly you will see it here. {_ENDED}", private=True)
    return Card(
        "Prior shared",
        f"{_named(row)}\nThis server's cards can now show it.",
        (contest_field(row.entered),) if row.entered else (),
        buttons=(enter_buttons(row.prior, row.entered),) if row.entered else (),
        private=True,
    )


def _named(row: ListedPrior) -> str:
    belief = words.clip(beliefs.stated(row.prior), 120)
    return f"**{words.plain(row.player.name)}**, {row.prior.stat.noun}: {words.plain(belief)}"


def _reading(prior: Prior) -> str:
    terms, stat = prior.terms, prior.stat
    if not stat.is_count:
        meaning = "As his true talent from here on."
    elif terms.season_pa:
        meaning = f"As his true talent per {terms.season_pa} {words.turns(stat.role)}."
    else:
        meaning = (
            f"As his final total: {terms.banked:.0f} already, with about {terms.expected_pa:.0f} "
            f"{words.turns(stat.role)} expected to come."
        )
    if any(guess.high is not None for guess in terms.guesses):
        meaning += " Your range is about how good he is; luck and playing time make the likely range wider."
    since = (
        "The whole season updates it."
        if terms.preseason
        else f"Only what happens after it was saved, on {words.day(prior.saved_day)}, updates it."
    )
    return f"{meaning} {since}"


def in_the_way_card(old: InTheWay, lean: Lean) -> Card:
    prior = old.prior
    replace = button_id("retap", prior.player_id, prior.stat_key, lean, prior.id)
    return Card(
        "Replace your prior?",
        f"You already have a prior on **{words.plain(old.player.name)}**'s {prior.stat.noun}: "
        f"{words.plain(words.clip(beliefs.stated(prior), 120))}. Nothing has changed. If you replace it, it is "
        "replaced in every server, and the points that it has won or lost stay.",
        tone=Tone.BAD,
        buttons=((Button(f'Replace it with "{LEANS[lean].lower()}"', replace, Emphasis.DANGER),),),
        private=True,
    )
