"""Seeing and deleting what is stored about a user."""

from bot.ui.card import Button, Card, Emphasis


def export_card(file: tuple[str, bytes]) -> Card:
    return Card("Your data", "This is every row stored under your Discord id, from every server.", file=file)


def confirm_deletion_card() -> Card:
    return Card(
        "Delete your data?",
        "Your priors, their history, your prospect odds and your contest points, won or lost, "
        "go for good in every server. "
        "Results, players and rankings that you added stay with their server, without your name. "
        "`/privacy export` gives you a copy first.",
        buttons=((Button("Delete my data", "forget_me", Emphasis.DANGER),),),
    )


def deleted_card() -> Card:
    return Card("Your data is deleted", "The operator's backups forget it as they rotate out.")
