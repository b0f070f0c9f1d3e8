"""Finding players by name, however it is typed."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA, JaroWinkler

from core.errors import Refusal
from core.people import Level, Player
from core.reading.clubs import club_id, clubs_called, suggest_clubs
from core.reading.text import quote, unaccented

_MAX_LENGTH = 100
_MAX_WORDS = 6
_LISTED = 5
_ALIKE = 0.84  # The least Jaro-Winkler similarity that passes for a typo.
_SUFFIXES = frozenset(("jr", "sr", "ii", "iii", "iv", "junior"))
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "'": "", "’": "", ".": ""})
_MOST_DETAILS = 5  # Words: "of the Los Angeles Dodgers".
# What fans call a few stars, whatever MLB has on file.
_NICKNAMES = {
    "Vladimir Guerrero Jr.": "Vladdy|Vladdy Jr|Vlad|Vladito",
    "Julio Rodríguez": "J-Rod",
    "José Ramírez": "J-Ram",
    "Rafael Devers": "Raffy",
    "Shohei Ohtani": "Shotime",
    "Paul Goldschmidt": "Goldy",
    "Pete Alonso": "Polar Bear",
    "Cal Raleigh": "Big Dumper",
    "Cody Bellinger": "Belli",
    "Andrew McCutchen": "Cutch",
    "Miguel Cabrera": "Miggy",
    "David Ortiz": "Big Papi|Papi",
}
_POSITIONS = {
    "P TWP": "pitcher pitching sp rp rhp lhp starter reliever closer",
    "C": "catcher",
    "SS": "shortstop",
    "LF CF RF OF": "of outfielder",
    "1B 2B 3B SS IF": "if inf infielder",
    "C 1B 2B 3B SS IF LF CF RF OF DH TWP": "hitter batter",
}


def name_words(name: str) -> tuple[list[str], str]:
    """Return a name's words, first name first and without accents or case, and its suffix."""
    plain = unaccented(name[:_MAX_LENGTH])
    last, _, first = plain.translate(_UNACCENTED).partition(",")
    words = re.findall(r"[^\W_]+", f"{first} {last}") or plain.split()
    kept = [word for word in words if word not in _SUFFIXES]
    # "Junior" is also a first name.
    if not kept or (words[0] == "junior" and len(kept) == 1):
        return words, ""
    suffix = next((word for word in words if word in _SUFFIXES), "")
    return kept[:_MAX_WORDS], suffix


