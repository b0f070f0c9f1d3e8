"""The `/me` cards."""

from collections.abc import Sequence

from bot.features.contest.boards import FanRecord
from bot.features.contest.leaderboard_card import HOW_TO_ENTER, call_day, points, points_footer
from bot.ui import beliefs, words
from bot.ui.card import Button, Card, Field, button_id
from bot.ui.charts import spec
from bot.ui.page_buttons import page_buttons
from bot.ui.pages import Page
from core.batches import batched
from core.contest.calibration import FEWEST_PA, Calibration
from core.contest.scoring import MAX_CALLS_A_SEASON, MAX_LIVE_CALLS, Call, Score
from core.stats import Style

_CALLS_SHOWN = 3
_ENOUGH_TO_JUDGE = 10
_BUTTONS_IN_A_ROW = 5
_IDEAL = (0.1, 0.8, 0.1)


def fan_record_card(record: FanRecord) -> Card:
    board, place, season = record.board, record.place, record.board.contest.season
    title = f"Your {season} calls"
    if place is None:
        text = "You had no entry scored here." if board.contest.closed else f"You have no entries here. {HOW_TO_ENTER}"
        return Card(title, text, private=True)
    text = f"**{points(place.points)}** points, number {place.rank} of {len(board.places):,}."
    if not board.contest.closed:
        made = len({call.id for call in record.live} | {score.call.id for score in record.scores})
        text += f"\nEntries: {len(record.live)} of {MAX_LIVE_CALLS} live, {made} of {MAX_CALLS_A_SEASON} this season."
    extremes = {
        "Best calls": [score for score in record.scores if score.points > 0],
        "Worst calls": [score for score in reversed(record.scores) if score.points < 0],
    }
    fields = [Field(name, _scored(record, scores[:_CALLS_SHOWN])) for name, scores in extremes.items() if scores]
    fields.append(Field("Your ranges", _calibration(record.calibration)))
    buttons = ((Button("My live entries", button_id("live", season, 0)),),) if record.live else ()
    chart = _chart(record.calibration) if record.calibration else None
    return Card(title, text, tuple(fields), points_footer(board), chart=chart, buttons=buttons, private=True)


def live_calls_card(record: FanRecord, index: int) -> Card:
    season, page = record.board.contest.season, Page.of(record.live, index)
    title = f"Your {words.plural(page.total, 'live entry', 'live entries')}"
    if not page.total:
        return Card(title, HOW_TO_ENTER, private=True)
    worth = {score.call.id: f"**{points(score.points)}**" for score in record.scores}
    lines = (
        f"{_named(record, call)}, since {call_day(call.started_at)}: {worth.get(call.id, 'not scored yet')}"
        for call in page.items
    )
    ends = [
        Button(words.clip(f"End {record.players[call.player_id].name}", 40), button_id("end", season, call.id, index))
        for call in page.items
    ]
    rows = map(tuple, batched(ends, _BUTTONS_IN_A_ROW))
    footer = "An ended entry keeps its points, and a game that has begun still counts. Your prior stays."
    return Card(title, "\n".join(lines), (), footer, buttons=(*rows, *page_buttons(page, "live", season)), private=True)


def _named(record: FanRecord, call: Call) -> str:
    said = words.plain(words.clip(beliefs.said(call.stat, call.stakes.guesses), 60))
    return f"{words.plain(record.players[call.player_id].name)}, {said}"


def _scored(record: FanRecord, scores: Sequence[Score]) -> str:
    return "\n".join(f"**{points(score.points)}** {_named(record, score.call)}\n{_outcome(score)}" for score in scores)


def _outcome(score: Score) -> str:
    """Print "In 412 PA from Apr 6: 21 HR. You expected 19.2, the house 14.0."."""
    stat, results = score.call.stat, score.results
    if score.call.on_total:
        return _total_outcome(score.call)
    span = f"In {results.pa:,} {words.pa_unit(stat.role)} from {call_day(score.call.started_at)}"
    scale = results.pa if stat.is_count else 1
    fan, house = (words.number(stat, belief.mean * scale, fine=True) for belief in score.played.beliefs())
    seen = (
        words.box_line(results, stat.role)
        if (value := score.played.measure.of(results)) is None
        else words.amount(stat, value)
    )
    return f"{span}: {seen}. You expected {fan}, the house {house}."


def _total_outcome(call: Call) -> str:
    """Print "On Apr 6 the house said 14. It now says 25, with 6 so far."."""
    stakes, stat = call.total_stakes, call.stat
    then = f"On {call_day(call.started_at)} the house said {words.number(stat, stakes.house.mean)}."
    closing, is_chance = stakes.closing, stat.style is Style.CHANCE
    if closing.is_final:
        result = ("It happened" if closing.so_far else "It did not happen") if is_chance else ""
        return f"{then} {result or 'The total was ' + words.number(stat, closing.so_far)}."
    now = "It now says" if call.ended_at is None else f"When you ended it on {call_day(call.ended_at)}, it said"
    so_far = "" if is_chance else f", with {words.number(stat, closing.so_far)} so far"
    return f"{then} {now} {words.number(stat, closing.expected)}{so_far}."


def _calibration(judged: Calibration | None) -> str:
    if judged is None:
        return f"This shows if your ranges held, once a total is final or a rate has had {FEWEST_PA} PA."
    held, house = (f"{shares[1] * judged.calls:.0f}" for shares in (judged.fan, judged.house))
    text = f"Your 80% ranges held in **{held} of {words.plural(judged.calls, 'call')}**, and the house's in {house}."
    if judged.calls < _ENOUGH_TO_JUDGE:
        return f"{text} That is a small sample."
    # Two standard errors of a share of 80%.
    if abs(gap := judged.fan[1] - _IDEAL[1]) <= 0.8 / judged.calls**0.5:
        return f"{text} That is about right."
    return f"{text} You could be {'bolder' if gap > 0 else 'less sure of yourself'}."


def _chart(judged: Calibration) -> spec.Chart:
    sides = (
        ("You", spec.Ink.FAN, judged.fan),
        ("House", spec.Ink.HOUSE, judged.house),
        ("Ideal", spec.Ink.BEFORE, _IDEAL),
    )
    series = tuple(spec.BarSeries(name, ink, tuple(round(100 * s) for s in shares)) for name, ink, shares in sides)
    bars = spec.Bars("Where results landed, % of calls", Style.COUNT, ("Below range", "Inside", "Above range"), series)
    below, inside, above = series[0].heights
    alt = f"Results fell below your 80% range in {below}% of calls, inside it in {inside}% and above it in {above}%."
    return spec.Chart(alt, (bars,))
