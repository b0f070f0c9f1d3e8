"""Running saved feeds through the bot's own recording and posting, in a database that is then thrown away."""

import gzip
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.clock import SetClock
from bot.delivery.outbox import decode_card
from bot.mlb.errors import FeedError
from bot.mlb.feed import parse
from bot.runtime.app import App, open_app
from bot.settings import Settings
from bot.ui.card import Card
from bot.ui.words import plural
from core.errors import Refusal
from core.games import GameState
from core.outcomes import EMPTY, Line, Role
from core.people import Player
from core.snapshot import Snapshot
from storage.follows import Follow, Mode, save_follows
from storage.official import lines_of_game
from storage.outbox import waiting_posts

LARGEST_FEED = 32 * 2**20  # Bytes, unpacked. A real one is about one megabyte.
_CHANNEL = 1
_LONG_OVER = timedelta(hours=2)  # So that a box score which disagrees with its plays has had its time.


@dataclass(frozen=True)
class Replayed:
    lines: dict[Role, dict[Player, Line]]  # Over all the games, whether or not they count toward the season.
    posts: list[tuple[str, str, Card]]  # Each with its key and kind.


def read_feed(path: Path) -> Snapshot:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            body = file.read(LARGEST_FEED + 1)
        if len(body) > LARGEST_FEED:
            raise Refusal(f"{path} is over {LARGEST_FEED // 2**20} MB, which no game's feed is.")
        snapshot = parse(body.decode(json.detect_encoding(body)).encode())
    except (FeedError, EOFError, UnicodeError, gzip.BadGzipFile, zlib.error) as error:
        raise Refusal(
            f"{path} is not a game's feed ({str(error).rstrip('.')}). Save one from /api/v1.1/game/GAMEPK/feed/live."
        ) from error
    if snapshot.unreadable:
        raise Refusal(f"{path} is damaged: {plural(snapshot.unreadable, 'play')} cannot be read. Save the feed again.")
    return snapshot


async def replay_feeds(snapshots: Sequence[Snapshot], mode: Mode) -> Replayed:
    """Play the feeds in the order they were made, for one channel that follows every team in them."""
    snapshots = sorted(snapshots, key=lambda each: (each.game.day, each.game.number, each.game.id, *_progress(each)))
    clock = SetClock(snapshots[0].game.starts_at)
    with TemporaryDirectory() as folder:
        async with open_app(Settings.scratch(Path(folder)), clock, offline=True) as app:
            teams = {team_id for snapshot in snapshots for team_id in snapshot.game.team_ids}
            async with app.db.write() as connection:
                await save_follows(
                    connection, [Follow(_CHANNEL, True, id_, 1, 0, mode, None, False, 0) for id_ in teams]
                )
            announcer = replace(app.announcer, plays=replace(app.announcer.plays, stale_after=timedelta.max))
            for snapshot in snapshots:
                clock.set(_made_at(snapshot))
                await app.recorder.record_snapshot(snapshot, announcer)
            return await _outcome(app, snapshots)


def _progress(snapshot: Snapshot) -> tuple[str, int]:
    return snapshot.stamp, len(snapshot.plays)


def _made_at(snapshot: Snapshot) -> datetime:
    last = (snapshot.plays and snapshot.plays[-1].ended_at) or snapshot.game.starts_at
    return last + _LONG_OVER if snapshot.game.state is GameState.FINAL else last


async def _outcome(app: App, snapshots: Sequence[Snapshot]) -> Replayed:
    players = {player.id: player for snapshot in snapshots for player in snapshot.players}
    lines: dict[Role, dict[Player, Line]] = {role: {} for role in Role}
    async with app.db.read() as connection:
        for game_id in dict.fromkeys(snapshot.game.id for snapshot in snapshots):
            for line in await lines_of_game(connection, game_id):
                player = players[line.player_id]
                lines[line.role][player] = lines[line.role].get(player, EMPTY).plus(line.line)
        posts = await waiting_posts(connection)
    return Replayed(lines, [(post.key, post.kind, decode_card(post.card)) for post in posts])
