"""The post about one play."""

import heapq
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import structs

from bot.features.following import game_cards
from bot.features.following.fan_moves import FanMove
from bot.features.following.moments import Moment, Swing
from bot.features.following.showings import Box, Showing
from bot.features.projections.summary import RANGE_NOTE, so_far
from bot.features.projections.tap_buttons import tap_buttons
from bot.ui import beliefs, words
from bot.ui.card import Button, Card, Field, Tone, button_id
from core.games import Play
from core.guesses import Guess
from core.milestones import Milestone
from core.outcomes import Line, Outcome, Role
from core.reading.beliefs import format_belief
from core.stats import Stat

_PRIORS_SHOWN = 3

Lead = tuple[Moment, Stat]


def play_card(box: Box, leads: Sequence[Lead], was: Play | None = None) -> Card:
    """Show a play as it bears on its batter, its pitcher or both. `was` is what a correction has replaced."""
    (moment, stat), play = leads[0], leads[0][0].play
    lines = [words.plain(play.description), f"{game_cards.inning(play)} · {game_cards.score(box, play)}"]
    if was and was.outcome is not play.outcome:
        lines.append(f"**Corrected**: first scored as {_a(words.OUTCOME_NAMES[was.outcome])}.")
    elif was:
        lines.append("**Corrected** by a change to the official record.")
    counts, about = bool(moment.showing.records), (moment.showing.player.id, stat.key)
    return Card(
        game_cards.marked(box.game, _headline(moment)),
        "\n".join(filter(None, lines)) + "\n\n" + _bearing(moment, stat),
        tuple(Field(words.plain(other.showing.player.name), _bearing(other, its)) for other, its in leads[1:]),
        RANGE_NOTE if counts else game_cards.counting_note(box.game),
        _tone(moment),
        buttons=((*tap_buttons(*about), Button("Chart", button_id("project", *about))),) if counts else (),
    )


def with_fans(card: Card, moves: Iterable[FanMove]) -> Card:
    """Add the priors that moved most."""
    most = heapq.nlargest(_PRIORS_SHOWN, moves, key=lambda move: (move.size, -move.prior.id))
    if not most:
        return card
    return structs.replace(card, fields=(*card.fields, Field("Priors that moved most", "\n".join(map(fan_row, most)))))


def play_summary(box: Box, lead: Lead) -> str:
    """Print the play in one line, for a message that merges several."""
    moment, stat = lead
    place = f"{game_cards.inning(moment.play)}, {game_cards.score(box, moment.play)}"
    text = game_cards.marked(box.game, f"**{_headline(moment)}** ({place})")
    return f"{text}. Headed for {shift(moment.showing, stat)}" if moment.showing.records else text


def withdrawn_card(box: Box, play: Play) -> Card:
    return Card(
        game_cards.marked(box.game, "This play was taken back"),
        f"{game_cards.inning(play)}: what was first scored as {_a(words.OUTCOME_NAMES[play.outcome])} does not count.",
    )


def shift(showing: Showing, stat: Stat) -> str:
    """Print "14.2 → 16.2 HR"."""
    before, after = showing.projections(stat)
    return f"{words.change(stat, before.expected, after.expected)} {_unit(stat)}"


def fan_row(move: FanMove) -> str:
    """Print "@fan on Dustin Pedroia (8 or 16 HR): 64% a 16-HR guy, up from 50%. Headed for 12.0 → 13.9 HR"."""
    prior, stat = move.prior, move.prior.stat
    text = f"{words.mention(prior.user_id)} on {words.plain(move.player.name)}"
    text += f" ({_stated(prior.terms.guesses, stat)}): "
    if leading := move.leading:
        now, then = words.chance(leading.after), words.chance(leading.before)
        moved = "" if now == then else f", {'up' if leading.after > leading.before else 'down'} from {then}"
        text += f"**{now}** {beliefs.kind_of_player(stat, prior.terms.guesses[leading.place])}{moved}; "
    figure = "headed for" if stat.is_count else "true talent"
    return f"{text}{figure} {words.change(stat, move.before, move.after)}"


@lru_cache(maxsize=4096)  # The same few beliefs come up in every server, play after play.
def _stated(guesses: tuple[Guess, ...], stat: Stat) -> str:
    return f"{words.plain(format_belief(guesses, stat))} {_unit(stat)}"


def _headline(moment: Moment) -> str:
    showing, outcome = moment.showing, moment.play.outcome
    what = words.OUTCOME_NAMES[outcome]
    if showing.role is Role.PITCHER:
        what += " allowed" * bool(Line.of([outcome]).hits)
    elif outcome is Outcome.HOME_RUN and showing.season_line:
        what += f", his {game_cards.ordinal(showing.season_line.hr)}"
    return f"{words.plain(showing.player.name)}: {what}"


def _bearing(moment: Moment, stat: Stat) -> str:
    showing = moment.showing
    lines = [f"**{' '.join(map(_milestone, moment.milestones))}**"] if moment.milestones else []
    today = f"Today: {words.box_line(showing.line._replace(outs_recorded=0), showing.role)}."
    if not showing.records:
        return "\n".join([*lines, today])
    lines.append(
        f"Headed for **{shift(showing, stat)}**, {words.likely(stat, showing.projections(stat)[1].final.spread)}."
    )
    if swing := moment.swing(stat):
        lines.append(_swing(swing))
    if showing.role is Role.PITCHER and not showing.records[-1].line.outs_recorded:
        return "\n".join([*lines, today])  # Before his first out of the season he has no FIP.
    return "\n".join([*lines, f"{today} Season: {so_far(showing.records[-1], stat)}."])


def _milestone(milestone: Milestone) -> str:
    if milestone.noun == "cycle":
        return "He has hit for the cycle!"
    span = "season" if milestone.in_season else "game"
    return f"His {game_cards.ordinal(milestone.number)} {milestone.noun} of the {span}!"


def _swing(swing: Swing) -> str:
    stat = swing.stat
    scale = beliefs.talent_scale(stat)
    figures = words.change(stat, swing.start * scale, swing.now * scale)
    return (
        f"A real swing: this game has moved his true talent {figures} {_unit(stat)}{beliefs.talent_unit(stat, scale)}."
    )


def _tone(moment: Moment) -> Tone:
    play = Line.of([moment.play.outcome])
    reached = bool(play.hits + play.walks + play.hbp + play.ci)
    if moment.showing.role is Role.HITTER:
        return Tone.GOOD if reached else Tone.NEUTRAL
    return Tone.BAD if reached else Tone.GOOD


def _unit(stat: Stat) -> str:
    return stat.label.removesuffix("%")


def _a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
