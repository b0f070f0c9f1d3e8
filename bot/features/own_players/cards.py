"""Adding, renaming and removing a server's own players."""

from bot.ui.card import Button, Card, Emphasis, button_id
from bot.ui.words import pa_unit, plain
from core.people import Player


def added_card(player: Player) -> Card:
    return Card(
        f"Added {plain(player.name)}",
        f"The season is {_length(player)} long; `/player season` changes that. The house starts from a wide guess, "
        "and learns the league's level from this server's other players. "
        "Say what you believe with `/prior set`, and record games with `/pa record`.",
    )


def season_card(player: Player) -> Card:
    return Card(f"{plain(player.name)}'s season is now {_length(player)} long", "Results and priors are kept.")


def renamed_card(player: Player) -> Card:
    return Card(f"Renamed to {plain(player.name)}", "Their results and everyone's priors on them are kept.")


def confirm_removal_card(player: Player) -> Card:
    return Card(
        f"Remove {plain(player.name)}?",
        "Their results and everyone's priors on them go too, for good.",
        buttons=((Button("Remove", button_id("remove_player", player.id), Emphasis.DANGER),),),
    )


def removed_card(player: Player) -> Card:
    return Card(f"Removed {plain(player.name)}", "Their results and the priors on them are gone.")


def _length(player: Player) -> str:
    return f"{player.season_pa} {pa_unit(player.roles[0])}"
