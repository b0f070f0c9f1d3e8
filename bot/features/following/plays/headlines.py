"""The first words of a post about a play."""

from typing import NamedTuple

from bot.features.following.game import game_words, play_words, season_words
from bot.features.following.game.view import GameView
from bot.features.following.plays.choice import Telling
from bot.features.following.plays.moments import Moment
from bot.ui import words
from core.game_night.milestones import Milestone, Span
from core.game_night.moments import OTHER_SWING, game_rank
from core.game_night.no_hitters import Bid, Stage
from core.game_night.ranks import Rank
from core.outcomes import Outcome, Role


class Headline(NamedTuple):
    title: str
    shout: str = ""  # In large type, if the moment is big enough.
    milestone: Milestone | None = None  # The one that the title tells of.


def headline(view: GameView, telling: Telling) -> Headline:
    step, moment = telling.step, telling.moments[0] if telling.moments else None
    best = moment.performance.milestones[0] if moment and moment.performance.milestones else None
    in_game = game_rank(step) or 0
    if telling.bid and not step.is_walk_off:
        return _bid(view, telling, telling.bid)
    # A home run says more than that it was his tenth.
    if moment and best and best.rank > max(in_game, step.play.outcome is Outcome.HOME_RUN):
        return _milestone(moment, best)
    if step.is_walk_off:
        play = play_words.whose_play(view, step, "walk-off")
        club = game_words.club(view, step.batting)
        if telling.is_good:
            return Headline(play[0].upper() + play[1:], f"{club} win!")
        return Headline(f"{club} win on {play}")
    if moment and moment.speed and in_game < Rank.NOTABLE:
        change = moment.speed.now - moment.speed.usual
        name = words.plain(moment.performance.player.name)
        return Headline(f"{name}'s fastball is {'up' if change > 0 else 'down'} {abs(change):.1f} mph")
    if moment and moment.performance.is_debut and not step.runs:
        return Headline(f"{words.plain(moment.performance.player.name)} makes his major-league debut")
    if moment and moment.swing and not (in_game or step.runs):
        return Headline(f"{words.plain(moment.performance.player.name)} is having a game that changes his outlook")
    return Headline(_by_the_score(view, telling), "What a turnaround!" if step.goes_ahead else "Tie game!")


def _by_the_score(view: GameView, telling: Telling) -> str:
    step, play = telling.step, telling.step.play
    club, pitcher = game_words.club(view, step.batting), game_words.name(view, play.pitcher_id)
    if step.ties or step.goes_ahead:
        result = "tie it" if step.ties else "take the lead"
        return f"{club} {result} on {play_words.whose_play(view, step)}"
    his = telling.moments[0].performance.role if telling.moments else None
    if his is Role.PITCHER and not step.runs:
        if play.outs == 3 and step.before.bases and -step.gain(step.batting) >= OTHER_SWING:
            return f"{pitcher} gets out of the jam"
        if play.outcome is Outcome.STRIKEOUT:
            return f"{pitcher} strikes out {game_words.name(view, play.batter_id)}"
    sentence = play_words.play_sentence(view, step)
    if not step.runs and step.gain(step.batting) >= OTHER_SWING:
        return f"{club} {'load the bases' if all(play.runners) else 'threaten'} as {sentence}"
    if not step.runs and step.play.outcome is not None and -step.gain(step.batting) >= OTHER_SWING:
        return (
            sentence + ("", " with a man on", " with two on", " with the bases loaded")[step.before.bases.bit_count()]
        )
    return f"{sentence} off {pitcher}" if his is Role.PITCHER and " hits a" in sentence else sentence


def _milestone(moment: Moment, milestone: Milestone) -> Headline:
    name, number = words.plain(moment.performance.player.name), season_words.milestone_number(milestone)
    if milestone.counted == "cycle":
        return Headline(f"{name} hits for the cycle", "The cycle!", milestone)
    if milestone.counted == "hr_and_sb":
        return Headline(f"{name} reaches {number} home runs and {number} steals", f"{number}-{number}!", milestone)
    verb = {"hr": "hits", "double": "hits", "runs": "scores", "outs_recorded": "completes"}.get(
        milestone.counted, "gets"
    )
    shout = "What a game!" if milestone.span is Span.GAME else f"No. {number:,}!"
    if record := milestone.record:
        shout = "A new record!" if milestone.number > record.total else "Record tied!"
    return Headline(f"{name} {verb} his {season_words.feat(milestone)}", shout, milestone)


def _bid(view: GameView, telling: Telling, bid: Bid) -> Headline:
    alone, feat = len(bid.pitcher_ids) == 1, "perfect game" if bid.perfect else "no-hitter"
    who = game_words.name(view, bid.pitcher_ids[0]) if alone else f"The {game_words.club(view, bid.side)}"
    batter = game_words.name(view, telling.step.play.batter_id)
    match bid.stage:
        case Stage.FINISHED:
            title = f"{who} throws a {feat}" if alone else f"{who} throw a combined {feat}"
            return Headline(title, f"{bid.outs} up, {bid.outs} down!" if bid.perfect else "No-hitter!")
        case Stage.ALIVE:
            left = 3 * view.game.innings - bid.outs
            title = f"{who} has a {feat}" if alone else f"{who} have a combined {feat}"
            return Headline(f"{title} through {bid.outs // 3}", f"{left} outs to go" if left > 0 else "Still no hits")
        case Stage.BLEMISHED:
            return Headline(f"{batter} reaches: the perfect game is over, but not the no-hitter")
    whose = f"{who}'s" if alone else "the combined"
    return Headline(f"{batter} breaks up {whose} {feat} in the {game_words.ordinal(telling.step.play.inning)}")
