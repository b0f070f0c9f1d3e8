"""The `/pa` cards."""

from msgspec import structs

from bot.features.projections.subjects import Projections
from bot.features.projections.summary import explain_buttons, kept_private, preseason_buttons, summary_card
from bot.features.results.entries import Answer, EntryState, Update
from bot.features.results.repeats import game_so_far
from bot.ui import words
from bot.ui.card import Button, Card, Emphasis, Tone, button_id
from bot.ui.page_buttons import page_buttons
from bot.ui.pages import Page
from core.ledger import Entry, Reach
from core.outcomes import Outcome
from core.people import Player

_TAPS = (
    {
        "Out": Outcome.OUT,
        "K": Outcome.STRIKEOUT,
        "Walk": Outcome.WALK,
        "HBP": Outcome.HIT_BY_PITCH,
        "Sac fly": Outcome.SAC_FLY,
    },
    {"Single": Outcome.SINGLE, "Double": Outcome.DOUBLE, "Triple": Outcome.TRIPLE, "HR": Outcome.HOME_RUN},
)


def update_card(update: Update) -> Card:
    if update.doubt:
        return _doubt_card(update, update.doubt)
    return kept_private(update.projections, lambda projections: _update_card(update, projections))


def dropped_card() -> Card:
    return Card("Not counted again", "The earlier entry stands, and nothing changed.", private=True)


def entry_list_card(page: Page[tuple[Player, Entry]], player_id: int | str) -> Card:
    if not page.total:
        example = "`/pa record player:Dustin Pedroia results:HR, out, K`"
        return Card("Nothing recorded here yet", f"Record a plate appearance or a game: {example}", private=True)
    rows = (
        f"`#{entry.id}` **{words.plain(player.name)}**, {_when(entry)}: "
        f"{what(entry)}, by {words.mention(entry.user_id)}"
        for player, entry in page.items
    )
    return Card(
        f"{words.plural(page.total, 'entry', 'entries')} typed here",
        "\n".join(rows),
        footer="Take one back with /pa undo. MLB's record replaces a typed entry when it reaches that game.",
        buttons=page_buttons(page, "entries", player_id),
        private=True,
    )


def restricted_card(role_id: int | None) -> Card:
    who = f"Only <@&{role_id}> and the server's managers" if role_id else "Everyone"
    return Card("Who may record", f"{who} can record results here.", private=True)


def what(entry: Entry) -> str:
    if len(entry.outcomes) != 1:
        return words.box_line(entry.line, entry.role)
    line = entry.line
    if line.hr:  # His own run goes without saying.
        line = line._replace(**{name: 0 for name in ("runs", "rbi", "earned_runs") if getattr(line, name) == 1})
    return ", ".join([words.OUTCOME_NAMES[entry.outcomes[0]], *words.box_extras(line, entry.role)])


def _when(entry: Entry) -> str:
    day = words.day(entry.day)
    return f"season through {day}" if entry.reach is Reach.TOTALS else f"{day}, game {entry.number}"


def _update_card(update: Update, projections: Projections) -> Card:
    entry, name = update.entry, words.plain(projections.record.player.name)
    title, footer = f"{name}: {what(entry)}", f"Entry #{entry.id}: {_when(entry)}."
    last_row = [
        *explain_buttons(projections),
        Button("Chart", button_id("project", entry.player_id, projections.stat.key)),
    ]
    taps: tuple[tuple[Button, ...], ...] = ()
    lead, note = "", ""
    if update.verdict is EntryState.UNDONE:
        title = f"Undone. {title}"
    elif update.verdict is EntryState.OFFICIAL:
        title, footer, lead = f"{name}: nothing added", "", f"{_on_record(entry, projections)}\n"
    else:
        taps = _taps(update, projections)
        footer += words.filled_in(update.estimated)
        if entry.reach is Reach.TOTALS and entry.line.pa == entry.line.ab:
            footer += " It has no walks; give BB or PA to count them."
        last_row.append(Button("Undo", button_id("undo", entry.id, projections.stat.key), Emphasis.DANGER))
        if (fan := projections.fan) and not fan.prior.evidence(projections.record.ledger).pa:
            note = "\nThese results came before the prior was saved, so they add to the line but do not test it."
            last_row += preseason_buttons(fan.prior)
    card = summary_card(title, projections, footer=footer)
    return structs.replace(card, text=f"{lead}{card.text}{note}", buttons=(*taps, tuple(last_row)))


def _on_record(entry: Entry, projections: Projections) -> str:
    """Say what MLB has in place of the entry, because the fan may have meant another game."""
    line = game_so_far(projections.record, entry.day, entry.number)
    has = f": **{words.box_line(line, entry.role)}**" if line.pa and entry.reach is not Reach.TOTALS else ""
    return (
        f"MLB's record already covers this ({_when(entry)}){has}. "
        "For another game, give a `date`; to imagine one, use `/whatif`."
    )


def _taps(update: Update, projections: Projections) -> tuple[tuple[Button, ...], ...]:
    entry = update.entry
    if entry.reach is Reach.TOTALS and entry.day == update.today:
        return ()  # They cover every game that a tap could go to.
    # Totals name no game, so a tap on their card goes to his current one, as a tap on an old card does.
    made = 0 if entry.reach is Reach.TOTALS else update.today.toordinal()
    game = (made, entry.day.toordinal(), entry.number, game_so_far(projections.record, entry.day, entry.number).pa)
    return tuple(
        tuple(
            Button(label, button_id("pa", entry.player_id, projections.stat.key, outcome.value, *game))
            for label, outcome in row.items()
        )
        for row in _TAPS
    )


def _doubt_card(update: Update, earlier: Entry) -> Card:
    entry = update.entry
    answers = {"Same thing, don't count it": Answer.DUPLICATE}
    if entry.reach is Reach.PLAYS:
        answers["It's new, count it too"] = Answer.MORE
    if entry.line.pa > 1 or entry.reach is Reach.GAME:
        answers["It's the whole game, replace"] = Answer.WHOLE_GAME
    answers["It's from the next game that day"] = Answer.NEXT_GAME
    stat_key, name = update.projections.stat.key, words.plain(update.projections.record.player.name)
    said = (
        f"**{what(earlier)}**" if earlier in update.projections.record.typed else "something like it in another channel"
    )
    return Card(
        "Is this already recorded?",
        f"{words.mention(earlier.user_id)} recorded {said} for {name} "
        f"({_when(earlier)}). Your **{what(entry)}** has not been counted yet.",
        tone=Tone.BAD,
        buttons=(
            tuple(Button(label, button_id("settle", entry.id, stat_key, answer)) for label, answer in answers.items()),
        ),
        private=True,
    )
