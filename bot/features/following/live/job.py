"""Keeping each followed game's live card current.

It is worked out from what is stored, apart from the posts, so it never holds one up and a restart loses nothing.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache

from cachetools import LRUCache
from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.delivery.outbox import Outbox
from bot.features.following.audience import Audience, Channel, channels_of
from bot.features.following.game import game_words, season_words
from bot.features.following.game.interests import Interests, fixed_stat, interests_of
from bot.features.following.game.performances import Performances
from bot.features.following.game.view import GameView, GameViews
from bot.features.following.live.card import called_off_card, for_server, live_card, pregame_card
from bot.features.following.live.pregame import pregame_of
from bot.ui.card import Card
from core.batches import batched
from core.game_night.course import Side, Step
from core.games import CALLED_OFF, Game, GameState
from core.outcomes import PlayerRole, Role
from core.people import Level
from core.stats import Stat
from storage import follows, official, team_games
from storage.database import Database
from storage.privacy import latest_deletion
from storage.tables.outbox import Kind

REFRESH_EVERY, _IDLE_EVERY = 3, 60  # Seconds between looks.
PREGAME = timedelta(minutes=45)
_NEVER_BEGAN = timedelta(hours=6)
_STILL_LIVE = timedelta(minutes=45)  # Since the last play. After an outage, an older game gets no new card.
_PLAYS_SHOWN = 4
_CARDS_A_WRITE = 200  # So that a new post never waits long for the lock.


@dataclass
class LiveCards:
    clock: Clock
    db: Database
    outbox: Outbox
    views: GameViews
    performances: Performances
    # What each card was last made from, by game and day.
    _made_from: LRUCache[tuple[int, date], object] = field(default_factory=lambda: LRUCache(200))
    _updates: LRUCache[object, str] = field(default_factory=lambda: LRUCache(500))

    async def run(self) -> None:
        while True:
            await self.clock.sleep(REFRESH_EVERY if await self.refresh() else _IDLE_EVERY)

    async def refresh(self) -> bool:
        """Bring every card up to date, and say whether any of their games is being played."""
        now, today = self.clock.now(), self.clock.today()
        async with self.db.read() as connection:
            ids = await team_games.recent(connection, today - timedelta(days=1), (now + PREGAME).timestamp())
            games = [stored.game for stored in (await official.games_by_id(connection, ids)).values()]
        for game in games:
            if game.postponed_from and game.postponed_from < game.day:
                await self._refresh(structs.replace(game, day=game.postponed_from, state=GameState.POSTPONED))
            if game.state is not GameState.SCHEDULED or (
                -PREGAME <= now - game.starts_at <= _NEVER_BEGAN and not _waits_for_first_game(game, games)
            ):
                await self._refresh(game)
        return any(game.state is GameState.LIVE for game in games)

    async def _refresh(self, game: Game) -> None:
        name, is_open = (game.id, game.day), game.state in (GameState.SCHEDULED, GameState.LIVE)
        if game.level is not Level.MAJORS or (not is_open and self._made_from.get(name) == game):
            return
        async with self.db.read() as connection:
            followers = [each for each in await follows.followers(connection, game.team_ids, ()) if each[0].live_card]
            plays = (await official.feed_of(connection, game.id)).plays if followers else ()
            basis = (game, plays, followers) if is_open else game
            if self._made_from.get(name) == basis:
                return
            deletion = await latest_deletion(connection)
            view = self.views.of(game, plays, await official.lines_of_game(connection, game.id) if plays else ())
            audience, key = Audience(view, channels_of(followers), self.clock.now()), f"live:{game.id}:{game.day}"
            channels = audience.channels
            if channels and not (is_open and audience.now - view.time_of() <= (_STILL_LIVE if plays else _NEVER_BEGAN)):
                posted = await follows.already_posted(connection, [key])
                channels = [channel for channel in channels if (key, channel.id) in posted]
            cards = await self._cards(connection, view, channels) if channels else []
        for batch in batched(list(zip(channels, cards, strict=True)), _CARDS_A_WRITE):
            posts = [audience.post(channel, key, card, card.title, Kind.LIVE) for channel, card in batch]
            async with self.db.write() as connection:
                if await latest_deletion(connection) != deletion:
                    return  # A fan who has just been forgotten must not be named. The next round goes without him.
                await self.outbox.enqueue(connection, posts)
        self._made_from[name] = basis

    async def _cards(self, connection: AsyncConnection, view: GameView, channels: Sequence[Channel]) -> list[Card]:
        if view.game.state in CALLED_OFF:
            return [called_off_card(view)] * len(channels)
        sides = [Side(channel.follows[0].target_id == view.game.home_id) for channel in channels]
        if not view.plays:
            scope_ids = {channel.scope_id for channel in channels}
            pregame = await pregame_of(self.performances, connection, view, set(sides), scope_ids)
            shared = cache(lambda side: pregame_card(view, side, pregame))
            return [
                for_server(shared(side), side, pregame, c.scope_id) for side, c in zip(sides, channels, strict=True)
            ]
        latest, made = view.steps[-_PLAYS_SHOWN:], {}
        looks = [(side, interests_of(channel.follows)) for side, channel in zip(sides, channels, strict=True)]
        for side, interests in set(looks):
            updates = {
                step.play.key: update
                for step in latest
                if (update := await self._update(connection, view, step, side, interests))
            }
            made[side, interests] = live_card(view, side, latest, updates)
        return [made[look] for look in looks]

    async def _update(
        self, connection: AsyncConnection, view: GameView, step: Step, side: Side, interests: Interests
    ) -> str:
        """Print what a play did to a projection of our side's man in it."""
        part = next((part for part in view.actors_in(step.play) if view.side_of(part, step) is side), None)
        if not part:
            return ""
        stat = fixed_stat(view, interests, part)
        known_as = (view.game.id, step.play.key, step.play.outcome, step.play.rbi, part, stat)
        if (update := self._updates.get(known_as)) is None:
            update = self._updates[known_as] = await self._work_out_update(connection, view, step, part, stat)
        return update

    async def _work_out_update(
        self, connection: AsyncConnection, view: GameView, step: Step, part: PlayerRole, stat: Stat | None
    ) -> str:
        seasons = await self.performances.seasons_at(connection, view, [part], view.time_of(step.play))
        his = self.performances.of(view, seasons, part, step.play)
        if not (shift := await asyncio.to_thread(his.shift, stat)):
            return ""
        whose = f"{game_words.short_name(his.player)} " * (his.role is Role.PITCHER)
        arrow = season_words.shift_arrow(shift).replace("strikeouts", "K")
        return whose + arrow if "→" in arrow else ""


def _waits_for_first_game(game: Game, games: Sequence[Game]) -> bool:
    """The second game of a doubleheader has only a filler for a starting time until the first is over."""
    return any(
        (other.day, other.home_id, other.number + 1) == (game.day, game.home_id, game.number)
        and other.state in (GameState.SCHEDULED, GameState.LIVE)
        for other in games
    )
