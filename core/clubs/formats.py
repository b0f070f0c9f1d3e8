"""Who is in which division, and each year's rules for October. A new format is one more row of `FORMATS`."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias

# A seed, counted from 1, or a series between the winners of two brackets.
Bracket: TypeAlias = "int | tuple[Bracket, Bracket]"

_HOUSTON = 117
_DIVISIONS: dict[str, tuple[int, ...]] = {
    "AL East": (110, 111, 139, 141, 147),
    "AL Central": (114, 116, 118, 142, 145),
    "AL West": (108, _HOUSTON, 133, 136, 140),
    "NL East": (120, 121, 143, 144, 146),
    "NL Central": (112, 113, 134, 138, 158),
    "NL West": (109, 115, 119, 135, 137),
}
LEAGUES = ("AL", "NL")
CLUBS = tuple(sorted(club for clubs in _DIVISIONS.values() for club in clubs))  # MLB's team ids.
ROW = {club: row for row, club in enumerate(CLUBS)}  # A club's place in every array of clubs.


class Prize(StrEnum):
    PLAYOFFS = "playoffs"
    DIVISION = "division"
    BYE = "bye"
    PENNANT = "pennant"
    TITLE = "title"


class Round(NamedTuple):
    name: str
    hosts: str  # Where each game is, for the better seed: H at home, A away, N on neutral ground.

    @property
    def wins_needed(self) -> int:
        return len(self.hosts) // 2 + 1


class Format(NamedTuple):
    """One league's half of the postseason. Division winners are seeded first, then runners-up, then wild cards."""

    wild_cards: int
    bracket: Bracket
    rounds: tuple[Round, ...]  # From the World Series back.
    byes: int = 0  # Counted only where a division winner may miss one.
    runners_up: bool = False  # Whether second place in a division qualifies.
    plays_off_ties: bool = False  # Whether a tie is settled by an extra game instead of by the season's results.


_ROUNDS = (Round("World Series", "HHAAAHH"), Round("Championship Series", "HHAAAHH"), Round("Division Series", "HHAAH"))
_WILD_CARD_SERIES = Round("Wild Card Series", "HHH")
_NEUTRAL_ROUNDS = tuple(Round(name, "N" * len(hosts)) for name, hosts in _ROUNDS)
_TEN_CLUBS = Format(2, ((1, (4, 5)), (2, 3)), (*_ROUNDS, Round("Wild Card Game", "H")), plays_off_ties=True)
FORMATS = {  # By first season.
    1995: Format(1, ((1, 4), (2, 3)), _ROUNDS, plays_off_ties=True),
    2012: _TEN_CLUBS,
    2020: Format(2, (((1, 8), (4, 5)), ((2, 7), (3, 6))), (*_NEUTRAL_ROUNDS, _WILD_CARD_SERIES), runners_up=True),
    2021: _TEN_CLUBS,
    2022: Format(3, ((1, (4, 5)), (2, (3, 6))), (*_ROUNDS, _WILD_CARD_SERIES), byes=2),
}


def format_of(year: int) -> Format:
    return FORMATS[max((first for first in FORMATS if first <= year), default=min(FORMATS))]


def divisions(year: int, league: str = "") -> dict[str, tuple[int, ...]]:
    """Return each division's clubs, in one league or in both."""
    found = dict(_DIVISIONS)
    if year < 2013:
        found["AL West"] = tuple(club for club in found["AL West"] if club != _HOUSTON)
        found["NL Central"] += (_HOUSTON,)
    return {name: clubs for name, clubs in found.items() if name.startswith(league)}


def division_of(club: int, year: int) -> str:
    return next(name for name, clubs in divisions(year).items() if club in clubs)
