"""The `/odds` card for several marks at once."""

from bot.features.odds.cards import chance_line, goal, long_odds
from bot.features.odds.questions import JointOdds, season_is_over
from bot.features.projections.summary import HOUSE_NOTE, RANGE_NOTE, so_far, status_note
from bot.ui import words
from bot.ui.card import Card, Field, Tone
from bot.ui.charts import spec
from core.odds import chance_of, settled


def joint_card(odds: JointOdds) -> Card:
    projections, marks = odds.projections, odds.marks
    record, over = projections.record, season_is_over(projections.record)
    title = f"{words.plain(record.player.name)}: {words.join([goal(mark) for mark in marks])} in {record.season}?"
    season = (Field(f"{record.season} so far", so_far(record, projections.stat)),)
    reached = [settled(mark, record.figure(mark.stat), season_over=over) for mark in marks]
    if False in reached:
        return Card(title, "**Not this season.**", season, projections.caveat, Tone.BAD)
    if all(reached):
        return Card(title, "**Done.**", season, projections.caveat, Tone.GOOD)
    rows, alts = [], []
    for mark, done in zip(marks, reached, strict=True):
        stat, view = mark.stat, projections.outlook.project(mark.stat)
        (_, low, _, high), chance = view.final.spread, chance_of(mark, view)
        # Each row's scale has its mark in the middle.
        reach = max(abs(high - mark.threshold), abs(mark.threshold - low), stat.step)
        ends = (words.number(stat, low), words.number(stat, high))
        bar = spec.RangeBar(low, view.expected, high, scale=(mark.threshold - reach, mark.threshold + reach), ends=ends)
        alone = "done" if done else words.chance(chance)
        rows.append(spec.TableRow((goal(mark), bar, spec.Words(alone, shade=chance))))
        alts.append(f"{goal(mark)} alone: {'done' if done else long_odds(chance)}.")
    return Card(
        title,
        "\n".join(filter(None, (chance_line(odds.chance, odds.opening), status_note(projections)))),
        season,
        " ".join(filter(None, (HOUSE_NOTE, RANGE_NOTE, projections.caveat))),
        chart=spec.Chart(" ".join(alts), (spec.Table("", ("Mark", "Likely finish", "Alone"), tuple(rows)),)),
    )
