"""The `/standings` card: a division, a wild-card race or October, as one picture."""

from collections.abc import Sequence

from bot.features.teams import wording
from bot.features.teams.aims import LONG_SHOT
from bot.features.teams.wording import club_name, odds
from bot.seasons.directory import Directory
from bot.ui.card import Card, Menu, MenuOption, button_id
from bot.ui.charts import spec
from core.clubs.formats import CLUBS, LEAGUES, ROW, Prize, divisions
from core.clubs.race import PennantRace
from core.stats import Style

WILD_CARDS = {f"{league} wild card": league for league in LEAGUES}
TITLE_RACE = "World Series"
RACES = (*divisions(2013), *WILD_CARDS, TITLE_RACE)
_HEADINGS = {Prize.PLAYOFFS: "Playoffs", Prize.DIVISION: "Div.", Prize.PENNANT: "Pennant", Prize.TITLE: "Title"}
_FEWEST_CHASERS, _MOST_ROWS = 2, 12


def standings_card(directory: Directory, race: PennantRace, name: str, own: int = 0) -> Card:
    """`own` is a club to pick out."""
    if name == TITLE_RACE:
        text, table = _title_race(directory, race, own)
    elif name in WILD_CARDS:
        text, table = _wild_card(directory, race, WILD_CARDS[name], own)
    else:
        text, table = _division(directory, race, name, own)
    alt = "; ".join(" ".join(map(_spoken, row.cells)) for row in table.rows)
    others = tuple(MenuOption(other, other) for other in RACES if other != name)
    return Card(
        f"{name}, {race.morning.year}" if name != TITLE_RACE else f"Who wins the {race.morning.year} World Series?",
        text,
        footer="" if race.morning.october else "In order of projected finish. A bar is the 80% range for wins.",
        chart=spec.Chart(f"Columns: {', '.join(filter(None, table.headings))}. {alt}.", (table,)),
        menus=(Menu("Another race", button_id("race", own), others),),
    )


def _division(directory: Directory, race: PennantRace, name: str, own: int) -> tuple[str, spec.Table]:
    clubs = _by_projection(race, divisions(race.morning.year)[name])
    leader = max(clubs, key=lambda club: wording.games_ahead(race, club, clubs[0]))
    favorite = max(clubs, key=lambda club: race.chance(club, Prize.DIVISION))
    chance, who = race.chance(favorite, Prize.DIVISION), club_name(directory, favorite)
    text = f"The {who} have won it." if chance == 1 else f"The {who} are the favorites."
    return text, _table(directory, race, clubs, leader, (Prize.DIVISION, Prize.PLAYOFFS), own)


def _wild_card(directory: Directory, race: PennantRace, league: str, own: int) -> tuple[str, spec.Table]:
    rules = race.morning.rules
    ranked = [_by_projection(race, clubs) for clubs in divisions(race.morning.year, league).values()]
    places = 1 + rules.runners_up
    leaders = [club for clubs in ranked for club in clubs[:places]]
    rest = _by_projection(race, [club for clubs in ranked for club in clubs[places:]])
    shown = [
        club
        for place, club in enumerate(rest)
        if place < rules.wild_cards + _FEWEST_CHASERS or club == own or race.chance(club, Prize.PLAYOFFS) >= LONG_SHOT
    ]
    last_in = sorted(rest, key=lambda club: -wording.games_ahead(race, club, rest[0]))[rules.wild_cards - 1]
    names = ", ".join(club_name(directory, club) for club in _by_projection(race, leaders))
    whom = "division winners" if race.morning.october else "projected division winners"
    text = f"The top {rules.wild_cards} get in, after the {whom}: {names}."
    return text, _table(directory, race, shown, last_in, (Prize.PLAYOFFS,), own, cut=rules.wild_cards)


def _title_race(directory: Directory, race: PennantRace, own: int) -> tuple[str, spec.Table]:
    ranked = sorted(CLUBS, key=lambda club: (-race.chance(club, Prize.TITLE), -race.chance(club, Prize.PENNANT)))
    alive = [club for club in ranked[:_MOST_ROWS] if race.chance(club, Prize.TITLE) or race.chance(club, Prize.PENNANT)]
    if not race.morning.october:
        return "", _table(directory, race, alive, None, (Prize.PLAYOFFS, Prize.TITLE), own)
    rows, lines, told = [], [], set[int | None]()
    for club in alive:
        series = race.series(club)
        assert series is not None
        cells = (_chance_cell(chance) for chance in (series.chance, *race.odds[-2:, ROW[club]].tolist()))
        rows.append(spec.TableRow((_name(directory, club), f"{series.wins}-{series.losses}", *cells), club == own))
        if series.opponent and club not in told:
            lines.append(f"The {club_name(directory, club)} {wording.series_state(directory, series)}.")
            told.add(series.opponent)
    return "\n".join(lines), spec.Table("", ("", "Series", "To win it", "Pennant", "Title"), tuple(rows))


def _table(
    directory: Directory,
    race: PennantRace,
    clubs: Sequence[int],
    leader: int | None,
    goals: Sequence[Prize],
    own: int,
    cut: int = 0,
) -> spec.Table:
    """Games back are counted from `leader`, and the first club past the `cut` has a line above it."""
    rows, over = [], race.morning.october is not None
    for place, club in enumerate(clubs):
        outlook = race.outlook(club)
        cells: list[spec.Cell] = [_name(directory, club), wording.record(outlook)]
        if leader:
            ahead = wording.games_ahead(race, club, leader)
            cells.append("+" * (ahead > 0) + wording.games(abs(ahead)) if ahead else "–")
        if not over:
            low, high = outlook.likely_wins()
            cells += [
                spec.RangeBar(low, outlook.expected_wins, high),
                spec.Words(f"{outlook.expected_wins:.0f}", bold=True),
            ]
        cells += [_chance_cell(race.chance(club, goal)) for goal in goals]
        rows.append(spec.TableRow(tuple(cells), club == own, rule=0 < cut == place))
    headings = ("", "W-L", *["GB"] * bool(leader), *["", "Wins"] * (not over), *(_HEADINGS[goal] for goal in goals))
    return spec.Table("", headings, tuple(rows))


def _by_projection(race: PennantRace, clubs: Sequence[int]) -> list[int]:
    """Clubs that finish level are put in order by what the tie-breakers give them."""
    return sorted(clubs, key=lambda club: -race.expected_wins[ROW[club]] - 0.01 * race.odds[:2, ROW[club]].sum())


def _name(directory: Directory, club: int) -> str:
    """A chart's text is not Markdown."""
    return team.club if (team := directory.teams.get(club)) else str(club)


def _chance_cell(chance: float) -> spec.Words:
    text = odds(chance, "Yes", "–") if chance in (0, 1) else spec.written(chance, Style.CHANCE)
    return spec.Words(text, shade=float(chance), bold=chance == 1)


def _spoken(cell: spec.Cell) -> str:
    return cell if isinstance(cell, str) else cell.text if isinstance(cell, spec.Words) else ""
