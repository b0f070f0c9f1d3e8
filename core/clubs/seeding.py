"""From final standings to the postseason field, for many seasons at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.clubs.formats import ROW, Format, divisions
from core.outcomes import Floats, Ints

Flags = NDArray[np.bool_]
SEEDED_GOALS = 3  # The playoffs, the division and a bye, in the order of `Prize`.


class Members(NamedTuple):
    """One league's clubs."""

    rows: Ints  # In `CLUBS`.
    division: Ints  # 0, 1 or 2.

    @classmethod
    def of(cls, league: str, year: int) -> "Members":
        groups = divisions(year, league).values()
        return cls(*np.array([(ROW[club], number) for number, clubs in enumerate(groups) for club in clubs]).T)


class FinalTable(NamedTuple):
    """One league's standings. The last axis of `wins`, `beat` and `lots` is seasons."""

    members: Members
    wins: NDArray[np.int16]
    games: Ints
    beat: NDArray[np.int8]  # How often each club beat each other.
    meetings: Ints
    lots: NDArray[np.int16]  # The highest wins a tie that nothing else settles.


def seeds(table: FinalTable, rules: Format) -> Ints:
    """Return the clubs that qualify, as places in the league, indexed [seed, season]."""
    clubs, count = table.wins.shape
    places = np.arange(clubs, dtype=np.uint8)[:, None]
    share = 1 + table.wins / np.maximum(table.games, 1).astype(np.float32)[:, None]

    def best(eligible: Flags) -> Ints:
        shares = share * eligible
        top = shares == shares.max(axis=0)
        tied = np.flatnonzero(top.sum(axis=0, dtype=np.uint8) > 1)
        top[:, tied] = _break_ties(table, rules, top[:, tied], tied)
        return np.asarray((top * places).max(axis=0))

    def in_order(eligible: Flags, wanted: int) -> Iterator[Ints]:
        for _ in range(wanted):
            yield (club := best(eligible))
            eligible = eligible & (places != club)

    field: list[Ints] = []
    outside = np.ones((clubs, count), dtype=bool)
    groups = [(table.members.division == number)[:, None] for number in np.unique(table.members.division)]
    for _ in range(1 + rules.runners_up):
        leaders = np.any([places == best(outside & group) for group in groups], axis=0)
        field += in_order(leaders, len(groups))
        outside &= ~leaders
    return np.array([*field, *in_order(outside, rules.wild_cards)], dtype=np.int64)


def reached(field: Ints, members: Members, rules: Format) -> Flags:
    """Return who made the playoffs, won a division and got a bye, indexed [goal, place in the league, season]."""
    seeded = field.astype(np.uint8)[:, None, :] == np.arange(len(members.rows), dtype=np.uint8)[:, None]
    return np.array([seeded[:top].any(axis=0) for top in (len(field), members.division.max() + 1, rules.byes)])


def _break_ties(table: FinalTable, rules: Format, tied: Flags, seasons: Ints) -> Flags:
    """Leave one club in each column. Once a test has dropped anyone, those still tied start again from the first."""
    if not len(seasons):
        return tied
    club, column = np.nonzero(tied)
    left, undivided = tied.copy(), np.ones(len(seasons), dtype=bool)
    for score in _tests(table, rules, club, seasons[column], tied[:, column].T):
        scores = np.full(tied.shape, -1.0)
        scores[club, column] = score
        top = scores == scores.max(axis=0)
        divided = undivided & (top != tied).any(axis=0)
        left[:, divided] = top[:, divided]
        undivided &= ~divided
        if not undivided.any():
            break
    again = left.sum(axis=0) > 1
    left[:, again] = _break_ties(table, rules, left[:, again], seasons[again])
    return left


def _tests(table: FinalTable, rules: Format, club: Ints, season: Ints, rivals: Flags) -> Iterator[Floats]:
    """Score tied clubs by MLB's tie-breakers in turn. Its last, the second half's record, is left to the lots."""
    if not rules.plays_off_ties:
        won, met = table.beat[club, :, season], table.meetings[club]
        yield 1.0 * (((2 * won > met) & rivals).sum(axis=1) == rivals.sum(axis=1) - 1)  # Won every season series.
        division = table.members.division
        for opponents in (rivals, division[club, None] == division, True):
            yield (won * opponents).sum(axis=1) / np.maximum((met * opponents).sum(axis=1), 1)
    yield table.lots[club, season] + club / len(table.games)
