"""Cards for /prior import and /prior export."""

from collections.abc import Sequence

from bot.features.uploads.imports import ImportPlan
from bot.ui.card import Button, Card, Emphasis, Field, Tone, button_id
from bot.ui.words import clip, number, plain, plain_with_code, plural
from core.guesses import SDS_IN_80_PERCENT
from core.outcomes import Role
from core.people import Player
from core.priors import Prior
from core.reading.beliefs import format_belief

_SHOWN = 5
_NOTES_SHOWN = 3


def import_preview_card(plan: ImportPlan, filename: str, ticket: str) -> Card:
    counts = {
        "new": len(plan.new),
        "would replace yours": len(plan.replacing),
        "already saved": plan.unchanged,
        "left out": len(plan.skipped),
    }
    lines = [f"**{' · '.join(f'{count:,} {words}' for words, count in counts.items() if count)}**"]
    has_work = bool(plan.new or plan.replacing)
    if plan.other_season:
        lines.append(f"⚠️ The file says that it is for **{plan.other_season}**. It would be saved for this season.")
    if plan.preseason is not None and has_work:
        lines.append(
            "Read as **preseason** projections, so the whole season updates them."
            if plan.preseason
            else "Read as **rest-of-season** projections, so they add to what is banked."
        )
        lines[-1] += " If that is wrong, upload again and set `covers`."
        lines.append('Each figure becomes an *about*. "Give or take" is the 80% range of his true level, before luck.')

    fields = [
        Field(name, _examples(drafts, is_projection=plan.preseason is not None))
        for name, drafts in (("New", plan.new), ("Would replace your prior", plan.replacing))
        if drafts
    ]
    if plan.notes:
        fields.append(Field("Passed over", "\n".join(plain_with_code(note) for note in plan.notes[:_NOTES_SHOWN])))
    if plan.skipped:
        reasons = [
            f"{plain(clip(name, 40)) or 'No name'} ({plain(place)}): {plain_with_code(clip(reason, 130))}"
            for place, name, reason in plan.skipped[:_SHOWN]
        ]
        fields.append(Field("Left out (all are in the attached file)", "\n".join(reasons)))
    return Card(
        f"{'Import' if has_work else 'Nothing to import from'} {plain(clip(filename, 80))}{'?' * has_work}",
        "\n".join(lines),
        tuple(fields),
        "Nothing is saved until you choose." if has_work else "",
        buttons=(_choices(plan, ticket),) if has_work else (),
        file=("left-out.csv", plan.skipped_file) if plan.skipped else None,
        private=True,
    )


def imported_card(count: int) -> Card:
    return Card(
        f"Imported {plural(count, 'prior')}",
        "See one at work with `/project`, or all of them with `/prior list`. "
        "Imports are not entered in the contest: share one from `/prior show` to enter it.",
        tone=Tone.GOOD,
        private=True,
    )


def cancelled_card() -> Card:
    return Card("Import canceled", "Your priors are as they were.", private=True)


def export_card(count: int, contents: bytes) -> Card:
    return Card(
        f"Your {plural(count, 'prior')}",
        "Open the file in any spreadsheet. `/prior import` reads it back, with or without your edits.",
        file=("priors.csv", contents),
        private=True,
    )


def _choices(plan: ImportPlan, ticket: str) -> tuple[Button, ...]:
    buttons = []
    if plan.new:
        label = f"Add {len(plan.new):,} and keep mine" if plan.replacing else f"Import {plural(len(plan.new), 'prior')}"
        buttons.append(Button(label, button_id("import", ticket, "add"), Emphasis.MAIN))
    if plan.replacing:
        label = f"Add {len(plan.new):,} and replace" if plan.new else "Replace"
        buttons.append(
            Button(f"{label} {len(plan.replacing):,}", button_id("import", ticket, "replace"), Emphasis.DANGER)
        )
    return (*buttons, Button("Cancel", button_id("import", ticket, "cancel")))


def _examples(drafts: Sequence[tuple[Player, Prior]], *, is_projection: bool) -> str:
    lines = [
        f"{plain(player.label)}: {prior.stat.label} {_projection(prior) if is_projection else _belief(prior)}"
        for player, prior in drafts[:_SHOWN]
    ]
    return "\n".join([*lines, f"and {len(drafts) - _SHOWN:,} more"] if len(drafts) > _SHOWN else lines)


def _belief(prior: Prior) -> str:
    return clip(format_belief(prior.terms.guesses, prior.stat), 80)


def _projection(prior: Prior) -> str:
    """Print "about 35 in 675 PA", or "about .280, give or take .022", which is the 80% range of his true level."""
    stat, terms = prior.stat, prior.terms
    middle = f"about {number(stat, terms.guesses[0].value - terms.banked)}"
    if not stat.is_count:
        return f"{middle}, give or take {number(stat, terms.humps[0].sd * SDS_IN_80_PERCENT / 2)}"
    time = f" in {terms.expected_pa:.0f} PA" if stat.has_talent and stat.role is Role.HITTER else ""
    return f"{middle}{' more' * (not terms.preseason)}{time}"
