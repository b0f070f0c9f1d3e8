"""Seeing and deleting what is stored about a user."""

from bot.features.privacy.export import ExportPart
from bot.ui.card import Button, Card, Emphasis, button_id


def export_card(part: ExportPart) -> Card:
    title = "Your data" if part.number == 1 and not part.next else f"Your data, part {part.number}"
    if part.next:
        more = Button("Next part", button_id("my_data", *part.next), Emphasis.MAIN)
        return Card(title, "There is more than one file can hold.", buttons=((more,),), file=part.file)
    return Card(title, "That is every row stored under your Discord id, from every server.", file=part.file)


def confirm_deletion_card() -> Card:
    return Card(
        "Delete your data?",
        "Your priors, their history, your prospect odds and your contest points, won or lost, "
        "go for good in every server. If you are in this season's contest, you cannot enter it again. "
        "Results, players and rankings that you added stay with their server, without your name. "
        "`/privacy export` gives you a copy first.",
        buttons=((Button("Delete my data", "forget_me", Emphasis.DANGER),),),
    )


def deleted_card() -> Card:
    return Card("Your data is deleted", "The operator's backups forget it as they rotate out.")
