"""Clinches and eliminations. Nothing here rests on a simulation, and what is not proven is left open."""

import numpy as np

from core.clubs.formats import CLUBS, LEAGUES, Format, format_of
from core.clubs.seeding import SEEDED_GOALS, FinalTable, Flags, Members, reached, seeds
from core.outcomes import Ints

_FEW_GAMES = 10  # Up to this many, every way that they can end is tried.


def settled(beat: Ints, meetings: Ints, year: int) -> tuple[Flags, Flags]:
    """Return what each club has clinched and what it can no longer reach, each indexed [goal, club].

    `beat` is how often each club has beaten each other, and `meetings` how often they will have met.
    """
    rules = format_of(year)
    clinched, out = np.zeros((2, SEEDED_GOALS, len(CLUBS)), dtype=bool)
    for members in (Members.of(league, year) for league in LEAGUES):
        rows = members.rows
        ahead = _surely_ahead(beat, meetings, rows, rules)
        clinched[:, rows] = _goals(~ahead & ~np.eye(len(rows), dtype=bool), members, rules)
        out[:, rows] = ~_goals(ahead.T, members, rules)
        if (endings := _every_ending(beat, meetings, members, rules)) is not None:
            clinched[:, rows], out[:, rows] = endings.all(axis=2), ~endings.any(axis=2)
    return clinched, out


def _surely_ahead(beat: Ints, meetings: Ints, rows: Ints, rules: Format) -> Flags:
    """Return whether each club finishes above each other, even if it loses every game and the other wins them all."""
    games = np.maximum(meetings.sum(axis=1), 1)[rows]
    worst, best = beat.sum(axis=1)[rows] / games, (games - beat.sum(axis=0)[rows]) / games
    ahead = worst[:, None] > best
    if rules.plays_off_ties:
        return ahead
    # A third club can upset a two-way tie-breaker, but not for one that took, or lost, its series with all of them.
    holds = (2 * beat > meetings)[np.ix_(rows, rows)] | np.eye(len(rows), dtype=bool)
    wins_any_tie = (holds | (worst > worst[:, None]) | (best < worst[:, None])).all(axis=1)
    loses_any_tie = (holds.T | (worst > best[:, None]) | (best < best[:, None])).all(axis=1)
    ahead |= (worst[:, None] == best) & (wins_any_tie[:, None] | loses_any_tie)
    return np.asarray(ahead & ~np.eye(len(rows), dtype=bool))


def _goals(above: Flags, members: Members, rules: Format) -> Flags:
    """Return what each club gets if just the clubs in its row of `above` finish over it, indexed [goal, club]."""
    by_division = above.astype(int) @ (members.division[:, None] == np.unique(members.division))
    at_home, places = by_division[np.arange(len(above)), members.division], 1 + rules.runners_up
    wild_card = np.maximum(by_division - places, 0).sum(axis=1) < rules.wild_cards
    bye = (at_home == 0) & ((by_division > 0).sum(axis=1) < rules.byes)
    return np.array([(at_home < places) | wild_card, at_home == 0, bye])


def _every_ending(beat: Ints, meetings: Ints, members: Members, rules: Format) -> Flags | None:
    """Return the goals reached in each way that the league's games can end, if they are few."""
    rows, left = members.rows, np.triu(meetings - beat - beat.T)
    inside = np.isin(np.arange(len(CLUBS)), rows)
    left *= inside[:, None] | inside
    if left.sum() > _FEW_GAMES:
        return None
    pairs = [pair for pair in zip(*np.nonzero(left), strict=True) for _ in range(left[pair])]
    # Each ending is tried with each club holding the best lot, and with each holding the worst.
    lots = np.hstack([np.eye(len(rows), dtype=np.int16), 1 - np.eye(len(rows), dtype=np.int16)])
    results = np.arange(2 ** len(pairs))
    final = np.repeat(beat.astype(np.int8)[..., None], len(results), axis=2)
    for place, (one, other) in enumerate(pairs):
        final[one, other] += (results >> place & 1).astype(np.int8)
        final[other, one] += (1 - (results >> place & 1)).astype(np.int8)
    table = FinalTable(
        members,
        np.tile(final[rows].sum(axis=1, dtype=np.int16), lots.shape[1]),
        meetings[rows].sum(axis=1),
        np.tile(final[np.ix_(rows, rows)], lots.shape[1]),
        meetings[np.ix_(rows, rows)],
        np.repeat(lots, len(results), axis=1),
    )
    return reached(seeds(table, rules), members, rules)
