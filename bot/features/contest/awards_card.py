"""The post that ends a season's contest."""

from collections.abc import Mapping

from bot.features.contest.awards import Awards, Standout
from bot.features.contest.leaderboard_card import POINTS_NOTE, against_the_house, place_line, points
from bot.ui import words
from bot.ui.card import Button, Card, Field, Tone, button_id

_PODIUM = 3
_MOST_NAMED = 10  # Ties can make a podium long.


def awards_card(awards: Awards) -> Card:
    season = awards.contest.season
    podium = [place for place in awards.places if place.rank <= _PODIUM][:_MOST_NAMED]
    champions = [
        words.fan(place.user_id, awards.names) for place in podium if place.rank == 1 and round(place.points, 1) > 0
    ]
    verb = "share" if len(champions) > 1 else "takes"
    winner = f"{words.join(champions) or 'The house'} {verb} the {season} title."
    standouts = {"Call of the year": awards.best, "Bravest miss": awards.worst}
    fields = (
        Field("Podium", "\n".join(place_line(place, awards.names) for place in podium)),
        *(Field(name, _standout(standout, awards.names)) for name, standout in standouts.items() if standout),
        Field("Next", f"The {season + 1} contest opens after the postseason, with everyone back at 0."),
    )
    buttons = (Button("Full standings", button_id("standings", season)), Button("My calls", button_id("me", season)))
    text = f"{winner} {against_the_house(awards.places, over=True)}"
    return Card(f"The {season} awards", text, fields, POINTS_NOTE, Tone.GOOD, buttons=(buttons,))


def _standout(standout: Standout, names: Mapping[int, str]) -> str:
    # The prior itself may have been unshared since, so its numbers stay out.
    call, name = standout.call, words.plain(standout.player.name)
    return (
        f"{words.fan(call.user_id, names)} on {words.possessive(name)} {call.stat.noun}: **{points(standout.points)}**"
    )