class NameIndex:
    """Players in order of likely interest. The indexes hold their places in that order."""

    def __init__(self, players: Iterable[Player]) -> None:
        listed = list(players)
        # Last season counts as current, so that a star is not buried before his first game of this one.
        self._current = max((player.last_season for player in listed), default=0) - 1
        self._players = sorted(listed, key=lambda p: (not self._is_current(p), -p.prominence, -p.last_season, p.name))
        self._by_id = {str(player.id): player for player in listed}
        self._by_name: dict[str, list[int]] = defaultdict(list)
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._by_nickname: dict[str, list[int]] = defaultdict(list)
        famous = {"".join(name_words(name)[0]): nicknames.split("|") for name, nicknames in _NICKNAMES.items()}
        for place, player in enumerate(self._players):
            words, _ = name_words(player.name)
            nicknames = famous.get("".join(words), []) + [player.nickname] * bool(player.nickname)
            initials = ["".join(word[0] for word in words)] * (len(words) > 2)  # "PCA"
            for nickname in {*map(_whole, nicknames), *initials}:
                self._by_nickname[nickname].append(place)
            self._by_name["".join(words)].append(place)
            # "De La Cruz" is also typed "DeLaCruz", and "Hyun Jin" "Hyunjin".
            joined = ("".join(words[1:]), "".join(words[:-1])) if len(words) > 2 else ()
            for word in {*words, *joined}:
                self._by_word[word].append(place)
        self._words = sorted(self._by_word)

    def search(self, text: str, limit: int = 25) -> list[Player]:
        """Suggest players: whole names, then whole words, then beginnings, and near misses only if none of those."""
        words, _ = name_words(text.partition("(")[0] or text)
        if not words:
            return self._players[:limit]
        whole = self._having(words) if len(words[-1]) > 2 else set()
        places = [
            *self._by_name.get("".join(words), ()),
            *sorted(place for place in whole if self._is_current(self._players[place]))[:limit],
            *(self._by_nickname.get(_whole(text), ()) if len("".join(words)) > 2 else ()),
            *sorted(self._begun(words) or self._begun([words[0], "".join(words[1:])][: len(words)]))[:limit],
        ]
        found = [self._players[place] for place in dict.fromkeys(places)]
        if not found and len(words) > 1:
            found = self._called(text) or self._described(text, suggest_clubs) or self._described(text, _any_club)
        return (found or [self._players[place] for place in self._near(words)])[:limit]

    def named(self, name: str) -> list[Player]:
        """Return everyone with this whole name. A suffix, where given, picks out those who have it."""
        words, suffix = name_words(name)
        return _with_suffix([self._players[place] for place in self._by_name.get("".join(words), ())], suffix)

    def having(self, word: str) -> list[Player]:
        """Return everyone with this word, as `name_words` gives it, in his name."""
        return [self._players[place] for place in self._by_word.get(word, ())]

    def matches(self, text: str) -> list[Player]:
        """Return everyone whom the text can name, as typed: by id, by whole name or by whole words of it."""
        if player := self._by_id.get(text.strip()):
            return [player]
        found = (self._called(text) or self._described(text, clubs_called)) if self._players else []
        return [player for player in found if self._is_current(player)] or found

    def resolve(self, text: str, also: "NameIndex | None" = None) -> Player:
        """Return the one player meant, from this index or `also` (a server's own players). Never guess."""
        indexes = [also, self] if also else [self]
        found = [player for index in indexes for player in index.matches(text)]
        whole = [player for player in found if name_words(player.name)[0] == name_words(text)[0]]
        found = whole or found
        if len(found) == 1:
            return found[0]
        if found:
            raise Refusal(f"{quote(text)} could be {list_players(found)}. Pick one from the suggestions as you type.")
        if near := [player for index in indexes for player in index.search(text, 3)]:
            raise Refusal(f"I don't know {quote(text)}. Did you mean {list_players(near)}?")
        raise Refusal(f"I don't know {quote(text)}. Pick from the suggestions as you type, or use `/player add`.")

    def _is_current(self, player: Player) -> bool:
        return player.is_custom or player.last_season >= self._current

    def _called(self, name: str) -> list[Player]:
        words, suffix = name_words(name)
        if not words:
            return []
        # The family name comes first in "Kim Hye-seong", and MLB writes "Hyeseong Kim".
        places = self._by_name.get("".join(words)) or sorted(
            self._having(words) or self._having([words[0], "".join(words[1:])]) or self._having(["".join(words)])
        )
        found = _with_suffix([self._players[place] for place in places], suffix)
        if any(map(self._is_current, found)):
            return found
        nicknamed = [self._players[place] for place in self._by_nickname.get("".join([*words, suffix]), ())]
        return nicknamed + [player for player in found if player not in nicknamed]

    def _described(self, text: str, clubs_of: Callable[[str], list[int]]) -> list[Player]:
        """Find a name with a club, a position or a year of birth after it, or else before it."""
        name, bracket, details = text[:_MAX_LENGTH].rpartition("(")
        words = re.findall(r"[^\s,|•·()]+", text[:_MAX_LENGTH])
        cuts = range(1, min(len(words), _MOST_DETAILS + 1))
        splits = [(name, details)] if bracket else []
        splits += [(" ".join(words[:-cut]), " ".join(words[-cut:])) for cut in cuts]
        splits += [(" ".join(words[cut:]), " ".join(words[:cut])) for cut in cuts]
        for name, details in splits:
            called = self._called(name)
            if found := [player for player in called if _fits(player, details, clubs_of)]:
                return found
            if len(name_words(name)[0]) > 1 and called:
                break  # The whole name is known, so none of it is a detail.
        return []

    def _begun(self, words: Sequence[str]) -> set[int]:
        return set.intersection(*(self._places(self._beginning(word)) for word in words))

    def _having(self, words: Sequence[str]) -> set[int]:
        return set.intersection(*(set(self._by_word.get(word, ())) for word in words))

    def _places(self, words: Iterable[str]) -> set[int]:
        return set().union(*map(self._by_word.__getitem__, words))

    def _beginning(self, start: str) -> list[str]:
        return self._words[bisect_left(self._words, start) : bisect_left(self._words, f"{start}\U0010ffff")]

    def _near(self, words: Sequence[str]) -> list[int]:
        """Rank players with a word like each of these. Failing that, go by the last word alone, as for a nickname."""
        scores = [self._likeness(word) for word in words]
        places = set(scores[0]).intersection(*scores[1:]) or scores[-1]
        return sorted(places, key=lambda place: (-round(sum(score.get(place, 0) for score in scores), 1), place))

    def _likeness(self, word: str) -> dict[int, float]:
        """Score the players who have a word like this one."""
        alike = process.extract(
            word, self._beginning(word[0]), scorer=JaroWinkler.similarity, score_cutoff=_ALIKE, limit=12
        )
        scores = {other: score for other, score, _ in reversed(alike)}
        if len(word) > 3 and max(scores.values(), default=0) < 0.93:  # The slip may be in the first letter.
            slips = process.extract(word, self._words, scorer=OSA.distance, score_cutoff=1)
            scores |= {other: 0.93 for other, _, _ in slips}
        likeness = {place: score for other, score in scores.items() for place in self._by_word[other]}
        return likeness | dict.fromkeys(self._places(self._beginning(word)), 1.0)


def _with_suffix(players: list[Player], suffix: str) -> list[Player]:
    if not suffix:
        return players
    suffixes = [name_words(player.name)[1] for player in players]
    having = [player for player, own in zip(players, suffixes, strict=True) if own == suffix]
    return having or [player for player, own in zip(players, suffixes, strict=True) if not own]


def _any_club(text: str) -> list[int]:
    """For suggestions, take one club for another: he may have moved."""
    return suggest_clubs("") if clubs_called(text) else []


def _whole(name: str) -> str:
    words, suffix = name_words(name)
    return "".join([*words, suffix])


def _fits(player: Player, details: str, clubs_of: Callable[[str], list[int]]) -> bool:
    """Whether every word is on his label, or names his position or his club."""
    known = {"the", "on", "from", *re.findall(r"\w+", player.label.casefold().removeprefix(player.name.casefold()))}
    for positions, words in _POSITIONS.items():
        known.update(words.split() if player.position in positions.split() else ())
    rest = [word for word in re.findall(r"[\w'’]+", details.casefold()) if word not in known]
    club = club_id(player.team) if player.level is Level.MAJORS else None
    return not rest or club in clubs_of(" ".join(word for word in rest if word != "of") or "?")


def list_players(players: Sequence[Player]) -> str:
    labels = [quote(player.label, _MAX_LENGTH) for player in players[:_LISTED]]
    if len(players) > _LISTED:
        labels.append(f"{len(players) - _LISTED} more")
    return " or ".join(filter(None, (", ".join(labels[:-1]), labels[-1])))
