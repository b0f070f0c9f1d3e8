"""The post about one play. The rarer the play, the bigger it looks."""

import heapq
from collections.abc import Iterator

from msgspec import structs

from bot.features.following.game import game_words, season_words
from bot.features.following.game.game_words import lines, paragraphs, short_name
from bot.features.following.game.view import GameView
from bot.features.following.plays.choice import Telling
from bot.features.following.plays.headlines import Headline, headline
from bot.features.following.plays.moments import Moment
from bot.ui import words
from bot.ui.card import Button, Card, Field, Tone, button_id
from bot.ui.tap_buttons import tap_buttons
from core.game_night.ranks import Rank
from core.games import Play
from core.outcomes import Outcome, Role
from core.shifts import Shift
from core.stats import STATS

HARD_HIT = 95  # mph, as Statcast has it.
_ALL_BUT_OVER = 0.47  # From an even chance. The score of such a game is nothing beside a no-hitter.
_PRIORS_SHOWN = 3
_STAT_OF_COUNT = {"hr": "hr", "hits": "hits", "double": "doubles", "rbi": "rbi", "runs": "r", "sb": "sb"}
_STAT_OF_COUNT |= {"so": "p_so", "outs_recorded": "ip"}


def play_card(view: GameView, telling: Telling, was: Play | None = None) -> Card:
    """Show what is the same in every server. `was` is the play that a correction has replaced."""
    step, lead, top = telling.step, telling.moments[0] if telling.moments else None, headline(view, telling)
    shift = _shift(telling, top)
    is_big = telling.rank >= Rank.BIG
    shout = f"{'#' if telling.rank == Rank.HISTORIC else '##'} {top.shout}" if is_big and top.shout else ""
    feats = [line for moment in telling.moments for line in _feats(moment, top)]
    text = paragraphs(
        lines(shout, *feats, words.plain(step.play.description), _contact(step.play), _correction(step.play, was)),
        lines(*_state(view, telling)),
        _season(lead, shift) if lead else "",
    )
    buttons = None
    if lead and shift and not shift.after.is_done:
        about = (lead.performance.player.id, shift.stat.key)
        buttons = (*tap_buttons(*about), Button("Chart", button_id("project", *about)))
    title = game_words.marked(view.game, f"{_emblem(telling)} {top.title}".strip())
    return Card(title, text, tone=_tone(telling), buttons=(buttons,) if buttons else ())


def for_server(card: Card, telling: Telling, scope_id: int) -> Card:
    """Add the server's chase that the play completed, and its fans' priors that moved most."""
    fields = [
        Field(
            "🎯 Chase complete",
            f"{short_name(moment.performance.player)} has reached {words.amount(mark.stat, mark.threshold)}.",
        )
        for moment in telling.moments
        if (mark := moment.chases.get(scope_id))
    ]
    moves = [(move, fan, moment) for moment in telling.moments for fan, move in moment.fans.get(scope_id, ())]
    seen = (each for each in moves if season_words.shows(each[0]))
    if most := heapq.nlargest(_PRIORS_SHOWN, seen, key=lambda each: (each[0].size, -each[0].prior.id)):
        first = telling.moments[0]
        rows = (
            season_words.fan_row(fan, move, "" if his is first else short_name(his.performance.player))
            for move, fan, his in most
        )
        fields.append(Field("Fans' priors", lines(*rows)))
    return structs.replace(card, fields=tuple(fields)) if fields else card


def play_summary(view: GameView, telling: Telling) -> str:
    """Print the play in one line, for a message that merges several."""
    play = telling.step.play
    place = f"{game_words.inning(play)}, {game_words.score(view, play)}"
    return game_words.marked(view.game, f"**{headline(view, telling).title}** ({place})")


def withdrawn_card(view: GameView, play: Play) -> Card:
    return Card(
        game_words.marked(view.game, "This play was taken back"),
        f"{game_words.inning(play.before or play)}: what was first scored as {_ruling(play)} does not count.",
    )


