"""What each ballpark adds, from its club's games there against its games away."""

from collections.abc import Mapping, Sequence
from itertools import repeat

import numpy as np

from core.house import links
from core.house.facts import ParkSeason
from core.house.links import LINK_COUNT
from core.house.parameters import ParkParameters, ParkRecord
from core.outcomes import Floats, Ints, as_rows

NATIONAL_LEAGUE = frozenset({109, 112, 113, 115, 119, 120, 121, 134, 135, 137, 138, 143, 144, 146, 158})
# Each club's home park in 2010, and its moves since, by MLB's ids. Later moves are learnt from `ParkSeason`s.
_FIRST_HOMES = {
    108: 1, 109: 15, 110: 2, 111: 3, 112: 17, 113: 2602, 114: 5, 115: 19, 116: 2394, 117: 2392,
    118: 7, 119: 22, 120: 3309, 121: 3289, 133: 10, 134: 31, 135: 2680, 136: 680, 137: 2395, 138: 2889,
    139: 12, 140: 13, 141: 14, 142: 3312, 143: 2681, 144: 16, 145: 4, 146: 20, 147: 3313, 158: 32,
}  # fmt: skip
_MOVES = (
    (2012, 146, 4169), (2017, 144, 4705), (2020, 140, 5325), (2020, 141, 2756), (2021, 141, 14),
    (2025, 133, 2529), (2025, 139, 2523), (2026, 139, 12),
)  # fmt: skip
SEASONS_SEEN = 3  # The earlier seasons to tell the house of. Its parameters have those before.
_MEMORY = 0.75  # What a season counts for, next to the one after it.
_CARRY = 0.72  # The part of a measured effect that shows from then on: parks and weather change.


def homes(year: int, seen: Sequence[ParkSeason] = ()) -> dict[int, int]:
    """Return each club's home park that year."""
    moves = [*_MOVES, *((park.season, park.team_id, park.venue_id) for park in seen if park.venue_id)]
    return _FIRST_HOMES | {club: venue for since, club, venue in sorted(moves, key=lambda m: m[0]) if since <= year}


def pitchers_batted(year: int | Ints) -> Floats:
    return np.asarray((year < 2022) & (year != 2020), dtype=np.float64)


def learnt(records: Mapping[int, ParkRecord], seasons: Sequence[ParkSeason]) -> dict[int, ParkRecord]:
    """Add to each park's record the seasons that are newer than it."""
    found = dict(records)
    for year in sorted({park.season for park in seasons}):
        parks = [park for park in seasons if park.season == year and park.home.pa and park.away.pa]
        if not parks:
            continue
        sides = as_rows([line for park in parks for line in (park.home, park.away)])
        successes, tries = links.trials(sides.reshape(len(parks), 2, -1).swapaxes(0, 1))
        rate = (successes.sum(axis=0) + 0.5) / (tries.sum(axis=0) + 1)
        at_home, away = links.shrunken(successes, tries, rate, np.ones(1))
        weights = rate * (1 - rate) * tries.prod(axis=0) / (tries.sum(axis=0) + 1)  # 1 / the variance of the gap.
        venues = homes(year, seasons)
        for park, gap, weight in zip(parks, at_home - away, weights, strict=True):
            venue = venues.get(park.team_id, 0)
            old = found.get(venue, ParkRecord(year - 1, [0.0] * LINK_COUNT, [0.0] * LINK_COUNT))
            if old.through < year:
                kept = np.array(old.weight) * _MEMORY ** (year - old.through)
                mean = (kept * old.gap + weight * gap) / (kept + weight + 1e-9)
                found[venue] = ParkRecord(year, mean.tolist(), (kept + weight).tolist())
    return found


class Parks:
    """The parks as they stand in `year`. A new one starts out neutral."""

    def __init__(self, parameters: ParkParameters, year: int, seen: Sequence[ParkSeason], years_back: int) -> None:
        records, variance = learnt(parameters.records, seen), np.array(parameters.variance)
        effects = {}
        for venue, record in records.items():
            # A record that has not been kept up is worth less, but a park stays much the same.
            weight = np.array(record.weight) * 0.9 ** max(year - 1 - record.through, 0)
            effects[venue] = _CARRY * np.array(record.gap) * variance * weight / (variance * weight + 1)
        self._rows: dict[int | None, int] = {club: row for row, club in enumerate(_FIRST_HOMES, start=1)}
        added = np.zeros((years_back + 1, len(self._rows) + 1, LINK_COUNT))  # [years back, club, link]
        for back in range(years_back + 1):
            venues = homes(year - back, seen)
            added[back, 1:] = [effects.get(venues[club], np.zeros(LINK_COUNT)) for club in _FIRST_HOMES]
        added[:, 1:] -= added[:, 1:].mean(axis=1, keepdims=True)
        national = [0.0, *(club in NATIONAL_LEAGUE for club in _FIRST_HOMES)]
        batted = pitchers_batted(year - np.arange(years_back + 1))
        pitchers_batting = np.multiply.outer(np.outer(batted, national), parameters.pitchers_batting)
        self._table = np.reshape([added, pitchers_batting], (2, -1, LINK_COUNT))

    def at(self, clubs: Sequence[int | None], starting: Floats, back: int | Ints = 0, share: float = 1.0) -> Floats:
        """Return what each club's park added to the log odds `back` years ago. An unknown park adds nothing.

        `starting` is the share of games started as the pitcher. Starters alone used to face other pitchers.
        """
        rows = np.fromiter(map(self._rows.get, clubs, repeat(0)), np.int64) + back * (len(self._rows) + 1)
        effects, pitchers_batting = self._table.take(rows, axis=1)
        return np.asarray(share * effects + pitchers_batting * starting[:, None])

    def schedules(self, clubs: Sequence[int | None], starting: Floats, back: int | Ints = 0) -> Floats:
        """Return what each club's schedule adds: half of it is at home, and nearly all of it in its own league."""
        return self.at(clubs, starting, back, share=0.5)
