"""Official results put straight into a test server's database, as the feed would."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import count

from core.game_lines import Credit, GameLine
from core.outcomes import Role
from core.reading.results import parse_results
from storage.facts import season_games
from storage.official import save_lines
from tests.server import PEDROIA, PORCELLO, player_row

ORTIZ, OHTANI, TROUT = 120074, 660271, 545361
QUIET = ("1B, out, K, out", "out, BB, 2B, out", "out, out, 1B, out, K")
START = "6 IP, 6 H, 2 BB, 5 K, 1 HR"


def evening_of(day):
    return datetime.combine(day, time(23), UTC)


async def add_others(server):
    await server.store(
        teams=[{"id": 108, "name": "Los Angeles Angels", "club": "Angels", "abbreviation": "LAA", "level": 1}],
        players=[
            player_row(ORTIZ, "David Ortiz", "DH"),
            player_row(TROUT, "Mike Trout", "CF", team_id=108),
            player_row(OHTANI, "Shohei Ohtani", "TWP", team_id=108),
        ],
    )


def game_line(server, player_id, day, results, *, final=True):
    typed = parse_results(results)
    seen = (server.clock.now() if day == server.app.clock.today() else evening_of(day)).timestamp()
    role = Role.PITCHER if typed.line.outs_recorded else Role.HITTER
    line = typed.line._replace(games=1, starts=int(role is Role.PITCHER))
    turns = tuple(Credit(index, outcome, seen, seen) for index, outcome in enumerate(typed.outcomes))
    team = server.app.directory.players[player_id].team_id
    about = (day.toordinal(), player_id, role, day.year, day, 1, line, final)
    return GameLine(*about, team_id=team, started_at=seen, seen_at=server.clock.now().timestamp(), credits=turns)


async def play(server, player_id, games, *, first=None, every=1, final=True):
    """Store games, by default from the day after his last, and move the clock on to the evening of the last."""
    if first is None:
        async with server.app.db.read() as connection:
            played = [game.day for game in await season_games(connection, [player_id], 2015)]
        first = max(played, default=date(2015, 4, 5)) + timedelta(days=every)
    days = [first + timedelta(days=offset) for offset, _ in zip(count(0, every), games)]
    server.clock.set(max(server.clock.now() + timedelta(seconds=1), evening_of(days[-1])))
    lines = [game_line(server, player_id, day, results, final=final) for day, results in zip(days, games, strict=True)]
    async with server.app.db.write() as connection:
        await save_lines(connection, lines)


async def play_april(server):
    """Thirty ordinary games for Pedroia, and six starts for Porcello, to May 5."""
    await play(server, PEDROIA, QUIET * 10)
    await play(server, PORCELLO, [START] * 6, every=5)
