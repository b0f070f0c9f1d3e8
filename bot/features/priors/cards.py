"""The `/prior` cards."""

from bot.features.contest.entering_card import contest_note, enter_buttons
from bot.features.priors.priors import ListedPrior, PriorView
from bot.features.priors.taps import InTheWay
from bot.features.projections.summary import preseason_buttons
from bot.ui import beliefs, words
from bot.ui.card import Button, Card, Emphasis, Field, Tone, button_id
from bot.ui.charts import spec
from bot.ui.final_lines import forecasts_panel
from bot.ui.page_buttons import page_buttons
from bot.ui.pages import Page
from bot.ui.tap_buttons import LEANS
from core.contest.opinions import Lean
from core.projection import Forecast
from core.stats import Style

_ENDED = "Any contest entry has ended, and keeps its points."


def prior_card(view: PriorView, *, just_saved: bool) -> Card:
    subject, prior, forecast = view.subject, view.prior, view.forecast
    stat, name = subject.stat, subject.who.name
    title = f"{'Prior saved' if just_saved else 'Prior'}: {words.plain(name)}, {stat.noun}, {prior.season}"
    when = " before the season" if prior.terms.preseason else "" if just_saved else f" on {words.day(prior.saved_day)}"
    lines = [
        f"You said **{words.plain(beliefs.said(stat, prior.terms.guesses))}**{_meaning(view)}{when}.",
        *_scenarios(view, forecast),
        f"With your prior: {beliefs.verdict(forecast)}{_counting(forecast)}.",
        f"The house: {beliefs.verdict(subject.house)}.",
        *_notes(view),
        "",
        contest_note(view.entered),
    ]
    # An earlier version may have been saved in another server, so the history is for its owner alone.
    history = [f"{words.day(old.saved_day)}: {words.plain(beliefs.stated(old))}" for old in view.earlier]
    fields = (Field("Earlier versions", "\n".join(history)),) if history else ()
    about, buttons = (prior.player_id, prior.stat_key), []
    if not stat.is_club:
        buttons = [Button("Show the math", button_id("maths", *about, prior.user_id)), *preseason_buttons(prior)]
    if not just_saved:
        share = Button("Share here", button_id("share", *about), Emphasis.MAIN)
        buttons.append(Button("Stop sharing here", button_id("unshare", *about)) if view.shared else share)
    panel = forecasts_panel([("You", spec.Ink.FAN, forecast), ("House", spec.Ink.HOUSE, subject.house)])
    alt = f"The prior {beliefs.stated(prior)} on {words.possessive(name)} {stat.noun}: {beliefs.verdict(forecast)}."
    chart = None if forecast.is_done else spec.Chart(alt.replace("**", ""), (panel,))
    rows = (tuple(buttons), enter_buttons(prior, view.entered))
    is_private = not (just_saved and view.shared)
    return Card(title, "\n".join(lines), fields, subject.caveat, chart=chart, buttons=rows, private=is_private)


def past_prior_card(row: ListedPrior) -> Card:
    text = f"{_named(row)}\nThat season is over. See how it scored with `/me`, or save a new one."
    return Card(f"Your {row.prior.season} prior", text, private=True)


def prior_list_card(page: Page[ListedPrior]) -> Card:
    if not page.total:
        example = "`/prior set player:Aaron Judge belief:about 50 HR`"
        return Card("You have no priors yet", f"Say what you believe: {example}", private=True)
    rows = (
        f"{_named(row)} ({'preseason' if row.prior.terms.preseason else words.day(row.prior.saved_day)}"
        f"{', shared here' if row.shared else ''})"
        for row in page.items
    )
    title = f"Your {words.plural(page.total, 'prior')}"
    return Card(title, "\n".join(rows), buttons=page_buttons(page, "priors"), private=True)


def deleted_card(row: ListedPrior) -> Card:
    return Card("Prior deleted", f"{_named(row)}\nYou will see the house's projection. {_ENDED}", private=True)


def sharing_card(row: ListedPrior) -> Card:
    if not row.shared:
        return Card("Prior no longer shared", f"{_named(row)}\nOnly you will see it here. {_ENDED}", private=True)
    entered = f" {contest_note(row.entered)}" if row.entered else ""
    return Card(
        "Prior shared",
        f"{_named(row)}\nThis server's cards can now show it.{entered}",
        buttons=(enter_buttons(row.prior, row.entered),) if row.entered else (),
        private=True,
    )


def _named(row: ListedPrior) -> str:
    belief = words.clip(beliefs.stated(row.prior), 120)
    year = f" in {row.prior.season}" if row.is_past else ""
    return f"**{words.plain(row.player.name)}**, {row.prior.stat.noun}{year}: {words.plain(belief)}"


def _meaning(view: PriorView) -> str:
    prior, stat = view.prior, view.prior.stat
    if prior.terms.season_pa:
        return f" per {prior.terms.season_pa} {words.pa_unit(stat.role)}"
    if not stat.is_count:
        return " from here on" if not prior.terms.preseason else ""
    return " in all" if prior.terms.banked and any(map(str.isdigit, beliefs.stated(prior))) else ""


def _counting(forecast: Forecast) -> str:
    """Explain why a rate's final figure is not the number that the fan gave."""
    if forecast.stat.is_count or forecast.so_far is None or forecast.is_done:
        return ""
    return f", counting the {words.number(forecast.stat, forecast.so_far)} so far"


def _scenarios(view: PriorView, forecast: Forecast) -> list[str]:
    """Say how the scenarios stand, once the season has moved them."""
    guesses, chances = view.prior.terms.guesses, forecast.scenario_chances
    pairs = list(zip(guesses, chances, strict=False))
    if view.prior.stat.style is Style.CHANCE or all(abs(guess.weight - chance) < 0.005 for guess, chance in pairs):
        return []
    odds = (f"{words.chance(chance)} on {beliefs.scenario(view.prior.stat, guess)}" for guess, chance in pairs)
    return [f"Now {', '.join(odds)}."]


def _notes(view: PriorView) -> list[str]:
    prior, record = view.prior, view.subject.record
    if not prior.stat.is_club and not prior.stat.has_talent:
        return ["It carries to the other counts that you see for him."]
    if record and (side := prior.surprise(record.ledger)):
        return [f"The results are {'above' if side > 0 else 'below'} anything that it allowed for. Try a wider one."]
    return []


def in_the_way_card(old: InTheWay, lean: Lean) -> Card:
    prior = old.prior
    replace = button_id("retap", prior.player_id, prior.stat_key, lean, prior.id)
    return Card(
        "Replace your prior?",
        f"You already have a prior on **{words.possessive(words.plain(old.player.name))}** {prior.stat.noun}: "
        f"{words.plain(words.clip(beliefs.stated(prior), 120))}. Nothing has changed. If you replace it, it is "
        "replaced in every server, and the points that it has won or lost stay.",
        tone=Tone.BAD,
        buttons=((Button(f'Replace it with "{LEANS[lean].lower()}"', replace, Emphasis.DANGER),),),
        private=True,
    )
