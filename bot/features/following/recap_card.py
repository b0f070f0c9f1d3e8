"""The post about a finished game."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import structs

from bot.features.following import game_cards
from bot.features.following.play_card import fan_row, shift
from bot.features.following.recaps import Recap, Rows
from bot.features.following.showings import Box, Showing
from bot.features.projections.summary import RANGE_NOTE
from bot.features.prospects.valuation_card import odds_line
from bot.ui import words
from bot.ui.beliefs import chart_style
from bot.ui.card import Card, Field, Tone
from bot.ui.charts import spec
from core.outcomes import Line, Role
from core.people import Level
from core.prospects.record import LADDER
from core.stats import STATS, Stat

_FIELD_LIMIT = 1024
_CHARTED = {Role.HITTER: 6, Role.PITCHER: 3}
_USUAL_ENDINGS = ("", "Final", "Game Over")
_FARM_STATS = {Role.HITTER: ("avg", "obp", "slg", "hr"), Role.PITCHER: ("p_k", "p_bb", "p_hr")}


def recap_title(box: Box) -> str:
    return game_cards.marked(box.game, f"Final: {game_cards.score(box, box.game)}")


def recap_card(recap: Recap, rows: Rows, *, corrected: bool = False) -> Card:
    """Show what is the same in every server."""
    box = recap.box
    shown = [(recap.showings[part], stat) for part, stat in rows]
    projected = [(showing, stat) for showing, stat in shown if showing.records]
    sections = defaultdict(list)
    for (part, _), (showing, stat) in zip(rows, shown, strict=True):
        sections[box.lines[part].team_id == box.game.home_id, showing.role].append(_row(showing, stat))
    fields = (
        field
        for (home, role), lines in sorted(sections.items())
        for field in _fields(
            f"{words.plain(box.clubs[home])} {'hitting' if role is Role.HITTER else 'pitching'}", lines
        )
    )
    notes = [
        "Corrected after a scoring change." * corrected,
        f"Each arrow is the projected final line, before and after this game. {RANGE_NOTE}" * bool(projected),
        game_cards.counting_note(box.game),
    ]
    return Card(
        recap_title(box),
        "\n".join(filter(None, (_setting(box), _biggest_mover(projected)))),
        tuple(fields),
        " ".join(filter(None, notes)),
        _tone(box, {home for home, _ in sections}),
        _chart(projected),
    )


def for_server(card: Card, recap: Recap, rows: Rows, scope_id: int) -> Card:
    """Add what depends on the server: its fans' priors, and its rankings of prospects."""
    fields = list(_prospects(recap, rows, scope_id)) if recap.farm else []
    if gainers := recap.gainers(scope_id, rows):
        lines = (f"{fan_row(move)}. It made this game {move.edge:.1f}× as likely as the house did." for move in gainers)
        fields.append(Field("Priors that gained", "\n".join(lines)))
    return structs.replace(card, fields=(*card.fields, *fields)) if fields else card


def _setting(box: Box) -> str:
    innings = box.plays[-1].inning if box.plays else 9
    details = [game_cards.matchup(box), f"{innings} innings" * (innings != 9)]
    details += [box.game.detail] * (box.game.detail not in _USUAL_ENDINGS)
    return words.plain(" · ".join(filter(None, details)))


def _row(showing: Showing, stat: Stat) -> str:
    row = f"**{words.plain(showing.player.name)}** {words.box_line(showing.line, showing.role)}"
    return f"{row} · {shift(showing, stat)}" if showing.records else row


def _fields(name: str, lines: Sequence[str]) -> Iterator[Field]:
    """Spread the lines over as many fields as Discord needs."""
    text = ""
    for line in lines:
        if len(text) + len(line) >= _FIELD_LIMIT:
            yield Field(name, text.rstrip())
            name, text = f"{name.removesuffix(', continued')}, continued", ""
        text += f"{line}\n"
    yield Field(name, text.rstrip())


def _change(entry: tuple[Showing, Stat]) -> float:
    before, after = entry[0].projections(entry[1])
    return after.expected - before.expected


def _by_stat(projected: Sequence[tuple[Showing, Stat]]) -> list[list[tuple[Showing, Stat]]]:
    """Return the hitters and then the pitchers, each in the stat that most of them are shown in, biggest move first."""
    groups = defaultdict(list)
    for entry in sorted(projected, key=lambda entry: -abs(_change(entry))):
        groups[entry[1]].append(entry)
    of_role = ([group for stat, group in groups.items() if stat.role is role] for role in Role)
    return [max(each, key=len) for each in of_role if each]


def _biggest_mover(projected: Sequence[tuple[Showing, Stat]]) -> str:
    if not projected:
        return ""
    showing, stat = _by_stat(projected)[0][0]
    name, now = words.plain(showing.player.name), showing.projections(stat)[1]
    opening = f"Biggest mover: **{name}**, now" if len(projected) > 1 else f"**{name}** is now"
    return f"{opening} headed for {words.headed_for(now)}."


def _chart(projected: Sequence[tuple[Showing, Stat]]) -> spec.Chart | None:
    panels = []
    for group in _by_stat(projected):
        stat = group[0][1]
        sign = -1 if stat.lower_is_better else 1
        moves = []
        for entry in sorted(group[: _CHARTED[stat.role]], key=lambda entry: -sign * _change(entry)):
            before, after = entry[0].projections(stat)
            moves.append(spec.Move(entry[0].player.name, before.expected, after.expected, sign * _change(entry) >= 0))
        title = f"{'Hitters' if stat.role is Role.HITTER else 'Pitchers'}: projected final {stat.label}"
        panels.append(spec.Movers(title, chart_style(stat), tuple(moves)))
    return spec.Chart("The projections that this game moved most, before and after.", tuple(panels)) if panels else None


def _tone(box: Box, sides: set[bool]) -> Tone:
    """Colour a recap by the result, if it is about one side."""
    lead = box.game.home_score - box.game.away_score
    if len(sides) != 1 or not lead:
        return Tone.NEUTRAL
    return Tone.GOOD if (lead > 0) in sides else Tone.BAD


def _prospects(recap: Recap, rows: Rows, scope_id: int) -> Iterator[Field]:
    for part, _ in rows:
        if not (farm := recap.farm.get(part)):
            continue
        lines = [_season_at(recap.box.game.level, part[1], farm.season)] if farm.season and farm.season.pa else []
        if odds := farm.odds_in(scope_id):
            then, now = (words.chance(each.everyday + each.star) for each in odds)
            chance = now if then == now else f"{then} → {now}"
            lines += [f"Everyday player or better: **{chance}**", odds_line(odds[1])]
        if lines:
            yield Field(words.plain(recap.showings[part].player.name), "\n".join(lines))


def _season_at(level: Level, role: Role, line: Line) -> str:
    stats = (STATS[key] for key in _FARM_STATS[role])
    values = ", ".join(words.amount(stat, value) for stat in stats if (value := stat.of(line)) is not None)
    return f"{LADDER[level].name} this season: {values} in {line.pa} {words.turns(role)}"
