"""Finding the finished game that `/recap` means, as far as the channel may know of it."""

import asyncio
from contextlib import suppress
from datetime import date

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.app import App
from bot.live.watcher import Watcher
from bot.mlb.errors import FeedError
from bot.services.caller import Caller
from bot.services.following.recaps import Interest, Recap, Rows, interests_of, rows_for, work_out_recap
from bot.services.following.showings import box_of
from bot.services.official.games import record_snapshot
from bot.services.standings import ready_player
from bot.services.teams import find_team
from core.errors import Refusal
from core.reading.dates import parse_day
from storage import official, team_games
from storage.facts import spoiler_delay
from storage.follows import follows_in
from storage.official import Reading

_FETCH_SECONDS = 10.0
_OLD_NEWS = 3600  # Seconds after its last play, from when a game is no spoiler however late the bot read it.


async def find_recap(
    app: App,
    caller: Caller,
    watcher: Watcher,
    *,
    team: str | None = None,
    player: str | None = None,
    day_text: str | None = None,
    number: int | None = None,
    stat_key: str | None = None,
) -> tuple[Recap, Rows]:
    """Recap the latest game of a team, of a player or, with neither, of what the channel follows."""
    interests = await _interests(app, caller, team, player, stat_key)
    day = parse_day(day_text, app.today()) if day_text else None
    teams, players = ({i.target_id for i in interests if i.is_team is is_team} for is_team in (True, False))
    async with app.db.read() as connection:
        game_ids = await team_games.latest(connection, teams, players, app.season().year, day, number)
        delay = await spoiler_delay(connection, (caller.channel_id, caller.parent_id))
    for game_id in game_ids:
        await _read_if_new(app, game_id, watcher)
        async with app.db.read() as connection:
            reading = await official.reading_of(connection, game_id)
            if may_know_result(reading, app.clock.now().timestamp(), delay):
                return await _recap_of(app, connection, caller, game_id, reading, interests)
    raise Refusal(_nothing_found(day, number))


def may_know_result(reading: Reading, now: float, delay: int) -> bool:
    """Say whether a game has ended, for a channel with this spoiler delay."""
    if not reading.settled or reading.final_at is None:
        return False
    last_play = reading.plays[-1].ended_at if reading.plays else None
    return not delay or reading.final_at <= now - delay or bool(last_play and last_play.timestamp() < now - _OLD_NEWS)


async def _interests(
    app: App, caller: Caller, team: str | None, player: str | None, stat_key: str | None
) -> list[Interest]:
    named = [Interest(True, find_team(app, team).id, stat_key)] if team else []
    named += [Interest(False, (await ready_player(app, caller, player)).id, stat_key)] if player else []
    if named:
        return named
    async with app.db.read() as connection:
        follows = await follows_in(connection, caller.scope_id)
    for place in (caller.channel_id, caller.parent_id):
        if here := interests_of(follow for follow in follows if follow.channel_id == place):
            return [interest._replace(stat_key=stat_key or interest.stat_key) for interest in here]
    raise Refusal("This channel follows nobody, so say whose game you mean: `/recap team:Red Sox`.")


async def _read_if_new(app: App, game_id: int, watcher: Watcher) -> None:
    """Fetch a game that ended before the bot was installed."""
    async with app.db.read() as connection:
        if not app.mlb or (await official.games_by_id(connection, [game_id]))[game_id].is_read:
            return
    with suppress(FeedError, TimeoutError):
        async with asyncio.timeout(_FETCH_SECONDS):
            await record_snapshot(app, await app.mlb.game(game_id), watcher, followed=False)
            return
    raise Refusal("That game is from before the bot's records, and MLB is not answering. Try again later.")


async def _recap_of(
    app: App, connection: AsyncConnection, caller: Caller, game_id: int, reading: Reading, interests: list[Interest]
) -> tuple[Recap, Rows]:
    game = (await official.games_by_id(connection, [game_id]))[game_id].game
    box = box_of(app, game, reading.plays, await official.lines_of_game(connection, game_id))
    rows = rows_for(box, interests)
    return await work_out_recap(app, connection, box, rows, [caller.scope_id]), rows


def _nothing_found(day: date | None, number: int | None) -> str:
    if day or number:
        return "No such finished game is on record. Leave out `date` and `game` for the latest one."
    return "No finished game is on record yet. `/status` shows the next one, and `/project` where anyone stands."
