"""The `/movers` cards."""

from collections.abc import Sequence
from datetime import date

from bot.features.movers.movers import Mover, Movers, Period
from bot.features.odds.questions import OVERALL_STAT
from bot.ui import words, workload
from bot.ui.card import Button, Card, Field, Tone, button_id
from bot.ui.charts import spec
from core.outcomes import Role
from core.people import Team
from core.stats import Stat


def movers_card(movers: Movers) -> Card:
    stat, title = movers.stat, f"{_whose(movers.team)} risers and fallers"
    if movers.behind:
        text = "The bot has yet to fetch this season's games. `/status` says whether MLB is answering; try again soon."
        return Card(title, text, buttons=_buttons(movers))
    if movers.games_from:
        text = (
            "The bot is new or was off for a while, so it has single games for these players only from "
            f"{words.day(movers.games_from)} on. "
            f"Until then, try `over:season`{'' if movers.team else ' or name a `team`'}."
        )
        return Card(title, text, buttons=_buttons(movers))
    risers, fallers = ([mover for mover in side if _shows(stat, mover)] for side in (movers.risers, movers.fallers))
    if not (movers.days and (risers or fallers)):
        why = (
            "Nobody's projection has moved enough to show"
            if movers.days
            else "No games are on record for that time yet"
        )
        return Card(title, f"{why}. `/project` shows where anyone stands.", buttons=_buttons(movers))
    when = " to ".join(dict.fromkeys(map(words.day, movers.days)))
    measure = f"Projected final {stat.label}" if stat.is_count else f"True talent: {stat.label}"
    sides = (("Risers", risers), ("Fallers", fallers))
    fields = tuple(Field(name, _rows(stat, side, with_teams=not movers.team)) for name, side in sides if side)
    moves = tuple(
        spec.Move(mover.player.name, mover.before, mover.after, mover in risers)
        for mover in (*risers, *reversed(fallers))
    )
    ends = (
        f"{words.plain(side[0].player.name)} {verb} most"
        for verb, (_, side) in zip(("rose", "fell"), sides, strict=True)
        if side
    )
    return Card(
        f"{title}, {when}",
        f"{words.join(list(ends))} in the house's projection of {stat.noun}.",
        fields,
        "From official results." + (" Lower is better, so a riser's figure falls." if stat.lower_is_better else ""),
        chart=spec.Chart(f"{measure}, before and after {when}.", (spec.MoversPanel(measure, stat.style, moves),)),
        buttons=_buttons(movers),
    )


def weekly_card(team: Team | None, stat: Stat, first: date) -> Card:
    text = (
        f"This channel gets the {_whose(team)} risers and fallers in {stat.noun} on Monday mornings in season, "
        f"from {words.day(first)}. Stop them with `/movers weekly:False`."
    )
    return Card("Weekly movers are on", text, tone=Tone.GOOD)


def weekly_stopped_card(count: int) -> Card:
    return Card("Weekly movers are off", f"Stopped {words.plural(count, 'weekly list')} in this channel.")


def _shows(stat: Stat, mover: Mover) -> bool:
    return words.number(stat, mover.before, fine=True) != words.number(stat, mover.after, fine=True)


def _whose(team: Team | None) -> str:
    return team.club if team else "MLB"


def _rows(stat: Stat, movers: Sequence[Mover], *, with_teams: bool) -> str:
    rows = []
    for player, line, before, after in movers:
        team, value = f" ({player.team})" if with_teams and player.team else "", stat.of(line)
        figure = f"{words.amount(stat, value)} in " if value is not None and stat.has_talent else ""
        did = "" if value is None else f", after {figure}{workload.played(line, stat.role)}"
        rows.append(f"**{words.plain(player.name)}**{team} {words.change(stat, before, after)}{did}")
    return "\n".join(rows)


def _buttons(movers: Movers) -> tuple[tuple[Button, ...], ...]:
    team = movers.team.abbreviation if movers.team else ""
    other = Role.PITCHER if movers.stat.role is Role.HITTER else Role.HITTER
    spans = (
        Button(span.capitalize(), button_id("movers", team, span, movers.stat.key), disabled=span is movers.span)
        for span in Period
    )
    return ((*spans, Button(f"{other.capitalize()}s", button_id("movers", team, movers.span, OVERALL_STAT[other]))),)
