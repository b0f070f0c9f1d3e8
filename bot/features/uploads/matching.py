"""Which player each row is about. A row that could be two players, or none, is listed and left out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from rapidfuzz import fuzz

from bot.features.uploads.figures import Figures
from bot.features.uploads.upload import Row, Skipped
from core.errors import Refusal
from core.people import Player
from core.reading.clubs import club_id
from core.reading.names import NameIndex, list_players, name_words

OWN_TEAM = "own player"  # An export's team for a server's own player, who must not be taken for an MLB namesake.
_YEARS_AWAY = 3  # A name last seen longer ago than this is a younger namesake's.
_SAME_NAME = 60  # Out of 100: enough for nicknames and misspellings.
_FORMAL = {"mike": "michael", "tom": "thomas", "joe": "joseph", "jake": "jacob", "jim": "james", "tony": "anthony"}


class Matcher:
    def __init__(self, players: Mapping[int, Player], names: NameIndex, own: Sequence[Player], season: int) -> None:
        self._players, self._names, self._own, self._season = players, names, NameIndex(own), season
        self._club_of = cache(club_in)

    def match(self, rows: Sequence[Row]) -> tuple[list[tuple[Row, Player]], list[Skipped]]:
        claims: dict[tuple[int, object, int | None], list[tuple[Row, Player]]] = defaultdict(list)
        skipped = []
        for row in rows:
            try:
                player = self._by_id(row, row.mlbam_id) if row.mlbam_id else self._by_name(row)
                about = row.content.role if isinstance(row.content, Figures) else row.content.about(player)[0]
                claims[player.id, about, row.season if row.is_exported else None].append((row, player))
            except Refusal as refusal:
                skipped.append(row.skip(str(refusal)))
        matched = []
        for rivals in claims.values():
            player = rivals[0][1]
            # Files list minor leaguers too, so a second row with a star's name may be a stranger's.
            best = [row for row, _ in rivals if row.mlbam_id or self._same_club(row, player)] or [r for r, _ in rivals]
            if any(row.content != best[0].content for row in best):
                skipped += [row.skip("he has several rows, and they disagree") for row, _ in rivals]
            else:
                matched.append((best[0], player))
                others = [row for row, _ in rivals if row.content != best[0].content]
                skipped += [row.skip(f"a namesake of the player in {best[0].place}") for row in others]
        return matched, skipped

    def _by_id(self, row: Row, mlbam_id: int) -> Player:
        player = self._players.get(mlbam_id)
        if player is None:
            raise Refusal("no player that I know has this MLB id")
        if row.name and row.name != player.name:
            typed, real = name_words(row.name)[0], name_words(player.name)[0]
            if real[-1] not in typed and fuzz.ratio("".join(typed), "".join(real)) < _SAME_NAME:
                raise Refusal(f"this MLB id belongs to {player.name}")
        return _in_role(row, [player])[0]

    def _by_name(self, row: Row) -> Player:
        # Fans write "Judge", but in a publisher's file anything short of the whole name is somebody else.
        find = NameIndex.named if isinstance(row.content, Figures) else NameIndex.matches
        found = [] if self._club_of(row.team) else find(self._own, row.name)
        if row.team != OWN_TEAM:
            recent = [p for p in find(self._names, row.name) if p.last_season >= self._season - _YEARS_AWAY]
            found += recent or self._nicknamed(row)
        if not found and not self._players:
            raise Refusal("the bot has no players from MLB yet; `/status` says why")
        if not found:
            raise Refusal("no current player that I know has this name")
        found = _in_role(row, found)
        if len(found) > 1:
            found = [player for player in found if self._same_club(row, player)] or found
        if len(found) > 1:
            raise Refusal(f"could be {list_players(found)}; add a `team` or `mlbam_id` column")
        return found[0]

    def _nicknamed(self, row: Row) -> list[Player]:
        """Find "Nicholas Castellanos" for "Nick Castellanos", but only on the same club."""
        words, _ = name_words(row.name)
        if len(words) < 2 or not self._club_of(row.team):
            return []
        return [
            player
            for player in self._names.having(words[-1])
            if self._same_club(row, player)
            and player.last_season >= self._season - 1
            and (real := name_words(player.name)[0])[-1] == words[-1]
            and _stem(real[0]) == _stem(words[0])
        ]

    def _same_club(self, row: Row, player: Player) -> bool:
        club = self._club_of(row.team)
        return club is not None and club == self._club_of(player.team)


def club_in(cell: str) -> int | None:
    """Return a team cell's first club, or None for a free agent. In a file, `LA` is the Dodgers."""
    team = cell.partition(",")[0].strip()
    return club_id("LAD" if team.upper() == "LA" else team)


def _stem(first_name: str) -> str:
    return _FORMAL.get(first_name, first_name)[:3]


def _in_role(row: Row, players: list[Player]) -> list[Player]:
    if not isinstance(row.content, Figures):
        return players
    role = row.content.role
    if fitting := [player for player in players if role in player.roles]:
        return fitting
    raise Refusal(f"these are a {role}'s figures, and {players[0].name} is a {players[0].roles[0]}")
