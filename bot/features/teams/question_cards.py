"""The cards of `/odds` and `/whatif` on a club."""

from collections.abc import Sequence

from bot.features.teams import wording
from bot.features.teams.aims import LONG_SHOT
from bot.features.teams.team_card import odds_track
from bot.features.teams.wording import odds
from bot.ui import beliefs, words
from bot.ui.card import Button, Card, Field, Tone, button_id
from bot.ui.charts import spec
from core.clubs.outlook import ClubOutlook
from core.odds import chance_of
from core.priors import Prior
from core.reading.marks import Mark
from core.reading.stretches import Stretch
from core.stats import Style

_BARELY = 1e-6


def club_chance(mark: Mark, outlook: ClubOutlook) -> float:
    """Return the chance of a mark, which is 0 or 1 only when that is certain."""
    forecast = outlook.project(mark.stat)
    ends = (forecast.totals.banked, forecast.most)
    worst, best = (end >= mark.threshold if mark.at_least else end <= mark.threshold for end in ends)
    return float(best) if worst == best else min(max(chance_of(mark, forecast), _BARELY), 1 - _BARELY)


def what_it_takes(mark: Mark, now: ClubOutlook) -> str:
    if mark.stat.key != "wins":
        return f"At {wording.record(now)}, they are headed for {wording.headed_for(now)}." if now.games_left else ""
    more = int(mark.threshold) - now.wins
    rest = f"{more}-{now.games_left - more} or {'better' if mark.at_least else 'worse'}"
    return f"At {wording.record(now)}, that takes {rest} from here. They are headed for {wording.headed_for(now)}."


def club_odds_chart(name: str, path: Sequence[ClubOutlook], mark: Mark) -> spec.Chart | None:
    if len(path) == 1:
        return None
    track = odds_track("", spec.Ink.HOUSE, path, [club_chance(mark, each) for each in path])
    alt = f"The chance that the {name} {wording.deed(mark, path[-1])}. It began at {odds(track.values[0])}."
    return spec.Chart(alt, (spec.Timeline(f"Chance to {wording.deed(mark, path[-1])}", Style.CHANCE, (track,)),))


def club_odds_card(
    name: str, path: Sequence[ClubOutlook], mark: Mark, prior: Prior | None, fan: str, *, can_chase: bool
) -> Card:
    now, chart = path[-1], club_odds_chart(name, path, mark)
    title, chance, start = (
        f"Will the {name} {wording.deed(mark, path[-1])}?",
        club_chance(mark, now),
        club_chance(mark, path[0]),
    )
    if chance in (0, 1):
        text = f"**{'Yes: that is settled' if chance else 'Not this season'}.** They are {wording.record(now)}."
        return Card(title, text, tone=Tone.GOOD if chance == mark.at_least else Tone.BAD, chart=chart)
    text = f"The house makes it **{odds(chance)}**"
    if odds(start) != odds(chance):
        when = f"on {words.day(path[0].day)}" if path[0].wins + path[0].losses else "on Opening Day"
        text += f", {'up' if chance > start else 'down'} from {odds(start)} {when}"
    fields = []
    if prior:
        theirs = words.chance(chance_of(mark, prior.reweigh(now.project(mark.stat))))
        saved = f"Chance: **{theirs}**\nSaved by {words.printed_name(fan)}"
        fields.append(Field(words.plain(f"Prior: {beliefs.stated(prior)}"), saved))
    chase = button_id("chase", now.team_id, mark.stat.key, mark.threshold, int(mark.at_least))
    buttons = ((Button("Follow this chase", chase),),) if can_chase else ()
    footer = wording.RANGE_NOTE if now.games_left else ""
    return Card(title, f"{text}.\n{what_it_takes(mark, now)}", tuple(fields), footer, chart=chart, buttons=buttons)


def stretch_card(name: str, stretch: Stretch, before: ClubOutlook, after: ClubOutlook, mark: Mark | None) -> Card:
    rows = {}
    if mark:
        rows[f"Chance to {wording.deed(mark, before)}"] = club_chance(mark, before), club_chance(mark, after)
    chances = {"playoffs": "Playoffs", "division": "Division", "title": "World Series"}
    for key, label in chances.items():
        old, new = getattr(before, key), getattr(after, key)
        if max(old, new) >= LONG_SHOT and min(old, new) < 1 and not (mark and mark.stat.key == key):
            rows[label] = old, new
    lines = [f"{label}: {_change(*pair)}" for label, pair in rows.items()]
    if before.games_left:
        lines.append(f"Projected wins: {before.expected_wins:.0f} → **{after.expected_wins:.0f}**")
        lines.append(f"They would be {wording.record(after)}.")
    views = (("As it stands", spec.Ink.BEFORE), ("What if", spec.Ink.OTHER))
    bars = tuple(
        spec.BarSeries(*view, heights) for view, heights in zip(views, zip(*rows.values(), strict=True), strict=False)
    )
    groups = tuple(
        label.removeprefix("Chance to ").capitalize() if mark and not place else label
        for place, label in enumerate(rows)
    )
    panel = spec.Bars("Odds", Style.CHANCE, groups, bars)
    return Card(
        f"What if the {name} {_going(stretch)}?",
        "\n".join(lines),
        footer="Imagined: nothing was saved.",
        tone=Tone.GOOD if (after.expected_wins, after.title) >= (before.expected_wins, before.title) else Tone.BAD,
        chart=spec.Chart(f"The {words.possessive(name)} odds before and after.", (panel,)) if rows else None,
    )


def _change(old: float, new: float) -> str:
    before, after = odds(old, "certain", "out"), odds(new, "certain", "out")
    return f"still {after}" if before == after else f"{before} → **{after}**"


def _going(stretch: Stretch) -> str:
    if stretch.wins and stretch.losses:
        return f"go {stretch.wins}-{stretch.losses}"
    count = stretch.wins or stretch.losses
    return f"{'win' if stretch.wins else 'lose'} their next {'game' if count == 1 else count}"
