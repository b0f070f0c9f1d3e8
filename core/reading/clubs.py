"""The many names that fans and files give each major-league club."""

import re
from functools import cache

from core.errors import Refusal
from core.reading.text import quote, unaccented

# By MLB's id: its places, its names, then MLB's, FanGraphs', Retrosheet's and others' codes. The first are its own.
_CLUBS = {
    108: ("Los Angeles|LA|Anaheim|California", "Angels|Halos", "LAA ANA"),
    109: ("Arizona", "Diamondbacks|D-backs|Snakes", "AZ ARI ARZ"),
    110: ("Baltimore", "Orioles|O's", "BAL"),
    111: ("Boston|Bos", "Red Sox|BoSox|Sox|Sawx", "BOS"),
    112: ("Chicago|Chi", "Cubs|Cubbies", "CHC CHN"),
    113: ("Cincinnati|Cincy", "Reds|Redlegs", "CIN"),
    114: ("Cleveland", "Guardians|Guards|Indians|Tribe", "CLE CLV"),
    115: ("Colorado", "Rockies|Rox", "COL"),
    116: ("Detroit", "Tigers|Tigs", "DET"),
    117: ("Houston", "Astros|Stros", "HOU"),
    118: ("Kansas City", "Royals", "KC KCR KCA KAN"),
    119: ("Los Angeles|LA", "Dodgers|Doyers", "LAD LAN"),
    120: ("Washington|DC", "Nationals|Nats", "WSH WSN WAS"),
    121: ("New York|NY", "Mets|Amazins", "NYM NYN"),
    133: ("Oakland|Sacramento|Las Vegas|Vegas", "Athletics|A's", "ATH OAK SAC"),
    134: ("Pittsburgh", "Pirates|Bucs|Buccos", "PIT"),
    135: ("San Diego", "Padres|Pads|Friars", "SD SDP SDN"),
    136: ("Seattle", "Mariners|M's", "SEA"),
    137: ("San Francisco|San Fran", "Giants", "SF SFG SFN SFO"),
    138: ("St. Louis|Saint Louis", "Cardinals|Cards|Redbirds", "STL SLN"),
    139: ("Tampa Bay|Tampa", "Rays|Devil Rays", "TB TBR TBA TBD TAM"),
    140: ("Texas", "Rangers", "TEX"),
    141: ("Toronto", "Blue Jays|Jays", "TOR"),
    142: ("Minnesota", "Twins|Twinkies", "MIN"),
    143: ("Philadelphia|Philly", "Phillies|Phils|Fightins", "PHI PHL"),
    144: ("Atlanta", "Braves|Bravos", "ATL"),
    145: ("Chicago|Chi", "White Sox|ChiSox|Sox|Pale Hose", "CWS CHW CHA"),
    146: ("Miami|Florida", "Marlins|Fish", "MIA FLA FLO"),
    147: ("New York|NY", "Yankees|Yanks|Bronx Bombers", "NYY NYA"),
    158: ("Milwaukee", "Brewers|Brew Crew", "MIL"),
}
_LISTED = 3


def club_id(text: str) -> int | None:
    """Return the club that the whole text names, or None if it names none or several."""
    clubs = clubs_called(text)
    return clubs[0] if len(clubs) == 1 else None


def clubs_called(text: str) -> list[int]:
    """Return every club that goes by the whole text: two for `Sox` or `New York`."""
    return _by_name().get(_letters(text), [])


def suggest_clubs(text: str) -> list[int]:
    """Return the clubs called this or, failing that, those with a name that begins so."""
    start = _letters(text)
    begun = {club for name, clubs in _by_name().items() if name.startswith(start) for club in clubs}
    return clubs_called(text) or sorted(begun, key=_full_name)


def find_club(text: str) -> int:
    clubs = suggest_clubs(text)
    if len(clubs) == 1:
        return clubs[0]
    if 1 < len(clubs) <= _LISTED:
        raise Refusal(f"{quote(text)} could be {' or '.join(f'`{_full_name(club)}`' for club in clubs)}.")
    raise Refusal(f"I don't know the team {quote(text)}. Try `Red Sox` or `BOS`.")


def club_names() -> list[tuple[str, str]]:
    """Return each club's place and name."""
    return [(places.split("|")[0], names.split("|")[0]) for places, names, _ in _CLUBS.values()]


def club_codes() -> dict[str, int]:
    """Return the club that each code stands for."""
    return {code: club for club, (_, _, codes) in _CLUBS.items() for code in codes.split()}


def _full_name(club: int) -> str:
    return " ".join(names.split("|")[0] for names in _CLUBS[club][:2])


@cache
def _by_name() -> dict[str, list[int]]:
    clubs: dict[str, list[int]] = {}
    for club, (places, names, codes) in _CLUBS.items():
        firsts = ["", *places.split("|"), *codes.split()]
        for name in {_letters(first + last) for first in firsts for last in ("", *names.split("|"))} - {""}:
            clubs.setdefault(name, []).append(club)
    return clubs


def _letters(text: str) -> str:
    return re.sub(r"^the |[\W_]", "", unaccented(text[:100].strip()))
