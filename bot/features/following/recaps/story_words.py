"""A game's story in one sentence: who won, how, and who decided it."""

from bot.features.following.game import game_words
from bot.features.following.game.game_words import ordinal
from bot.features.following.game.play_words import whose_play
from bot.features.following.game.view import GameView
from bot.features.following.recaps.recap import Recap
from bot.ui import words
from core.game_night.moments import LATE
from core.game_night.story import Story
from core.outcomes import PlayerRole, Role

_ROUT, _COMFORTABLE, _COMEBACK = 6, 3, 3  # Runs.
_A_SCARE = 0.7  # The winner's chance fell this low, late and with the lead.


def story_sentence(recap: Recap, featured: PlayerRole | None) -> str:
    """`featured` is the player whose line comes next, and so is left out here."""
    view, story = recap.view, recap.story
    if story is None:
        return "It ended in a tie." if view.game.away_score == view.game.home_score else ""
    winner, loser = (f"the {game_words.club(view, side)}" for side in (story.winner, story.winner.other))
    if bid := story.no_hitter:
        feat = "perfect game" if bid.perfect else "no-hitter"
        pitchers = words.join([game_words.name(view, id_) for id_ in bid.pitcher_ids])
        return f"{pitchers} {'combined on' if bid.pitcher_ids[1:] else 'threw'} a {feat} against {loser}."
    return f"T{winner[1:]} {_how(recap, story, loser, featured)}."


def _how(recap: Recap, story: Story, loser: str, featured: PlayerRole | None) -> str:
    view, decider, last = recap.view, story.decider, recap.view.plays[-1]
    margin, runs_allowed = story.winner.lead(last), min(last.away_score, last.home_score)
    when = f"in the {ordinal(decider.play.inning)}"
    rally = f"came from {story.deficit} runs down to beat" if story.deficit >= _COMEBACK else "beat"
    if story.last_deficit and 0 <= decider.innings_left <= 1 and story.deficit < story.last_deficit + _COMEBACK:
        # A lead that is lost this late was the closer's or his setup man's.
        pitcher = game_words.name(view, story.lead_lost_by)
        play = whose_play(view, decider, "walk-off" if decider.is_walk_off else "")
        return f"trailed by {story.last_deficit} {when}, then got to {pitcher} and beat {loser} on {play}"
    if decider.is_walk_off:
        extra = f" {when}" * (decider.innings_left < 0)
        return f"{rally} {loser} on {whose_play(view, decider, 'walk-off')}{extra}"
    deciding = f"{whose_play(view, decider)} {when}"
    if margin == 1 and not runs_allowed:
        return f"beat {loser} with the game's only run, on {deciding}"
    if story.deficit >= _COMEBACK:
        return f"{rally} {loser}, going ahead on {deciding}"
    if margin < _ROUT and decider.innings_left <= LATE:
        return f"beat {loser} on {deciding}"
    verb = "routed" if margin >= _ROUT else "shut out" if not runs_allowed else "beat"
    verb = "held off" if story.closest_call <= _A_SCARE and verb == "beat" else verb
    hero = recap.best_of(story.winner)
    if hero and hero != featured and (margin >= _COMFORTABLE or hero[1] is Role.PITCHER):
        return f"{verb} {loser} behind {_deeds(view, hero)}"
    if margin >= _ROUT and story.big_inning[1] >= 4:
        return f"{verb} {loser}, with {story.big_inning[1]} runs in the {ordinal(story.big_inning[0])}"
    return f"{verb} {loser}, going ahead for good on {deciding}"


def _deeds(view: GameView, part: PlayerRole) -> str:
    line, name = view.lines[part].line, game_words.name(view, part[0])
    if part[1] is Role.PITCHER:
        innings = f"{line.outs_recorded // 3 or ''}{('', '⅓', '⅔')[line.outs_recorded % 3]}"
        noun = "innings" if line.outs_recorded > 3 else "inning"
        if line.runs:
            return f"{name}'s {innings} {noun} of {line.runs}-run ball"
        return f"{name}'s {innings} scoreless {noun}"
    power = "homer" if line.hr == 1 else f"{line.hr} homers" if line.hr else f"{line.hits} hits" * (line.hits > 1)
    deeds = list(filter(None, (power, f"{line.rbi} RBI" * (line.rbi > 1))))
    return f"{name}'s {words.join(deeds)}" if deeds else name
