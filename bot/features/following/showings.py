"""What players did in one game, and what that did to their seasons. Nothing that happened later gets in."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property, partial

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import baseball_day
from bot.seasons.directory import Directory
from bot.seasons.records import Record, RecordBook
from core.games import Game, GameLine, Play
from core.house.facts import Outlook
from core.outcomes import Line, Role
from core.people import Player, RosterStatus
from core.projection import Projection
from core.stats import LEAD_STAT, STATS, Stat
from storage.facts import league_so_far

Part = tuple[int, Role]  # A player in one role.


@dataclass(frozen=True)
class Box:
    """A game as it is on record."""

    game: Game
    clubs: tuple[str, str]  # Away and home, as fans call them.
    plays: Sequence[Play]
    lines: Mapping[Part, GameLine]
    players: Mapping[int, Player]

    def time_of(self, play: Play | None = None) -> datetime:
        """Return when a play ended, by default the last."""
        play = play or (self.plays[-1] if self.plays else None)
        return (play and play.ended_at) or self.game.starts_at

    def day_of(self, moment: datetime) -> date:
        """Return the day on which that part of the game was played, which is later if it was suspended."""
        return max(self.game.day, baseball_day(moment))

    def parts_in(self, play: Play) -> list[Part]:
        both = ((play.batter_id, Role.HITTER), (play.pitcher_id, Role.PITCHER))
        return [part for part in both if part in self.lines]


@dataclass(frozen=True, eq=False)
class Showing:
    """One player's game, whole or through some play.

    `records` and `outlooks` are his season at the first pitch, before the play unless it was his first, and after.
    They are empty if the game does not count, or he is not projected in this role.
    """

    player: Player
    role: Role
    line: Line
    records: Sequence[Record] = ()
    outlooks: Sequence[Outlook] = ()
    earlier: Callable[[], Sequence[Outlook]] = tuple  # Gives the outlook after each of his earlier plays.

    def projections(self, stat: Stat) -> tuple[Projection, Projection]:
        """Return the house's before and after."""
        return self.outlooks[-2].project(stat), self.outlooks[-1].project(stat)

    @cached_property
    def season_line(self) -> Line | None:
        return self.records[-1].line if self.records else None


def box_of(
    directory: Directory,
    game: Game,
    plays: Sequence[Play] = (),
    lines: Sequence[GameLine] = (),
    met: Sequence[Player] = (),
) -> Box:
    """Gather a game. `met` are the feed's people, of whom a newcomer is not yet in the directory."""
    newcomers, known = {player.id: player for player in met}, directory.players
    ids = (line.player_id for line in lines)
    players = {id_: known.get(id_) or newcomers.get(id_) or Player(id_, f"Player {id_}") for id_ in ids}
    away, home = (
        team.club if (team := directory.teams.get(team_id)) else name
        for team_id, name in zip(game.team_ids, (game.away_name, game.home_name), strict=True)
    )
    in_order = sorted(lines, key=lambda line: (line.credits[0].index if line.credits else len(plays), line.player_id))
    return Box(game, (away, home), plays, {(line.player_id, line.role): line for line in in_order}, players)


def lead_stat(role: Role, key: str | None) -> Stat:
    """Return the stat that a follow leads with for hitters or for pitchers."""
    return STATS[key] if key and STATS[key].role is role else LEAD_STAT[role]


async def seasons_at(
    directory: Directory,
    book: RecordBook,
    connection: AsyncConnection,
    box: Box,
    parts: Collection[Part],
    moment: datetime,
) -> dict[Part, Record]:
    """Return the players' official seasons as they stood at a moment of the game, without the game itself."""
    game, day = box.game, box.day_of(moment)
    if not game.counts or game.season != directory.season().year:
        return {}
    # Whatever the rosters say now, he was active then, and with that club.
    wanted = [
        (structs.replace(player, status=RosterStatus.ACTIVE, team_id=box.lines[player_id, role].team_id), role)
        for player_id, role in parts
        if role in (player := box.players[player_id]).roles
    ]
    records = []
    for each in wanted:  # A whole game's seasons at once would stall the event loop.
        records += await book.load_records(connection, [each])
    if not records:
        return {}
    league = records[0].league
    if league.as_of != day:
        so_far, known_through = await league_so_far(connection, game.season, day)
        league = replace(league, as_of=day, so_far=so_far, known_through=known_through)
    return {
        (record.player.id, record.role): replace(
            record,
            league=league,
            official=tuple(_played_by(record.official, game, day, moment.timestamp())),
            team_games_left=directory.games_left(record.player.team_id, game.season, day),
        )
        for record in records
    }


def showings(
    book: RecordBook, box: Box, seasons: Mapping[Part, Record], wanted: Sequence[tuple[Part, Play | None]]
) -> list[Showing]:
    """Weigh each part's play or, for None, his whole game."""
    made = []
    for part, play in wanted:
        whole, season = box.lines[part], seasons.get(part)
        steps = [whole] if play is None else _steps(whole, play)
        showing = Showing(box.players[part[0]], part[1], steps[-1].line)
        if season:
            path = [replace(season, official=(*season.official, step)) for step in steps]
            showing = replace(showing, records=[season, *path[-2:]], earlier=partial(book.outlooks, path[:-1]))
        made.append(showing)
    views = iter(book.outlooks([record for showing in made for record in showing.records]))
    return [replace(showing, outlooks=[next(views) for _ in showing.records]) for showing in made]


def _steps(whole: GameLine, through: Play) -> list[GameLine]:
    ends = sorted({credit.ended_at for credit in whole.credits if credit.key < through.key})
    return [step for step in (*map(whole.as_of, ends), whole.through(through)) if step]


def _played_by(official: Sequence[GameLine], game: Game, day: date, moment: float) -> Iterator[GameLine]:
    for line in official:
        if line.game_id == game.id:
            continue
        if not line.credits:
            if line.is_total or (line.day, line.number) < (day, game.number):
                yield line
        elif so_far := line.as_of(moment):
            yield so_far
