"""Who gets a game's recap, and when it is corrected."""

import asyncio
from collections.abc import Sequence
from functools import cache

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.outbox import Post
from bot.features.following.audience import Audience
from bot.features.following.game.interests import interests_of
from bot.features.following.recaps.card import for_server, recap_card, recap_title
from bot.features.following.recaps.recap import Recapper
from bot.ingest.watcher import GameChange
from core.game_lines import GameLine
from storage.follows import already_posted
from storage.tables.outbox import Kind


async def recap_posts(
    recapper: Recapper, connection: AsyncConnection, change: GameChange, audience: Audience
) -> list[Post]:
    view, key = audience.view, f"recap:{change.after.id}"
    if not change.settled or (change.was_settled and not _box_score_changed(change)):
        return []
    # A correction only edits. A channel that began to follow after the game gets nothing.
    posted = await already_posted(connection, [key]) if change.was_settled else None
    ended = view.time_of().timestamp()
    readers = [
        (channel, interests)
        for channel in audience.channels
        if (interests := interests_of(follow for follow in channel.follows if follow.since <= ended))
        and (posted is None or (key, channel.id) in posted)
    ]
    if not readers:
        return []
    everyone = tuple({interest for _, interests in readers for interest in interests})
    recap = await recapper.recap(connection, view, everyone, {channel.scope_id for channel, _ in readers})

    def compose() -> list[Post]:
        shared = cache(lambda interests: recap_card(recap, interests, corrected=change.was_settled))
        cards = ((channel, for_server(shared(each), recap, each, channel.scope_id)) for channel, each in readers)
        title = recap_title(view)
        return [audience.post(channel, key, card, title, Kind.RECAP) for channel, card in cards]

    return await asyncio.to_thread(compose)


def _box_score_changed(change: GameChange) -> bool:
    def counts(lines: Sequence[GameLine]) -> set[object]:
        return {(line.player_id, line.role, line.line) for line in lines}

    scores = {(game.away_score, game.home_score) for game in (change.before, change.after) if game}
    return len(scores) > 1 or counts(change.lines) != counts(change.lines_before)
