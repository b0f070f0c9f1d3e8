"""The `/leaders` cards."""

from collections.abc import Sequence

from bot.features.leaders.leaders import MAJORS, ClubLines, Contender, TitleRace
from bot.features.projections.stat_menu import stat_menu
from bot.features.projections.summary import RANGE_NOTE
from bot.ui import words
from bot.ui.card import Button, Card, button_id
from bot.ui.charts import spec
from core.outcomes import Role
from core.outlook import project_all
from core.people import Player
from core.stats import STATS, TIME_STAT, Stat
from core.titles import needed_to_qualify

_SHOWN = 6  # In each league.
_TITLES = {"avg": "batting title", "hr": "home run title", "sb": "stolen base title", "p_so": "strikeout title"}
_COLUMNS = {
    Role.HITTER: ("pa", "hr", "r", "rbi", "sb", "avg", "ops"),
    Role.PITCHER: ("ip", "w", "sv", "p_so", "era", "whip"),
}
_HEADINGS = {"r": "R", "w": "W", "sv": "SV", "p_so": "K", "hits": "H", "doubles": "2B"}


def title_name(race: TitleRace) -> str:
    """Print "AL batting title" or "major-league lead in RBI"."""
    stat = race.stat
    if race.league == MAJORS:
        return f"major-league lead in {stat.noun}"
    if stat.key in (*_TITLES, "era", "rbi"):
        return f"{race.league} {_TITLES.get(stat.key, f'{stat.label} title')}"
    return f"{race.league} lead in {stat.noun}"


def title_rule(race: TitleRace) -> str:
    if race.stat.is_count:
        return "A tie counts for both."
    return (
        f"It takes {needed_to_qualify(race.stat.role, race.season.games)} {TIME_STAT[race.stat.role].noun} to qualify."
    )


def leaders_card(races: Sequence[TitleRace]) -> Card:
    stat, year = races[0].stat, races[0].season.year
    alt = " ".join(
        f"{race.league}: "
        + ", ".join(
            f"{each.player.name} {words.number(stat, each.projection.expected)}" for each in race.listed[:_SHOWN]
        )
        + "."
        for race in races
    )
    return Card(
        f"{'' if races[0].is_over else 'Projected '}{year} leaders: {stat.noun}",
        "\n".join(map(_favorite, races)),
        footer="" if races[0].is_over else f"{RANGE_NOTE} {title_rule(races[0])}",
        chart=spec.Chart(alt, tuple(race_table(race) for race in races)),
        buttons=(_other_side(stat, ""),),
        menus=(stat_menu(button_id("leaders", ""), [stat.role]),),
    )


def race_table(race: TitleRace, also: Player | None = None) -> spec.Table:
    """List the leaders and the favorite, and pick out one more player."""
    stat, favorite = race.stat, max(race.contenders, key=lambda each: each.chance)
    wanted = {each.player.id for each in (*race.listed[:_SHOWN], favorite)} | ({also.id} if also else set())
    shown = [each for each in race.contenders if each.player.id in wanted]
    if race.is_over:
        cells = [(_name(each.player), each.player.team, words.number(stat, each.projection.expected)) for each in shown]
        return spec.Table(race.league, (), tuple(spec.TableRow(row) for row in cells), left=2)
    begun = any(each.projection.banked.pa for each in shown)
    rows = [spec.TableRow(_cells(each, begun=begun), highlight=each.player == also) for each in shown]
    return spec.Table("", (race.league, *["Now"] * begun, "Likely", "Final", "Title"), tuple(rows))


def club_card(lines: ClubLines) -> Card:
    stat, (players, outlooks) = lines.stat, zip(*lines.players, strict=True)
    keys = _COLUMNS[stat.role]
    columns = [STATS[key] for key in (keys if stat.key in keys else (*keys[:-1], stat.key))]
    figures = [[each.expected for each in project_all(column, outlooks)] for column in columns]
    rows = [
        spec.TableRow(
            (
                _name(player),
                *(
                    spec.Words(words.number(column, value), bold=column is stat)
                    for column, value in zip(columns, row, strict=True)
                ),
            )
        )
        for player, *row in zip(players, *figures, strict=True)
    ]
    table = spec.Table("", ("", *(_HEADINGS.get(column.key, column.label) for column in columns)), tuple(rows))
    alt = ", ".join(
        f"{player.name} {words.amount(stat, view.project(stat).expected)}" for player, view in lines.players
    )
    best = outlooks[0].project(stat)
    return Card(
        f"{lines.team.club} {stat.role}s: {'final' if best.is_done else 'projected'} {lines.season.year} lines",
        f"**{words.plain(players[0].name)}** leads the club with {words.headed_for(best)}.",
        footer="Whole seasons, with every club that he has played for. /project has anyone's ranges.",
        chart=spec.Chart(f"{alt}.", (table,)),
        buttons=(_other_side(stat, lines.team.abbreviation),),
        menus=(stat_menu(button_id("leaders", lines.team.abbreviation), [stat.role]),),
    )


def _favorite(race: TitleRace) -> str:
    best = max(race.contenders, key=lambda each: each.chance)
    if race.is_over:
        winners = [f"**{words.plain(each.player.name)}**" for each in race.contenders if each.chance > 0.5]
        return f"{words.join(winners)} {'shared' if winners[1:] else 'took'} the {title_name(race)}."
    team = f" ({best.player.team})" if best.player.team else ""
    return f"**{words.plain(best.player.name)}**{team} is the favorite for the {title_name(race)}."


def _cells(contender: Contender, *, begun: bool) -> tuple[spec.Cell, ...]:
    view, stat = contender.projection, contender.projection.stat
    _, low, _, high = view.final.spread
    so_far = "" if view.so_far is None else words.number(stat, view.so_far)
    return (
        _name(contender.player),
        *[so_far] * begun,
        spec.RangeBar(low, view.expected, high, ends=(words.number(stat, low), words.number(stat, high))),
        spec.Words(words.number(stat, view.expected), bold=True),
        spec.Words(words.chance(contender.chance).replace("under ", "<").replace("over ", ">"), shade=contender.chance),
    )


def _name(player: Player) -> str:
    first, _, rest = player.name.partition(" ")
    return f"{first[0]}. {rest}" if rest else first


def _other_side(stat: Stat, team: str) -> tuple[Button, ...]:
    label, key = ("Pitchers", "era") if stat.role is Role.HITTER else ("Hitters", "hr")
    return (Button(label, button_id("leaders", team, key)),)
