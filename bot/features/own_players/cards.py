"""Adding, renaming and removing a server's own players."""

from bot.ui.card import Button, Card, Emphasis, button_id
from bot.ui.words import plain, turns
from core.outcomes import Role
from core.people import Player


def added_card(player: Player, season_pa: int, role: Role) -> Card:
    return Card(
        f"Added {plain(player.name)}",
        f"His season is {season_pa} {turns(role)} long, and the house starts him at the major-league average. "
        "Say what you believe with `/prior set`, and record his games with `/pa record`.",
    )


def renamed_card(player: Player) -> Card:
    return Card(f"Renamed to {plain(player.name)}", "His results and everyone's priors on him are kept.")


def confirm_removal_card(player: Player) -> Card:
    return Card(
        f"Remove {plain(player.name)}?",
        "His results and everyone's priors on him go too, for good.",
        buttons=((Button("Remove him", button_id("remove_player", player.id), Emphasis.DANGER),),),
    )


def removed_card(player: Player) -> Card:
    return Card(f"Removed {plain(player.name)}", "His results and the priors on him are gone.")
