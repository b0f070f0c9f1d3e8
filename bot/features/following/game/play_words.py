"""What a fan calls a play."""

from bot.features.following.game.game_words import a, name
from bot.features.following.game.view import GameView
from bot.ui import words
from core.game_night.course import Step
from core.outcomes import Outcome

_HITS = (Outcome.SINGLE, Outcome.DOUBLE, Outcome.TRIPLE)
_FREE_PASSES = (Outcome.WALK, Outcome.INTENTIONAL_WALK, Outcome.HIT_BY_PITCH, Outcome.INTERFERENCE)
_MISPLAYS = ("wild pitch", "passed ball", "balk", "error")
# By a part of MLB's code for the event, or of its description: the noun, and what the player does.
_OUTS = {
    "triple_play": ("triple play", "hits into a triple play"),
    "double_play": ("double play", "hits into a double play"),
    "field_error": ("error", "reaches on an error"),
    "fielders_choice": ("fielder's choice", "reaches on a fielder's choice"),
    "force_out": ("forceout", "hits into a forceout"),
    "grounds out": ("groundout", "grounds out"),
    "flies out": ("flyout", "flies out"),
    "lines out": ("lineout", "lines out"),
    "pops out": ("popout", "pops out"),
}
_ON_THE_BASES = {
    "stolen_base_2b": ("steal of second", "steals second"),
    "stolen_base_3b": ("steal of third", "steals third"),
    "stolen_base_home": ("steal of home", "steals home"),
    "caught_stealing": ("caught stealing", "is caught stealing"),
    "error": ("error", ""),
    "pickoff": ("pickoff", "is picked off"),
    "wild_pitch": ("wild pitch", ""),
    "passed_ball": ("passed ball", ""),
    "balk": ("balk", ""),
    "defensive_indiff": ("defensive indifference", ""),
    "out": ("out on the bases", "is out on the bases"),
}
_VERBS = {
    Outcome.STRIKEOUT: "strikes out",
    Outcome.WALK: "walks",
    Outcome.INTENTIONAL_WALK: "is walked on purpose",
    Outcome.HIT_BY_PITCH: "is hit by a pitch",
    Outcome.SINGLE: "singles",
    Outcome.DOUBLE: "doubles",
    Outcome.TRIPLE: "triples",
    Outcome.SAC_BUNT: "lays down a sacrifice bunt",
    Outcome.INTERFERENCE: "reaches on catcher's interference",
}


def play_noun(step: Step, *, counting_runs: bool = True) -> str:
    """Print "2-run homer", "RBI single" or "wild pitch"."""
    play, outcome = step.play, step.play.outcome
    if outcome is Outcome.HOME_RUN:
        if "inside-the-park" in play.description:
            return "inside-the-park homer"
        return {0: "homer", 1: "solo homer" if counting_runs else "homer", 4: "grand slam"}.get(
            step.runs, f"{step.runs}-run homer"
        )
    if outcome is None or outcome is Outcome.OUT:
        noun = _by_event(step)[0]
    else:
        noun = words.OUTCOME_NAMES[outcome].replace("hit by pitch", "hit-by-pitch")
    if not (play.rbi and counting_runs):
        return noun
    if outcome in _FREE_PASSES:
        return f"bases-loaded {noun}"
    if outcome in _HITS or noun == "groundout":
        return f"{play.rbi}-run {noun}" if play.rbi > 1 else f"RBI {noun}"
    return noun


def misplay(step: Step) -> str | None:
    """Name the fielders' mistake, if it was that which brought a run home."""
    if step.runs and step.play.outcome is Outcome.INTERFERENCE:
        return "catcher's interference"
    if not step.runs or step.play.rbi or step.play.stole:
        return None
    text = f"{step.play.event.replace('_', ' ')} {step.play.description.lower()}"
    return next(
        (noun for noun in _MISPLAYS if noun in text), None if step.play.outcome is not None else "play on the bases"
    )


def doer_id(step: Step) -> int:
    play = step.play
    return play.batter_id if play.outcome is not None else (*play.stole, *play.put_out, *play.scored, 0)[0]


def whose_play(view: GameView, step: Step, adjective: str = "") -> str:
    """Print "Rafael Devers's go-ahead double" or "a walk-off wild pitch"."""
    noun = " ".join(filter(None, (adjective, misplay(step) or play_noun(step, counting_runs=not adjective))))
    return a(noun) if misplay(step) or not doer_id(step) else f"{name(view, doer_id(step))}'s {noun}"


def play_sentence(view: GameView, step: Step) -> str:
    """Print "Rafael Devers hits a 2-run homer"."""
    play, outcome = step.play, step.play.outcome
    if (mistake := misplay(step)) and play.scored:
        return f"{words.join([name(view, id_) for id_ in play.scored])} score{'s' * (step.runs == 1)} on {a(mistake)}"
    if outcome in (Outcome.HOME_RUN, Outcome.SAC_FLY) or (outcome in _HITS and play.rbi):
        verb = f"hits {a(play_noun(step))}"
    elif outcome is Outcome.WALK and play.rbi:
        verb = "walks with the bases loaded"
    else:
        verb = _by_event(step)[1] if outcome is None or outcome is Outcome.OUT else _VERBS[outcome]
    return f"{name(view, doer_id(step))} {verb}" if verb and doer_id(step) else play_noun(step).capitalize()


def _by_event(step: Step) -> tuple[str, str]:
    play = step.play
    if play.outcome is None:
        return next((both for part, both in _ON_THE_BASES.items() if part in play.event), ("play on the bases", ""))
    text = f"{play.event} {play.description}"
    return next((both for part, both in _OUTS.items() if part in text), ("out", "is out"))
