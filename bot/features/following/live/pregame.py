"""What is at stake before the first pitch: the starters, the marks in reach, and the priors with most riding on it."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.features.following.game.fan_moves import Share, load_shares
from bot.features.following.game.performances import Performances, SeasonSoFar
from bot.features.following.game.view import GameView
from bot.seasons.directory import Directory
from bot.seasons.record_book import RecordBook
from core.game_night.course import Side
from core.game_night.milestones import Milestone, Span, in_reach
from core.outcomes import Line, PlayerRole, Role
from core.people import Level, Player, RosterStatus
from core.priors import Prior

_REGULARS = 9
_BOLD = 0.5  # How far from the house a prior must be to have anything riding, in units of a good projection's error.


class InReach(NamedTuple):
    player: Player
    milestone: Milestone
    needed: int


class Riding(NamedTuple):
    fan: str
    prior: Prior
    player: Player
    house: float  # What the house expects of the same stat.
    gap: float


@dataclass(frozen=True)
class Pregame:
    starters: Mapping[int, Line]  # Their seasons so far.
    in_reach: Mapping[Side, Sequence[InReach]]  # The rarest first.
    riding: Mapping[tuple[Side, int], Sequence[Riding]]  # By side and server, the boldest first.


async def pregame_of(
    performances: Performances,
    connection: AsyncConnection,
    view: GameView,
    sides: Collection[Side],
    scope_ids: Collection[int],
) -> Pregame:
    game = view.game
    starters = [(id_, Role.PITCHER) for id_ in (game.away_starter_id, game.home_starter_id) if id_]
    playing = {side: _likely_to_play(performances.directory, view, side) for side in sides}
    everyone = {*starters, *(part for parts in playing.values() for part in parts)}
    seasons = await performances.seasons_at(connection, view, everyone, game.starts_at)
    marks, riding = {}, defaultdict(list)
    for side, parts in playing.items():
        known = {part: seasons[part] for part in parts if part in seasons}
        found = (each for season in known.values() for each in _marks(season))
        marks[side] = sorted(found, key=lambda each: (-each.milestone.rank, each.needed))
        shares = await load_shares(connection, known, game.season, scope_ids, game.starts_at.timestamp())
        for part in known.keys() & shares.keys():
            for scope_id, each in await asyncio.to_thread(_riding, performances.book, known[part], shares[part]):
                riding[side, scope_id].append(each)
    return Pregame(
        {part[0]: seasons[part].record.line for part in starters if part in seasons},
        marks,
        {key: sorted(each, key=lambda one: (-one.gap, one.prior.id)) for key, each in riding.items()},
    )


def _likely_to_play(directory: Directory, view: GameView, side: Side) -> list[PlayerRole]:
    game = view.game
    lineup = (game.away_lineup, game.home_lineup)[side]
    if not lineup:
        club = (each for each in directory.players.values() if each.team_id == game.team_ids[side])
        fit = (each for each in club if each.status in (RosterStatus.ACTIVE, RosterStatus.UNKNOWN))
        hitters = (each for each in fit if Role.HITTER in each.roles and each.level is Level.MAJORS)
        regulars = sorted(hitters, key=lambda each: (-each.last_season, -each.prominence))[:_REGULARS]
        lineup = tuple(each.id for each in regulars)
    starter = (game.away_starter_id, game.home_starter_id)[side]
    return [(id_, Role.HITTER) for id_ in lineup] + [(starter, Role.PITCHER)] * bool(starter)


def _marks(season: SeasonSoFar) -> list[InReach]:
    record = season.record
    lines = {Span.SEASON: record.line} | ({Span.CAREER: season.career.plus(record.line)} if season.career else {})
    return [InReach(record.player, *each) for span, line in lines.items() for each in in_reach(span, record.role, line)]


def _riding(book: RecordBook, season: SeasonSoFar, shared: Sequence[Share]) -> list[tuple[int, Riding]]:
    """A game moves a prior's standing against the house in proportion to how far apart the two are."""
    [outlook], found = book.outlooks([season.record]), []
    for scope_id, prior, fan in shared:
        house, guesses = outlook.project(prior.stat), prior.terms.guesses
        said = sum(guess.weight * (guess.value + (guess.high or guess.value)) / 2 for guess in guesses)
        gap = abs(said - house.expected) / prior.stat.yardstick
        if gap >= _BOLD and not prior.terms.season_pa:
            found.append((scope_id, Riding(fan, prior, season.record.player, house.expected, gap)))
    return found
