"""The few facts that the demo needs: Dustin Pedroia and the league, as they stood before the 2015 season."""

from datetime import date

from bot.runtime.app import App
from core.outcomes import Line, Role
from core.people import Player, Season, SeasonLine, Team
from storage import reference

_RED_SOX = Team(111, "Boston Red Sox", "Red Sox", "BOS")
_PEDROIA = Player(456030, "Dustin Pedroia", "2B", _RED_SOX.id, "BOS", date(1983, 8, 17), last_season=2015)

# From the Lahman Baseball Database. The league's lines leave out pitchers.
_COLUMNS = ("ab", "h", "double", "triple", "hr", "walks", "ibb", "so", "hbp", "sf", "sh", "games")
_PEDROIA_LINES = {
    2012: (563, 163, 39, 3, 15, 48, 3, 60, 5, 6, 1, 141),
    2013: (641, 193, 42, 2, 9, 73, 4, 75, 3, 7, 0, 160),
    2014: (551, 153, 33, 0, 7, 51, 1, 75, 1, 6, 0, 135),
}
_LEAGUE_LINES = {
    2012: (160187, 41409, 8163, 920, 4910, 14521, 1055, 34233, 1481, 1204, 850, 0),
    2013: (161322, 41468, 8128, 762, 4640, 14469, 1018, 34688, 1519, 1209, 818, 0),
    2014: (160848, 41014, 8042, 846, 4171, 13861, 985, 35421, 1633, 1267, 781, 0),
}


async def stock_demo(app: App) -> None:
    lines = [
        SeasonLine(_PEDROIA.id, Role.HITTER, year, _line(row), team_id=_RED_SOX.id)
        for year, row in _PEDROIA_LINES.items()
    ]
    async with app.db.write() as connection:
        await reference.save_seasons(connection, [Season(2015, date(2015, 4, 5), date(2015, 10, 4))])
        await reference.save_teams(connection, [_RED_SOX])
        await reference.save_players(connection, [_PEDROIA])
        await reference.replace_season_lines(connection, lines)
        await reference.mark_changed(connection)
    await app.directory.refresh()
    # The bot adds up the league from its players, and here there is only one.
    app.directory.league_past = {year: _line(row) for year, row in _LEAGUE_LINES.items()}


def _line(row: tuple[int, ...]) -> Line:
    return Line.from_box(**dict(zip(_COLUMNS, row, strict=True)))