def _shift(telling: Telling, top: Headline) -> Shift | None:
    if not telling.moments:
        return None
    performance, stat = telling.moments[0].performance, telling.stat
    if not stat and telling.bid and performance.role is Role.PITCHER:
        # The story is his whole night, and not its latest out.
        return performance.whole_game().shift(STATS["era"])
    if not stat and top.milestone and top.milestone.counted in _STAT_OF_COUNT and not performance.did.hr:
        stat = STATS[_STAT_OF_COUNT[top.milestone.counted]]
    return performance.shift(stat)


def _feats(moment: Moment, top: Headline) -> Iterator[str]:
    name, his = short_name(moment.performance.player), moment.performance
    for each in his.milestones:
        if each != top.milestone:
            yield f"**{name}'s {season_words.feat(each)}!**"
        if each.record:
            yield f"**{season_words.record_note(each)}**"
    if his.is_debut and "debut" not in top.title:
        yield f"**{name}'s major-league debut!**"
    if moment.speed:
        yield f"{name}'s fastball is averaging **{moment.speed.now:.1f} mph**, against {moment.speed.usual:.1f} lately."


def _contact(play: Play) -> str:
    if play.speed is None or (play.speed < HARD_HIT and play.outcome is not Outcome.HOME_RUN):
        return ""
    carried = play.distance and play.distance >= 250  # A ground ball's distance is to its first bounce.
    return f"{play.speed:.0f} mph off the bat" + (f", {play.distance:.0f} feet" if carried else "")


def _correction(play: Play, was: Play | None) -> str:
    if was and was.outcome is not play.outcome:
        return f"**Corrected**: first scored as {_ruling(was)}."
    return "**Corrected** by a change to the official record." if was else ""


def _ruling(play: Play) -> str:
    return "a play on the bases" if play.outcome is None else game_words.a(words.OUTCOME_NAMES[play.outcome])


def _state(view: GameView, telling: Telling) -> Iterator[str]:
    step, side = telling.step, telling.side
    place = "Final" if step.ends_game else game_words.inning(step.play)
    situation = "" if step.ends_game else game_words.outs_and_runners(step.play)
    yield f"**{game_words.score(view, step.play)}** · {place}{situation and f', {situation}'}"
    before, after = (words.chance(side.chance(chance)) for chance in (step.chance_before, step.chance_after))
    if not step.ends_game and not (telling.bid and abs(step.chance_after - 0.5) > _ALL_BUT_OVER):
        yield f"{game_words.club(view, side)} win chance: {f'{before} → ' * (before != after)}**{after}**"
    if telling.shows_stakes and telling.rank >= Rank.NOTABLE:
        yield view.stakes.after_play(view.game, view.game.team_ids[side], step.chance_before, step.chance_after)


def _season(moment: Moment, shift: Shift | None) -> str:
    his, name = moment.performance, short_name(moment.performance.player)
    today = f"{name} today: {season_words.game_line(his)}"
    if not shift or shift.after.is_done:  # The house may expect no more of him while he is still in the game.
        return today
    swing = ""
    if moment.swing:
        stat, start, now = moment.swing
        swing = f"His true talent, since the first pitch: {words.change(stat, start, now)} {stat.label}"
    return lines(today, season_words.headed_for(shift), swing)


def _emblem(telling: Telling) -> str:
    if not telling.is_good or telling.rank < Rank.NOTABLE:
        return ""
    if telling.rank > Rank.NOTABLE:
        return "🚨" if telling.rank == Rank.HISTORIC else "🎉"
    return "💣" if telling.step.play.outcome is Outcome.HOME_RUN else "🔥"


def _tone(telling: Telling) -> Tone:
    if telling.rank >= Rank.BIG:
        return Tone.GOLD
    if not telling.rank and not telling.step.runs:
        return Tone.GOOD if telling.is_good else Tone.NEUTRAL
    return Tone.GOOD if telling.is_good else Tone.BAD
