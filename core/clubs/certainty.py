"""Clinches and eliminations. Nothing here rests on a simulation, and what is not proven is left open."""

import numpy as np

from core.clubs.formats import CLUBS, LEAGUES, Format, format_of
from core.clubs.seeding import SEEDED_GOALS, FinalTable, Flags, Members, reached, seeds
from core.outcomes import Floats, Ints

_FEW_GAMES = 6  # Up to this many, every way that they can end is tried.
_FEW_RIVALS = 9  # Up to this many, every set of them is tried.


def settled(beat: Ints, meetings: Ints, year: int) -> tuple[Flags, Flags]:
    """Return what each club has clinched and what it can no longer reach, each indexed [goal, club].

    `beat` is how often each club has beaten each other, and `meetings` how often they will have met.
    """
    rules = format_of(year)
    clinched, out = np.zeros((2, SEEDED_GOALS, len(CLUBS)), dtype=bool)
    for members in (Members.of(league, year) for league in LEAGUES):
        if (endings := _every_ending(beat, meetings, members, rules)) is not None:
            worst, best = endings.all(axis=2), endings.any(axis=2)
        else:
            others = ~np.eye(len(members.rows), dtype=bool)
            worst, best = _worst_and_best(beat, meetings, members, others, rules)
            # Clubs from elsewhere have no part in a tie for a division.
            neighbors = others & (members.division[:, None] == members.division)
            (_, won, _), (_, can_win, _) = _worst_and_best(beat, meetings, members, neighbors, rules)
            worst[:2] |= won
            best[1:] &= can_win
        clinched[:, members.rows], out[:, members.rows] = worst, ~best
    return clinched, out


def _worst_and_best(beat: Ints, meetings: Ints, members: Members, rivals: Flags, rules: Format) -> tuple[Flags, Flags]:
    """Return what each club gets if it loses out and all goes against it, and if it wins out and all goes its way."""
    rows, inside = members.rows, np.ix_(members.rows, members.rows)
    games = np.maximum(meetings.sum(axis=1), 1)[rows]
    fewest, most = beat.sum(axis=1)[rows], games - beat.sum(axis=0)[rows]
    between = (meetings - beat - beat.T)[inside]
    # A third club can upset a two-way tie-breaker, but not for one that took, or lost, its series with all of them.
    holds = (2 * beat > meetings)[inside] & (not rules.plays_off_ties)

    def level_with(wins: Ints, tie_settled: Flags) -> tuple[Floats, Flags]:
        """Return the wins at which each rival would tie each club, and whether every such tie goes one way."""
        level = wins[:, None] * games / games[:, None]
        return level, (tie_settled | ~rivals | (level < fewest) | (level > most)).all(axis=1, keepdims=True)

    level, wins_ties = level_with(fewest, holds)
    to_pass = np.where(wins_ties, np.floor(level) + 1, np.ceil(level))
    can_lose, sure = most - to_pass, rivals & (fewest >= to_pass)
    threats = rivals & (can_lose >= 0)
    worst = _goals(threats, members.division, members, rules)
    for club in np.flatnonzero((_goals(sure, members.division, members, rules) & ~worst).any(axis=0)):
        if (sets := _possible_sets(threats[club] & ~sure[club], can_lose[club], between)) is not None:
            worst[:, club] = _goals(sets | sure[club], members.division[club], members, rules).all(axis=1)

    level, loses_ties = level_with(most, holds.T)
    to_pass = np.where(loses_ties, np.ceil(level), np.floor(level) + 1)
    can_win, threats = to_pass - 1 - fewest, rivals & (most - between >= to_pass)
    sure = rivals & (can_win < 0)
    best = _goals(sure, members.division, members, rules)
    for club in np.flatnonzero((best & ~_goals(threats, members.division, members, rules)).any(axis=0)):
        if (sets := _possible_sets(threats[club] & ~sure[club], can_win[club], between)) is not None:
            best[:, club] = _goals(threats[club] & ~sets, members.division[club], members, rules).any(axis=1)
    return worst, best


def _possible_sets(clubs: Flags, spare: Floats, between: Ints) -> Flags | None:
    """Return the sets of these clubs that can all stay within what they have to spare, if the clubs are few.

    Each game between two of them costs one of the two. By Hall's theorem a set can, unless some part of it has more
    such games than it can spare.
    """
    if (count := int(clubs.sum())) > _FEW_RIVALS:
        return None
    codes = np.arange(2**count)
    chosen = (codes[:, None] >> np.arange(count) & 1).astype(np.float64)
    short = ((chosen @ between[np.ix_(clubs, clubs)]) * chosen).sum(axis=1) / 2 > chosen @ spare[clubs]
    for place in range(count):
        short |= short[codes & ~(1 << place)]
    sets = np.zeros((np.count_nonzero(~short), len(clubs)), dtype=bool)
    sets[:, clubs] = chosen[~short]
    return sets


def _goals(above: Flags, own_division: Ints, members: Members, rules: Format) -> Flags:
    """Return what a club gets if just the clubs in a row of `above` finish over it, indexed [goal, row]."""
    by_division = above @ np.eye(members.division.max() + 1)[members.division]
    at_home, places = by_division[np.arange(len(above)), own_division], 1 + rules.runners_up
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
