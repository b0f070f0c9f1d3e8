"""Fetching what a command needs of one player, the first time that anyone needs it."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial

from msgspec import structs

from bot.app import App
from bot.mlb.errors import FeedError
from bot.services.official.online import mlb
from bot.services.official.sync_lines import fetch_careers
from bot.services.official.totals import adopt_game_logs
from core.errors import Refusal
from core.people import Level, Player
from storage import official, reference

PATIENCE = 2.0  # Seconds. Discord allows three for a first answer.
_SEARCH_PATIENCE = 8.0
_LONGEST_NAME = 100


async def ensure_history(app: App, *players: Player, patience: float = PATIENCE) -> bool:
    """Have the players' seasons game by game, and their careers. Call it outside any transaction.

    False means that MLB did not answer in time. What is stored still adds up, with less detail.
    """
    if not app.mlb or not (wanted := [player for player in players if not player.is_custom]):
        return True
    key = (app.directory.version, app.today(), *sorted(player.id for player in wanted))
    return await app.mlb.errands.run(key, partial(_fetch_history, app, wanted), patience)


async def ensure_player(app: App, player_id: int, patience: float = PATIENCE) -> Player | None:
    """Return anyone whom MLB knows, with his history stored, adding him to the directory if he is new to it."""
    if app.mlb and player_id not in app.directory.players and 0 < player_id < 2**31:
        await app.mlb.errands.run((app.today(), player_id), partial(look_up_players, app, [player_id]), patience)
    if player := app.directory.players.get(player_id):
        await ensure_history(app, player, patience=patience)
    return app.directory.players.get(player_id)


async def search_players(app: App, name: str) -> list[Player]:
    """Ask MLB for players of that name at any level. Nothing is stored until `ensure_player` is called for one."""
    try:
        async with asyncio.timeout(_SEARCH_PATIENCE):
            found = await mlb(app).search(" ".join(name.split())[:_LONGEST_NAME])
    except (FeedError, TimeoutError) as error:
        raise Refusal("MLB is not answering, so the bot cannot look for that player now. Try again later.") from error
    return [app.directory.players.get(player.id) or _with_club(app, player) for player in found]


async def look_up_players(app: App, player_ids: Collection[int]) -> None:
    """Store who the players are and which clubs they are with today."""
    if found := await mlb(app).people(player_ids):
        async with app.db.write() as connection:
            if await reference.save_players(connection, found):
                await reference.mark_changed(connection)
    await app.refresh_directory()


async def _fetch_history(app: App, players: Sequence[Player]) -> None:
    ids = {player.id for player in players}
    async with app.db.read() as connection:
        totals, fetched_on = await official.totals_of(connection, ids), await reference.career_days(connection, ids)
    by_season = defaultdict(set)
    for total in totals:
        by_season[total.season].add(total.player_id)
    for season, player_ids in by_season.items():
        await adopt_game_logs(app, player_ids, season)
    # A minor leaguer's career holds his current season, which grows daily.
    minors = {player.id for player in players if player.level is not Level.MAJORS}
    if stale := [id_ for id_, day in fetched_on.items() if day is None or (id_ in minors and day < app.today())]:
        await fetch_careers(app, stale)
        await look_up_players(app, minors.intersection(stale))  # He may have moved up.


def _with_club(app: App, player: Player) -> Player:
    team = app.directory.teams.get(player.team_id or 0)
    return structs.replace(player, team=team.abbreviation, level=team.level) if team else player
