"""Which of a server's typed results count in a reply, and the warning that goes on any that they affect."""

from collections.abc import Collection, Sequence

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.ui import words
from bot.ui.caller import Caller
from core.ledger import Entry, Ledger, season_line
from core.outcomes import Line, Role
from core.own_players import share_a_league
from core.people import Player
from storage import custom_players, entries, facts
from storage.club_games import BegunGame, begun_games


async def visible_entries(
    connection: AsyncConnection,
    caller: Caller,
    players: Collection[Player],
    season: int,
    now: float,
    longest_delay: float,
) -> list[Entry]:
    """Return the entries that the caller's channel may see, but for those in games that MLB has closed."""
    club_of = {player.id: player.team_id for player in players}
    typed = await entries.season_entries(connection, caller.scope_id, club_of, season)
    if any(entry.entered_at > now - longest_delay and entry.channel_id != caller.channel_id for entry in typed):
        delay = await facts.spoiler_delay(connection, caller.channel_ids)
        typed = [entry for entry in typed if entry.is_seen_in(caller.channel_id, now - delay) or not delay]
    if clubs := {club for entry in typed if (club := club_of[entry.player_id])}:
        # A result that vanished at the last out would tell a delayed channel that the game is over.
        games = await begun_games(connection, clubs, season, now, settling=longest_delay)
        closed = {club: _last_closed(games[club]) for club in clubs}
        typed = [entry for entry in typed if not _is_closed(entry, closed.get(club_of[entry.player_id] or 0))]
    return typed


async def peers_of(
    connection: AsyncConnection, caller: Caller, wanted: Sequence[tuple[Player, Role]], season: int
) -> dict[tuple[int, Role], tuple[Line, ...]]:
    """Return, for each of the server's own players, what has been typed of its others in the same league."""
    own = [(player.id, player.season_pa, role) for player, role in wanted if player.season_pa]
    lines = await custom_players.typed_lines(connection, caller.scope_id, season) if own else []
    return {
        (player_id, role): tuple(
            other.line
            for other in lines
            if other.player_id != player_id and other.role is role and share_a_league(season_pa, other.season_pa)
        )
        for player_id, season_pa, role in own
    }


def _last_closed(games: Sequence[BegunGame]) -> BegunGame | None:
    return next((game for game in reversed(games) if game.is_closed), None)


def _is_closed(entry: Entry, closed: BegunGame | None) -> bool:
    return closed is not None and (entry.day, entry.number) <= (closed.day, closed.number)


def warn_of_typed(caller: Caller, player: Player, role: Role, typed: Sequence[Entry], ledger: Ledger) -> None:
    """Have the reply say how much of a real player's line is somebody's word. The last ledger given counts."""
    pieces = [piece for piece in ledger if not piece.official]
    if player.is_custom or not pieces:
        caller.warnings.pop((player.id, role), None)
        return
    moments = {piece.at for piece in pieces}
    authors = list(dict.fromkeys(words.mention(entry.user_id) for entry in typed if entry.entered_at in moments))
    who = words.join(authors) if 0 < len(authors) <= 2 else "members"
    caller.warnings[player.id, role] = (
        f"**Unofficial.** This counts {words.box_line(season_line(pieces), role)} for {words.plain(player.name)}, "
        f"typed by {who}, which is not in MLB's record."
    )
