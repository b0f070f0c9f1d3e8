"""The recap's picture: how the game swung, and the few projections that it really moved."""

from collections import Counter
from collections.abc import Sequence

from bot.features.following.game import game_words, play_words, season_words
from bot.features.following.game.performances import Performance
from bot.features.following.game.view import GameView
from bot.ui.charts import spec
from core.game_night.course import Side, Step
from core.outcomes import Outcome
from core.shifts import Shift

REAL_MOVE = 0.12  # In units of a good projection's error: under half of what a home run does.
_MOVERS = 4
_MARKED_SWING = 0.12
_APART = 2.5  # Innings between two labels.


def recap_chart(view: GameView, side: Side, shifts: Sequence[tuple[Performance, Shift]]) -> spec.Chart | None:
    panels: list[spec.Panel] = []
    # Plays that were stored without their outs and runners would give a false graph.
    if view.has_every_play and all(play.before for play in view.plays):
        panels.append(_win_probability(view, side))
    moved = sorted((each for each in shifts if abs(each[1].size) >= REAL_MOVE), key=lambda each: -abs(each[1].size))
    if shown := sorted(moved[:_MOVERS], key=lambda each: -each[1].size):
        panels.append(spec.Table("Season projections that moved", (), tuple(_row(*each) for each in shown)))
    alt = f"The {view.teams[side].club}' chance of winning, play by play. " + " ".join(
        f"{his.player.name}: {season_words.shift_arrow(shift)}." for his, shift in shown
    )
    return spec.Chart(alt.strip(), tuple(panels)) if panels else None


def _row(his: Performance, shift: Shift) -> spec.TableRow:
    change = spec.Words(season_words.shift_arrow(shift), better=shift.size > 0)
    return spec.TableRow((game_words.surname(his.player.name), spec.Arrow(shift.size), change))


def _win_probability(view: GameView, side: Side) -> spec.WinGraph:
    steps, game = view.steps, view.game
    halves = [2 * step.play.inning - 1 - step.play.top for step in steps]
    plays_in, seen, innings = Counter(halves), Counter[int](), [0.0]
    for half in halves:
        seen[half] += 1
        innings.append((half + seen[half] / plays_in[half]) / 2)
    chances = [side.chance(chance) for chance in (steps[0].chance_before, *(step.chance_after for step in steps))]
    if lead := side.lead(steps[-1].play):
        chances[-1] = float(lead > 0)  # Rain can end a game that was still in doubt.
    marked: list[int] = []
    for place in sorted(range(len(steps)), key=lambda place: -abs(steps[place].gain(side))):
        is_clear = all(abs(innings[place + 1] - innings[other + 1]) >= _APART for other in marked)
        if steps[place].runs and abs(steps[place].gain(side)) >= _MARKED_SWING and is_clear and len(marked) < 2:
            marked.append(place)
    top, bottom = (view.teams[each].abbreviation or view.teams[each].club[:3].upper() for each in (side, side.other))
    marks = tuple(spec.Marker(place + 1, _label(view, steps[place])) for place in sorted(marked))
    return spec.WinGraph("Win chance", top, bottom, tuple(innings), tuple(chances), marks, game.innings)


def _label(view: GameView, step: Step) -> str:
    if (mistake := play_words.misplay(step)) or not play_words.doer_id(step):
        return (mistake or play_words.play_noun(step)).capitalize()
    noun = "HR" if step.play.outcome is Outcome.HOME_RUN else play_words.play_noun(step, counting_runs=False)
    return f"{game_words.surname(view.player(play_words.doer_id(step)).name)} {noun}"
